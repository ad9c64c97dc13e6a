// What the sparse ops share. A sparse tensor is `indices` of shape [count, rank], `values` and a dense shape.
import {
  UNKNOWN_DIM,
  allAxes,
  constant,
  denseStrides,
  formatShape,
  mergeDims,
  primitive,
  sizeOf,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shapeFrom, withRank } from '../base/shapes.ts';

/** In a shape function: checks that the three parts agree, and gives the number of entries and the rank. */
export function checkParts(indices: Tensor, values: Tensor | undefined, shape: Tensor): [count: number, rank: number] {
  const [rows, columns] = withRank(indices, 2, 'indices');
  const length = values === undefined ? UNKNOWN_DIM : withRank(values, 1, 'values')[0];
  const rank = shapeFrom(shape, 'shape')?.length ?? UNKNOWN_DIM;
  return [
    mergeDims(rows, length, 'the numbers of indices and of values'),
    mergeDims(columns, rank, 'the width of the indices and the rank'),
  ];
}

export const longs = (values: number | readonly number[]): Tensor => constant(values, { dtype: 'int64' });

export function column(indices: Tensor, axis: number): Tensor {
  return prim.reshape(prim.sliceAxis(indices, 1, axis, 1), [indices.shape[0]]);
}

export function checkInside(indices: Tensor, dims: Shape): void {
  const wide = prim.cast(indices, 'int64');
  prim.check(
    wide.greaterEqual(0).logicalAnd(wide.less(longs(dims))),
    `each index must lie inside ${formatShape(dims)}, got one outside.`,
  );
}

/** Each entry's offset when a step along axis `i` counts for `strides[i]`. */
export function offsets(indices: Tensor, strides: readonly (number | bigint)[]): Tensor {
  const start = prim.zeros([indices.shape[0]], 'int64');
  return strides.reduce(
    (sum: Tensor, stride, axis) => (stride ? sum.add(prim.cast(column(indices, axis), 'int64').multiply(stride)) : sum),
    start,
  );
}

/** Each entry's row-major position in the dense tensor. */
export function positions(indices: Tensor, dims: Shape): Tensor {
  checkInside(indices, dims);
  return offsets(indices, denseStrides(dims));
}

/** The stable order that sorts a vector. */
export function sortingOrder(keys: Tensor): Tensor {
  const [count] = keys.shape;
  return prim.reshape(primitive('sort', [prim.reshape(keys, [1, count])], { descending: false, count })[1], [count]);
}

/** The stable order that puts entries in row-major order. */
export function rowMajorOrder(indices: Tensor, dims: Shape): Tensor {
  if (sizeOf(dims) <= Number.MAX_SAFE_INTEGER) return sortingOrder(positions(indices, dims));
  // Positions would overflow, so sort by one axis at a time, the last first.
  const refine = (order: Tensor, axis: number): Tensor =>
    prim.gather(order, sortingOrder(prim.gather(column(indices, axis), order)));
  return allAxes(dims.length).reduceRight(refine, prim.iota([indices.shape[0]]));
}

/** For indices in row-major order: whether each differs from the one before it. */
export function startsRun(sorted: Tensor): Tensor {
  const [count] = sorted.shape;
  if (count === 0) return prim.zeros([0], 'bool');
  const differs = prim.sliceAxis(sorted, 0, 1, count - 1).notEqual(prim.sliceAxis(sorted, 0, 0, count - 1));
  return prim.concat([constant([true]), prim.reduce(differs, 'max', [1])], 0);
}

/** For flags from `startsRun`: the number of each entry's run. */
export function runNumbers(starts: Tensor): Tensor {
  return prim.scan(prim.cast(starts, 'int32'), 'sum', 0).subtract(1);
}

export function inversePermutation(order: Tensor): Tensor {
  return prim.scatter(prim.zeros(order.shape, 'int32'), order, prim.iota(order.shape), 'replace');
}
