import { UNKNOWN_DIM, Tensor, invalidArgument, type DType, type TensorType } from '@tensorloom/core';
import { numbersOf } from '../base/shapes.ts';
import { indexTensor } from './bytes.ts';
import { results } from './scratch.ts';

export const anyVector = (dtype: DType): TensorType => ({ dtype, shape: [UNKNOWN_DIM] });

export function splitsType(dtype: DType, rows: number): TensorType {
  return { dtype, shape: [rows === UNKNOWN_DIM ? rows : rows + 1] };
}

/** Reads where each row of `count` values starts, and where the last ends. */
export function checkedSplits(tensor: Tensor, count: number, name: string): Int32Array {
  const splits = numbersOf(tensor);
  const wrong = splits.findIndex((split, row) => (row === 0 ? split !== 0 : split < splits[row - 1]));
  if (wrong < 0 && splits.at(-1) === count) return new Int32Array(splits);
  const got =
    splits.length === 0 ? 'no values' : `${splits.at(wrong)} at position ${wrong < 0 ? splits.length - 1 : wrong}`;
  throw invalidArgument(`'${name}' must rise from 0 to ${count}, the number of values, got ${got}.`);
}

export function longestRow(splits: Int32Array): number {
  let longest = 0;
  for (let row = 1; row < splits.length; row++) longest = Math.max(longest, splits[row] - splits[row - 1]);
  return longest;
}

/** Sets the low words of each value's int64 row and column. */
function writeIndices(splits: Int32Array, words: Int32Array): void {
  for (let row = 0, at = 0; row + 1 < splits.length; row++) {
    for (let column = 0, count = splits[row + 1] - splits[row]; column < count; column++, at += 4) {
      words[at] = row;
      words[at + 2] = column;
    }
  }
}

/** The indices and dense shape of the sparse matrix whose rows these are. */
export function sparseLayout(splits: Int32Array): { indices: Tensor; shape: Tensor } {
  const rows = splits.length - 1;
  const words = results.words(4 * splits[rows]).fill(0);
  writeIndices(splits, words);
  return {
    indices: Tensor.fromBytes(words, { dtype: 'int64', shape: [splits[rows], 2] }),
    shape: indexTensor(Int32Array.of(rows, longestRow(splits)), 'int64'),
  };
}
