// Row splits say where each row starts and ends among some values. These work on concrete shapes, in expansions.
import { constant, invalidArgument, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';

export function rowCount(splits: Tensor): number {
  if (splits.size > 0) return splits.size - 1;
  throw invalidArgument('row splits must start with 0, got an empty list.');
}

export function lengthsOf(splits: Tensor): Tensor {
  const rows = rowCount(splits);
  return prim.sliceAxis(splits, 0, 1, rows).subtract(prim.sliceAxis(splits, 0, 0, rows));
}

export function splitsOf(lengths: Tensor): Tensor {
  return prim.pad(prim.scan(lengths, 'sum', 0), [1], [0]);
}

export function checkSplits(splits: Tensor, count: number): void {
  const ends = prim.gather(splits, constant([0, rowCount(splits)], { dtype: 'int32' }));
  const message = `row splits must rise from 0 to the ${count} values, got others.`;
  prim.check(ends.equal([0, count]), message);
  prim.check(lengthsOf(splits).greaterEqual(0), message);
}

/** The row of each of `count` values. */
export function rowIdsOf(splits: Tensor, count: number): Tensor {
  checkSplits(splits, count);
  const ends = prim.sliceAxis(splits, 0, 1, rowCount(splits));
  const marks = prim.scatter(
    prim.zeros([count + 1], splits.dtype),
    ends,
    prim.full(ends.shape, 1, splits.dtype),
    'sum',
  );
  return prim.sliceAxis(prim.scan(marks, 'sum', 0), 0, 0, count);
}

export function splitsOfRowIds(rowIds: Tensor, rows: number): Tensor {
  const previous = prim.sliceAxis(prim.pad(rowIds, [1], [0]), 0, 0, rowIds.size);
  prim.check(rowIds.greaterEqual(previous), 'row ids must be sorted and not negative, got others.');
  return splitsOf(
    prim.scatter(prim.zeros([rows], rowIds.dtype), rowIds, prim.full(rowIds.shape, 1, rowIds.dtype), 'sum'),
  );
}

/** The row of each value, and its place in that row. */
export function placesOf(splits: Tensor, count: number): { rows: Tensor; columns: Tensor } {
  const rows = rowIdsOf(splits, count);
  return { rows, columns: prim.iota([count], 0, splits.dtype as 'int64').subtract(prim.gather(splits, rows)) };
}

/** For each of `count` innermost values, its index along the outer axis and along each ragged one, as int64. */
export function coordinatesOf(nestedSplits: readonly Tensor[], count: number): Tensor[] {
  return nestedSplits.reduce((outer, splits, level) => {
    const { rows, columns } = placesOf(
      splits,
      level + 1 < nestedSplits.length ? rowCount(nestedSplits[level + 1]) : count,
    );
    const above = level === 0 ? [prim.cast(rows, 'int64')] : outer.map((coordinate) => prim.gather(coordinate, rows));
    return [...above, prim.cast(columns, 'int64')];
  }, [] as Tensor[]);
}

export function longestRow(splits: Tensor): Tensor {
  return prim.cast(lengthsOf(splits).reduceMax().maximum(0), 'int64');
}
