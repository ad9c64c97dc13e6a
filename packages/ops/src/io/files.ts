import { defineOp, constant, input, operationFor, type Tensor, type TensorLike } from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';

export { gfile } from '@tensorloom/core';

const text = input.tensor('string');

export const ReadFile = defineOp('ReadFile', {
  inputs: { filename: text },
  outputs: ['contents'],
  stateful: true,
  infer: ({ filename }) => ({ dtype: 'string', shape: withRank(filename, 0, 'filename') }),
  host({ filename }) {
    const path = filename.item<string>();
    return constant([operationFor(path, 'readSync')(path)], { dtype: 'string', shape: [] });
  },
});

/** The bytes of a file, as a string scalar. For a URL, use `gfile.read`. */
export function readFile(filename: TensorLike): Tensor {
  return ReadFile({ filename });
}

export const WriteFile = defineOp('WriteFile', {
  inputs: { filename: text, contents: text },
  outputs: [],
  stateful: true,
  infer({ filename, contents }) {
    withRank(filename, 0, 'filename');
    withRank(contents, 0, 'contents');
    return [];
  },
  host({ filename, contents }) {
    const path = filename.item<string>();
    operationFor(path, 'writeSync')(path, contents.data('string')[0]);
    return [];
  },
});

/** Replaces a file by the bytes of a string scalar, and makes any missing directories. */
export function writeFile(filename: TensorLike, contents: TensorLike): void {
  WriteFile({ filename, contents });
}
