import { TensorloomError, realDType, type PlainDType } from '@tensorloom/core';
import { ENUMS } from './declarations.ts';

const DATA_TYPES: Readonly<Partial<Record<PlainDType, number>>> = {
  float16: ENUMS.CUDA_R_16F,
  bfloat16: ENUMS.CUDA_R_16BF,
  float32: ENUMS.CUDA_R_32F,
  float64: ENUMS.CUDA_R_64F,
  complex64: ENUMS.CUDA_C_32F,
  complex128: ENUMS.CUDA_C_64F,
};

/** The `cudaDataType`. */
export function dataTypeOf(dtype: PlainDType): number {
  const type = DATA_TYPES[dtype];
  if (type === undefined) throw new TensorloomError('Internal', `a library call must not be given ${dtype}.`);
  return type;
}

export const isDouble = (dtype: PlainDType): boolean => realDType(dtype) === 'float64';

/** A factor such as alpha or beta. It has an imaginary part, which a real routine does not read. */
export const scalarFor = (dtype: PlainDType, value: number): Float32Array | Float64Array =>
  (isDouble(dtype) ? Float64Array : Float32Array).from([value, 0]);

export const int64s = (...values: number[]): BigInt64Array => BigInt64Array.from(values, BigInt);
