// What the ops over packed strings share. They pass ranges of bytes around, and make no object for a string.
import {
  StringWriter,
  Tensor,
  decodeText,
  fromExternal,
  stringTensor,
  stringsOf,
  type DType,
  type PackedStrings,
  type PlainDType,
  type Shape,
  type TensorType,
} from '@tensorloom/core';
import { results } from './scratch.ts';

/** The shape function of an op that gives one element of `dtype` for each of `input`. */
export function eachTo(dtype: DType): (args: { readonly input: Tensor }) => TensorType {
  return ({ input }) => ({ dtype, shape: input.staticShape });
}

/** One string, in the form that a writer copies fastest. */
export const packText = (text: string): PackedStrings =>
  new StringWriter(1, text.length).appendText(text).end().finish();

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const isSpace = (byte: number): boolean => byte <= 32 && (byte === 32 || (byte >= 9 && byte <= 13));

/** Whether a byte starts a UTF-8 character. */
export const isLeadByte = (byte: number): boolean => (byte & 0xc0) !== 0x80;

export function isAscii({ bytes, view }: PackedStrings, start: number, end: number): boolean {
  let bits = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) bits |= view.getInt32(at, true);
  for (; at < end; at++) bits |= bytes[at];
  return (bits & 0x80808080) === 0;
}

export function sameBytes(a: Uint8Array, aStart: number, b: Uint8Array, bStart: number, count: number): boolean {
  for (let i = 0; i < count; i++) if (a[aStart + i] !== b[bStart + i]) return false;
  return true;
}

/** The bytes of all the strings, if each begins where the one before it ends. */
export function adjoiningBytes({ bytes, starts, ends, count }: PackedStrings): Uint8Array | undefined {
  for (let i = 1; i < count; i++) if (starts[i] !== ends[i - 1]) return undefined;
  return count === 0 ? undefined : bytes.subarray(starts[0], ends[count - 1]);
}

/** A string as an error message shows it. */
export function quote(text: Uint8Array): string {
  return JSON.stringify(decodeText(text.subarray(0, 60))) + (text.length > 60 ? '...' : '');
}

export function writtenTensor(out: StringWriter, shape: Shape = [out.count]): Tensor {
  return stringTensor(out.finish(), shape);
}

/** A tensor shaped like `input`, of what `write` appends for each of its strings. */
export function mapStrings(
  input: Tensor,
  write: (strings: PackedStrings, index: number, out: StringWriter) => void,
): Tensor {
  const strings = stringsOf(input);
  const out = new StringWriter(strings.count, strings.bytes.length);
  for (let i = 0; i < strings.count; i++) {
    write(strings, i, out);
    out.end();
  }
  return writtenTensor(out, input.shape);
}

/** From this size, borrowing memory is quicker than copying it. */
const MIN_BORROWED_BYTES = 1 << 16;

/** A tensor of some part of packed strings, which it may share since they never change. */
export function sharingTensor(part: Uint8Array | Int32Array, dtype: PlainDType, shape: Shape = [part.length]): Tensor {
  return (part.byteLength < MIN_BORROWED_BYTES ? Tensor.fromBytes : fromExternal)(part, { dtype, shape });
}

/** Counts or positions below 2^31 as an int32 or int64 tensor, without a bigint for each. */
export function indexTensor(values: Int32Array, dtype: DType, shape: Shape = [values.length]): Tensor {
  if (dtype === 'int32') return Tensor.fromBytes(values, { dtype, shape });
  const words = results.words(2 * values.length);
  for (let i = 0; i < values.length; i++) {
    words[2 * i] = values[i];
    words[2 * i + 1] = 0;
  }
  return Tensor.fromBytes(words, { dtype, shape });
}
