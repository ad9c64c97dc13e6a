// Ops that read and change some rows of a variable, and leave the others untouched.
import {
  ANY_DTYPE,
  AssignVariableOp,
  INDEX,
  NUMERIC,
  REAL,
  ReadVariableOp,
  attr,
  defineOp,
  input,
  invalidArgument,
  mergeShapes,
  type DType,
  type InputDef,
  type OpFunction,
  type PartialShape,
  type Reduction,
  type Tensor,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { gather } from './gather.ts';

/** The shape of a variable's rows at `indices`. */
function rowsShape(resource: Tensor, dtype: DType, indices: Tensor, batchDims = 0): PartialShape {
  const [{ shape }] = ReadVariableOp.op.infer([resource], { dtype });
  if (shape !== null && shape.length <= batchDims) {
    throw invalidArgument(`the variable must have rank ${batchDims + 1} or more, got rank ${shape.length}.`);
  }
  return shape && indices.staticShape && [...indices.shape, ...shape.slice(batchDims + 1)];
}

export const ResourceGather = defineOp('ResourceGather', {
  inputs: { resource: input.tensor('resource'), indices: input.tensor('Tindices', INDEX) },
  attrs: { batch_dims: attr.int(0).or(0), validate_indices: attr.bool().or(true), dtype: attr.type() },
  stateful: true,
  infer: ({ resource, indices, batch_dims, dtype }) => ({
    dtype,
    shape: rowsShape(resource, dtype, indices, batch_dims),
  }),
  expand: ({ resource, indices, batch_dims, dtype }) =>
    gather(ReadVariableOp({ resource, dtype }), indices, { batchDims: batch_dims }),
});

export type ResourceScatterOp = OpFunction<
  Record<'resource' | 'indices' | 'updates', InputDef<false>>,
  Record<never, never>,
  readonly []
>;

function defineResourceScatter(
  name: string,
  dtypes: readonly DType[],
  combine: Reduction | 'replace',
  prepare = (updates: Tensor): Tensor => updates,
): ResourceScatterOp {
  const checkUpdates = (rows: PartialShape, { staticShape }: Tensor): void => {
    if (staticShape?.length !== 0) mergeShapes(rows, staticShape, "the shapes of the indexed rows and of 'updates'");
  };
  return defineOp(name, {
    inputs: {
      resource: input.tensor('resource'),
      indices: input.tensor('Tindices', INDEX),
      updates: input.tensor('dtype', dtypes),
    },
    outputs: [],
    stateful: true,
    infer({ resource, indices, updates }) {
      checkUpdates(rowsShape(resource, updates.dtype, indices), updates);
      return [];
    },
    expand({ resource, indices, updates }) {
      const table = ReadVariableOp({ resource, dtype: updates.dtype });
      const rows = [...indices.shape, ...table.shape.slice(1)];
      // A variable whose shape may vary has shown it only now.
      checkUpdates(rows, updates);
      const value = prim.scatter(table, indices, prim.broadcast(prepare(updates), rows), combine);
      return AssignVariableOp({ resource, value });
    },
  });
}

export const ResourceScatterUpdate = defineResourceScatter('ResourceScatterUpdate', ANY_DTYPE, 'replace');
export const ResourceScatterAdd = defineResourceScatter('ResourceScatterAdd', NUMERIC, 'sum');
export const ResourceScatterSub = defineResourceScatter('ResourceScatterSub', NUMERIC, 'sum', (updates) =>
  prim.apply('negative', updates),
);
export const ResourceScatterMul = defineResourceScatter('ResourceScatterMul', NUMERIC, 'product');
export const ResourceScatterMin = defineResourceScatter('ResourceScatterMin', REAL, 'min');
export const ResourceScatterMax = defineResourceScatter('ResourceScatterMax', REAL, 'max');
