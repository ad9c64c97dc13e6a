// A string tensor is a list of byte arrays. Results are views into shared buffers, which cost a fifth of new arrays.
import {
  Tensor,
  allocateBytes,
  decodeText,
  encodeText,
  stringTensor,
  type DType,
  type EagerTensor,
  type Shape,
  type TensorType,
} from '@tensorloom/core';
import { scratchWords } from './scratch.ts';

export const EMPTY: Uint8Array = new Uint8Array(0);

/** Borrowed, so not to be written to. */
export function stringsOf(tensor: Tensor): readonly Uint8Array[] {
  return (tensor as EagerTensor).storage.objects as readonly Uint8Array[];
}

/** The shape function of an op that gives one element of `dtype` for each of `input`. */
export function eachTo(dtype: DType): (args: { readonly input: Tensor }) => TensorType {
  return ({ input }) => ({ dtype, shape: input.staticShape });
}

export const isSpace = (byte: number): boolean => byte === 32 || (byte >= 9 && byte <= 13);

/** Whether a byte starts a UTF-8 character. */
export const isLeadByte = (byte: number): boolean => (byte & 0xc0) !== 0x80;

export function isAscii(text: Uint8Array): boolean {
  let bits = 0;
  for (let i = 0; i < text.length; i++) bits |= text[i];
  return bits < 0x80;
}

export function occursAt(text: Uint8Array, at: number, part: Uint8Array): boolean {
  for (let i = 0; i < part.length; i++) if (text[at + i] !== part[i]) return false;
  return true;
}

/** A string as an error message shows it. */
export function quote(text: Uint8Array): string {
  return JSON.stringify(decodeText(text.subarray(0, 60))) + (text.length > 60 ? '...' : '');
}

const FIRST_BLOCK_BYTES = 256;
/** Small enough that the allocator recycles blocks, and that one string which is kept holds on to little. */
const LARGEST_BLOCK_BYTES = 1 << 16;
/** Below this many bytes, a loop is quicker than a call of `set`. */
const SHORT = 48;

/** Builds the strings of a tensor, one after another. */
export class StringWriter {
  readonly strings: Uint8Array[] = [];
  private buffer = new ArrayBuffer(FIRST_BLOCK_BYTES);
  /** The block being filled. A caller may `reserve` room, write at `position` and advance it. */
  bytes: Uint8Array = new Uint8Array(this.buffer);
  position = 0;
  private start = 0;

  reserve(count: number): void {
    if (this.position + count <= this.bytes.length) return;
    const unfinished = this.bytes.subarray(this.start, this.position);
    const usual = Math.min(4 * this.bytes.length, LARGEST_BLOCK_BYTES);
    this.bytes = allocateBytes(Math.max(usual, 2 * unfinished.length + count));
    this.buffer = this.bytes.buffer as ArrayBuffer;
    this.bytes.set(unfinished);
    this.position = unfinished.length;
    this.start = 0;
  }

  append(text: Uint8Array, from = 0, to = text.length): this {
    this.reserve(to - from);
    const { bytes, position } = this;
    if (to - from < SHORT) for (let i = from, at = position; i < to; i++) bytes[at++] = text[i];
    else bytes.set(to - from === text.length ? text : text.subarray(from, to), position);
    this.position += to - from;
    return this;
  }

  appendText(text: string): this {
    this.reserve(text.length);
    const { bytes, position } = this;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) return this.append(encodeText(text));
      bytes[position + i] = code;
    }
    this.position += text.length;
    return this;
  }

  /** Finishes the current string. */
  end(): void {
    this.strings.push(new Uint8Array(this.buffer, this.start, this.position - this.start));
    this.start = this.position;
  }

  /** Finishes the current string and gives it, for a writer that serves as one growing array. */
  finish(): Uint8Array {
    this.end();
    return this.strings[this.strings.length - 1];
  }

  /** Adds part of `text` as a string of its own. Strings never change, so a whole one is shared. */
  add(text: Uint8Array, from = 0, to = text.length): void {
    if (to - from === text.length) this.strings.push(text);
    else if (from === to) this.strings.push(EMPTY);
    else if (to - from >= SHORT) this.strings.push(text.subarray(from, to));
    else this.append(text, from, to).end();
  }

  toTensor(shape: Shape = [this.strings.length]): Tensor {
    return stringTensor(this.strings, shape);
  }
}

/** A tensor shaped like `input`. For each of its strings, `write` must finish one. */
export function mapStrings(input: Tensor, write: (text: Uint8Array, out: StringWriter, index: number) => void): Tensor {
  const strings = stringsOf(input);
  const out = new StringWriter();
  for (let i = 0; i < strings.length; i++) write(strings[i], out, i);
  return out.toTensor(input.shape);
}

/** Counts or positions below 2^31 as an int32 or int64 tensor, without a bigint for each. */
export function indexTensor(values: ArrayLike<number>, dtype: DType, shape: Shape = [values.length]): Tensor {
  const step = dtype === 'int64' ? 2 : 1;
  const words = scratchWords(step * values.length);
  for (let i = 0; i < values.length; i++) words[step * i] = values[i];
  return Tensor.fromBytes(words, { dtype, shape });
}

/** A quick 32-bit hash (FNV-1a) of part of a string, for tables in memory. */
export function hashBytes(text: Uint8Array, start = 0, end = text.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text[at], 0x01000193);
  return hash;
}
