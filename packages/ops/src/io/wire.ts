// Protocol buffers' wire format, read straight into the bytes of tensors.
import { PackedStrings, TensorloomError, invalidArgument, type StringWriter } from '@tensorloom/core';
import type * as Protobuf from 'protobufjs/minimal.js';
import { lazyLibrary } from '../strings/libraries.ts';

/** `source` holds the bytes that it reads. */
export type Reader = Protobuf.Reader & { readonly source: PackedStrings };
export type Writer = Protobuf.Writer;

const protobuf = lazyLibrary<typeof Protobuf>('protobufjs/minimal.js');

export const VARINT = 0;
export const FIXED_64 = 1;
export const DELIMITED = 2;
export const FIXED_32 = 5;

export const tagOf = (field: number, wireType = DELIMITED): number => (field << 3) | wireType;

/** Runs `read` over the bytes of one message, or of many. `what` names one that is malformed. */
export function readMessage<Result>(
  bytes: Uint8Array | PackedStrings,
  what: string,
  read: (reader: Reader) => Result,
): Result {
  const source = bytes instanceof PackedStrings ? bytes : PackedStrings.of([bytes]);
  const reader = Object.assign(new (protobuf().Reader)(source.bytes), { source });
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

/** Most tags and lengths take one byte, and are read without a call. The caller checks where the reader ends up. */
function readSmall(reader: Reader): number {
  const byte = reader.buf[reader.pos];
  if (!(byte < 0x80)) return reader.uint32();
  reader.pos++;
  return byte;
}

function malformed(what: string, at: number): never {
  throw new RangeError(`${what} at byte ${at}`);
}

/** Reads the length of a delimited field, and gives where it ends, which must not be past `limit`. */
export function endOfField(reader: Reader, limit: number): number {
  const end = readSmall(reader) + reader.pos;
  return end > limit ? malformed('a field that overruns its message', reader.pos) : end | 0;
}

/** The tag of the next field of the message that stops at `end`, or 0 if there is none. */
export function nextTag(reader: Reader, end: number): number {
  if (reader.pos === end) return 0;
  const tag = reader.pos < end ? readSmall(reader) : 0;
  return tag < 8 ? malformed('no valid field', reader.pos) : tag | 0;
}

/**
 * Where the content starts of a delimited field with a one-byte tag, if that field is all from `start` to `end`, and
 * otherwise -1. Most nested messages are so, and are then entered without a loop over their fields.
 */
export function soleField(bytes: Uint8Array, tag: number, start: number, end: number): number {
  const rest = end - start - 2;
  if (rest < 0 || bytes[start] !== tag) return -1;
  if (rest < 0x80) return bytes[start + 1] === rest ? start + 2 : -1;
  const length = rest - 1;
  return length < 0x4000 && bytes[start + 1] === ((length & 0x7f) | 0x80) && bytes[start + 2] === length >> 7
    ? start + 3
    : -1;
}

export function skipField(reader: Reader, tag: number): void {
  reader.skipType(tag & 7);
}

/** Reads four bytes at once, so that no branch depends on a short number's length. Gives 0 for a longer one. */
function shortVarintLength(word: number): number {
  const lastBytes = ~word & 0x80808080;
  return (32 - Math.clz32(lastBytes & -lastBytes)) >> 3;
}

/** Appends the varints that start before `end`. */
function appendVarints(reader: Reader, end: number, width: number, out: StringWriter): void {
  const { view: read, lastStride } = reader.source;
  let { pos } = reader;
  out.reserve((end - pos) * width);
  const { view } = out;
  let { position } = out;
  for (; pos < end; position += width) {
    const word = pos <= lastStride ? read.getInt32(pos, true) : -1;
    const length = shortVarintLength(word);
    let low = (word & 0x7f) | ((word >> 1) & 0x3f80) | ((word >> 2) & 0x1fc000) | ((word >> 3) & 0xfe00000);
    let high = 0;
    if (length > 0) {
      low &= (1 << (7 * length)) - 1;
      pos += length;
    } else {
      reader.pos = pos;
      ({ low, high } = reader.int64());
      pos = reader.pos;
    }
    view.setInt32(position, low, true);
    view.setInt32(position + 4, high, true);
  }
  reader.pos = pos;
  out.position = position;
}

/**
 * Appends the numbers in one occurrence of a repeated field, packed or not, as `width` little-endian bytes each.
 * `wireType` is that of a single number.
 */
export function appendNumbers(
  reader: Reader,
  tag: number,
  limit: number,
  wireType: number,
  width: number,
  out: StringWriter,
): void {
  const packed = (tag & 7) === DELIMITED;
  if (!packed && (tag & 7) !== wireType) malformed('numbers of the wrong kind', reader.pos);
  if (packed) return appendPacked(reader, endOfField(reader, limit), wireType, width, out);
  const start = reader.pos;
  skipField(reader, tag);
  const end = reader.pos;
  reader.pos = start;
  appendPacked(reader, end, wireType, width, out);
}

/** As `appendNumbers`, for numbers that fill the bytes from the reader's position to `end`. */
export function appendPacked(reader: Reader, end: number, wireType: number, width: number, out: StringWriter): void {
  if (wireType === VARINT) appendVarints(reader, end, width, out);
  else if (((end - reader.pos) & (width - 1)) === 0) {
    out.append(reader.source, reader.pos, end);
    reader.pos = end;
  }
  if (reader.pos !== end) malformed('a cut number', end);
}

/** Adds a delimited field as a string. */
export function addString(reader: Reader, limit: number, out: StringWriter): void {
  const end = endOfField(reader, limit);
  out.append(reader.source, reader.pos, end).end();
  reader.pos = end;
}
