// Our private ops in TensorFlow's terms, and calls of its own ops that it would refuse.
import { allAxes, isFloat, normalizeAxis, type Tensor, type TensorLike } from '@tensorloom/core';
import { broadcastTo, gather, math, range, rawOps, shape, size, slice, where } from '@tensorloom/ops';
import type { Rule } from './adjoint.ts';
import { WINDOW_RULES } from './window-rules.ts';

/** The expansions of these never look at a shape, so they and their gradients can be written for any. */
export const SHAPE_BLIND_OPS: ReadonlySet<string> = new Set(
  `_AttachGradient _Attention _AttentionGradient _Clip _Gelu _Normalize _WalkTrees LeakyRelu Elu Selu Softsign Add Square
  SquaredDifference ClipByValue Conj Angle BesselI0 BesselI1 ReluGrad Relu6Grad LeakyReluGrad EluGrad SeluGrad SoftplusGrad SoftsignGrad TanhGrad SigmoidGrad
  RsqrtGrad ReciprocalGrad`.split(/\s+/),
);

export function assertAll(condition: Tensor, message: string): [] {
  rawOps.Assert({ condition: condition.reduceAll(), data: [message] });
  return [];
}

/** The positions that stably sort each row. */
function rowOrder(rows: Tensor, descending: boolean): Tensor {
  const reversed = isFloat(rows.dtype) ? rows.negative() : rawOps.Invert({ x: rows });
  return rawOps.TopKV2({ input: descending ? rows : reversed, k: gather(shape(rows), rows.rank - 1) })[1];
}

/** Sorts along the last axis. TopKV2 leaves the place of NaN open, so a second pass makes it the greatest value. */
export function sortRows(rows: Tensor, descending: boolean): [values: Tensor, positions: Tensor] {
  const along = { axis: rows.rank - 1, batchDims: rows.rank - 1 };
  let positions = rowOrder(isFloat(rows.dtype) ? where(math.isNan(rows), 0, rows) : rows, descending);
  if (isFloat(rows.dtype)) {
    const isNan = gather(math.isNan(rows).cast('int32'), positions, along);
    positions = gather(positions, rowOrder(isNan, descending), along);
  }
  return [gather(rows, positions, along), positions];
}

const sort: Rule = ([x], { axis: given, direction, positions }) => {
  if (x.staticShape === null) return undefined;
  const [axis, last] = [normalizeAxis(given as number, x.rank), x.rank - 1];
  const swap = (tensor: Tensor): Tensor =>
    axis === last ? tensor : rawOps.Transpose({ x: tensor, perm: allAxes(x.rank).with(axis, last).with(last, axis) });
  return [swap(sortRows(swap(x), direction === 'DESCENDING')[positions ? 1 : 0])];
};

/** Where each of `0 .. count - 1` would go in a sorted vector. */
function placesIn(sorted: Tensor, count: Tensor, op: typeof rawOps.LowerBound): Tensor {
  const values = range(count.cast('int64')).cast(sorted.dtype).expandDims(0);
  return op({ sorted_inputs: sorted.expandDims(0), values, out_type: sorted.dtype as 'int64' }).reshape([-1]);
}

function assertRising(values: Tensor, message: string): void {
  const shifted = rawOps.Pad({ input: values, paddings: [[1, 0]] });
  assertAll(values.greaterEqual(slice(shifted, [0], shape(values))), message);
}

function assertSplits(splits: Tensor, count: Tensor): void {
  const message = 'row splits must rise from 0 to the number of values.';
  const last = gather(splits, size(splits).subtract(1));
  assertRising(splits, message);
  assertAll(
    gather(splits, 0)
      .equal(0)
      .logicalAnd(last.equal(count.cast(splits.dtype))),
    message,
  );
}

const checkedSplits: Rule = ([splits, count]) => {
  assertSplits(splits, count);
  return [splits];
};

const rowIds: Rule = ([splits, count]) => {
  assertSplits(splits, count);
  return [placesIn(slice(splits, [1], [-1]), count, rawOps.UpperBound)];
};

const rowSplits: Rule = ([ids, rows]) => {
  const message = 'row ids must be sorted, not negative, and below the number of rows.';
  assertRising(ids, message);
  assertAll(ids.less(rows.cast(ids.dtype)), message);
  return [placesIn(ids, rows.add(1), rawOps.LowerBound)];
};

/** The row of the source that each of `count` rows comes from, as the `gatherRuns` primitive has it. */
export function runOrigins(starts: Tensor, advances: TensorLike, splits: Tensor, count: Tensor): Tensor {
  const [runs] = rowIds([splits, count], {}) as Tensor[];
  const steps = range(count.cast('int64')).subtract(gather(splits, runs));
  return gather(starts, runs).add(where(gather(broadcastTo(advances, shape(starts)), runs), steps, 0));
}

/** The same for the inputs of `_TakeRuns`. */
export function takenOrigins([, starts, lengths, count]: readonly Tensor[], advance: boolean): Tensor {
  const splits = rawOps.Pad({ input: math.cumsum(lengths.cast('int64')), paddings: [[1, 0]] });
  return runOrigins(starts.cast('int64'), advance, splits, count);
}

export const OP_RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ['_Barrier', (inputs) => inputs],
  ['_Require', ([condition], { message }) => assertAll(condition, message as string)],
  ['_Sort', sort],
  ['_CheckedSplits', checkedSplits],
  ['_RowIds', rowIds],
  ['_RowSplits', rowSplits],
  ['_TakeRuns', (inputs, { advance }) => [gather(inputs[0], takenOrigins(inputs, advance as boolean))]],
  ...WINDOW_RULES,
  // TensorFlow wants at least two parts.
  ['ConcatV2', (inputs) => (inputs.length === 2 ? [inputs[0]] : undefined)],
]);
