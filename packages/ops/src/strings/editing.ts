import {
  INDEX,
  attr,
  broadcastShapes,
  checkOptions,
  constant,
  decodeText,
  defineOp,
  input,
  invalidArgument,
  mergeShapes,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { broadcastTo } from '../array/shape.ts';
import { numbersOf } from '../base/shapes.ts';
import { eachTo, isAscii, isLeadByte, isSpace, mapStrings, quote, stringsOf } from './bytes.ts';

const inputs = { input: input.tensor('string') };
const unit = attr.oneOf('BYTE', 'UTF8_CHAR').or('BYTE');

export interface UnitOptions {
  /** What is counted. Bytes by default. */
  readonly unit?: 'BYTE' | 'UTF8_CHAR';
}

function countCharacters(text: Uint8Array): number {
  let count = 0;
  for (let i = 0; i < text.length; i++) if (isLeadByte(text[i])) count++;
  return count;
}

/** Where the character starts that is `count` after the one at `at`. */
function skipCharacters(text: Uint8Array, at: number, count: number): number {
  for (; count > 0 && at < text.length; count--) {
    at++;
    while (at < text.length && !isLeadByte(text[at])) at++;
  }
  return at;
}

export const StringLength = defineOp('StringLength', {
  inputs,
  attrs: { unit },
  infer: eachTo('int32'),
  host({ input: x, unit: counted }) {
    const strings = stringsOf(x);
    const lengths = new Int32Array(strings.length);
    if (counted === 'BYTE') for (let i = 0; i < strings.length; i++) lengths[i] = strings[i].length;
    else for (let i = 0; i < strings.length; i++) lengths[i] = countCharacters(strings[i]);
    return constant(lengths, { shape: x.shape });
  },
});

/** The int32 length of each string. */
export function length(x: TensorLike, options?: UnitOptions): Tensor {
  return StringLength({ input: x, ...checkOptions('length', options, ['unit']) });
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
    const step = pos.rank === 0 ? 0 : 1;
    const [positions, lengths] = [pos, len].map((each) => numbersOf(step === 0 ? each : broadcastTo(each, shape)));
    const inBytes = counted === 'BYTE';
    return mapStrings(step === 0 ? x : broadcastTo(x, shape), (text, out, i) => {
      const size = inBytes ? text.length : countCharacters(text);
      const position = positions[step * i];
      if (Math.abs(position) > size) {
        throw invalidArgument(`'pos' must be in [${-size}, ${size}] for ${quote(text)}, got ${position}.`);
      }
      const first = position < 0 ? position + size : position;
      const count = lengths[step * i] < 0 ? size : lengths[step * i];
      const start = inBytes ? first : skipCharacters(text, 0, first);
      out.add(text, start, inBytes ? Math.min(size, start + count) : skipCharacters(text, start, count));
    });
  },
});

/** At most `len` units of each string from `pos`, which may count from the end. A negative `len` takes the rest. */
export function substr(x: TensorLike, pos: TensorLike, len: TensorLike, options?: UnitOptions): Tensor {
  return Substr({ input: x, pos, len, ...checkOptions('substr', options, ['unit']) });
}

export const StringStrip = defineOp('StringStrip', {
  inputs,
  infer: eachTo('string'),
  host: ({ input: x }) =>
    mapStrings(x, (text, out) => {
      let start = 0;
      let end = text.length;
      while (start < end && isSpace(text[start])) start++;
      while (end > start && isSpace(text[end - 1])) end--;
      out.add(text, start, end);
    }),
});

/** Removes ASCII whitespace from both ends of each string. */
export function strip(x: TensorLike): Tensor {
  return StringStrip({ input: x });
}

/** An op that changes the case of the 26 letters from `firstLetter`, or with an encoding calls `convert`. */
function caseOp(name: string, firstLetter: string, convert: (text: string) => string) {
  const first = firstLetter.charCodeAt(0);
  const table = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= first && byte < first + 26 ? byte ^ 32 : byte));
  return defineOp(name, {
    inputs,
    attrs: { encoding: attr.oneOf('', 'utf-8').or('') },
    infer: eachTo('string'),
    host: ({ input: x, encoding }) =>
      mapStrings(x, (text, out) => {
        if (encoding !== '' && !isAscii(text)) return out.appendText(convert(decodeText(text))).end();
        const size = text.length;
        out.reserve(size);
        const { bytes, position } = out;
        let changed = 0;
        for (let i = 0; i < size; i++) changed |= (bytes[position + i] = table[text[i]]) ^ text[i];
        if (changed === 0) return out.add(text);
        out.position += size;
        out.end();
      }),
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
