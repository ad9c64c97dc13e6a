import {
  FRACTION,
  NON_NEGATIVE,
  WHOLE,
  checkOptions,
  type Tensor,
  oneOrListOf,
  withDefaults,
  type Defaults,
} from '@tensorloom/core';
import type { Config } from '../config.ts';
import { EPSILON } from '../losses/epsilon.ts';
import { Constraint } from './constraint.ts';

interface Axis {
  /** The axis or axes along which each norm is taken. 0 by default: the weights into one unit of a Dense layer. */
  readonly axis: number | readonly number[];
}

const AXIS: Defaults<Axis> = { axis: [0, oneOrListOf(WHOLE)] };

abstract class NormConstraint<Settings extends Axis> extends Constraint {
  protected readonly settings: Settings;

  protected constructor(options: Partial<Settings> | undefined, defaults: Defaults<Settings>) {
    super();
    const op = new.target.name;
    const names = Object.keys(defaults) as (keyof Settings & string)[];
    this.settings = withDefaults(op, checkOptions<Partial<Settings>>(op, options, names), defaults);
  }

  apply(weight: Tensor): Tensor {
    const norms = weight.square().reduceSum({ axis: this.settings.axis, keepdims: true }).sqrt();
    return weight.multiply(this.allowed(norms)).divide(norms.add(EPSILON));
  }

  override getConfig(): Config {
    return { ...(this.settings as object) };
  }

  protected abstract allowed(norms: Tensor): Tensor | number;
}

/** Keeps norms at or below `maxValue`, which is 2 by default. */
export class MaxNorm extends NormConstraint<Axis & { maxValue: number }> {
  constructor(options?: Partial<Axis> & { readonly maxValue?: number }) {
    super(options, { maxValue: [2, NON_NEGATIVE], ...AXIS });
  }

  protected allowed(norms: Tensor): Tensor {
    return norms.minimum(this.settings.maxValue);
  }
}

interface Bounds extends Axis {
  /** 0 by default. */
  readonly minValue: number;
  /** 1 by default. */
  readonly maxValue: number;
  /** How much of the way into the bounds each update goes. 1 by default. */
  readonly rate: number;
}

/** Moves norms to between two bounds. */
export class MinMaxNorm extends NormConstraint<Bounds> {
  constructor(options?: Partial<Bounds>) {
    super(options, { minValue: [0, NON_NEGATIVE], maxValue: [1, NON_NEGATIVE], rate: [1, FRACTION], ...AXIS });
  }

  protected allowed(norms: Tensor): Tensor {
    const { minValue, maxValue, rate } = this.settings;
    return norms
      .clipByValue(minValue, maxValue)
      .multiply(rate)
      .add(norms.multiply(1 - rate));
  }
}

/** Keeps norms at 1. */
export class UnitNorm extends NormConstraint<Axis> {
  constructor(options?: Partial<Axis>) {
    super(options, AXIS);
  }

  protected allowed(): number {
    return 1;
  }
}

/** Keeps every value at or above 0. */
export class NonNeg extends Constraint {
  apply(weight: Tensor): Tensor {
    return weight.maximum(0);
  }
}
