import { ReadVariableOp, type Tensor } from '@tensorloom/core';
import { IndexedSlices, concat, debugging, math, range, rawOps, shape, slice } from '@tensorloom/ops';
import { notDifferentiable, registerGradient } from '../registry.ts';
import { shapeOf } from './broadcasting.ts';

const passThrough = { keeps: 'nothing', acceptsSparse: true } as const;

registerGradient(ReadVariableOp, (_, { gradient }) => ({ resource: () => gradient }), passThrough);
registerGradient(rawOps.Identity, (_, { gradient }) => ({ input: () => gradient }), passThrough);
registerGradient(rawOps.Snapshot, (_, { gradient }) => ({ input: () => gradient }), passThrough);

registerGradient(rawOps.Reshape, ({ tensor }, { gradient }) => ({ tensor: () => gradient.reshape(shapeOf(tensor)) }), {
  keeps: 'nothing',
});

registerGradient(rawOps.EnsureShape, (_, { gradient }) => ({ input: () => gradient }), passThrough);
registerGradient(rawOps.IdentityN, (_, { gradients }) => ({ input: () => gradients }), passThrough);

registerGradient(
  rawOps.CheckNumerics,
  ({ message }, { gradient }) => ({ tensor: () => debugging.checkNumerics(gradient, `the gradient of ${message}`) }),
  { keeps: 'nothing' },
);

/** Taking rows has a sparse gradient, so that a large table is not touched whole. */
function gatheredRows(denseShape: Tensor, indices: Tensor, gradient: Tensor): IndexedSlices {
  const rows = gradient.reshape(concat([shape(indices.reshape([-1])), slice(denseShape, [1], [-1])], 0));
  return new IndexedSlices(rows, indices.reshape([-1]), denseShape);
}

registerGradient(
  rawOps.Gather,
  ({ params, indices }, { gradient }) => ({ params: () => gatheredRows(shape(params), indices, gradient) }),
  { keeps: 'inputs' },
);

registerGradient(
  rawOps.GatherV2,
  ({ params, indices, axis, batch_dims }, { gradient, derived }) => ({
    params() {
      const given = axis.knownValues()?.[0];
      const alongRows = given === 0 || (typeof given === 'number' && params.staticShape?.length === -given);
      return alongRows && batch_dims === 0 ? gatheredRows(shape(params), indices, gradient) : derived()[0];
    },
  }),
  { keeps: 'inputs' },
);

registerGradient(
  rawOps.ResourceGather,
  ({ resource, indices, batch_dims, dtype }, { gradient }) => ({
    resource() {
      const denseShape = shape(ReadVariableOp({ resource, dtype }));
      if (batch_dims === 0) return gatheredRows(denseShape, indices, gradient);
      // Gathering the rows' own numbers tells which row of the flattened batch each index means.
      const leading = slice(denseShape, [0], [batch_dims + 1]);
      const count = leading.reduceProd();
      const rows = range(count).reshape(leading).gather(indices, { batchDims: batch_dims });
      return math.unsortedSegmentSum(gradient, rows, count).reshape(denseShape);
    },
  }),
  { keeps: 'inputs' },
);

notDifferentiable(rawOps.StopGradient, rawOps.ZerosLike, rawOps.OnesLike, rawOps.Bitcast);
notDifferentiable(rawOps.OneHot, rawOps.Range, rawOps.LinSpace);
