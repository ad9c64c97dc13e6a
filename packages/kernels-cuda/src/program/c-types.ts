// The names that device/ has for dtypes and reductions.
import { bytesPerElement, isHalf, type PlainDType, type Reduction } from '@tensorloom/core';

/** An element as it lies in memory. */
export const STORED: Readonly<Record<PlainDType, string>> = {
  float16: 'Half',
  bfloat16: 'BFloat',
  float32: 'float',
  float64: 'double',
  int8: 'i8',
  int16: 'i16',
  int32: 'i32',
  int64: 'i64',
  uint8: 'u8',
  uint16: 'u16',
  uint32: 'u32',
  uint64: 'u64',
  complex64: 'c64',
  complex128: 'c128',
  bool: 'Flag',
};

export const laneDType = (dtype: PlainDType): PlainDType => (isHalf(dtype) ? 'float32' : dtype);

/** An element as a kernel computes with it. */
export const laneOf = (dtype: PlainDType): string => (dtype === 'bool' ? 'bool' : STORED[laneDType(dtype)]);

export const REDUCTIONS: Readonly<Record<Reduction | 'replace' | 'logSumExp', string>> = {
  sum: 'Sum',
  product: 'Product',
  max: 'Max',
  min: 'Min',
  replace: 'Replace',
  logSumExp: 'LogSumExp',
};

const UNITS: Readonly<Record<number, PlainDType>> = {
  1: 'uint8',
  2: 'uint16',
  4: 'uint32',
  8: 'uint64',
  16: 'complex128',
};

/** The widest dtype that can carry runs of all these byte lengths, for kernels that only move elements. */
export function unitOf(...byteLengths: number[]): PlainDType {
  return UNITS[[16, 8, 4, 2].find((size) => byteLengths.every((length) => length % size === 0)) ?? 1];
}

/** A type of the size of `dtype`, so that dtypes of one size share a kernel. */
export const carrierOf = (dtype: PlainDType): string => STORED[unitOf(bytesPerElement(dtype))];

export const powerOfTwoAbove = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(count, 1)));
