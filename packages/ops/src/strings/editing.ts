import {
  INDEX,
  PackedStrings,
  allocateBytes,
  allocatePositions,
  attr,
  broadcastShapes,
  checkOptions,
  decodeText,
  defineOp,
  input,
  invalidArgument,
  mergeShapes,
  stringTensor,
  stringsOf,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { broadcastTo } from '../array/shape.ts';
import { numbersOf } from '../base/shapes.ts';
import { eachTo, indexTensor, isAscii, isLeadByte, isSpace, mapStrings, quote } from './bytes.ts';
import { results } from './scratch.ts';

const inputs = { input: input.tensor('string') };
const unit = attr.oneOf('BYTE', 'UTF8_CHAR').or('BYTE');

export interface UnitOptions {
  /** What is counted. Bytes by default. */
  readonly unit?: 'BYTE' | 'UTF8_CHAR';
}

function countCharacters(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) if (isLeadByte(bytes[at])) count++;
  return count;
}

/** Where the character starts that is `count` after the one at `at`. */
function skipCharacters(bytes: Uint8Array, at: number, end: number, count: number): number {
  for (; count > 0 && at < end; count--) {
    at++;
    while (at < end && !isLeadByte(bytes[at])) at++;
  }
  return at;
}

/** From this many strings, the runtime subtracts their positions sooner than a loop does. */
const MIN_NATIVE_COUNT = 4096;

export const StringLength = defineOp('StringLength', {
  inputs,
  attrs: { unit },
  infer: eachTo('int32'),
  host({ input: x, unit: counted }) {
    const { bytes, starts, ends, count } = stringsOf(x);
    if (counted === 'BYTE' && count >= MIN_NATIVE_COUNT) {
      return indexTensor(ends, 'int32', x.shape).subtract(indexTensor(starts, 'int32', x.shape));
    }
    const lengths = results.words(count);
    if (counted === 'BYTE') for (let i = 0; i < count; i++) lengths[i] = ends[i] - starts[i];
    else for (let i = 0; i < count; i++) lengths[i] = countCharacters(bytes, starts[i], ends[i]);
    return indexTensor(lengths, 'int32', x.shape);
  },
});

/** The int32 length of each string. */
export function length(x: TensorLike, options?: UnitOptions): Tensor {
  return StringLength({ input: x, ...checkOptions('length', options, ['unit']) });
}

/** The starts and then the ends. `positions` and `lengths` have one value for all the strings, or one for each. */
function substringRanges(
  strings: PackedStrings,
  positions: Int32Array,
  lengths: Int32Array,
  inBytes: boolean,
): Int32Array {
  const { bytes, count } = strings;
  const step = positions.length === 1 ? 0 : 1;
  const ranges = allocatePositions(2 * count);
  for (let i = 0, given = 0; i < count; i++, given += step) {
    const start = strings.starts[i];
    const end = strings.ends[i];
    const size = inBytes ? end - start : countCharacters(bytes, start, end);
    const position = positions[given];
    const skipped = position < 0 ? position + size : position;
    if (skipped < 0 || skipped > size) refusePosition(strings.at(i), size, position);
    const taken = lengths[given] < 0 ? size - skipped : Math.min(lengths[given], size - skipped);
    const first = inBytes ? start + skipped : skipCharacters(bytes, start, end, skipped);
    ranges[i] = first;
    ranges[count + i] = inBytes ? first + taken : skipCharacters(bytes, first, end, taken);
  }
  return ranges;
}

function refusePosition(text: Uint8Array, size: number, position: number): never {
  throw invalidArgument(`'pos' must be in [${-size}, ${size}] for ${quote(text)}, got ${position}.`);
}

/** No string is long enough to tell a larger number from the largest int32. */
function clampedNumbers(tensor: Tensor): Int32Array {
  return new Int32Array(numbersOf(tensor).map((value) => Math.max(-(2 ** 31), Math.min(value, 2 ** 31 - 1))));
}

