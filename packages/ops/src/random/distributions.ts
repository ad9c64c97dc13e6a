// Turns Philox bits into samples, as TensorFlow does, so that a key and a counter give the same numbers.
import { isHalf, sizeOf, type DType, type Shape, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';

/** Where in Philox's sequence a draw starts: uint32 tensors of shapes `[2]` and `[4]`. */
export interface Stream {
  readonly key: Tensor;
  readonly counter: Tensor;
}

const FRACTION_BITS: Readonly<Partial<Record<DType, number>>> = { bfloat16: 7, float16: 10, float32: 23, float64: 52 };

function words({ key, counter }: Stream, count: number): Tensor {
  return prim.call('philox', [key, counter], { count });
}

/** Pairs of words as uint64. */
function longWords(stream: Stream, count: number, order: 'lowFirst' | 'highFirst'): Tensor {
  const pairs = prim.call('bitcast', [words(stream, 2 * count)], { dtype: 'uint64', shape: [count] });
  if (order === 'lowFirst') return pairs;
  return prim.apply('or', prim.apply('leftShift', pairs, 32), prim.apply('rightShift', pairs, 32));
}

/** Floats in [0, 1), with every bit of the fraction random. */
export function uniformFloats(stream: Stream, shape: Shape, dtype: DType): Tensor {
  const bits = FRACTION_BITS[dtype] as number;
  const source = dtype === 'float64' ? longWords(stream, sizeOf(shape), 'highFirst') : words(stream, sizeOf(shape));
  const signed = prim.cast(source, dtype === 'float64' ? 'int64' : 'int32');
  const fraction = prim.cast(prim.apply('and', signed, 2 ** bits - 1), isHalf(dtype) ? 'float32' : dtype);
  return prim.reshape(prim.cast(fraction.multiply(2 ** -bits), dtype), shape);
}

/** Unsigned integers as wide as `dtype`, with every bit random. */
export function uniformBits(stream: Stream, shape: Shape, dtype: DType): Tensor {
  const count = sizeOf(shape);
  return prim.reshape(dtype.endsWith('64') ? longWords(stream, count, 'lowFirst') : words(stream, count), shape);
}

export function uniformIntegers(stream: Stream, shape: Shape, min: Tensor, max: Tensor): Tensor {
  prim.check(min.less(max), "'minval' must be less than 'maxval', got an empty range.");
  const bits = uniformBits(stream, shape, min.dtype);
  const span = prim.cast(max.subtract(min), bits.dtype);
  return prim.cast(prim.apply('truncateMod', bits, span), min.dtype).add(min);
}

/** Box and Muller's transform, which makes two samples of two. */
export function normalFloats(stream: Stream, shape: Shape, dtype: DType): Tensor {
  const pairs = Math.ceil(sizeOf(shape) / 2);
  const uniform = uniformFloats(stream, [pairs, 2], isHalf(dtype) ? 'float32' : dtype);
  const radius = prim.sliceAxis(uniform, 1, 0, 1).maximum(1e-7).log().multiply(-2).sqrt();
  const angle = prim.sliceAxis(uniform, 1, 1, 1).multiply(2 * Math.PI);
  const samples = prim.reshape(prim.concat([angle.sin().multiply(radius), angle.cos().multiply(radius)], 1), [
    2 * pairs,
  ]);
  return prim.reshape(prim.cast(prim.sliceAxis(samples, 0, 0, sizeOf(shape)), dtype), shape);
}

/** The chance that a standard normal sample is within two of zero. */
const MASS_WITHIN_TWO = 0.9544997361036416;

/** Normal samples within two standard deviations, by the inverse of their distribution function. */
export function truncatedNormalFloats(stream: Stream, shape: Shape, dtype: DType): Tensor {
  const centred = uniformFloats(stream, shape, isHalf(dtype) ? 'float32' : dtype)
    .multiply(2)
    .subtract(1);
  return prim.cast(
    prim.apply('erfinv', centred.multiply(MASS_WITHIN_TWO)).multiply(Math.SQRT2).clipByValue(-2, 2),
    dtype,
  );
}
