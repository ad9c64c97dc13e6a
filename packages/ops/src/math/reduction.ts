import {
  BOOL,
  INEXACT,
  NUMERIC,
  REAL,
  UNKNOWN_DIM,
  allAxes,
  attr,
  checkOptions,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  isInteger,
  normalizeAxis,
  sizeOf,
  toTensor,
  unknownDims,
  type AttrDef,
  type DType,
  type InputDef,
  type OpFunction,
  type PartialShape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { range } from '../array/creation.ts';
import { where } from '../array/selection.ts';
import { rank, stopGradient } from '../array/shape.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import {
  distinctAxes,
  knownNumbers,
  knownScalar,
  numbersOf,
  scalarOf,
  shaped,
  withRankAtMost,
} from '../base/shapes.ts';

type ReductionOp = OpFunction<
  Record<'input' | 'reduction_indices', InputDef<false>>,
  { keep_dims: AttrDef<boolean, true> },
  ['output']
>;

function reducedShape(shape: PartialShape, indices: Tensor, keepDims: boolean): PartialShape {
  withRankAtMost(indices, 1, 'reduction_indices');
  const given = knownNumbers(indices);
  if (shape === null) return null;
  if (given === undefined) return keepDims ? unknownDims(shape.length) : null;
  const axes = distinctAxes(given, shape.length);
  return shape.flatMap((dim, axis) => (axes.includes(axis) ? (keepDims ? [1] : []) : [dim]));
}

function defineReduction(
  name: string,
  dtypes: readonly DType[],
  reduce: (x: Tensor, axes: number[], keepDims: boolean) => Tensor,
): ReductionOp {
  return defineOp(name, {
    inputs: { input: input.tensor(dtypes === BOOL ? 'bool' : 'T', dtypes), reduction_indices: input.value('Tidx') },
    attrs: { keep_dims: attr.bool().or(false) },
    infer: ({ input: x, reduction_indices, keep_dims }) =>
      shaped(x, reducedShape(x.staticShape, reduction_indices, keep_dims)),
    expand: ({ input: x, reduction_indices, keep_dims }) =>
      reduce(x, distinctAxes(numbersOf(reduction_indices), x.rank), keep_dims),
  });
}

export interface ReduceOptions {
  /** The axis or axes to reduce. All of them by default. */
  readonly axis?: TensorLike;
  /** Keep each reduced axis, with extent 1. */
  readonly keepdims?: boolean;
}

function reductionFunction(name: string, op: ReductionOp): (x: TensorLike, options?: ReduceOptions) => Tensor {
  return (x, options) => {
    const { axis, keepdims } = checkOptions(name, options, ['axis', 'keepdims']);
    const tensor = toTensor(x);
    const axes = axis ?? (tensor.staticShape === null ? range(rank(tensor)) : allAxes(tensor.rank));
    return op({ input: tensor, reduction_indices: axes, keep_dims: keepdims });
  };
}

export const Sum = defineReduction('Sum', NUMERIC, (x, axes, keepDims) => prim.reduce(x, 'sum', axes, keepDims));
/** The sum over some axes. */
export const reduceSum = reductionFunction('reduceSum', Sum);

export const Prod = defineReduction('Prod', NUMERIC, (x, axes, keepDims) => prim.reduce(x, 'product', axes, keepDims));
/** The product over some axes. */
export const reduceProd = reductionFunction('reduceProd', Prod);

export const Max = defineReduction('Max', REAL, (x, axes, keepDims) => prim.reduce(x, 'max', axes, keepDims));
/** The greatest element over some axes, or NaN if there is one. */
export const reduceMax = reductionFunction('reduceMax', Max);

export const Min = defineReduction('Min', REAL, (x, axes, keepDims) => prim.reduce(x, 'min', axes, keepDims));
/** The least element over some axes, or NaN if there is one. */
export const reduceMin = reductionFunction('reduceMin', Min);

export const All = defineReduction('All', BOOL, (x, axes, keepDims) => prim.reduce(x, 'min', axes, keepDims));
/** Whether every element is true, over some axes. */
export const reduceAll = reductionFunction('reduceAll', All);

export const Any = defineReduction('Any', BOOL, (x, axes, keepDims) => prim.reduce(x, 'max', axes, keepDims));
/** Whether any element is true, over some axes. */
export const reduceAny = reductionFunction('reduceAny', Any);

export const Mean = defineReduction('Mean', NUMERIC, (x, axes, keepDims) => {
  const count = sizeOf(axes.map((axis) => x.shape[axis]));
  const mean = (wide: Tensor, divisor: number): Tensor =>
    prim.apply('divide', prim.reduce(wide, 'sum', axes, keepDims), divisor);
  if (!isInteger(x.dtype)) return inFullPrecision([x], (wide) => mean(wide, count));
  // The sum of narrow integers overflows long before their mean would.
  return prim.cast(mean(prim.cast(x, x.dtype === 'uint64' ? 'uint64' : 'int64'), Math.max(count, 1)), x.dtype);
});
/** The mean over some axes. That of integers is rounded toward zero. */
export const reduceMean = reductionFunction('reduceMean', Mean);

