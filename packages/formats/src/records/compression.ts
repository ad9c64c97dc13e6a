import { Readable, pipeline, type Transform } from 'node:stream';
import { createDeflate, createGzip, createUnzip } from 'node:zlib';
import { TensorloomError, checked, gfile, oneOf } from '@tensorloom/core';

export type Compression = 'none' | 'gzip' | 'zlib';

export interface CompressionOptions {
  /** By default, 'gzip' for a name that ends in `.gz`, and otherwise 'none'. */
  readonly compression?: Compression;
}

const STREAM_OPTIONS = { chunkSize: 256 << 10 };

function compressionOf(path: string, given: Compression | undefined): Compression {
  const implied = /\.gz(\?.*)?$/i.test(path) ? 'gzip' : 'none';
  return checked(path, 'compression', given ?? implied, oneOf('none', 'gzip', 'zlib'));
}

function through(pieces: AsyncIterable<Uint8Array>, transform: Transform): AsyncIterable<Uint8Array> {
  // A failure destroys the transform, whose reader then gets the error.
  return pipeline(Readable.from(pieces, { highWaterMark: 1 }), transform, () => undefined);
}

/** The bytes of a file that may be compressed, piece by piece. */
export async function* readChunks(path: string, compression?: Compression): AsyncGenerator<Uint8Array> {
  if (compressionOf(path, compression) === 'none') return yield* gfile.chunks(path);
  try {
    yield* through(gfile.chunks(path), createUnzip(STREAM_OPTIONS));
  } catch (cause) {
    if (cause instanceof TensorloomError) throw cause;
    const reason = `the file must be whole and compressed, got '${(cause as Error).message}' in '${path}'.`;
    throw new TensorloomError('DataLoss', `${reason} If it is not compressed, pass compression: 'none'.`, { cause });
  }
}

/** Replaces a file by these bytes, compressed or not. */
export function writeChunks(path: string, pieces: AsyncIterable<Uint8Array>, compression?: Compression): Promise<void> {
  const create = { none: undefined, gzip: createGzip, zlib: createDeflate }[compressionOf(path, compression)];
  return gfile.write(path, create === undefined ? pieces : through(pieces, create(STREAM_OPTIONS)));
}
