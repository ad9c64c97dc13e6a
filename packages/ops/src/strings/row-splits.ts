import { UNKNOWN_DIM, Tensor, invalidArgument, type DType, type TensorType } from '@tensorloom/core';
import { numbersOf } from '../base/shapes.ts';
import { indexTensor } from './bytes.ts';
import { scratchWords } from './scratch.ts';

export const anyVector = (dtype: DType): TensorType => ({ dtype, shape: [UNKNOWN_DIM] });

export function splitsType(dtype: DType, rows: number): TensorType {
  return { dtype, shape: [rows === UNKNOWN_DIM ? rows : rows + 1] };
}

/** Reads where each row of `count` values starts, and where the last ends. */
export function checkedSplits(tensor: Tensor, count: number, name: string): readonly number[] {
  const splits = numbersOf(tensor);
  const wrong = splits.findIndex((split, row) => (row === 0 ? split !== 0 : split < splits[row - 1]));
  if (wrong < 0 && splits.at(-1) === count) return splits;
  const got =
    splits.length === 0 ? 'no values' : `${splits.at(wrong)} at position ${wrong < 0 ? splits.length - 1 : wrong}`;
  throw invalidArgument(`'${name}' must rise from 0 to ${count}, the number of values, got ${got}.`);
}

export function longestRow(splits: readonly number[]): number {
  let longest = 0;
  for (let row = 1; row < splits.length; row++) longest = Math.max(longest, splits[row] - splits[row - 1]);
  return longest;
}

/** The indices and dense shape of the sparse matrix whose rows these are. */
export function sparseLayout(splits: readonly number[]): { indices: Tensor; shape: Tensor } {
  const rows = splits.length - 1;
  const words = scratchWords(4 * splits[rows]);
  for (let row = 0; row < rows; row++) {
    for (let i = splits[row]; i < splits[row + 1]; i++) {
      words[4 * i] = row;
      words[4 * i + 2] = i - splits[row];
    }
  }
  return {
    indices: Tensor.fromBytes(words, { dtype: 'int64', shape: [splits[rows], 2] }),
    shape: indexTensor([rows, longestRow(splits)], 'int64'),
  };
}
