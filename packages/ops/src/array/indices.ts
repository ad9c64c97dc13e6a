// Ops that compute with shapes and indices.
import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  broadcastShapes,
  checkOptions,
  defineOp,
  denseStrides,
  formatShape,
  input,
  invalidArgument,
  mergeShapes,
  normalizeAxis,
  sizeOf,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { numbersOf, scalarOf, shapeFrom, shaped, withRank, withRankAtMost } from '../base/shapes.ts';
import { vectorLike } from './dimensions.ts';
import { shape, type ShapeOptions } from './shape.ts';

export const ShapeN = defineOp('ShapeN', {
  inputs: { input: input.list('T') },
  attrs: { out_type: attr.type(INDEX).or('int32') },
  outputs: ['output[]'],
  infer: ({ input: xs, out_type }) => [xs.map((x) => ({ dtype: out_type, shape: [x.staticShape?.length ?? -1] }))],
  expand: ({ input: xs, out_type }) => [shapeN(xs, { outType: out_type })],
});

/** The shape of each tensor, as a tensor. */
export function shapeN(tensors: readonly TensorLike[], options?: ShapeOptions): Tensor[] {
  checkOptions('shapeN', options, ['outType']);
  return tensors.map((tensor) => shape(tensor, options));
}

export const BroadcastArgs = defineOp('BroadcastArgs', {
  inputs: { s0: input.value('T'), s1: input.value('T') },
  outputs: ['r0'],
  infer: ({ s0, s1 }) => shaped(s0, [broadcastShapes(shapeFrom(s0, 's0'), shapeFrom(s1, 's1'))?.length ?? UNKNOWN_DIM]),
  knownValues: ({ s0, s1 }) =>
    broadcastShapes(shapeFrom(s0, 's0'), shapeFrom(s1, 's1'))?.map((dim) => (dim === UNKNOWN_DIM ? null : dim)),
  expand: ({ s0, s1 }) => vectorLike(s0, broadcastShapes(numbersOf(s0), numbersOf(s1))),
});

/** The shape to which tensors of two shapes broadcast. */
export function broadcastDynamicShape(a: TensorLike, b: TensorLike): Tensor {
  return BroadcastArgs({ s0: a, s1: b });
}

export const ConcatOffset = defineOp('ConcatOffset', {
  inputs: { concat_dim: input.value('int32'), shape: input.list('shape_type', INDEX) },
  outputs: ['offset[]'],
  infer({ concat_dim, shape: shapes }) {
    withRank(concat_dim, 0, 'concat_dim');
    return [shapes.map((each) => shaped(each, withRank(each, 1, 'shape')))];
  },
  expand({ concat_dim, shape: shapes }) {
    let end = 0;
    const offsets = shapes.map((each) => {
      const [dims, first] = [numbersOf(each), numbersOf(shapes[0])];
      const axis = normalizeAxis(scalarOf(concat_dim), first.length);
      mergeShapes(first.with(axis, UNKNOWN_DIM), dims, `the shapes outside axis ${axis}`);
      end += dims[axis];
      return vectorLike(each, dims.map(() => 0).with(axis, end - dims[axis]));
    });
    return [offsets];
  },
});

export const UnravelIndex = defineOp('UnravelIndex', {
  inputs: { indices: input.tensor('Tidx', INDEX), dims: input.value('Tidx') },
  infer({ indices, dims }) {
    const list = withRankAtMost(indices, 1, 'indices');
    return shaped(indices, list && [...withRank(dims, 1, 'dims'), ...list]);
  },
  expand({ indices, dims }) {
    const extents = numbersOf(dims);
    if (extents.some((dim) => dim < 1)) throw invalidArgument(`'dims' must be positive, got [${extents.join(',')}].`);
    const wide = prim.cast(indices, 'int64');
    const inside = wide.greaterEqual(0).logicalAnd(wide.less(sizeOf(extents)));
    prim.check(inside, `each index must lie inside ${formatShape(extents)}, got one outside.`);
    const column = (values: readonly number[]): Tensor =>
      prim.reshape(vectorLike(wide, values), [values.length, ...indices.shape.map(() => 1)]);
    return prim.cast(wide.floordiv(column(denseStrides(extents))).floormod(column(extents)), indices.dtype);
  },
});

/** The coordinates in a tensor of shape `dims` of flat indices, with one row for each axis. */
export function unravelIndex(indices: TensorLike, dims: TensorLike): Tensor {
  return UnravelIndex({ indices, dims });
}
