import { FINITE, NON_NEGATIVE, checkOptions, checked, type DType, type Shape, type Tensor } from '@tensorloom/core';
import { random } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Initializer, floatDType } from './initializer.ts';

export interface SeedOptions {
  /** By default the values follow from `random.setSeed`. */
  readonly seed?: number;
}

export interface NormalOptions extends SeedOptions {
  /** 0 by default. */
  readonly mean?: number;
  /** 0.05 by default. */
  readonly stddev?: number;
}

export interface UniformOptions extends SeedOptions {
  /** -0.05 by default. */
  readonly minval?: number;
  /** 0.05 by default. */
  readonly maxval?: number;
}

abstract class NormalInitializer extends Initializer {
  protected readonly distribution: NormalOptions;

  constructor(options?: NormalOptions) {
    super();
    const op = new.target.name;
    const { mean = 0, stddev = 0.05, seed } = checkOptions(op, options, ['mean', 'stddev', 'seed']);
    checked(op, 'mean', mean, FINITE);
    checked(op, 'stddev', stddev, NON_NEGATIVE);
    this.distribution = { mean, stddev, seed: seed ?? undefined };
  }

  override getConfig(): Config {
    return { ...this.distribution };
  }
}

/** Draws from a normal distribution. */
export class RandomNormal extends NormalInitializer {
  protected generate(shape: Shape, dtype: DType): Tensor {
    return random.normal(shape, { ...this.distribution, dtype: floatDType(dtype, this) });
  }
}

/** Draws from a normal distribution that is cut off two standard deviations from its mean. */
export class TruncatedNormal extends NormalInitializer {
  protected generate(shape: Shape, dtype: DType): Tensor {
    return random.truncatedNormal(shape, { ...this.distribution, dtype: floatDType(dtype, this) });
  }
}

/** Draws from a uniform distribution. */
export class RandomUniform extends Initializer {
  private readonly distribution: UniformOptions;

  constructor(options?: UniformOptions) {
    super();
    const op = new.target.name;
    const { minval = -0.05, maxval = 0.05, seed } = checkOptions(op, options, ['minval', 'maxval', 'seed']);
    checked(op, 'minval', minval, FINITE);
    checked(op, 'maxval', maxval, FINITE);
    this.distribution = { minval, maxval, seed: seed ?? undefined };
  }

  override getConfig(): Config {
    return { ...this.distribution };
  }

  protected generate(shape: Shape, dtype: DType): Tensor {
    return random.uniform(shape, { ...this.distribution, dtype });
  }
}
