// A TFRecord file is a run of records: a 64-bit length, its checksum, the bytes, and their checksum.
import { TensorloomError } from '@tensorloom/core';
import { checksum } from '../checksum.ts';

const LENGTH_BYTES = 8;
const CHECKSUM_BYTES = 4;
const HEADER_BYTES = LENGTH_BYTES + CHECKSUM_BYTES;
const MAX_RECORD_BYTES = 2 ** 31 - 1;

/** The records of a file, as many at a time as each chunk completes. `name` says which file in an error. */
export async function* decodeRecords(chunks: AsyncIterable<Uint8Array>, name: string): AsyncGenerator<Uint8Array[]> {
  let [pending, pendingBytes, needed, count] = [[] as Uint8Array[], 0, HEADER_BYTES, 0];
  // Copied into, since a view for each record would cost more than its checksum.
  const lengthBytes = new Uint8Array(LENGTH_BYTES);
  const damaged = (rule: string): TensorloomError => {
    const remedy = count === 0 ? " If the file is compressed, pass compression: 'gzip' or 'zlib'." : '';
    return new TensorloomError('DataLoss', `${rule}, got record ${count} of '${name}', which does not.${remedy}`);
  };
  for await (const chunk of chunks) {
    pending.push(chunk);
    if ((pendingBytes += chunk.length) < needed) continue;
    const joined = Buffer.concat(pending);
    const bytes = new Uint8Array(joined.buffer, joined.byteOffset, joined.length);
    const { buffer, byteOffset } = bytes;
    const records: Uint8Array[] = [];
    let at = 0;
    let failure: TensorloomError | undefined;
    for (needed = HEADER_BYTES; at + needed <= bytes.length; at += needed, needed = HEADER_BYTES, count++) {
      const length = joined.readUInt32LE(at) + joined.readUInt32LE(at + 4) * 2 ** 32;
      for (let index = 0; index < LENGTH_BYTES; index++) lengthBytes[index] = bytes[at + index];
      if (checksum(lengthBytes) !== joined.readUInt32LE(at + LENGTH_BYTES))
        failure = damaged("a record's length must match its checksum");
      else if (length > MAX_RECORD_BYTES) failure = damaged('a record must stay under 2 GiB');
      if (failure !== undefined || at + (needed += length + CHECKSUM_BYTES) > bytes.length) break;
      const start = at + HEADER_BYTES;
      const record = new Uint8Array(buffer, byteOffset + start, length);
      if (checksum(record) !== joined.readUInt32LE(start + length))
        failure = damaged('a record must match its checksum');
      if (failure !== undefined) break;
      records.push(record);
    }
    // The records before a damaged one are still good.
    yield records;
    if (failure !== undefined) throw failure;
    [pending, pendingBytes] = [[bytes.subarray(at)], bytes.length - at];
  }
  if (pendingBytes > 0) throw damaged('a record must end before its file does');
}

const WRITE_BYTES = 1 << 20;

/** The bytes of a file of these records, in large pieces. */
export async function* encodeRecords(
  records: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  let [frames, size] = [[] as Uint8Array[], 0];
  for await (const record of records) {
    const frame = Buffer.allocUnsafe(HEADER_BYTES + record.length + CHECKSUM_BYTES);
    frame.writeBigUInt64LE(BigInt(record.length));
    frame.writeUInt32LE(checksum(frame.subarray(0, LENGTH_BYTES)), LENGTH_BYTES);
    frame.set(record, HEADER_BYTES);
    frame.writeUInt32LE(checksum(record), HEADER_BYTES + record.length);
    frames.push(frame);
    if ((size += frame.length) < WRITE_BYTES) continue;
    yield Buffer.concat(frames);
    [frames, size] = [[], 0];
  }
  yield Buffer.concat(frames);
}
