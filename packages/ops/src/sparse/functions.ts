import {
  allAxes,
  checkOptions,
  describeValue,
  invalidArgument,
  normalizeAxis,
  realDType,
  toTensor,
  type DType,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as array from '../array/index.ts';
import { asLongs } from '../base/longs.ts';
import * as prim from '../base/primitives.ts';
import type { ReduceOptions } from '../math/reduction.ts';
import { SparseAdd } from './addition.ts';
import {
  SparseDenseCwiseMul,
  SparseReduceMax,
  SparseReduceSum,
  SparseSoftmax,
  SparseTensorDenseAdd,
  SparseTensorDenseMatMul,
} from './arithmetic.ts';
import { SparseTensor } from './sparse-tensor.ts';
import {
  SparseConcat,
  SparseFillEmptyRows,
  SparseReorder,
  SparseReshape,
  SparseSlice,
  SparseToDense,
} from './structure.ts';

function partsOf(x: SparseTensor, caller: string): Tensor[] {
  if (x instanceof SparseTensor) return x.components();
  throw invalidArgument(`the input must be a SparseTensor, got ${describeValue(x)}. Use sparse.fromDense.`, caller);
}

const rankOf = ({ denseShape }: SparseTensor): number => denseShape.shape[0];

/** The entries of `x` that are not zero, false or empty. */
export function fromDense(x: TensorLike): SparseTensor {
  const tensor = toTensor(x);
  const indices = array.where(tensor.notEqual(prim.zero(tensor.dtype)));
  return new SparseTensor(indices, array.gatherNd(tensor, indices), array.shape(tensor, { outType: 'int64' }));
}

/** The dense form. Unless `validateIndices` is false, the entries must be in row-major order with no repeats. */
export function toDense(
  x: SparseTensor,
  options?: { readonly defaultValue?: TensorLike; readonly validateIndices?: boolean },
): Tensor {
  const { defaultValue, validateIndices } = checkOptions('sparse.toDense', options, [
    'defaultValue',
    'validateIndices',
  ]);
  const [indices, values, shape] = partsOf(x, 'sparse.toDense');
  return SparseToDense({
    sparse_indices: indices,
    output_shape: shape,
    sparse_values: values,
    default_value: defaultValue ?? prim.zero(x.dtype),
    validate_indices: validateIndices,
  });
}

/** The sparse identity matrix. */
export function eye(rows: number, options?: { readonly columns?: number; readonly dtype?: DType }): SparseTensor {
  const { columns = rows, dtype } = checkOptions('sparse.eye', options, ['columns', 'dtype']);
  const diagonal = array.range(Math.min(rows, columns), { dtype: 'int64' });
  return new SparseTensor(array.stack([diagonal, diagonal], { axis: 1 }), array.ones(diagonal.shape, { dtype }), [
    rows,
    columns,
  ]);
}

/** The same entries in row-major order. */
export function reorder(x: SparseTensor): SparseTensor {
  const [input_indices, input_values, input_shape] = partsOf(x, 'sparse.reorder');
  return new SparseTensor(...SparseReorder({ input_indices, input_values, input_shape }), input_shape);
}

/** The same entries in another dense shape, in which one dimension may be -1. */
export function reshape(x: SparseTensor, shape: TensorLike): SparseTensor {
  const [input_indices, values, input_shape] = partsOf(x, 'sparse.reshape');
  const [indices, denseShape] = SparseReshape({ input_indices, input_shape, new_shape: asLongs(shape) });
  return new SparseTensor(indices, values, denseShape);
}

/** Inserts an axis of extent 1, by default the last. */
export function expandDims(x: SparseTensor, options?: { readonly axis?: number }): SparseTensor {
  const [indices, values, shape] = partsOf(x, 'sparse.expandDims');
  const axis = normalizeAxis(checkOptions('sparse.expandDims', options, ['axis']).axis ?? -1, rankOf(x) + 1);
  const order = allAxes(rankOf(x)).toSpliced(axis, 0, rankOf(x));
  return new SparseTensor(
    array
      .pad(indices, [
        [0, 0],
        [0, 1],
      ])
      .gather(order, { axis: 1 }),
    values,
    array.concat([shape, [1]], 0).gather(order),
  );
}

/** Reorders the axes, by default reversing them. */
export function transpose(x: SparseTensor, options?: { readonly perm?: readonly number[] }): SparseTensor {
  const [indices, values, shape] = partsOf(x, 'sparse.transpose');
  const { perm = allAxes(rankOf(x)).reverse() } = checkOptions('sparse.transpose', options, ['perm']);
  if (perm.toSorted((a, b) => a - b).join() !== allAxes(rankOf(x)).join()) {
    throw invalidArgument(`'perm' must name each of ${rankOf(x)} axes once, got [${perm.join()}].`, 'sparse.transpose');
  }
  return reorder(new SparseTensor(indices.gather(perm, { axis: 1 }), values, shape.gather(perm)));
}

/** The block of `size` places from `start`. */
export function slice(x: SparseTensor, start: TensorLike, size: TensorLike): SparseTensor {
  const [indices, values, shape] = partsOf(x, 'sparse.slice');
  return new SparseTensor(...SparseSlice({ indices, values, shape, start: asLongs(start), size: asLongs(size) }));
}

/** Joins sparse tensors along an axis. */
export function concat(inputs: readonly SparseTensor[], axis: number): SparseTensor {
  const [indices, values, shapes] = [0, 1, 2].map((part) => inputs.map((each) => partsOf(each, 'sparse.concat')[part]));
  return new SparseTensor(...SparseConcat({ indices, values, shapes, concat_dim: axis }));
}

/** Keeps the entries whose flag is true. */
export function retain(x: SparseTensor, keep: TensorLike): SparseTensor {
  const [indices, values, shape] = partsOf(x, 'sparse.retain');
  return new SparseTensor(array.booleanMask(indices, keep), array.booleanMask(values, keep), shape);
}

/** Gives each row with no entries one, of `defaultValue`, at its start. */
export function fillEmptyRows(
  x: SparseTensor,
  defaultValue: TensorLike,
): { output: SparseTensor; emptyRowIndicator: Tensor } {
  const [indices, values, dense_shape] = partsOf(x, 'sparse.fillEmptyRows');
  const [filledIndices, filledValues, emptyRowIndicator] = SparseFillEmptyRows({
    indices,
    values,
    dense_shape,
    default_value: defaultValue,
  });
  return { output: new SparseTensor(filledIndices, filledValues, dense_shape), emptyRowIndicator };
}

/** Applies `fn` to the values alone. */
export function mapValues(fn: (values: Tensor) => Tensor, x: SparseTensor): SparseTensor {
  return x.withValues(fn(partsOf(x, 'sparse.mapValues')[1]));
}

/** The sum, which is sparse if both are. A sum of two entries whose magnitude is under `threshold` is dropped. */
export function add(a: SparseTensor, b: SparseTensor, options?: { readonly threshold?: number }): SparseTensor;
export function add(a: SparseTensor, b: TensorLike): Tensor;
export function add(a: SparseTensor, b: SparseTensor | TensorLike, options?: { readonly threshold?: number }): unknown {
  const { threshold = 0 } = checkOptions('sparse.add', options, ['threshold']);
  const [a_indices, a_values, a_shape] = partsOf(a, 'sparse.add');
  if (!(b instanceof SparseTensor)) return SparseTensorDenseAdd({ a_indices, a_values, a_shape, b });
  const [b_indices, b_values, b_shape] = b.components();
  const thresh = toTensor(threshold, realDType(a.dtype));
  return new SparseTensor(...SparseAdd({ a_indices, a_values, a_shape, b_indices, b_values, b_shape, thresh }));
}

/** Multiplies each entry by what a dense tensor, once broadcast, has at its place. */
export function multiply(x: SparseTensor, dense: TensorLike): SparseTensor {
  const [sp_indices, sp_values, sp_shape] = partsOf(x, 'sparse.multiply');
  return x.withValues(SparseDenseCwiseMul({ sp_indices, sp_values, sp_shape, dense }));
}

/** The product of a sparse matrix and a dense one. */
export function sparseDenseMatmul(
  a: SparseTensor,
  b: TensorLike,
  options?: { readonly adjointA?: boolean; readonly adjointB?: boolean },
): Tensor {
  const { adjointA, adjointB } = checkOptions('sparse.sparseDenseMatmul', options, ['adjointA', 'adjointB']);
  const [a_indices, a_values, a_shape] = partsOf(a, 'sparse.sparseDenseMatmul');
  return SparseTensorDenseMatMul({ a_indices, a_values, a_shape, b, adjoint_a: adjointA, adjoint_b: adjointB });
}

/** Softmax over the entries of each innermost row. Places with no entry take no part. */
export function softmax(x: SparseTensor): SparseTensor {
  const [sp_indices, sp_values, sp_shape] = partsOf(x, 'sparse.softmax');
  return x.withValues(SparseSoftmax({ sp_indices, sp_values, sp_shape }));
}

function reductionFunction(
  name: string,
  op: typeof SparseReduceSum,
): (x: SparseTensor, options?: ReduceOptions) => Tensor {
  return (x, options) => {
    const [input_indices, input_values, input_shape] = partsOf(x, name);
    const { axis = allAxes(rankOf(x)), keepdims } = checkOptions(name, options, ['axis', 'keepdims']);
    return op({ input_indices, input_values, input_shape, reduction_axes: axis, keep_dims: keepdims });
  };
}

/** The dense sum over some axes. */
export const reduceSum = reductionFunction('sparse.reduceSum', SparseReduceSum);
/** The greatest entry over some axes, or 0 where there is none. */
export const reduceMax = reductionFunction('sparse.reduceMax', SparseReduceMax);
