// Functions that are short formulas over other ops.
import { Tensor, checkOptions, invalidArgument, isComplex, isHalf, toTensor, type TensorLike } from '@tensorloom/core';
import { zerosLike } from '../array/creation.ts';
import { IndexedSlices, mapValues } from '../array/indexed-slices.ts';
import { where } from '../array/selection.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import { withRank } from '../base/shapes.ts';
import { softplus } from '../nn/activation.ts';
import { addN } from './arithmetic.ts';
import { reduceSum } from './reduction.ts';
import { lgamma, ndtri } from './special.ts';

/** `log(sigmoid(x))`, without underflow. */
export function logSigmoid(x: TensorLike): Tensor {
  return softplus(toTensor(x).negative()).negative();
}

/** The polynomial with these coefficients, highest power first, at `x`. */
export function polyval(coefficients: readonly TensorLike[], x: TensorLike): Tensor {
  if (!Array.isArray(coefficients)) throw invalidArgument('the coefficients must be a list, got one value.', 'polyval');
  const at = toTensor(x, coefficients.find((each) => each instanceof Tensor)?.dtype);
  const [first = 0, ...rest] = coefficients as readonly TensorLike[];
  return rest.reduce<Tensor>((sum, coefficient) => sum.multiply(at).add(coefficient), zerosLike(at).add(first));
}

/** `scalar * x`. An `IndexedSlices` stays sparse. */
export function scalarMul(scalar: TensorLike, x: TensorLike): Tensor {
  const tensor = toTensor(x, scalar instanceof Tensor ? scalar.dtype : undefined);
  const factor = toTensor(scalar, tensor.dtype);
  withRank(factor, 0, 'scalar');
  return mapValues(tensor, (values) => values.multiply(factor));
}

/** The logarithm of the magnitude of the multivariate beta function, along the last axis. */
export function lbeta(x: TensorLike): Tensor {
  return reduceSum(lgamma(x), { axis: -1 }).subtract(lgamma(reduceSum(x, { axis: -1 })));
}

/** The inverse of `erfc`. */
export function erfcinv(x: TensorLike): Tensor {
  return ndtri(toTensor(x).multiply(0.5)).multiply(-Math.SQRT1_2);
}

export interface L2NormalizeOptions {
  /** All axes by default. */
  readonly axis?: TensorLike;
  /** A lower bound on the squared norm. 1e-12 by default. */
  readonly epsilon?: number;
}

/** Divides by the Euclidean norm over some axes. */
export function l2Normalize(x: TensorLike, options?: L2NormalizeOptions): Tensor {
  const { axis, epsilon = 1e-12 } = checkOptions('l2Normalize', options, ['axis', 'epsilon']);
  return inFullPrecision([toTensor(x)], (wide) => {
    const squares = reduceSum(squaredMagnitude(wide), { axis, keepdims: true });
    return wide.multiply(squares.maximum(epsilon).rsqrt().cast(wide.dtype));
  });
}

function squaredMagnitude(x: Tensor): Tensor {
  return isComplex(x.dtype) ? x.real().square().add(x.imag().square()) : x.square();
}

/** Scales `x` down, if need be, so that its Euclidean norm over `axes` (all by default) is at most `clipNorm`. */
export function clipByNorm(x: TensorLike, clipNorm: TensorLike, options?: { readonly axes?: TensorLike }): Tensor {
  const { axes } = checkOptions('clipByNorm', options, ['axes']);
  return mapValues(toTensor(x), (values) =>
    inFullPrecision([values], (wide) => {
      const limit = toTensor(clipNorm, wide.dtype).cast(wide.dtype);
      const squares = reduceSum(wide.square(), { axis: axes, keepdims: true });
      // The root of 0 has no derivative, so it is never taken.
      const positive = squares.greater(0);
      const norm = where(positive, where(positive, squares, 1).sqrt(), squares);
      return wide.multiply(limit.divide(norm.maximum(limit)));
    }),
  );
}

/** The Euclidean norm of all the tensors taken together. Nulls are passed over. */
export function globalNorm(tensors: readonly (TensorLike | null)[]): Tensor {
  const sums = tensors
    .filter((each) => each !== null)
    .map((each) => (each instanceof IndexedSlices ? each.values : toTensor(each)))
    .map((values) => reduceSum((isHalf(values.dtype) ? values.cast('float32') : values).square()));
  return sums.length === 0 ? toTensor(0) : addN(sums).sqrt();
}

export interface ClippedByGlobalNorm<Item> {
  readonly clipped: (Item extends null ? null : Tensor)[];
  /** The norm before clipping. */
  readonly globalNorm: Tensor;
}

/** Scales all the tensors by one factor, so that their `globalNorm` is at most `clipNorm`. An infinite norm gives NaN. */
export function clipByGlobalNorm<Item extends TensorLike | null>(
  tensors: readonly Item[],
  clipNorm: TensorLike,
  options?: { readonly useNorm?: TensorLike },
): ClippedByGlobalNorm<Item> {
  const norm = toTensor(checkOptions('clipByGlobalNorm', options, ['useNorm']).useNorm ?? globalNorm(tensors));
  const limit = toTensor(clipNorm, norm.dtype).cast(norm.dtype);
  const factor = limit.divide(norm.maximum(limit)).add(norm.subtract(norm));
  const clip = (x: Tensor): Tensor => scalarMul(factor.cast(x.dtype), x);
  const clipped = tensors.map((each) => (each === null ? null : clip(toTensor(each))));
  return { clipped: clipped as ClippedByGlobalNorm<Item>['clipped'], globalNorm: norm };
}
