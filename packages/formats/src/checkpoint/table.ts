// A checkpoint's index is a LevelDB table: blocks of sorted entries, a block that lists those, and a footer that finds it.
// Keys are bytes, held here as latin1 text, which sorts as they do.
import { createRequire } from 'node:module';
import type * as Snappy from 'snappyjs';
import { checksum } from '../checksum.ts';
import { damaged } from '../source/failures.ts';
import { asBuffer } from '../source/zip.ts';

const MAGIC = Buffer.from('57fb808b247547db', 'hex');
const FOOTER_BYTES = 48;
const TRAILER_BYTES = 5;
const UNCOMPRESSED = 0;
const SNAPPY = 1;
const MAX_SNAPPY_RATIO = 32;
const MAX_KEY_BYTES = 1 << 16;

type Entry = readonly [key: string, value: Uint8Array];

export class Cursor {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  varint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw damaged('a number must fit in 64 bits, got a longer one.');
  }

  take(length: number): Buffer {
    if (this.at + length <= this.bytes.length) return this.bytes.subarray(this.at, (this.at += length));
    throw damaged(`there must be ${length} bytes at offset ${this.at}, got fewer. The file may be cut short.`);
  }
}

export function varints(values: readonly number[]): Buffer {
  const bytes: number[] = [];
  for (let value of values) {
    for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
    bytes.push(value);
  }
  return Buffer.from(bytes);
}

export const uint32s = (values: readonly number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

function decompress(block: Buffer, method: number): Buffer {
  if (method === UNCOMPRESSED) return block;
  if (method !== SNAPPY) throw damaged(`a block must be plain or in Snappy, got method ${method}.`);
  const snappy = createRequire(import.meta.url)('snappyjs') as typeof Snappy;
  return asBuffer(snappy.uncompress(block, block.length * MAX_SNAPPY_RATIO));
}

/** The entries of the block whose offset and size `handle` is at. */
function readBlock(file: Cursor, handle: Cursor): Entry[] {
  const [offset, size] = [handle.varint(), handle.varint()];
  if (offset < file.at) throw damaged(`the blocks must be in order, got one at offset ${offset}.`);
  file.at = offset;
  const block = file.take(size + TRAILER_BYTES);
  if (checksum(block.subarray(0, size + 1)) !== block.readUInt32LE(size + 1)) {
    throw damaged(`each block must match its checksum, got one at offset ${offset} that does not.`);
  }
  const contents = decompress(block.subarray(0, size), block[size]);
  const restarts = contents.readUInt32LE(contents.length - 4);
  const cursor = new Cursor(contents.subarray(0, Math.max(contents.length - 4 * (restarts + 1), 0)));
  const entries: Entry[] = [];
  for (let key = ''; cursor.at < cursor.bytes.length;) {
    const [shared, fresh, length] = [cursor.varint(), cursor.varint(), cursor.varint()];
    key = key.slice(0, shared) + cursor.take(fresh).toString('latin1');
    if (key.length > MAX_KEY_BYTES) throw damaged(`a key must have at most ${MAX_KEY_BYTES} bytes, got ${key.length}.`);
    entries.push([key, cursor.take(length)]);
  }
  return entries;
}

export function readTable(contents: Uint8Array): Map<string, Uint8Array> {
  const bytes = asBuffer(contents);
  if (bytes.length < FOOTER_BYTES || !bytes.subarray(-MAGIC.length).equals(MAGIC)) {
    throw damaged("a checkpoint's index must end with its footer, got other bytes. The file may be cut short.");
  }
  const footer = new Cursor(bytes.subarray(-FOOTER_BYTES));
  // The first handle is of a block of filters, which checkpoints leave empty.
  void [footer.varint(), footer.varint()];
  const file = new Cursor(bytes);
  const blocks = readBlock(new Cursor(bytes), footer);
  return new Map(blocks.flatMap(([, handle]) => readBlock(file, new Cursor(asBuffer(handle)))));
}

export function writeTable(entries: readonly Entry[]): Uint8Array {
  const pieces: Uint8Array[] = [];
  let offset = 0;
  /** Each entry has its whole key, and so is a point that a search can start from. */
  const addBlock = (items: readonly Entry[]): Buffer => {
    const encoded = items.map(([key, value]) =>
      Buffer.concat([varints([0, key.length, value.length]), Buffer.from(key, 'latin1'), value]),
    );
    const restarts = [0];
    for (const { length } of encoded.slice(0, -1)) restarts.push(restarts[restarts.length - 1] + length);
    const block = Buffer.concat([...encoded, uint32s([...restarts, restarts.length]), Buffer.of(UNCOMPRESSED)]);
    const handle = varints([offset, block.length - 1]);
    pieces.push(block, uint32s([checksum(block)]));
    offset += block.length - 1 + TRAILER_BYTES;
    return handle;
  };
  const sorted = entries.toSorted(([a], [b]) => (a < b ? -1 : 1));
  const data = addBlock(sorted);
  const handles = [addBlock([]), addBlock([[sorted[sorted.length - 1][0], data]])];
  return Buffer.concat([...pieces, Buffer.concat(handles, FOOTER_BYTES - MAGIC.length), MAGIC]);
}
