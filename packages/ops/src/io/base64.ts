import {
  StringWriter,
  attr,
  checkOptions,
  defineOp,
  encodeText,
  input,
  invalidArgument,
  stringsOf,
  type PackedStrings,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { eachTo, quote, writtenTensor } from '../strings/bytes.ts';

const inputs = { input: input.tensor('string') };

const DIGITS = encodeText('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_');
const [PAD] = encodeText('=');
/** The two digits for each 12 bits, the first in the low byte. */
const DIGIT_PAIRS = new Uint16Array(1 << 12).map((_, bits) => DIGITS[bits >> 6] | (DIGITS[bits & 63] << 8));
/** The value of each digit, and -1 for any other byte. */
const VALUES = new Int8Array(256).map((_, byte) => DIGITS.indexOf(byte));

/** The four digits for the top three bytes of `group`. */
const digitsOf = (group: number): number => DIGIT_PAIRS[group >>> 20] | (DIGIT_PAIRS[(group >>> 8) & 0xfff] << 16);

function encodeString(
  { bytes, view, starts, ends }: PackedStrings,
  index: number,
  pad: boolean,
  out: StringWriter,
): void {
  const end = ends[index];
  const target = out.view;
  let at = starts[index];
  let to = out.position;
  for (; at < end - 3; at += 3, to += 4) target.setInt32(to, digitsOf(view.getInt32(at)), true);
  const rest = end - at;
  if (rest > 0) {
    let group = 0;
    for (let i = 0; i < rest; i++) group |= bytes[at + i] << (24 - 8 * i);
    target.setInt32(to, digitsOf(group), true);
    to += rest + 1;
    if (pad) for (let i = rest; i < 3; i++) out.bytes[to++] = PAD;
  }
  out.position = to;
  out.end();
}

export const EncodeBase64 = defineOp('EncodeBase64', {
  inputs,
  attrs: { pad: attr.bool().or(false) },
  infer: eachTo('string'),
  host({ input: x, pad }) {
    const strings = stringsOf(x);
    const out = new StringWriter(strings.count, 4 * Math.ceil((strings.totalLength() + 2 * strings.count) / 3));
    for (let i = 0; i < strings.count; i++) encodeString(strings, i, pad, out);
    return writtenTensor(out, x.shape);
  },
});

/** Each string in the URL-safe form of Base64, with `-` and `_`. It is padded with `=` only on request. */
export function encodeBase64(x: TensorLike, options?: { readonly pad?: boolean }): Tensor {
  return EncodeBase64({ input: x, ...checkOptions('encodeBase64', options, ['pad']) });
}

/** Says whether the string was valid. A byte that is no digit makes its group negative. */
function decodeString({ bytes, view, starts, ends }: PackedStrings, index: number, out: StringWriter): boolean {
  const target = out.view;
  let at = starts[index];
  let end = ends[index];
  if (end > at && (end - at) % 4 === 0 && bytes[end - 1] === PAD) end -= bytes[end - 2] === PAD ? 2 : 1;
  let to = out.position;
  let seen = 0;
  for (; at <= end - 4; at += 4, to += 3) {
    const digits = view.getInt32(at, true);
    const front = (VALUES[digits & 0xff] << 18) | (VALUES[(digits >>> 8) & 0xff] << 12);
    const group = front | (VALUES[(digits >>> 16) & 0xff] << 6) | VALUES[digits >>> 24];
    target.setInt32(to, group << 8);
    seen |= group;
  }
  const rest = end - at;
  let group = 0;
  for (let i = 0; i < rest; i++) group |= VALUES[bytes[at + i]] << (18 - 6 * i);
  target.setInt32(to, group << 8);
  out.position = to + Math.max(rest - 1, 0);
  out.end();
  return (seen | group) >= 0 && rest !== 1;
}

export const DecodeBase64 = defineOp('DecodeBase64', {
  inputs,
  infer: eachTo('string'),
  host({ input: x }) {
    const strings = stringsOf(x);
    const out = new StringWriter(strings.count, Math.ceil((3 * strings.totalLength()) / 4));
    for (let i = 0; i < strings.count; i++) {
      if (decodeString(strings, i, out)) continue;
      const wrong = quote(strings.at(i));
      throw invalidArgument(`each string must be URL-safe Base64, got ${wrong}. Write '-' for '+' and '_' for '/'.`);
    }
    return writtenTensor(out, x.shape);
  },
});

/** The bytes that each string of URL-safe Base64 stands for, padded or not. */
export function decodeBase64(x: TensorLike): Tensor {
  return DecodeBase64({ input: x });
}
