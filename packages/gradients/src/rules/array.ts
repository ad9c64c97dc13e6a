import { ReadVariableOp, type Tensor } from '@tensorloom/core';
import { IndexedSlices, concat, rawOps, shape, slice } from '@tensorloom/ops';
import { notDifferentiable, registerGradient } from '../registry.ts';
import { shapeOf } from './broadcasting.ts';

const passThrough = { keeps: 'nothing', acceptsSparse: true } as const;

registerGradient(ReadVariableOp, (_, { gradient }) => ({ resource: () => gradient }), passThrough);
registerGradient(rawOps.Identity, (_, { gradient }) => ({ input: () => gradient }), passThrough);
registerGradient(rawOps.Snapshot, (_, { gradient }) => ({ input: () => gradient }), passThrough);

registerGradient(rawOps.Reshape, ({ tensor }, { gradient }) => ({ tensor: () => gradient.reshape(shapeOf(tensor)) }), {
  keeps: 'nothing',
});

/** Taking rows has a sparse gradient, so that a large table is not touched whole. */
function gatheredRows(params: Tensor, indices: Tensor, gradient: Tensor): IndexedSlices {
  const denseShape = shape(params);
  const rows = gradient.reshape(concat([shape(indices.reshape([-1])), slice(denseShape, [1], [-1])], 0));
  return new IndexedSlices(rows, indices.reshape([-1]), denseShape);
}

registerGradient(
  rawOps.GatherV2,
  ({ params, indices, axis, batch_dims }, { gradient, derived }) => ({
    params() {
      const given = axis.knownValues()?.[0];
      const alongRows = given === 0 || (typeof given === 'number' && params.staticShape?.length === -given);
      return alongRows && batch_dims === 0 ? gatheredRows(params, indices, gradient) : derived()[0];
    },
  }),
  { keeps: 'inputs' },
);

notDifferentiable(rawOps.StopGradient, rawOps.ZerosLike, rawOps.OnesLike);
