import {
  REAL,
  checkOptions,
  integerRange,
  invalidArgument,
  isFloat,
  isHalf,
  isInteger,
  toTensor,
  type DType,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { saturateCast } from '../array/cast.ts';

/**
 * Changes the dtype, and scales between the range [0, 1] of floats and the range [0, greatest] of integers.
 * Floats outside their range always saturate, and negative integers do so with `saturate`.
 */
export function convertImageDtype(images: TensorLike, dtype: DType, options?: { readonly saturate?: boolean }): Tensor {
  const { saturate = false } = checkOptions('convertImageDtype', options, ['saturate']);
  const tensor = toTensor(images);
  const from = tensor.dtype;
  if (![from, dtype].every((each) => (REAL as readonly DType[]).includes(each))) {
    throw invalidArgument(`both dtypes must be floats or integers, got ${from} and ${dtype}.`, 'convertImageDtype');
  }
  if (from === dtype || (isFloat(from) && isFloat(dtype))) return tensor.cast(dtype);
  const [greatestIn, greatestOut] = [from, dtype].map((each) => (isInteger(each) ? integerRange(each)[1] : 1n));
  if (isFloat(dtype))
    return tensor
      .cast(isHalf(dtype) ? 'float32' : dtype)
      .multiply(1 / Number(greatestIn))
      .cast(dtype);
  if (isFloat(from))
    return tensor
      .cast(isHalf(from) ? 'float32' : from)
      .multiply(Number(greatestOut) + 0.5)
      .cast(dtype);
  const convert = (values: Tensor): Tensor => (saturate ? saturateCast(values, dtype) : values.cast(dtype));
  if (greatestIn > greatestOut) return convert(tensor.floordiv((greatestIn + 1n) / (greatestOut + 1n)));
  return convert(tensor).multiply((greatestOut + 1n) / (greatestIn + 1n));
}

/** Applies a function of floats in [0, 1] to images of any dtype. */
export function inUnitRange(images: TensorLike, transform: (floats: Tensor) => Tensor): Tensor {
  const tensor = toTensor(images);
  if (isFloat(tensor.dtype)) return transform(tensor);
  return convertImageDtype(transform(convertImageDtype(tensor, 'float32')), tensor.dtype);
}
