// Protocol buffers' wire format, read straight into the bytes of tensors.
import { TensorloomError, invalidArgument } from '@tensorloom/core';
import type * as Protobuf from 'protobufjs/minimal.js';
import type { StringWriter } from '../strings/bytes.ts';
import { lazyLibrary } from '../strings/libraries.ts';

export type Reader = Protobuf.Reader;
export type Writer = Protobuf.Writer;

const protobuf = lazyLibrary<typeof Protobuf>('protobufjs/minimal.js');

export const VARINT = 0;
export const FIXED_64 = 1;
export const DELIMITED = 2;
export const FIXED_32 = 5;

export const tagOf = (field: number, wireType = DELIMITED): number => (field << 3) | wireType;

/** Runs `read` over a message. `what` names it if it is malformed. */
export function readMessage<Result>(bytes: Uint8Array, what: string, read: (reader: Reader) => Result): Result {
  const reader = new (protobuf().Reader)(bytes);
  try {
    return read(reader);
  } catch (error) {
    if (error instanceof TensorloomError) throw error;
    throw invalidArgument(`the bytes must be a serialised ${what}, got ${(error as Error).message}.`);
  }
}

export function writeMessage(write: (writer: Writer) => void): Uint8Array {
  const writer = protobuf().Writer.create();
  write(writer);
  const { buffer, byteOffset, length } = writer.finish();
  return new Uint8Array(buffer, byteOffset, length);
}

/** Reads the length of a delimited field, and gives where it ends, which must not be past `limit`. */
export function endOfField(reader: Reader, limit: number): number {
  const end = reader.uint32() + reader.pos;
  if (end > limit) throw new RangeError(`a field at byte ${reader.pos} that overruns its message`);
  return end;
}

/** The tag of the next field of the message that stops at `end`, or 0 if there is none. */
export function nextTag(reader: Reader, end: number): number {
  if (reader.pos === end) return 0;
  const tag = reader.pos < end ? reader.uint32() : 0;
  if (tag < 8) throw new RangeError(`no valid field at byte ${reader.pos}`);
  return tag;
}

export function skipField(reader: Reader, tag: number): void {
  reader.skipType(tag & 7);
}

function appendVarint(reader: Reader, width: number, out: StringWriter): void {
  const { buf, pos } = reader;
  let low: number;
  let high = 0;
  // Most end within four bytes, and need no object to hold 64 bits.
  if (buf[pos] < 0x80 || buf[pos + 1] < 0x80 || buf[pos + 2] < 0x80 || buf[pos + 3] < 0x80) low = reader.uint32();
  else ({ low, high } = reader.int64());
  out.reserve(width);
  const { bytes, position } = out;
  for (let i = 0; i < width; i++) bytes[position + i] = (i < 4 ? low : high) >> (8 * (i & 3));
  out.position += width;
}

/**
 * Appends the numbers in one occurrence of a repeated field, packed or not, as `width` little-endian bytes each.
 * `wireType` is that of a single number. Gives how many there were.
 */
export function appendNumbers(
  reader: Reader,
  tag: number,
  limit: number,
  wireType: number,
  width: number,
  out: StringWriter,
): number {
  const packed = (tag & 7) === DELIMITED;
  if (!packed && (tag & 7) !== wireType) throw new RangeError(`numbers of the wrong kind at byte ${reader.pos}`);
  const end = packed ? endOfField(reader, limit) : reader.pos + (wireType === VARINT ? 1 : width);
  let count = 0;
  if (wireType === VARINT) for (; reader.pos < end; count++) appendVarint(reader, width, out);
  else {
    const start = reader.pos;
    count = (end - start) / width;
    reader.skip(end - start);
    out.append(reader.buf, start, end);
  }
  if (!Number.isInteger(count) || (packed && reader.pos !== end)) throw new RangeError(`a cut number at byte ${end}`);
  return count;
}

/** Adds a delimited field as a string. */
export function addString(reader: Reader, limit: number, out: StringWriter): void {
  const end = endOfField(reader, limit);
  out.add(reader.buf, reader.pos, end);
  reader.pos = end;
}
