import {
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped, withRankAtLeast } from '../base/shapes.ts';
import { pickedShape, policyAttrs, rowsOf } from './coordinates.ts';
import { range } from './creation.ts';
import { dimsOf, integers, vectorOf } from './dimensions.ts';
import { concat } from './joining.ts';
import { broadcastTo, ensureShape, reshape } from './shape.ts';

export const GatherNd = defineOp('GatherNd', {
  inputs: { params: input.tensor('Tparams'), indices: input.tensor('Tindices', ['int16', 'int32', 'int64']) },
  attrs: policyAttrs,
  infer: ({ params, indices }) => shaped(params, pickedShape(withRankAtLeast(params, 1, 'params'), indices)),
  expand({ params, indices, bad_indices_policy }) {
    const lenient = bad_indices_policy === 'IGNORE';
    const { shape, rows } = rowsOf(params.shape, indices, lenient);
    const table = prim.reshape(params, shape);
    if (!lenient) return prim.gather(table, rows);
    const none = shape.map(() => 0);
    return prim.gather(prim.pad(table, none.with(0, 1), none), rows.add(1));
  },
});

/** Puts before each index its own coordinates along the first `batchDims` axes. */
function withBatchCoordinates(params: Tensor, indices: Tensor, batchDims: number): Tensor {
  if (!Number.isInteger(batchDims) || batchDims < 0 || batchDims >= Math.min(indices.rank, params.rank)) {
    throw invalidArgument(`'batchDims' must be below the ranks of both inputs, got ${batchDims}.`, 'gatherNd');
  }
  const matching = ensureShape(
    indices,
    indices.shape.map((dim, axis) => (axis < batchDims ? params.shape[axis] : dim)),
  );
  const dims = dimsOf(matching).with(-1, 1);
  const leading = dims.slice(0, batchDims).map((extent, axis) => {
    const line = dims.map((dim, each) => (each === axis ? dim : 1));
    return broadcastTo(reshape(range(extent, { dtype: indices.dtype }), vectorOf(line)), vectorOf(dims));
  });
  return concat([...leading, matching], -1);
}

/** The slices of `params` at the coordinates along the last axis of `indices`. One out of range is refused. */
export function gatherNd(params: TensorLike, indices: TensorLike, options?: { readonly batchDims?: number }): Tensor {
  const { batchDims = 0 } = checkOptions('gatherNd', options, ['batchDims']);
  if (batchDims === 0) return GatherNd({ params, indices });
  const source = toTensor(params);
  return GatherNd({ params: source, indices: withBatchCoordinates(source, integers(indices), batchDims) });
}
