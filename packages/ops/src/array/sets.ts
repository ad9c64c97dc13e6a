import {
  INDEX,
  PLAIN,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  normalizeAxis,
  sizeOf,
  unknownDims,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shaped, withRank } from '../base/shapes.ts';
import { numberDistinctRows } from './numbering.ts';
import { where } from './selection.ts';

type IndexDType = (typeof INDEX)[number];

const elements = input.tensor('T', [...PLAIN, 'string']);
const withAxis = { x: elements, axis: input.value('Taxis') };
const attrs = { out_idx: attr.type(INDEX).or('int32') };

/** With no axis, `x` must be a vector. */
function uniqueTypes(x: Tensor, axes: readonly number[] | undefined, dtype: IndexDType): [TensorType, TensorType] {
  if (axes !== undefined && axes.length > 1) throw invalidArgument(`there may be one axis, got [${axes.join(',')}].`);
  const dims = axes?.length === 0 ? withRank(x, 1, 'x') : x.staticShape;
  if (dims === null || axes === undefined) {
    return [shaped(x, dims && unknownDims(dims.length)), { dtype, shape: [UNKNOWN_DIM] }];
  }
  const axis = normalizeAxis(axes[0] ?? 0, dims.length);
  return [shaped(x, dims.with(axis, UNKNOWN_DIM)), { dtype, shape: [dims[axis]] }];
}

function distinctSlices(x: Tensor, [given = 0]: readonly number[], dtype: IndexDType): [Tensor, Tensor] {
  const axis = normalizeAxis(given, x.rank);
  const rows = prim.reshape(prim.moveAxis(x, axis, 0), [x.shape[axis], sizeOf(x.shape.toSpliced(axis, 1))]);
  const [firsts, ids] = numberDistinctRows({ rows });
  return [prim.gather(x, firsts, axis), prim.cast(ids, dtype)];
}

function countedSlices(x: Tensor, axes: readonly number[], dtype: IndexDType): [Tensor, Tensor, Tensor] {
  const [y, ids] = distinctSlices(x, axes, dtype);
  const none = prim.zeros([y.shape.at(axes[0] ?? 0) as number], dtype);
  return [y, ids, prim.scatter(none, ids, prim.full(ids.shape, 1, dtype), 'sum')];
}

export const Unique = defineOp('Unique', {
  inputs: { x: elements },
  attrs,
  outputs: ['y', 'idx'],
  infer: ({ x, out_idx }) => uniqueTypes(x, [], out_idx),
  expand: ({ x, out_idx }) => distinctSlices(x, [], out_idx),
});

export const UniqueV2 = defineOp('UniqueV2', {
  inputs: withAxis,
  attrs,
  outputs: ['y', 'idx'],
  infer: ({ x, axis, out_idx }) => uniqueTypes(x, knownNumbers(axis), out_idx),
  expand: ({ x, axis, out_idx }) => distinctSlices(x, numbersOf(axis), out_idx),
});

export const UniqueWithCounts = defineOp('UniqueWithCounts', {
  inputs: { x: elements },
  attrs,
  outputs: ['y', 'idx', 'count'],
  infer: ({ x, out_idx }) => [...uniqueTypes(x, [], out_idx), { dtype: out_idx, shape: [UNKNOWN_DIM] }],
  expand: ({ x, out_idx }) => countedSlices(x, [], out_idx),
});

export const UniqueWithCountsV2 = defineOp('UniqueWithCountsV2', {
  inputs: withAxis,
  attrs,
  outputs: ['y', 'idx', 'count'],
  infer: ({ x, axis, out_idx }) => [
    ...uniqueTypes(x, knownNumbers(axis), out_idx),
    { dtype: out_idx, shape: [UNKNOWN_DIM] },
  ],
  expand: ({ x, axis, out_idx }) => countedSlices(x, numbersOf(axis), out_idx),
});

export interface UniqueOptions {
  /** Compare whole slices along this axis. Without it, the input must be a vector. */
  readonly axis?: number;
  /** int32 by default. */
  readonly outIdx?: IndexDType;
}

/** The distinct elements `y` in order of first appearance, and the place `idx` in `y` of each element. */
export function unique(x: TensorLike, options?: UniqueOptions): { y: Tensor; idx: Tensor } {
  const { axis, outIdx: out_idx } = checkOptions('unique', options, ['axis', 'outIdx']);
  const [y, idx] = axis === undefined ? Unique({ x, out_idx }) : UniqueV2({ x, axis: [axis], out_idx });
  return { y, idx };
}

/** As `unique`, with the `count` of each distinct element. */
export function uniqueWithCounts(x: TensorLike, options?: UniqueOptions): { y: Tensor; idx: Tensor; count: Tensor } {
  const { axis, outIdx: out_idx } = checkOptions('uniqueWithCounts', options, ['axis', 'outIdx']);
  const [y, idx, count] =
    axis === undefined ? UniqueWithCounts({ x, out_idx }) : UniqueWithCountsV2({ x, axis: [axis], out_idx });
  return { y, idx, count };
}

export const ListDiff = defineOp('ListDiff', {
  inputs: { x: elements, y: elements },
  attrs,
  outputs: ['out', 'idx'],
  infer({ x, y, out_idx }) {
    withRank(x, 1, 'x');
    withRank(y, 1, 'y');
    return [shaped(x, [UNKNOWN_DIM]), { dtype: out_idx, shape: [UNKNOWN_DIM] }];
  },
  expand({ x, y, out_idx }) {
    const [firsts, ids] = numberDistinctRows({ rows: prim.reshape(prim.concat([y, x], 0), [y.size + x.size, 1]) });
    const firstSeen = prim.gather(firsts, prim.sliceAxis(ids, 0, y.size, x.size));
    const kept = where(firstSeen.greaterEqual(y.size)).reshape([-1]);
    return [prim.gather(x, kept), prim.cast(kept, out_idx)];
  },
});
