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

export function skipField(reader: Reader, tag: number): void {
  reader.skipType(tag & 7);
}

/** Appends the varints that start before `end`. */
function appendVarints(reader: Reader, end: number, width: number, out: StringWriter): void {
  const { buf } = reader;
  let { pos } = reader;
  out.reserve((end - pos) * width);
  const { view } = out;
  let { position } = out;
  for (; pos < end; position += width) {
    const start = pos;
    let byte = buf[pos++];
    let low = byte & 0x7f;
    let high = 0;
    for (let shift = 7; byte >= 0x80 && shift < 28 && pos < end; shift += 7)
      low |= ((byte = buf[pos++]) & 0x7f) << shift;
    // Most end within four bytes, and need no object to hold 64 bits.
    if (!(byte < 0x80)) {
      reader.pos = start;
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
  const end = packed ? endOfField(reader, limit) : reader.pos + (wireType === VARINT ? 1 : width);
  if (wireType === VARINT) appendVarints(reader, end, width, out);
  else if (end <= limit && ((end - reader.pos) & (width - 1)) === 0) {
    out.append(reader.source, reader.pos, end);
    reader.pos = end;
  }
  if (reader.pos < end || reader.pos > (packed ? end : limit)) malformed('a cut number', end);
}

/** Adds a delimited field as a string. */
export function addString(reader: Reader, limit: number, out: StringWriter): void {
  const end = endOfField(reader, limit);
  out.append(reader.source, reader.pos, end).end();
  reader.pos = end;
}
