import {
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  mergeShapes,
  normalizeAxis,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, shaped, withRankAtLeast } from '../base/shapes.ts';

function gatherAxes(params: Tensor, indices: Tensor, given: number, batchDims: number): [number, number] {
  const axis = normalizeAxis(given, params.rank);
  const batch = batchDims < 0 ? batchDims + indices.rank : batchDims;
  if (batch >= 0 && batch <= Math.min(axis, indices.rank)) return [axis, batch];
  throw invalidArgument(`'batch_dims' must be at most the axis (${axis}) and the rank of 'indices', got ${batchDims}.`);
}

export const GatherV2 = defineOp('GatherV2', {
  inputs: {
    params: input.tensor('Tparams'),
    indices: input.tensor('Tindices', ['int16', 'int32', 'int64']),
    axis: input.value('Taxis'),
  },
  attrs: { batch_dims: attr.int().or(0) },
  infer({ params, indices, axis: axisTensor, batch_dims }) {
    const given = knownScalar(axisTensor, 'axis');
    const dims = withRankAtLeast(params, 1, 'params');
    if (dims === null || indices.staticShape === null || given === undefined) return shaped(params, null);
    const [axis, batch] = gatherAxes(params, indices, given, batch_dims);
    const shared = mergeShapes(dims.slice(0, batch), indices.shape.slice(0, batch), 'the batch dimensions') ?? [];
    return shaped(params, [
      ...shared,
      ...dims.slice(batch, axis),
      ...indices.shape.slice(batch),
      ...dims.slice(axis + 1),
    ]);
  },
  knownValues({ params, indices }) {
    const values = params.staticShape?.length === 1 && params.size <= 64 ? params.knownValues() : undefined;
    return values && indices.knownValues()?.map((index) => (index === null ? null : (values[index] ?? null)));
  },
  expand: ({ params, indices, axis, batch_dims }) =>
    prim.gather(params, indices, ...gatherAxes(params, indices, scalarOf(axis), batch_dims)),
});

export const Gather = defineOp('Gather', {
  inputs: { params: input.tensor('Tparams'), indices: input.tensor('Tindices', ['int32', 'int64']) },
  attrs: { validate_indices: attr.bool().or(true) },
  infer({ params, indices }) {
    const dims = withRankAtLeast(params, 1, 'params');
    return shaped(params, dims && indices.staticShape && [...indices.shape, ...dims.slice(1)]);
  },
  expand: ({ params, indices }) => prim.gather(params, indices),
});

export interface GatherOptions {
  /** The axis that the indices go along. By default, the first after the batch dimensions. */
  readonly axis?: TensorLike;
  /** How many leading dimensions `params` and `indices` share. */
  readonly batchDims?: number;
}

/** The slices of `params` at `indices`. An index out of range is refused. */
export function gather(params: TensorLike, indices: TensorLike, options?: GatherOptions): Tensor {
  const { axis, batchDims = 0 } = checkOptions('gather', options, ['axis', 'batchDims']);
  const firstFree = batchDims < 0 ? batchDims + toTensor(indices).rank : batchDims;
  return GatherV2({ params, indices, axis: axis ?? firstFree, batch_dims: batchDims });
}
