import {
  ANY_DTYPE,
  NUMERIC,
  PLAIN,
  REAL,
  defineOp,
  input,
  mergeShapes,
  type DType,
  type InputDef,
  type OpFunction,
  type PartialShape,
  type Reduction,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { numbersOf, shapeFrom, shaped } from '../base/shapes.ts';
import { pickedShape, policyAttrs, rowsOf } from './coordinates.ts';
import { integers, vectorOf, type Dim } from './dimensions.ts';

const INDICES = ['int16', 'uint16', 'int32', 'int64'] as const;

function checkUpdates(dims: PartialShape, indices: Tensor, updates: Tensor): void {
  mergeShapes(pickedShape(dims, indices), updates.staticShape, "the shapes of the indexed slices and of 'updates'");
}

function scatterAt(base: Tensor, indices: Tensor, updates: Tensor, how: Reduction | 'replace', policy: string): Tensor {
  const skipNegative = policy === 'IGNORE';
  const { shape, rows } = rowsOf(base.shape, indices, skipNegative);
  const combine = how === 'sum' && base.dtype === 'bool' ? 'max' : how;
  return prim.reshape(prim.scatter(prim.reshape(base, shape), rows, updates, combine, { skipNegative }), base.shape);
}

export const ScatterNd = defineOp('ScatterNd', {
  inputs: {
    indices: input.tensor('Tindices', INDICES),
    updates: input.tensor('T', PLAIN),
    shape: input.value('Tindices', INDICES),
  },
  attrs: policyAttrs,
  infer({ indices, updates, shape }) {
    const dims = shapeFrom(shape, 'shape');
    checkUpdates(dims, indices, updates);
    return shaped(updates, dims);
  },
  expand: ({ indices, updates, shape, bad_indices_policy }) =>
    scatterAt(prim.zeros(numbersOf(shape), updates.dtype), indices, updates, 'sum', bad_indices_policy),
});

/** Zeros of the given shape, with `updates` added at the coordinates along the last axis of `indices`. */
export function scatterNd(indices: TensorLike, updates: TensorLike, shape: TensorLike | readonly Dim[]): Tensor {
  const [coordinates, dims] = [integers(indices), vectorOf(shape)];
  const matching = dims.dtype === coordinates.dtype ? dims : dims.cast(coordinates.dtype);
  return ScatterNd({ indices: coordinates, updates, shape: matching });
}

type TensorScatterOp = OpFunction<
  Record<'tensor' | 'indices' | 'updates', InputDef<false>>,
  typeof policyAttrs,
  ['output']
>;

function defineTensorScatter(
  name: string,
  dtypes: readonly DType[],
  combine: Reduction | 'replace',
  prepare = (updates: Tensor): Tensor => updates,
): TensorScatterOp {
  return defineOp(name, {
    inputs: {
      tensor: input.tensor('T', dtypes),
      indices: input.tensor('Tindices', INDICES),
      updates: input.tensor('T', dtypes),
    },
    attrs: policyAttrs,
    infer({ tensor, indices, updates }) {
      checkUpdates(tensor.staticShape, indices, updates);
      return tensor.type;
    },
    expand: ({ tensor, indices, updates, bad_indices_policy }) =>
      scatterAt(tensor, indices, prepare(updates), combine, bad_indices_policy),
  });
}

function scatterFunction(op: TensorScatterOp): (x: TensorLike, indices: TensorLike, updates: TensorLike) => Tensor {
  return (tensor, indices, updates) => op({ tensor, indices, updates });
}

export const TensorScatterUpdate = defineTensorScatter('TensorScatterUpdate', ANY_DTYPE, 'replace');
/** A copy of `x` with `updates` at the coordinates in `indices`. Where an index repeats, the last update wins. */
export const tensorScatterNdUpdate = scatterFunction(TensorScatterUpdate);

export const TensorScatterAdd = defineTensorScatter('TensorScatterAdd', PLAIN, 'sum');
/** A copy of `x` with `updates` added at the coordinates in `indices`. */
export const tensorScatterNdAdd = scatterFunction(TensorScatterAdd);

export const TensorScatterSub = defineTensorScatter('TensorScatterSub', NUMERIC, 'sum', (x) =>
  prim.apply('negative', x),
);
/** A copy of `x` with `updates` subtracted at the coordinates in `indices`. */
export const tensorScatterNdSub = scatterFunction(TensorScatterSub);

export const TensorScatterMax = defineTensorScatter('TensorScatterMax', [...REAL, 'bool'], 'max');
/** A copy of `x` that is raised to `updates` at the coordinates in `indices`. */
export const tensorScatterNdMax = scatterFunction(TensorScatterMax);

export const TensorScatterMin = defineTensorScatter('TensorScatterMin', [...REAL, 'bool'], 'min');
/** A copy of `x` that is lowered to `updates` at the coordinates in `indices`. */
export const tensorScatterNdMin = scatterFunction(TensorScatterMin);
