// The IDX format of MNIST and its successors: two zero bytes, a type code, the rank, one big-endian uint32 for each
// dimension, then the values.
import { gunzipSync } from 'node:zlib';

export interface IdxArray {
  shape: number[];
  values: Uint8Array;
}

const UNSIGNED_BYTE = 0x08;

const headerSize = (rank: number): number => 4 + 4 * rank;

/** Parses an IDX file of unsigned bytes, gzipped or not. `name` says which file in an error. */
export function parseIdx(contents: Buffer, name: string): IdxArray {
  const bytes = unpack(contents, name);
  if (bytes.length < headerSize(0)) throw truncated(name, headerSize(0), bytes.length);

  const [, , type, rank] = bytes;
  if (bytes.readUInt16BE(0) !== 0 || type !== UNSIGNED_BYTE) {
    const start = bytes.toString('hex', 0, 3);
    throw new Error(`${name}: an IDX file of bytes starts with 0x000008, got 0x${start}. Is this the right file?`);
  }
  if (bytes.length < headerSize(rank)) throw truncated(name, headerSize(rank), bytes.length);

  const shape = Array.from({ length: rank }, (_, axis) => bytes.readUInt32BE(headerSize(axis)));
  const size = headerSize(rank) + shape.reduce((product, dim) => product * dim, 1);
  if (bytes.length < size) throw truncated(name, size, bytes.length);
  if (bytes.length > size) {
    throw new Error(`${name}: shape [${shape}] takes ${size} bytes, got ${bytes.length}. Download the file again.`);
  }
  return { shape, values: bytes.subarray(headerSize(rank)) };
}

/** The bytes of an unpacked IDX file. */
export function formatIdx({ shape, values }: IdxArray): Buffer {
  const header = Buffer.alloc(headerSize(shape.length));
  header.set([0, 0, UNSIGNED_BYTE, shape.length]);
  shape.forEach((dim, axis) => header.writeUInt32BE(dim, headerSize(axis)));
  return Buffer.concat([header, values]);
}

/** Goes by content, not by name: browsers unpack some downloads and keep the `.gz`. */
function unpack(contents: Buffer, name: string): Buffer {
  if (contents[0] !== 0x1f || contents[1] !== 0x8b) return contents;
  try {
    return gunzipSync(contents);
  } catch (cause) {
    throw new Error(`${name}: the gzip data is damaged (${(cause as Error).message}). Download the file again.`, {
      cause,
    });
  }
}

function truncated(name: string, needed: number, got: number): Error {
  return new Error(`${name}: the file is truncated, needs ${needed} bytes, got ${got}. Download it again.`);
}
