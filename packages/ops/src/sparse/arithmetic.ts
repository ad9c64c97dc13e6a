import {
  FLOAT,
  INDEX,
  NUMERIC,
  REAL,
  UNKNOWN_DIM,
  attr,
  compatibleShapes,
  defineOp,
  denseStrides,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  sizeOf,
  unknownDims,
  type InputDef,
  type OpFunction,
  type AttrDef,
  type PartialShape,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { stopGradient } from '../array/shape.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { distinctAxes, knownNumbers, numbersOf, shapeFrom, shaped, withRank } from '../base/shapes.ts';
import { sparseProduct } from '../base/sparse-product.ts';
import { unsortedSegmentMax, unsortedSegmentSum } from '../math/segments.ts';
import {
  checkInside,
  checkParts,
  column,
  inversePermutation,
  offsets,
  positions,
  rowMajorOrder,
  runNumbers,
  startsRun,
} from './coordinates.ts';

const [int64, dims, numbers] = [input.tensor('int64'), input.value('int64'), input.tensor('T', NUMERIC)];
const flag = attr.bool().or(false);

export const SparseTensorDenseMatMul = defineOp('SparseTensorDenseMatMul', {
  inputs: { a_indices: input.tensor('Tindices', INDEX), a_values: numbers, a_shape: dims, b: numbers },
  attrs: { adjoint_a: flag, adjoint_b: flag },
  outputs: ['product'],
  infer({ a_indices, a_values, a_shape, b, adjoint_a, adjoint_b }) {
    mergeDims(checkParts(a_indices, a_values, a_shape)[1], 2, 'the rank of the sparse matrix and 2');
    const flip = (shape: Shape, flipped: boolean): Shape => (flipped ? shape.toReversed() : shape);
    const [rows, innerA] = flip(shapeFrom(a_shape, 'a_shape') ?? unknownDims(2), adjoint_a);
    const [innerB, columns] = flip(withRank(b, 2, 'b'), adjoint_b);
    mergeDims(innerA, innerB, 'inner dimensions');
    return shaped(b, [rows, columns]);
  },
  expand({ a_indices, a_values, a_shape, b, adjoint_a, adjoint_b }) {
    const [rowAxis, innerAxis] = adjoint_a ? [1, 0] : [0, 1];
    const operands = [adjoint_a ? a_values.conj() : a_values, adjoint_b ? prim.transposeMatrices(b.conj()) : b];
    const [rows, columns] = [rowAxis, innerAxis].map((axis) => column(a_indices, axis));
    const height = numbersOf(a_shape)[rowAxis];
    return inFullPrecision(operands, (weights, matrix) => sparseProduct({ rows, columns, weights, height }, matrix));
  },
});

export const SparseTensorDenseAdd = defineOp('SparseTensorDenseAdd', {
  inputs: {
    a_indices: input.tensor('Tindices', INDEX),
    a_values: numbers,
    a_shape: input.value('Tindices'),
    b: numbers,
  },
  infer({ a_indices, a_values, a_shape, b }) {
    checkParts(a_indices, a_values, a_shape);
    return shaped(b, mergeShapes(shapeFrom(a_shape, 'a_shape'), b.staticShape));
  },
  expand: ({ a_indices, a_values, b }) =>
    prim.reshape(prim.scatter(prim.reshape(b, [b.size]), positions(a_indices, b.shape), a_values, 'sum'), b.shape),
});

export const SparseDenseCwiseMul = defineOp('SparseDenseCwiseMul', {
  inputs: { sp_indices: int64, sp_values: numbers, sp_shape: dims, dense: numbers },
  infer({ sp_indices, sp_values, sp_shape, dense }) {
    const [count] = checkParts(sp_indices, sp_values, sp_shape);
    const [shape, own] = [shapeFrom(sp_shape, 'sp_shape'), dense.staticShape];
    const stretched = own?.map((dim) => (dim === 1 ? UNKNOWN_DIM : dim)) ?? null;
    if (compatibleShapes(stretched, shape && own && shape.slice(Math.max(shape.length - own.length, 0))))
      return shaped(dense, [count]);
    throw invalidArgument(`the dense tensor must broadcast to ${formatShape(shape)}, got ${formatShape(own)}.`);
  },
  expand({ sp_indices, sp_values, sp_shape, dense }) {
    const shape = numbersOf(sp_shape);
    checkInside(sp_indices, shape);
    const strides = denseStrides(dense.shape).map((stride, axis) => (dense.shape[axis] === 1 ? 0 : stride));
    const places = offsets(sp_indices, [...shape.slice(dense.rank).fill(0), ...strides]);
    return sp_values.multiply(prim.gather(prim.reshape(dense, [dense.size]), places));
  },
});

export const SparseSoftmax = defineOp('SparseSoftmax', {
  inputs: { sp_indices: int64, sp_values: input.tensor('T', FLOAT), sp_shape: dims },
  infer({ sp_indices, sp_values, sp_shape }) {
    const [count, rank] = checkParts(sp_indices, sp_values, sp_shape);
    if (rank === 0 || rank === 1) throw invalidArgument(`the rank must be 2 or more, got ${rank}.`);
    return shaped(sp_values, [count]);
  },
  expand({ sp_indices, sp_values, sp_shape }) {
    const shape = numbersOf(sp_shape);
    const [count, leading] = [sp_values.size, prim.sliceAxis(sp_indices, 1, 0, shape.length - 1)];
    const numbered = (): Tensor => {
      const order = rowMajorOrder(leading, shape.slice(0, -1));
      return prim.gather(runNumbers(startsRun(prim.gather(leading, order))), inversePermutation(order));
    };
    // Rows need sorting to be numbered only when there are too many to give each a place.
    const rowCount = sizeOf(shape.slice(0, -1));
    const [rows, segments] =
      rowCount <= 4 * count ? [positions(leading, shape.slice(0, -1)), rowCount] : [numbered(), count];
    return inFullPrecision([sp_values], (logits) => {
      const powers = logits.subtract(prim.gather(unsortedSegmentMax(stopGradient(logits), rows, segments), rows)).exp();
      return powers.divide(prim.gather(unsortedSegmentSum(powers, rows, segments), rows));
    });
  },
});

function reducedShape(shape: PartialShape, given: readonly number[] | undefined, keepDims: boolean): PartialShape {
  if (shape === null || given === undefined) return null;
  const axes = distinctAxes(given, shape.length);
  return shape.flatMap((dim, axis) => (axes.includes(axis) ? (keepDims ? [1] : []) : [dim]));
}

type ReductionOp = OpFunction<
  Record<'input_indices' | 'input_values' | 'input_shape' | 'reduction_axes', InputDef<false>>,
  { keep_dims: AttrDef<boolean, true> },
  ['output']
>;

function defineReduction(
  name: string,
  values: InputDef<false>,
  reduce: (values: Tensor, places: Tensor, size: number) => Tensor,
): ReductionOp {
  return defineOp(name, {
    inputs: { input_indices: int64, input_values: values, input_shape: dims, reduction_axes: input.value('int32') },
    attrs: { keep_dims: flag },
    infer({ input_indices, input_values, input_shape, reduction_axes, keep_dims }) {
      checkParts(input_indices, input_values, input_shape);
      return shaped(
        input_values,
        reducedShape(shapeFrom(input_shape, 'input_shape'), knownNumbers(reduction_axes), keep_dims),
      );
    },
    expand({ input_indices, input_values, input_shape, reduction_axes, keep_dims }) {
      const [shape, axes] = [numbersOf(input_shape), numbersOf(reduction_axes)];
      const kept = reducedShape(shape, axes, true) as Shape;
      checkInside(input_indices, shape);
      const places = offsets(
        input_indices,
        denseStrides(kept).map((stride, axis) => (kept[axis] === 1 ? 0 : stride)),
      );
      return prim.reshape(reduce(input_values, places, sizeOf(kept)), reducedShape(shape, axes, keep_dims) as Shape);
    },
  });
}

export const SparseReduceSum = defineReduction('SparseReduceSum', numbers, unsortedSegmentSum);

export const SparseReduceMax = defineReduction('SparseReduceMax', input.tensor('T', REAL), (values, places, size) => {
  const hasEntries = unsortedSegmentSum(prim.full(places.shape, 1, 'int32'), places, size).greater(0);
  return where(hasEntries, unsortedSegmentMax(values, places, size), 0);
});
