import { checkOptions, invalidArgument, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { identity, shape } from '../array/shape.ts';
import { uniform } from '../random/stateful.ts';

export interface DropoutOptions {
  /** The shape of the mask, which is broadcast to `x`. By default each element is dropped on its own. */
  readonly noiseShape?: TensorLike;
  readonly seed?: number;
}

/** Zeroes each element with probability `rate`, and scales the rest so that the expected sum is unchanged. */
export function dropout(x: TensorLike, rate: number | Tensor, options?: DropoutOptions): Tensor {
  const { noiseShape, seed } = checkOptions('dropout', options, ['noiseShape', 'seed']);
  if (typeof rate === 'number' && !(rate >= 0 && rate < 1)) {
    throw invalidArgument(`the rate must be in [0, 1), got ${rate}.`, 'dropout');
  }
  const tensor = toTensor(x);
  if (rate === 0) return identity(tensor);
  const threshold = toTensor(rate).cast('float32');
  const kept = uniform(noiseShape ?? shape(tensor), { seed }).greaterEqual(threshold);
  const scale = typeof rate === 'number' ? 1 / (1 - rate) : rate.negative().add(1).reciprocal().cast(tensor.dtype);
  return where(kept, tensor.multiply(scale), 0);
}
