import { FLOAT, checked, oneOf, type DType, type Shape, type Tensor } from '@tensorloom/core';
import type { Config } from '../config.ts';

/** Gives a weight its first value. */
export abstract class Initializer {
  /** A new tensor of this shape, in float32 by default. */
  apply(shape: Shape, { dtype = 'float32' }: { readonly dtype?: DType } = {}): Tensor {
    return this.generate(shape, dtype);
  }

  getConfig(): Config {
    return {};
  }

  protected abstract generate(shape: Shape, dtype: DType): Tensor;
}

/** Normal distributions have no integer form. */
export function floatDType(dtype: DType, initializer: Initializer): (typeof FLOAT)[number] {
  return checked(initializer.constructor.name, 'dtype', dtype, oneOf(...FLOAT)) as (typeof FLOAT)[number];
}
