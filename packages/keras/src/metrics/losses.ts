import type { Tensor } from '@tensorloom/core';
import type { Config } from '../config.ts';
import * as losses from '../losses/index.ts';
import { inFullPrecision } from '../losses/precision.ts';
import { MeanMeasure } from './mean.ts';
import type { MetricOptions } from './metric.ts';

type OptionsFor<LossOptions> = MetricOptions & Omit<LossOptions, keyof losses.LossOptions>;

/** The mean of a loss. The options in `shared` go to the loss. */
export class MeanLoss extends MeanMeasure {
  override readonly direction = 'down';
  private readonly loss: losses.Loss;

  constructor(
    MeasuredLoss: new (options?: object) => losses.Loss,
    options?: MetricOptions,
    private readonly shared: readonly string[] = [],
  ) {
    super(options, shared);
    this.loss = new MeasuredLoss(this.sharedPartOf({ ...options }));
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.sharedPartOf(this.loss.getConfig()) };
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    return this.loss.call(labels, inFullPrecision(predictions));
  }

  private sharedPartOf(config: Config): Config {
    return Object.fromEntries(this.shared.map((name) => [name, config[name]]));
  }
}

/** The mean of the BinaryCrossentropy loss. */
export class BinaryCrossentropy extends MeanLoss {
  constructor(options?: OptionsFor<Omit<losses.CrossentropyOptions, 'axis'>>) {
    super(losses.BinaryCrossentropy, options, ['fromLogits', 'labelSmoothing']);
  }
}

/** The mean of the CategoricalCrossentropy loss. */
export class CategoricalCrossentropy extends MeanLoss {
  constructor(options?: OptionsFor<losses.CrossentropyOptions>) {
    super(losses.CategoricalCrossentropy, options, ['fromLogits', 'labelSmoothing', 'axis']);
  }
}

/** The mean of the SparseCategoricalCrossentropy loss. */
export class SparseCategoricalCrossentropy extends MeanLoss {
  constructor(options?: OptionsFor<losses.SparseCrossentropyOptions>) {
    super(losses.SparseCategoricalCrossentropy, options, ['fromLogits', 'ignoreClass', 'axis']);
  }
}

/** The mean of the MeanSquaredError loss. */
export class MeanSquaredError extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.MeanSquaredError, options);
  }
}

/** The mean of the MeanAbsoluteError loss. */
export class MeanAbsoluteError extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.MeanAbsoluteError, options);
  }
}

/** The mean of the MeanAbsolutePercentageError loss. */
export class MeanAbsolutePercentageError extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.MeanAbsolutePercentageError, options);
  }
}

/** The mean of the MeanSquaredLogarithmicError loss. */
export class MeanSquaredLogarithmicError extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.MeanSquaredLogarithmicError, options);
  }
}

/** The mean of the LogCosh loss. */
export class LogCoshError extends MeanLoss {
  protected static override readonly defaultName = 'logcosh';

  constructor(options?: MetricOptions) {
    super(losses.LogCosh, options);
  }
}

/** The mean of the KLDivergence loss. */
export class KLDivergence extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.KLDivergence, options);
  }
}

/** The mean of the Poisson loss. */
export class Poisson extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.Poisson, options);
  }
}

/** The mean of the Hinge loss. */
export class Hinge extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.Hinge, options);
  }
}

/** The mean of the SquaredHinge loss. */
export class SquaredHinge extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.SquaredHinge, options);
  }
}

/** The mean of the CategoricalHinge loss. */
export class CategoricalHinge extends MeanLoss {
  constructor(options?: MetricOptions) {
    super(losses.CategoricalHinge, options);
  }
}
