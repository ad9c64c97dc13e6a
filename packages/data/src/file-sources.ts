// What the datasets that read files share.
import { TensorloomError, attributeTo, gfile, invalidArgument, type FilePath } from '@tensorloom/core';
import { readChunks, type Compression } from '@tensorloom/formats';
import type { DTypes } from './batching.ts';
import { Dataset } from './dataset.ts';
import type { Stream } from './stream.ts';

/** One file or several, which are read one after another. */
export type Files = FilePath | readonly FilePath[];

/** The longest line or CSV row, in UTF-16 units. */
export const MAX_LINE_LENGTH = 2 ** 26;

/** What is made of so little text dies young, which makes it cheap to collect. */
const PIECE_BYTES = 32 << 10;

export function datasetOfFiles<Element>(
  caller: string,
  files: Files,
  read: (path: string) => Stream<Element>,
  dtypes: DTypes,
): Dataset<Element> {
  async function* readAll(): Stream<Element> {
    try {
      for (const file of [files].flat()) yield* read(file instanceof URL ? file.href : file);
    } catch (error) {
      throw attributeTo(caller, error);
    }
  }
  return new Dataset(readAll, { dtypes });
}

/** A file's text in pieces, with no byte order mark, and with every line ending as a line feed. */
export async function* readText(path: string, compression?: Compression, encoding = 'utf-8'): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let endedInReturn = false;
  const decode = (bytes?: Uint8Array): string => {
    try {
      const text = decoder.decode(bytes, { stream: bytes !== undefined });
      const rest = endedInReturn && text.startsWith('\n') ? text.slice(1) : text;
      endedInReturn = text.endsWith('\r');
      return rest.replace(/\r\n?/g, '\n');
    } catch {
      const remedy = "Save it as UTF-8, or pass its encoding, such as 'windows-1252' or 'utf-16le'.";
      throw invalidArgument(`the file must be ${encoding} text, got other bytes in '${path}'. ${remedy}`);
    }
  };
  for await (const bytes of readChunks(path, compression)) {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield decode(bytes.subarray(at, at + PIECE_BYTES));
  }
  yield decode();
}

/** The paths that match a pattern, sorted. It is an error if there are none. */
export function listFiles(pattern: string): Dataset<string> {
  return new Dataset(async function* () {
    const paths = await gfile.glob(pattern);
    if (paths.length === 0)
      throw new TensorloomError('NotFound', `a file must match, got none for '${pattern}'.`, { op: 'listFiles' });
    yield paths;
  });
}