export const Substr = defineOp('Substr', {
  inputs: { ...inputs, pos: input.tensor('T', INDEX), len: input.tensor('T', INDEX) },
  attrs: { unit },
  infer({ input: x, pos, len }) {
    const ranges = mergeShapes(pos.staticShape, len.staticShape, `the shapes of 'pos' and 'len'`);
    return { dtype: 'string', shape: broadcastShapes(x.staticShape, ranges) };
  },
  host({ input: x, pos, len, unit: counted }) {
    const shape = broadcastShapes(x.shape, pos.shape);
    const spread = (each: Tensor): Tensor => (pos.rank === 0 ? each : broadcastTo(each, shape));
    const [positions, lengths] = [pos, len].map((each) => clampedNumbers(spread(each)));
    const strings = stringsOf(spread(x));
    const ranges = substringRanges(strings, positions, lengths, counted === 'BYTE');
    return stringTensor(strings.select(ranges.subarray(0, strings.count), ranges.subarray(strings.count)), shape);
  },
});

/** At most `len` units of each string from `pos`, which may count from the end. A negative `len` takes the rest. */
export function substr(x: TensorLike, pos: TensorLike, len: TensorLike, options?: UnitOptions): Tensor {
  return Substr({ input: x, pos, len, ...checkOptions('substr', options, ['unit']) });
}

export const StringStrip = defineOp('StringStrip', {
  inputs,
  infer: eachTo('string'),
  host({ input: x }) {
    const strings = stringsOf(x);
    const { bytes } = strings;
    const [starts, ends] = [strings.starts.slice(), strings.ends.slice()];
    for (let i = 0; i < starts.length; i++) {
      while (starts[i] < ends[i] && isSpace(bytes[starts[i]])) starts[i]++;
      while (ends[i] > starts[i] && isSpace(bytes[ends[i] - 1])) ends[i]--;
    }
    return stringTensor(strings.select(starts, ends), x.shape);
  },
});

/** Removes ASCII whitespace from both ends of each string. */
export function strip(x: TensorLike): Tensor {
  return StringStrip({ input: x });
}

const EACH_BYTE = 0x01010101;

/** Changes the case of the 26 letters from `first`, four bytes at a time. */
function flipLetters({ bytes, starts, ends }: PackedStrings, first: number): PackedStrings {
  const flipped = allocateBytes(4 * Math.ceil(bytes.length / 4));
  flipped.set(bytes);
  const words = new Int32Array(flipped.buffer);
  // Added to the low seven bits of a byte, these carry into its top bit from the first letter and from past the last.
  const fromFirst = Math.imul(0x80 - first, EACH_BYTE);
  const pastLast = Math.imul(0x80 - first - 26, EACH_BYTE);
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    const low = word & 0x7f7f7f7f;
    const letters = (low + fromFirst) & ~(low + pastLast) & ~word & 0x80808080;
    words[i] = word ^ (letters >>> 2);
  }
  return new PackedStrings(flipped, starts, ends);
}

/** An op that changes the case of the 26 letters from `firstLetter`, or with an encoding calls `convert`. */
function caseOp(name: string, firstLetter: string, convert: (text: string) => string) {
  return defineOp(name, {
    inputs,
    attrs: { encoding: attr.oneOf('', 'utf-8').or('') },
    infer: eachTo('string'),
    host({ input: x, encoding }) {
      const flipped = flipLetters(stringsOf(x), firstLetter.charCodeAt(0));
      if (encoding === '' || isAscii(flipped, 0, flipped.bytes.length)) return stringTensor(flipped, x.shape);
      return mapStrings(x, (strings, i, out) => {
        if (isAscii(strings, strings.starts[i], strings.ends[i])) out.appendString(flipped, i);
        else out.appendText(convert(decodeText(strings.at(i))));
      });
    },
  });
}

export const StringLower = caseOp('StringLower', 'A', (text) => text.toLowerCase());
export const StringUpper = caseOp('StringUpper', 'a', (text) => text.toUpperCase());

export interface CaseOptions {
  /** Without `'utf-8'`, only ASCII letters change. */
  readonly encoding?: '' | 'utf-8';
}

/** Each string in lower case. */
export function lower(x: TensorLike, options?: CaseOptions): Tensor {
  return StringLower({ input: x, ...checkOptions('lower', options, ['encoding']) });
}

/** Each string in upper case. */
export function upper(x: TensorLike, options?: CaseOptions): Tensor {
  return StringUpper({ input: x, ...checkOptions('upper', options, ['encoding']) });
}
