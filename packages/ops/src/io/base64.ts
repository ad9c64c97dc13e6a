// Node's codec is far quicker than a loop, but a call for each string is not. So the strings are filled out to whole
// groups, of three bytes or four digits, and converted together.
import {
  PackedStrings,
  StringWriter,
  allocatePositions,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  stringTensor,
  stringsOf,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { adjoiningBytes, asBuffer, eachTo, quote } from '../strings/bytes.ts';

const inputs = { input: input.tensor('string') };

const PAD = '='.charCodeAt(0);
const ZERO_DIGIT = 'A'.charCodeAt(0);
/** The groups to a call. The text between the two conversions then stays in the cache. */
const GROUPS_AT_ONCE = 1 << 14;

/** The strings one after another, each filled out to a multiple of `size` bytes. */
function wholeGroups(strings: PackedStrings, size: number, filler: number): Buffer {
  const { starts, ends, count } = strings;
  const fitting = starts.every((start, i) => (ends[i] - start) % size === 0) ? adjoiningBytes(strings) : undefined;
  if (fitting !== undefined) return asBuffer(fitting);
  const out = new StringWriter(0, strings.totalLength() + count * (size - 1));
  for (let i = 0; i < count; i++) {
    out.appendString(strings, i);
    while (out.position % size !== 0) out.appendByte(filler);
  }
  return asBuffer(out.written());
}

/** Where each string lies, and how much of that it needs, once every `from` bytes have become `to`. */
function convertedStrings(
  strings: PackedStrings,
  bytes: Uint8Array,
  from: number,
  to: number,
  round: (length: number) => number,
): PackedStrings {
  const starts = allocatePositions(strings.count);
  const ends = allocatePositions(strings.count);
  for (let i = 0, at = 0; i < strings.count; i++) {
    const length = strings.ends[i] - strings.starts[i];
    starts[i] = at;
    ends[i] = at + round((length * to) / from);
    at += Math.ceil(length / from) * to;
  }
  return new PackedStrings(bytes, starts, ends);
}

function addPadding({ bytes, starts, ends }: PackedStrings): void {
  for (let i = 0; i < starts.length; i++) while (ends[i] % 4 !== 0) bytes[ends[i]++] = PAD;
}

export const EncodeBase64 = defineOp('EncodeBase64', {
  inputs,
  attrs: { pad: attr.bool().or(false) },
  infer: eachTo('string'),
  host({ input: x, pad }) {
    const strings = stringsOf(x);
    const groups = wholeGroups(strings, 3, 0);
    const { bytes } = new StringWriter(0, (groups.length / 3) * 4);
    for (let group = 0; 3 * group < groups.length; group += GROUPS_AT_ONCE) {
      asBuffer(bytes).write(groups.toString('base64url', 3 * group, 3 * (group + GROUPS_AT_ONCE)), 4 * group, 'latin1');
    }
    const encoded = convertedStrings(strings, bytes, 3, 4, Math.ceil);
    if (pad) addPadding(encoded);
    return stringTensor(encoded, x.shape);
  },
});

/** Each string in the URL-safe form of Base64, with `-` and `_`. It is padded with `=` only on request. */
export function encodeBase64(x: TensorLike, options?: { readonly pad?: boolean }): Tensor {
  return EncodeBase64({ input: x, ...checkOptions('encodeBase64', options, ['pad']) });
}

function withoutPadding({ bytes, starts, ends }: PackedStrings): PackedStrings {
  const unpadded = ends.slice();
  for (let i = 0; i < starts.length; i++) {
    const end = ends[i];
    if (end > starts[i] && (end - starts[i]) % 4 === 0 && bytes[end - 1] === PAD)
      unpadded[i] -= bytes[end - 2] === PAD ? 2 : 1;
  }
  return new PackedStrings(bytes, starts, unpadded);
}

function refuse(strings: PackedStrings, digits: PackedStrings): never {
  const isWrong = (each: Uint8Array): boolean =>
    each.length % 4 === 1 || /[^\w-]/.test(asBuffer(each).toString('latin1'));
  const wrong = quote(strings.at(digits.toArray().findIndex(isWrong)));
  throw invalidArgument(`each string must be URL-safe Base64, got ${wrong}. Write '-' for '+' and '_' for '/'.`);
}

export const DecodeBase64 = defineOp('DecodeBase64', {
  inputs,
  infer: eachTo('string'),
  host({ input: x }) {
    const digits = withoutPadding(stringsOf(x));
    const groups = wholeGroups(digits, 4, ZERO_DIGIT);
    const { bytes } = new StringWriter(0, (groups.length / 4) * 3);
    let written = 0;
    for (let at = 0; at < groups.length; at += 4 * GROUPS_AT_ONCE) {
      written += asBuffer(bytes).write(groups.toString('latin1', at, at + 4 * GROUPS_AT_ONCE), written, 'base64url');
    }
    // Node skips what it cannot decode, and takes both alphabets.
    const isValid = 4 * written === 3 * groups.length && !groups.includes('+') && !groups.includes('/');
    if (!isValid || digits.starts.some((start, i) => (digits.ends[i] - start) % 4 === 1)) refuse(stringsOf(x), digits);
    return stringTensor(convertedStrings(digits, bytes, 4, 3, Math.floor), x.shape);
  },
});

/** The bytes that each string of URL-safe Base64 stands for, padded or not. */
export function decodeBase64(x: TensorLike): Tensor {
  return DecodeBase64({ input: x });
}
