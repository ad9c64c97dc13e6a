import { Tensor, attributeTo, checkOptions, describeValue, invalidArgument, type FilePath } from '@tensorloom/core';
import { decodeRecords, encodeRecords, readChunks, writeChunks, type CompressionOptions } from '@tensorloom/formats';
import type { Dataset, Elements } from './dataset.ts';
import { datasetOfFiles, type Files } from './file-sources.ts';

/** The records of TFRecord files, checked against their checksums. They batch as strings, ready for `io.parseExample`. */
export function tfRecords(files: Files, options?: CompressionOptions): Dataset<Uint8Array> {
  const { compression } = checkOptions('tfRecords', options, ['compression']);
  return datasetOfFiles('tfRecords', files, (path) => decodeRecords(readChunks(path, compression), path), 'string');
}

type RecordContents = Uint8Array | string | Tensor;

async function* bytesOfEach(records: Elements<RecordContents>): AsyncGenerator<Uint8Array> {
  for await (const record of records) {
    if (record instanceof Tensor) yield* record.data('string');
    else if (typeof record === 'string') yield Buffer.from(record);
    else if (record instanceof Uint8Array) yield record;
    else
      throw invalidArgument(
        `a record must be bytes, text or a string tensor, got ${describeValue(record)}. Use io.encodeExample.`,
      );
  }
}

/** Replaces a file by a TFRecord file of these records. A failure leaves the old file as it was. */
export async function writeTFRecords(
  file: FilePath,
  records: Elements<RecordContents>,
  options?: CompressionOptions,
): Promise<void> {
  const { compression } = checkOptions('writeTFRecords', options, ['compression']);
  try {
    await writeChunks(file instanceof URL ? file.href : file, encodeRecords(bytesOfEach(records)), compression);
  } catch (error) {
    throw attributeTo('writeTFRecords', error);
  }
}
