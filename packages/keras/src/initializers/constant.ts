import { FINITE, checked, constant, type DType, type Shape, type Tensor } from '@tensorloom/core';
import type { Config } from '../config.ts';
import { Initializer } from './initializer.ts';

/** Fills a weight with one value. */
export class Constant extends Initializer {
  static readonly positional = ['value'];

  readonly value: number;

  constructor(value = 0) {
    super();
    this.value = checked('Constant', 'value', value, FINITE);
  }

  override getConfig(): Config {
    return { value: this.value };
  }

  protected generate(shape: Shape, dtype: DType): Tensor {
    return constant(this.value, { shape, dtype });
  }
}

/** Fills a weight with 0. */
export class Zeros extends Initializer {
  protected generate(shape: Shape, dtype: DType): Tensor {
    return constant(0, { shape, dtype });
  }
}

/** Fills a weight with 1. */
export class Ones extends Initializer {
  protected generate(shape: Shape, dtype: DType): Tensor {
    return constant(1, { shape, dtype });
  }
}
