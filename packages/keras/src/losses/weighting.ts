import { UNKNOWN_DIM, formatShape, invalidArgument, toTensor } from '@tensorloom/core';
import type { DType, Tensor, TensorLike } from '@tensorloom/core';
import { squeeze } from '@tensorloom/ops';
import { withTrailingAxes } from '../layers/axes.ts';
import { inDType } from '../layers/tensors.ts';

/** Sample weights or a mask as numbers, with one for each position along the leading axes of `values`. */
export function leadingWeights(given: TensorLike, values: Tensor, dtype: DType = values.dtype): Tensor {
  const tensor = inDType(toTensor(given), dtype);
  const hasSpareAxis = tensor.rank === values.rank + 1 && tensor.shape.at(-1) === 1;
  const weights = hasSpareAxis ? squeeze(tensor, { axis: [-1] }) : tensor;
  const fits = (dim: number, axis: number): boolean =>
    [1, UNKNOWN_DIM, values.shape[axis]].includes(dim) || values.shape[axis] === UNKNOWN_DIM;
  if (values.rank === 0 || (weights.rank <= values.rank && weights.shape.every(fits))) return weights;
  const rule = `the sample weights and the mask must match the first axes of ${formatShape(values.shape)}`;
  throw invalidArgument(`${rule}, got ${formatShape(tensor.shape)}. Give one weight for each sample.`);
}

/** The product of those of `factors` that are there, each as `leadingWeights` gives it. */
export function jointWeights(values: Tensor, factors: readonly (TensorLike | undefined)[]): Tensor | undefined {
  const given = factors.flatMap((factor) => (factor === undefined ? [] : [leadingWeights(factor, values)]));
  if (given.length === 0) return undefined;
  const rank = Math.max(...given.map((weights) => weights.rank));
  return given.map((weights) => withTrailingAxes(weights, rank)).reduce((product, each) => product.multiply(each));
}

/** `values` times their `leadingWeights`, if they have any. */
export function weighted(values: Tensor, weights: Tensor | undefined): Tensor {
  return weights === undefined ? values : values.multiply(withTrailingAxes(weights, values.rank));
}
