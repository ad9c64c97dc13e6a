import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  defineOp,
  input,
  invalidArgument,
  isInteger,
  mergeDims,
  type Tensor,
} from '@tensorloom/core';
import { repeatRows, splitsOf } from '../array/runs.ts';
import { where } from '../array/selection.ts';
import * as prim from '../base/primitives.ts';
import { scalarOf, shaped, withRankAtMost } from '../base/shapes.ts';
import { columnsOf } from './partitions.ts';

const bound = input.tensor('T', ['bfloat16', 'float32', 'float64', 'int32', 'int64']);

function rangeCount(bounds: Readonly<Record<string, Tensor>>): number {
  const shapes = Object.entries(bounds).map(([name, each]) => withRankAtMost(each, 1, name));
  const lengths = shapes.filter((shape) => shape?.length !== 0).map((shape) => shape?.[0] ?? UNKNOWN_DIM);
  const merged = lengths.reduce((all, each) => mergeDims(all, each, 'the lengths of the bounds'), lengths[0] ?? 1);
  return shapes.includes(null) ? UNKNOWN_DIM : merged;
}

/** The total is in float64, where it cannot wrap around. */
const rangeSplits = defineOp('_RangeSplits', {
  inputs: { starts: bound, limits: bound, deltas: bound },
  outputs: ['splits', 'total'],
  infer: (bounds) => [
    { dtype: 'int64', shape: [rangeCount(bounds) + 1] },
    { dtype: 'float64', shape: [] },
  ],
  expand(bounds) {
    const [from, to, step] = [bounds.starts, bounds.limits, bounds.deltas].map((each) =>
      prim.broadcast(isInteger(each.dtype) ? prim.cast(each, 'int64') : each, [rangeCount(bounds)]),
    );
    prim.check(step.notEqual(0), 'each delta must be other than 0, got 0.');
    const steps = from
      .subtract(to)
      .floordiv(where(step.equal(0), 1, step))
      .negative()
      .maximum(0);
    return [splitsOf(prim.cast(steps, 'int64')), prim.cast(steps, 'float64').reduceSum()];
  },
});

const rangeValues = defineOp('_RangeValues', {
  inputs: { starts: bound, deltas: bound, splits: input.tensor('int64'), count: input.value('int64') },
  infer: ({ starts, count }) => shaped(starts, [scalarOf(count)]),
  expand({ starts, deltas, splits, count }) {
    const total = scalarOf(count);
    const forEachValue = (ofRows: Tensor): Tensor => (ofRows.rank === 0 ? ofRows : repeatRows(ofRows, splits, total));
    const columns = columnsOf(prim.cast(splits, total < 2 ** 31 ? 'int32' : 'int64'), total);
    return prim.cast(columns, starts.dtype).multiply(forEachValue(deltas)).add(forEachValue(starts));
  },
});

export const RaggedRange = defineOp('RaggedRange', {
  inputs: { starts: bound, limits: bound, deltas: bound },
  attrs: { Tsplits: attr.type(INDEX).or('int64') },
  outputs: ['rt_nested_splits', 'rt_dense_values'],
  infer({ starts, limits, deltas, Tsplits }) {
    const rows = rangeCount({ starts, limits, deltas });
    return [{ dtype: Tsplits, shape: [rows === UNKNOWN_DIM ? rows : rows + 1] }, shaped(starts, [UNKNOWN_DIM])];
  },
  expand({ Tsplits, starts, limits, deltas }) {
    const [splits, length] = rangeSplits({ starts, limits, deltas });
    const total = scalarOf(length);
    if (!(total < 2 ** (Tsplits === 'int32' ? 31 : 53)))
      throw invalidArgument(`the ranges' total length must fit ${Tsplits}, got ${total}.`);
    return [prim.cast(splits, Tsplits), rangeValues({ starts, deltas, splits, count: total })];
  },
});
