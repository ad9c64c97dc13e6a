import { checkOptions, invalidArgument } from '@tensorloom/core';
import type { CompressionOptions } from '@tensorloom/formats';
import type { Dataset } from './dataset.ts';
import { MAX_LINE_LENGTH, datasetOfFiles, readText, type Files } from './file-sources.ts';
import type { Stream } from './stream.ts';

export interface TextOptions extends CompressionOptions {
  /** Any that `TextDecoder` knows. UTF-8 by default. */
  readonly encoding?: string;
}

/** The lines of text files, without their endings. */
export function textLines(files: Files, options?: TextOptions): Dataset<string> {
  const { compression, encoding } = checkOptions('textLines', options, ['compression', 'encoding']);
  async function* linesOf(path: string): Stream<string> {
    let unfinished = '';
    for await (const text of readText(path, compression, encoding)) {
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      if (lines[0].length > MAX_LINE_LENGTH) {
        throw invalidArgument(`a line must have at most ${MAX_LINE_LENGTH} characters, got a longer one in '${path}'.`);
      }
      unfinished = lines.pop() as string;
      yield lines;
    }
    if (unfinished !== '') yield [unfinished];
  }
  return datasetOfFiles('textLines', files, linesOf, 'string');
}
