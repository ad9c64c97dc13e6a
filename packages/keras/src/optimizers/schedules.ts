import {
  FINITE,
  FLAG,
  NON_NEGATIVE,
  POSITIVE,
  checkOptions,
  constant,
  invalidArgument,
  toTensor,
  type Rule,
  type Tensor,
  type TensorLike,
  withDefaults,
  type Defaults,
} from '@tensorloom/core';
import { divide, pow, subtract, where } from '@tensorloom/ops';
import type { Config } from '../config.ts';

/** A learning rate that depends on the step. It is computed inside each training step's plan. */
export abstract class LearningRateSchedule<Settings extends object = object> {
  protected readonly settings: Settings;

  /** `defaults` describes the required arguments too. */
  constructor(required: Partial<Settings> = {}, options?: Partial<Settings>, defaults = {} as Defaults<Settings>) {
    const op = new.target.name;
    const names = Object.keys(defaults).filter((name) => !(name in required)) as (keyof Settings & string)[];
    this.settings = withDefaults(op, checkOptions<Partial<Settings>>(op, options, names), defaults, required);
  }

  /** The rate after so many steps. */
  at(step: TensorLike): Tensor {
    return this.compute(toTensor(step).cast('float32'));
  }

  getConfig(): Config {
    return { ...this.settings } as Config;
  }

  /** `step` is a float32 scalar. */
  protected abstract compute(step: Tensor): Tensor;
}

interface Decay {
  readonly initialLearningRate: number;
  readonly decaySteps: number;
}

const DECAY: Defaults<Decay> = { initialLearningRate: [0, NON_NEGATIVE], decaySteps: [1, POSITIVE] };

/** A decay by `decayRate` over each `decaySteps` steps: smoothly, or all at once with `staircase`. */
abstract class PeriodicDecay extends LearningRateSchedule<Decay & { decayRate: number; staircase: boolean }> {
  static readonly positional = ['initialLearningRate', 'decaySteps', 'decayRate'];

  constructor(
    initialLearningRate: number,
    decaySteps: number,
    decayRate: number,
    options?: { readonly staircase?: boolean },
  ) {
    super({ initialLearningRate, decaySteps, decayRate }, options, {
      ...DECAY,
      decayRate: [1, NON_NEGATIVE],
      staircase: [false, FLAG],
    });
  }

  protected periods(step: Tensor): Tensor {
    const periods = step.divide(this.settings.decaySteps);
    return this.settings.staircase ? periods.floor() : periods;
  }
}

/** `initialLearningRate * decayRate ** (step / decaySteps)` */
export class ExponentialDecay extends PeriodicDecay {
  protected compute(step: Tensor): Tensor {
    return pow(this.settings.decayRate, this.periods(step)).multiply(this.settings.initialLearningRate);
  }
}

/** `initialLearningRate / (1 + decayRate * step / decaySteps)` */
export class InverseTimeDecay extends PeriodicDecay {
  protected compute(step: Tensor): Tensor {
    return divide(this.settings.initialLearningRate, this.periods(step).multiply(this.settings.decayRate).add(1));
  }
}

interface Polynomial {
  /** 0.0001 by default. */
  readonly endLearningRate: number;
  /** 1 by default, which is a straight line. */
  readonly power: number;
  /** Past `decaySteps`, decay towards its next multiple, and do not stay at the end. */
  readonly cycle: boolean;
}

/** Falls to `endLearningRate` over `decaySteps` steps. */
export class PolynomialDecay extends LearningRateSchedule<Decay & Polynomial> {
  static readonly positional = ['initialLearningRate', 'decaySteps'];

  constructor(initialLearningRate: number, decaySteps: number, options?: Partial<Polynomial>) {
    super({ initialLearningRate, decaySteps }, options, {
      ...DECAY,
      endLearningRate: [0.0001, NON_NEGATIVE],
      power: [1, FINITE],
      cycle: [false, FLAG],
    });
  }

  protected compute(step: Tensor): Tensor {
    const { initialLearningRate, endLearningRate, decaySteps, power, cycle } = this.settings;
    const periods = step.divide(decaySteps);
    const progress = cycle ? periods.divide(periods.ceil().maximum(1)) : periods.minimum(1);
    return subtract(1, progress)
      .pow(power)
      .multiply(initialLearningRate - endLearningRate)
      .add(endLearningRate);
  }
}

const NUMBERS: Rule = {
  wording: 'a list of numbers',
  holds: (list) => Array.isArray(list) && list.every(FINITE.holds),
};

/** `values[i]` up to and including step `boundaries[i]`, and the last value from then on. */
export class PiecewiseConstantDecay extends LearningRateSchedule<Record<'boundaries' | 'values', readonly number[]>> {
  static readonly positional = ['boundaries', 'values'];