export const EuclideanNorm = defineReduction('EuclideanNorm', NUMERIC, (x, axes, keepDims) => {
  const norm = (wide: Tensor): Tensor => prim.reduce(wide.conj().multiply(wide), 'sum', axes, keepDims).sqrt();
  return isInteger(x.dtype) ? prim.cast(norm(prim.cast(x, 'float64')), x.dtype) : inFullPrecision([x], norm);
});
/** The square root of the sum of squared magnitudes over some axes. */
export const reduceEuclideanNorm = reductionFunction('reduceEuclideanNorm', EuclideanNorm);

function inexact(x: TensorLike, name: string): Tensor {
  const tensor = toTensor(x);
  if ((INEXACT as readonly DType[]).includes(tensor.dtype)) return tensor;
  throw invalidArgument(`the input must be a float or complex tensor, got ${tensor.dtype}. Cast it first.`, name);
}

/** The mean squared distance from the mean, over some axes. */
export function reduceVariance(x: TensorLike, options?: ReduceOptions): Tensor {
  const { axis } = checkOptions('reduceVariance', options, ['axis', 'keepdims']);
  return inFullPrecision([inexact(x, 'reduceVariance')], (wide) => {
    const deviations = wide.subtract(reduceMean(wide, { axis, keepdims: true }));
    return reduceMean(deviations.conj().multiply(deviations).real(), options);
  });
}

/** The square root of `reduceVariance`. */
export function reduceStd(x: TensorLike, options?: ReduceOptions): Tensor {
  checkOptions('reduceStd', options, ['axis', 'keepdims']);
  return inFullPrecision([inexact(x, 'reduceStd')], (wide) => reduceVariance(wide, options).sqrt());
}

/** `log(reduceSum(exp(x)))`, without overflow. */
export function reduceLogsumexp(x: TensorLike, options?: ReduceOptions): Tensor {
  const { axis, keepdims = false } = checkOptions('reduceLogsumexp', options, ['axis', 'keepdims']);
  return inFullPrecision([inexact(x, 'reduceLogsumexp')], (wide) => {
    const greatest = reduceMax(wide, { axis, keepdims: true });
    const shift = stopGradient(where(greatest.isFinite(), greatest, 0));
    const total = reduceSum(wide.subtract(shift).exp(), { axis, keepdims: true }).log().add(shift);
    return keepdims ? total : reduceSum(total, { axis });
  });
}

const POSITIONS = ['int16', 'uint16', 'int32', 'int64'] as const;
type PositionDType = (typeof POSITIONS)[number];
type ArgOp = OpFunction<
  Record<'input' | 'dimension', InputDef<false>>,
  { output_type: AttrDef<PositionDType, true> },
  ['output']
>;

function defineArgExtreme(name: string, kind: 'max' | 'min'): ArgOp {
  return defineOp(name, {
    inputs: {
      input: input.tensor('T', [...REAL, ...BOOL]),
      dimension: input.value('Tidx', ['int16', 'int32', 'int64']),
    },
    attrs: { output_type: attr.type(POSITIONS).or('int64') },
    infer({ input: { staticShape: shape }, dimension, output_type: dtype }) {
      const given = knownScalar(dimension, 'dimension');
      if (shape === null || given === undefined) return { dtype, shape: shape && shape.slice(1).fill(UNKNOWN_DIM) };
      const axis = normalizeAxis(given, shape.length);
      if (shape[axis] === 0) throw invalidArgument(`axis ${axis} must not be empty, got shape ${formatShape(shape)}.`);
      return { dtype, shape: shape.toSpliced(axis, 1) };
    },
    expand({ input: x, dimension, output_type }) {
      const axis = normalizeAxis(scalarOf(dimension), x.rank);
      const positions = prim.call('argExtreme', [prim.reshape(x, prim.around(x.shape, axis))], { kind });
      return prim.cast(prim.reshape(positions, x.shape.toSpliced(axis, 1)), output_type);
    },
  });
}

export interface ArgOptions {
  /** 0 by default. */
  readonly axis?: TensorLike;
  /** int64 by default. */
  readonly outputType?: PositionDType;
}

function argFunction(name: string, op: ArgOp): (x: TensorLike, options?: ArgOptions) => Tensor {
  return (x, options) => {
    const { axis = 0, outputType } = checkOptions(name, options, ['axis', 'outputType']);
    return op({ input: x, dimension: axis, output_type: outputType });
  };
}

export const ArgMax = defineArgExtreme('ArgMax', 'max');
/** The position of the first greatest element along an axis. */
export const argmax = argFunction('argmax', ArgMax);

export const ArgMin = defineArgExtreme('ArgMin', 'min');
/** The position of the first least element along an axis. */
export const argmin = argFunction('argmin', ArgMin);
