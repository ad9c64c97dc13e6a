// Kernels that refuse an index out of range, or whose shapes depend on values. So all are immediate.
import type * as tfjs from '@tensorflow/tfjs-core';
import { backend_util, util } from '@tensorflow/tfjs-core';
import { toTensor, type Shape, type Tensor } from '@tensorloom/core';
import { bitcast, rawOps as ops } from '@tensorloom/ops';
import { immediate, type KernelTable } from '../runtime/kernel.ts';
import { asNumber, cast, infoOf, ints, replaceNaN } from './operands.ts';

function gather(x: Tensor, indices: Tensor, attrs: tfjs.GatherV2Attrs): Tensor {
  const [axis] = util.parseAxisParam(attrs.axis, [...x.shape]);
  const batchDims = attrs.batchDims ?? 0;
  // It checks the batch dimensions.
  backend_util.segment_util.collectGatherOpShapeInfo(infoOf(x), infoOf(indices), axis, batchDims);
  return ops.GatherV2({ params: x, indices, axis: toTensor(axis, 'int32'), batch_dims: batchDims });
}

/** TensorFlow.js reads a vector of indices as a column, where TensorFlow reads it as one row. */
function asRows(indices: Tensor, updates: Tensor, shape: Shape): { indices: Tensor; updates: Tensor } {
  const { numUpdates, sliceRank } = backend_util.calculateShapes(infoOf(updates), infoOf(indices), [...shape]);
  return {
    indices: ops.Reshape({ tensor: indices, shape: ints([numUpdates, sliceRank]) }),
    updates: ops.Reshape({ tensor: updates, shape: ints([numUpdates, ...shape.slice(sliceRank)]) }),
  };
}

/** Floats are told apart by their bits, since TensorFlow.js counts all NaNs as one. Adding 0 joins the two zeros. */
function unique(x: Tensor, axis: number): Tensor[] {
  if (x.dtype !== 'float32') return ops.UniqueV2({ x, axis: ints(axis) });
  const [bits, places] = ops.UniqueV2({ x: bitcast(replaceNaN(x, NaN).add(0), 'int32'), axis: ints(axis) });
  return [bitcast(bits, 'float32'), places];
}

export const INDEXING: KernelTable = {
  GatherV2: immediate(({ x, indices }, attrs: tfjs.GatherV2Attrs) => gather(x, indices, attrs)),
  GatherNd: immediate(({ params, indices }) => ops.GatherNd({ params, indices })),
  ScatterNd: immediate(({ indices, updates }, { shape }: tfjs.ScatterNdAttrs) =>
    cast(ops.ScatterNd({ ...asRows(indices, asNumber(updates), shape), shape: ints(shape) }), updates.dtype),
  ),
  TensorScatterUpdate: immediate(({ tensor, indices, updates }) =>
    ops.TensorScatterUpdate({ tensor, ...asRows(indices, updates, tensor.shape) }),
  ),
  Unique: immediate(({ x }, { axis }: tfjs.UniqueAttrs) => unique(x, axis)),
};
