import { allAxes, checkOptions, invalidArgument, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { distinctAxes } from '../base/shapes.ts';
import { reduceEuclideanNorm } from '../math/reduction.ts';
import { svd } from './spectral.ts';

export interface NormOptions {
  /** 'euclidean' by default. Vectors take any positive number; matrices take 'fro', 1, 2 and Infinity. */
  readonly ord?: 'euclidean' | 'fro' | number;
  /** One axis for norms of vectors, or two for norms of matrices. By default all elements are one vector. */
  readonly axis?: number | readonly number[];
  /** Keep each reduced axis, with extent 1. */
  readonly keepdims?: boolean;
}

function vectorNorm(x: Tensor, { ord, axis, keepdims }: NormOptions): Tensor {
  if (ord === 'euclidean' || ord === 2) return reduceEuclideanNorm(x, { axis, keepdims });
  if (ord === 1) return x.abs().reduceSum({ axis, keepdims });
  if (ord === Infinity) return x.abs().reduceMax({ axis, keepdims });
  if (typeof ord === 'number' && ord > 0)
    return x
      .abs()
      .pow(ord)
      .reduceSum({ axis, keepdims })
      .pow(1 / ord);
  throw invalidArgument(`a vector's ord must be 'euclidean' or a positive number, got ${ord}.`, 'norm');
}

function spectralNorm(x: Tensor, axis: readonly number[], keepdims = false): Tensor {
  const axes = distinctAxes(axis, x.rank);
  const matrices = x.transpose({ perm: [...allAxes(x.rank).filter((each) => !axes.includes(each)), ...axes] });
  const largest = svd(matrices, { computeUv: false }).reduceMax({ axis: -1 }).cast(x.dtype);
  return keepdims ? largest.expandDims(Math.min(...axes)).expandDims(Math.max(...axes)) : largest;
}

function matrixNorm(x: Tensor, axis: readonly number[], { ord, keepdims }: NormOptions): Tensor {
  if (ord === 'euclidean' || ord === 'fro') return reduceEuclideanNorm(x, { axis, keepdims });
  if (ord === 2) return spectralNorm(x, axis, keepdims);
  if (ord === 1 || ord === Infinity) {
    return x
      .abs()
      .reduceSum({ axis: axis[ord === 1 ? 0 : 1], keepdims: true })
      .reduceMax({ axis, keepdims });
  }
  throw invalidArgument(`a matrix's ord must be 'euclidean', 'fro', 1, 2 or Infinity, got ${ord}.`, 'norm');
}

/** The norms of vectors or of matrices. */
export function norm(x: TensorLike, options?: NormOptions): Tensor {
  const { ord = 'euclidean', axis, keepdims } = checkOptions('norm', options, ['ord', 'axis', 'keepdims']);
  const axes = [axis ?? 0].flat();
  if (axes.length === 1) return vectorNorm(toTensor(x), { ord, axis, keepdims });
  if (axes.length === 2 && axes[0] !== axes[1]) return matrixNorm(toTensor(x), axes, { ord, keepdims });
  throw invalidArgument(`axis must be one axis or two different ones, got [${axes.join(',')}].`, 'norm');
}

/** `x` divided by its norms, and those norms, with the reduced axes kept. */
export function normalize(
  x: TensorLike,
  options?: Omit<NormOptions, 'keepdims'>,
): { normalized: Tensor; norm: Tensor } {
  const tensor = toTensor(x);
  const norms = norm(tensor, { ...checkOptions('normalize', options, ['ord', 'axis']), keepdims: true });
  return { normalized: tensor.divide(norms.cast(tensor.dtype)), norm: norms };
}
