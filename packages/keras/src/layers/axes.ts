import { UNKNOWN_DIM, allAxes, normalizeAxis, type Tensor } from '@tensorloom/core';
import { concat, ensureShape, expandDims, shape, transpose } from '@tensorloom/ops';

/** `x` with axes of 1 added at its end, so that it broadcasts against the leading axes of a tensor of that rank. */
export function withTrailingAxes(x: Tensor, rank: number): Tensor {
  return x.rank === 0 || x.rank >= rank ? x : withTrailingAxes(expandDims(x, -1), rank);
}

/** `x` with one axis in a new place, and the others in their order. */
export function moveAxis(x: Tensor, from: number, to: number): Tensor {
  const [source, target] = [from, to].map((axis) => normalizeAxis(axis, x.rank));
  if (source === target) return x;
  return transpose(x, { perm: allAxes(x.rank).toSpliced(source, 1).toSpliced(target, 0, source) });
}

/** The extent of an axis as an int32 scalar, which a trace need not know. */
export function extentOf(x: Tensor, axis: number): Tensor {
  return shape(x).get(axis);
}

/** `x` with its first two axes as one. */
export function mergeLeadingAxes(x: Tensor): Tensor {
  const [outer, inner, ...others] = x.shape;
  const dims = concat([shape(x).get(':2').reduceProd({ keepdims: true }), shape(x).get('2:')], 0);
  return ensureShape(x.reshape(dims), [Math.min(outer, inner) < 0 ? UNKNOWN_DIM : outer * inner, ...others]);
}

/** Undoes `mergeLeadingAxes` of `original`, on something that was computed from its rows. */
export function splitLeadingAxis(x: Tensor, original: Tensor): Tensor {
  const dims = concat([shape(original).get(':2'), shape(x).get('1:')], 0);
  return ensureShape(x.reshape(dims), [...original.shape.slice(0, 2), ...x.shape.slice(1)]);
}
