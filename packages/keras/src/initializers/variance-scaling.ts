import {
  POSITIVE,
  checkOptions,
  checked,
  normalizeAxis,
  oneOf,
  sizeOf,
  type DType,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { random } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Initializer, floatDType } from './initializer.ts';
import type { SeedOptions } from './random.ts';

const MODES = ['fan_in', 'fan_out', 'fan_avg'] as const;
const DISTRIBUTIONS = ['truncated_normal', 'untruncated_normal', 'uniform'] as const;

/** The standard deviation of a unit normal that is cut off at ±2. */
const TRUNCATED_STDDEV = 0.8796256610342398;

export interface FanOptions extends SeedOptions {
  /** The axes of a weight that count its inputs, given together with `outputAxes`. By default as for a kernel. */
  readonly inputAxes?: readonly number[];
  readonly outputAxes?: readonly number[];
}

const FAN_OPTIONS = ['seed', 'inputAxes', 'outputAxes'] as const;

export interface VarianceScalingOptions extends FanOptions {
  /** 1 by default. */
  readonly scale?: number;
  /** 'fan_in' by default. */
  readonly mode?: (typeof MODES)[number];
  /** 'truncated_normal' by default. */
  readonly distribution?: (typeof DISTRIBUTIONS)[number];
}

/** A kernel's last two axes are its inputs and outputs, and the others are its window. */
function fansOf(shape: Shape, { inputAxes, outputAxes }: FanOptions): number[] {
  if (inputAxes !== undefined && outputAxes !== undefined) {
    return [inputAxes, outputAxes].map((axes) => sizeOf(axes.map((axis) => shape[normalizeAxis(axis, shape.length)])));
  }
  if (shape.length < 2) return [sizeOf(shape), sizeOf(shape)];
  const window = sizeOf(shape.slice(0, -2));
  const [inputs, outputs] = shape.slice(-2);
  return [window * inputs, window * outputs];
}

/** Draws values whose variance is `scale` over the number of a weight's inputs, its outputs, or their mean. */
export class VarianceScaling extends Initializer {
  readonly scale: number;
  readonly mode: (typeof MODES)[number];
  readonly distribution: (typeof DISTRIBUTIONS)[number];
  readonly seed: number | undefined;
  readonly inputAxes: readonly number[] | undefined;
  readonly outputAxes: readonly number[] | undefined;

  constructor(options?: VarianceScalingOptions) {
    super();
    const op = new.target.name;
    const given = checkOptions(op, options, ['scale', 'mode', 'distribution', ...FAN_OPTIONS]);
    const { scale, mode, distribution } = given;
    this.scale = checked(op, 'scale', scale ?? 1, POSITIVE);
    this.mode = checked(op, 'mode', mode ?? 'fan_in', oneOf(...MODES));
    this.distribution = checked(op, 'distribution', distribution ?? 'truncated_normal', oneOf(...DISTRIBUTIONS));
    this.seed = given.seed ?? undefined;
    this.inputAxes = given.inputAxes ?? undefined;
    this.outputAxes = given.outputAxes ?? undefined;
  }

  override getConfig(): Config {
    const { scale, mode, distribution, seed, inputAxes, outputAxes } = this;
    return { scale, mode, distribution, seed, inputAxes, outputAxes };
  }

  /** @internal For a weight that is not laid out as a kernel. */
  withDefaultAxes(inputAxes: readonly number[], outputAxes: readonly number[]): VarianceScaling {
    const { scale, mode, distribution, seed } = this;
    return this.inputAxes ? this : new VarianceScaling({ scale, mode, distribution, seed, inputAxes, outputAxes });
  }

  protected generate(shape: Shape, wanted: DType): Tensor {
    const dtype = floatDType(wanted, this);
    const { seed } = this;
    const [fanIn, fanOut] = fansOf(shape, this);
    const fan = { fan_in: fanIn, fan_out: fanOut, fan_avg: (fanIn + fanOut) / 2 }[this.mode];
    const stddev = Math.sqrt(this.scale / Math.max(1, fan));
    switch (this.distribution) {
      case 'truncated_normal':
        return random.truncatedNormal(shape, { stddev: stddev / TRUNCATED_STDDEV, dtype, seed });
      case 'untruncated_normal':
        return random.normal(shape, { stddev, dtype, seed });
      case 'uniform':
        return random.uniform(shape, { minval: -Math.sqrt(3) * stddev, maxval: Math.sqrt(3) * stddev, dtype, seed });
    }
  }
}

abstract class NamedScaling extends VarianceScaling {
  protected constructor(scaling: VarianceScalingOptions, options: FanOptions | undefined) {
    super({ ...scaling, ...checkOptions(new.target.name, options, FAN_OPTIONS) });
  }

  override getConfig(): Config {
    const { seed, inputAxes, outputAxes } = this;
    return { seed, inputAxes, outputAxes };
  }
}

/** Uniform, with variance `2 / (fanIn + fanOut)`. */
export class GlorotUniform extends NamedScaling {
  constructor(options?: FanOptions) {
    super({ mode: 'fan_avg', distribution: 'uniform' }, options);
  }
}

/** Truncated normal, with variance `2 / (fanIn + fanOut)`. */
export class GlorotNormal extends NamedScaling {
  constructor(options?: FanOptions) {
    super({ mode: 'fan_avg' }, options);
  }
}

/** Uniform, with variance `2 / fanIn`. */
export class HeUniform extends NamedScaling {
  constructor(options?: FanOptions) {
    super({ scale: 2, distribution: 'uniform' }, options);
  }
}

/** Truncated normal, with variance `2 / fanIn`. */
export class HeNormal extends NamedScaling {
  constructor(options?: FanOptions) {
    super({ scale: 2 }, options);
  }
}

/** Uniform, with variance `1 / fanIn`. */
export class LecunUniform extends NamedScaling {
  constructor(options?: FanOptions) {
    super({ distribution: 'uniform' }, options);
  }
}

/** Truncated normal, with variance `1 / fanIn`. */
export class LecunNormal extends NamedScaling {
  constructor(options?: FanOptions) {
    super({}, options);
  }
}