  constructor(boundaries: readonly number[], values: readonly number[]) {
    super({ boundaries, values }, undefined, { boundaries: [[], NUMBERS], values: [[], NUMBERS] });
    if (values.length !== boundaries.length + 1 || boundaries.some((step, index) => step <= boundaries[index - 1])) {
      const rule = 'the boundaries must rise, and be one fewer than the values';
      throw invalidArgument(`${rule}, got [${boundaries.join()}] and [${values.join()}].`, 'PiecewiseConstantDecay');
    }
  }

  protected compute(step: Tensor): Tensor {
    const { boundaries, values } = this.settings;
    return boundaries.reduce(
      (rate, boundary, index) => where(step.greater(boundary), values[index + 1], rate),
      constant(values[0]),
    );
  }
}

/** Falls from 1 to 0 as `progress` goes from 0 to 1. */
const halfCosine = (progress: Tensor): Tensor => progress.multiply(Math.PI).cos().add(1).multiply(0.5);

interface Cosine {
  /** The part of the rate that is left at the end. 0 by default. */
  readonly alpha: number;
  /** First rise to this in a straight line, over `warmupSteps` steps. */
  readonly warmupTarget: number | undefined;
  readonly warmupSteps: number;
}

/** Falls along half a cosine over `decaySteps` steps, after any warm-up. */
export class CosineDecay extends LearningRateSchedule<Decay & Cosine> {
  static readonly positional = ['initialLearningRate', 'decaySteps'];

  constructor(initialLearningRate: number, decaySteps: number, options?: Partial<Cosine>) {
    super({ initialLearningRate, decaySteps }, options, {
      ...DECAY,
      alpha: [0, NON_NEGATIVE],
      warmupTarget: [undefined, NON_NEGATIVE],
      warmupSteps: [0, NON_NEGATIVE],
    });
    if (this.settings.warmupSteps > 0 && this.settings.warmupTarget === undefined) {
      throw invalidArgument('a warm-up must have a warmupTarget, got only warmupSteps.', 'CosineDecay');
    }
  }

  protected compute(step: Tensor): Tensor {
    const { initialLearningRate: start, decaySteps, alpha, warmupSteps, warmupTarget: peak = start } = this.settings;
    const progress = step.subtract(warmupSteps).divide(decaySteps).minimum(1);
    const falling = halfCosine(progress)
      .multiply(1 - alpha)
      .add(alpha)
      .multiply(peak);
    if (warmupSteps === 0) return falling;
    return where(step.less(warmupSteps), step.multiply((peak - start) / warmupSteps).add(start), falling);
  }
}

interface Restarts {
  /** How much longer each period is than the last. 2 by default. */
  readonly tMul: number;
  /** How much of the last period's rate each one starts from. 1 by default. */
  readonly mMul: number;
  /** The part of the first rate that is left at each end. 0 by default. */
  readonly alpha: number;
}

/** Falls along half a cosine, and starts again. */
export class CosineDecayRestarts extends LearningRateSchedule<
  { initialLearningRate: number; firstDecaySteps: number } & Restarts
> {
  static readonly positional = ['initialLearningRate', 'firstDecaySteps'];

  constructor(initialLearningRate: number, firstDecaySteps: number, options?: Partial<Restarts>) {
    super({ initialLearningRate, firstDecaySteps }, options, {
      initialLearningRate: DECAY.initialLearningRate,
      firstDecaySteps: DECAY.decaySteps,
      tMul: [2, POSITIVE],
      mMul: [1, NON_NEGATIVE],
      alpha: [0, NON_NEGATIVE],
    });
  }

  protected compute(step: Tensor): Tensor {
    const { initialLearningRate, firstDecaySteps, tMul, mMul, alpha } = this.settings;
    // In float32, the step of a restart can round to the end of the period before.
    const time = step.cast('float64').divide(firstDecaySteps);
    // The periods' lengths are a geometric series, whose sum says how many have passed.
    const restarts = (
      tMul === 1
        ? time
        : time
            .multiply(tMul - 1)
            .add(1)
            .log()
            .divide(Math.log(tMul))
            .add(1e-12)
    ).floor();
    const length = pow(tMul, restarts);
    const elapsed = tMul === 1 ? restarts : length.subtract(1).divide(tMul - 1);
    const height = halfCosine(time.subtract(elapsed).divide(length)).multiply(pow(mMul, restarts));
    return height
      .multiply(1 - alpha)
      .add(alpha)
      .multiply(initialLearningRate)
      .cast('float32');
  }
}
