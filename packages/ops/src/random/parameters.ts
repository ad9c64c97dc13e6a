// Moves standard samples to the range or the moments asked for, whether a stateful or a stateless op drew them.
import {
  invalidArgument,
  isInteger,
  toTensor,
  type DType,
  type FLOAT,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { workingDType } from './distributions.ts';

export type FloatDType = (typeof FLOAT)[number];

export interface UniformOptions {
  /** 0 by default. */
  readonly minval?: TensorLike;
  /** Never reached. 1 by default for floats, and required for integers. */
  readonly maxval?: TensorLike;
  readonly dtype?: DType;
}

export const UNIFORM_OPTIONS = ['minval', 'maxval', 'dtype'] as const;

interface UniformSource {
  floats(dtype: FloatDType): Tensor;
  integers(minval: Tensor, maxval: Tensor): Tensor;
}

function as(dtype: DType, value: TensorLike): Tensor {
  return toTensor(value, dtype).cast(dtype);
}

export function uniformBetween(caller: string, options: UniformOptions, source: UniformSource): Tensor {
  const { minval = 0, maxval, dtype = 'float32' } = options;
  if (isInteger(dtype)) {
    if (maxval === undefined) throw invalidArgument(`'maxval' is required for ${dtype}, got undefined.`, caller);
    const drawn = dtype === 'int32' ? dtype : 'int64';
    return source.integers(as(drawn, minval), as(drawn, maxval)).cast(dtype);
  }
  const samples = source.floats(dtype as FloatDType);
  if (minval === 0) return maxval === undefined ? samples : samples.multiply(maxval);
  const [low, high] = [toTensor(minval, dtype), toTensor(maxval ?? 1, dtype)];
  const [unit, from, to] = [samples, low, high].map((each) => each.cast(workingDType(dtype)));
  const moved = unit.multiply(to.subtract(from)).add(from).cast(dtype);
  // The sum can round up to the limit.
  return where(moved.equal(high), low, moved);
}

export interface NormalOptions {
  /** 0 by default. */
  readonly mean?: TensorLike;
  /** 1 by default. */
  readonly stddev?: TensorLike;
  readonly dtype?: FloatDType;
}

export const NORMAL_OPTIONS = ['mean', 'stddev', 'dtype'] as const;

export function normalWith(options: NormalOptions, standard: (dtype: FloatDType) => Tensor): Tensor {
  const { mean, stddev, dtype = 'float32' } = options;
  const spread = stddev === undefined ? standard(dtype) : standard(dtype).multiply(stddev);
  return mean === undefined ? spread : spread.add(mean);
}
