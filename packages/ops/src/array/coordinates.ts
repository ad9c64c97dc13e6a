// What GatherNd and the scatters share: lists of coordinates into the leading axes of a tensor.
import {
  UNKNOWN_DIM,
  attr,
  formatShape,
  invalidArgument,
  sizeOf,
  type PartialShape,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { withRankAtLeast } from '../base/shapes.ts';

export const policyAttrs = { bad_indices_policy: attr.oneOf('', 'DEFAULT', 'ERROR', 'IGNORE').or('') };

/** The shape of all the slices that `indices` picks from a tensor of shape `dims`. */
export function pickedShape(dims: PartialShape, indices: Tensor): PartialShape {
  const list = withRankAtLeast(indices, 1, 'indices');
  const depth = list?.at(-1) ?? UNKNOWN_DIM;
  if (list === null || dims === null || depth === UNKNOWN_DIM) return null;
  if (depth <= dims.length) return [...list.slice(0, -1), ...dims.slice(depth)];
  throw invalidArgument(`an index into ${formatShape(dims)} may have ${dims.length} coordinates, got ${depth}.`);
}

export interface Rows {
  /** The tensor's shape, with the indexed axes merged into the first. */
  readonly shape: Shape;
  /** The row of each index. One that is out of range fails the run, or is -1 if `lenient`. */
  readonly rows: Tensor;
}

export function rowsOf(dims: Shape, indices: Tensor, lenient: boolean): Rows {
  const [list, depth] = [indices.shape.slice(0, -1), indices.shape[indices.rank - 1]];
  const shape = [sizeOf(dims.slice(0, depth)), ...dims.slice(depth)];
  if (depth === 0) return { shape, rows: prim.zeros(list, 'int32') };
  const wide = prim.cast(indices, indices.dtype === 'int64' || shape[0] >= 2 ** 31 ? 'int64' : 'int32');
  // The kernels check a lone coordinate themselves.
  if (depth === 1 && !lenient) return { shape, rows: prim.reshape(wide, list) };
  const columns = dims.slice(0, depth).map((_, i) => prim.reshape(prim.sliceAxis(wide, list.length, i, 1), list));
  const rows = columns.reduce((row, column, axis) => row.multiply(dims[axis]).add(column));
  const inside = columns
    .map((column, axis) => column.greaterEqual(0).logicalAnd(column.less(dims[axis])))
    .reduce((all, each) => all.logicalAnd(each));
  if (lenient) return { shape, rows: prim.apply('select', inside, rows, -1) };
  prim.check(inside, `each index must lie inside ${formatShape(dims.slice(0, depth))}, got one outside.`);
  return { shape, rows };
}
