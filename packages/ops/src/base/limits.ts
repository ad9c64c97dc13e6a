import { integerRange, isInteger, type DType } from '@tensorloom/core';

const GREATEST_FLOAT = {
  float16: (2 - 2 ** -10) * 2 ** 15,
  bfloat16: (2 - 2 ** -7) * 2 ** 127,
  float32: (2 - 2 ** -23) * 2 ** 127,
  float64: Number.MAX_VALUE,
};

/** The least and greatest finite value of a real dtype. */
export function finiteRange(dtype: DType): readonly [number, number] | readonly [bigint, bigint] {
  if (isInteger(dtype)) return integerRange(dtype);
  const greatest = GREATEST_FLOAT[dtype as keyof typeof GREATEST_FLOAT];
  return [-greatest, greatest];
}
