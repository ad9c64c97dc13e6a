// Row splits say where each row starts and ends among some values. These work on concrete shapes, in expansions.
import { constant, invalidArgument, type Tensor } from '@tensorloom/core';
import { repeatRows, splitsOf } from '../array/runs.ts';
import * as prim from '../base/primitives.ts';

export function rowCount(splits: Tensor): number {
  if (splits.size > 0) return splits.size - 1;
  throw invalidArgument('row splits must start with 0, got an empty list.');
}

export function lengthsOf(splits: Tensor): Tensor {
  const rows = rowCount(splits);
  return prim.sliceAxis(splits, 0, 1, rows).subtract(prim.sliceAxis(splits, 0, 0, rows));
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
  return repeatRows(prim.iota([rowCount(splits)], 0, splits.dtype as 'int64'), splits, count);
}

export function splitsOfRowIds(rowIds: Tensor, rows: number): Tensor {
  const previous = prim.sliceAxis(prim.pad(rowIds, [1], [0]), 0, 0, rowIds.size);
  prim.check(rowIds.greaterEqual(previous), 'row ids must be sorted and not negative, got others.');
  return splitsOf(
    prim.scatter(prim.zeros([rows], rowIds.dtype), rowIds, prim.full(rowIds.shape, 1, rowIds.dtype), 'sum'),
  );
}

/** The place of each of `count` values in its row. */
export function columnsOf(splits: Tensor, count: number): Tensor {
  const starts = prim.sliceAxis(splits, 0, 0, rowCount(splits));
  return prim.iota([count], 0, splits.dtype as 'int64').subtract(repeatRows(starts, splits, count));
}

/** How many rows or values lie inside level `level` of nested splits over `count` innermost values. */
export function countInside(nestedSplits: readonly Tensor[], level: number, count: number): number {
  return level + 1 < nestedSplits.length ? rowCount(nestedSplits[level + 1]) : count;
}

/** For each of `count` innermost values, its index along the outer axis and along each ragged one, as int64. */
export function coordinatesOf(nestedSplits: readonly Tensor[], count: number): Tensor[] {
  return nestedSplits.reduce(
    (outer, splits, level) => {
      const inside = countInside(nestedSplits, level, count);
      checkSplits(splits, inside);
      const above = outer.map((coordinate) => repeatRows(coordinate, splits, inside));
      return [...above, prim.cast(columnsOf(splits, inside), 'int64')];
    },
    [prim.iota([rowCount(nestedSplits[0])], 0, 'int64')],
  );
}

/**
 * The rows that `picks` names, one after another, each cropped to `width` values or filled up with `blank`. A pick
 * past the last row is all blank.
 */
export function paddedRows(values: Tensor, splits: Tensor, picks: Tensor, width: number, blank: Tensor): Tensor {
  const [count, wide] = [values.shape[0], prim.cast(splits, 'int64')];
  checkSplits(wide, count);
  const [starts, ends] = [picks, picks.add(1)].map((each) => prim.gather(wide, each.minimum(rowCount(wide))));
  const firsts = prim.iota(picks.shape, 0, 'int64').multiply(width);
  const alternate = (ofValues: Tensor, ofBlanks: Tensor): Tensor => {
    const pair = [ofValues, ofBlanks].map((each) => prim.reshape(prim.broadcast(each, picks.shape), [picks.size, 1]));
    return prim.reshape(prim.concat(pair, 1), [2 * picks.size]);
  };
  const total = picks.size * width;
  const bounds = alternate(firsts, firsts.add(ends.subtract(starts).minimum(width)));
  const runs = {
    starts: alternate(starts, constant(count, { dtype: 'int64' })),
    advances: alternate(constant(true), constant(false)),
    splits: prim.pad(bounds, [0], [1], { filler: constant(total, { dtype: 'int64' }) }),
  };
  return prim.gatherRuns(prim.concat([values, prim.reshape(blank, [1, ...blank.shape])], 0), runs, total);
}

export function longestRow(splits: Tensor): Tensor {
  return prim.cast(lengthsOf(splits).reduceMax().maximum(0), 'int64');
}
