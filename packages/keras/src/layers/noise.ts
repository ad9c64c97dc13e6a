// Layers that disturb their input while training, and otherwise pass it on.
import { NON_NEGATIVE, PROPER_FRACTION, WHOLE, allAxes, oneOf, type Tensor } from '@tensorloom/core';
import { nn, onesLike, random, shape, where } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Configured } from './configured.ts';
import { Dropout } from './dropout.ts';
import type { CallOptions, LayerOptions } from './layer.ts';
import { channelAxis, formatConfig, spatialInput, type DataFormat } from './spatial.ts';

interface Seeded {
  readonly seed: number | undefined;
}

const SEEDED = { seed: [undefined, WHOLE] } as const;
const RATE = { ...SEEDED, rate: [undefined, PROPER_FRACTION] } as const;

/** Adds normal noise of this standard deviation. */
export class GaussianNoise extends Configured<Seeded & { stddev: number }> {
  static readonly positional = ['stddev'];
  override supportsMasking = true;
  constructor(stddev: number, options?: LayerOptions & Partial<Seeded>) {
    super(options, { ...SEEDED, stddev: [undefined, NON_NEGATIVE] }, { stddev });
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    return training ? x.add(random.normal(shape(x), { ...this.settings, dtype: x.dtype as 'float32' })) : x;
  }
}

/** Multiplies by normal noise that has the mean and the variance of dropout's mask at this rate. */
export class GaussianDropout extends Configured<Seeded & { rate: number }> {
  static readonly positional = ['rate'];
  override supportsMasking = true;
  constructor(rate: number, options?: LayerOptions & Partial<Seeded>) {
    super(options, RATE, { rate });
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    const { rate, seed } = this.settings;
    return training
      ? x.multiply(
          random.normal(shape(x), { mean: 1, stddev: Math.sqrt(rate / (1 - rate)), seed, dtype: x.dtype as 'float32' }),
        )
      : x;
  }
}

/** Where SELU saturates. */
const SELU_FLOOR = -1.7580993408473766;

/** Dropout for SELU networks: it keeps the mean and the variance of a standardised input. */
export class AlphaDropout extends Dropout {
  protected override call(x: Tensor, options: CallOptions): Tensor {
    const { rate } = this;
    if (!options.training || rate === 0) return x;
    const scale = ((1 - rate) * (1 + rate * SELU_FLOOR ** 2)) ** -0.5;
    const dropped = where(super.call(onesLike(x), options).greater(0), x, SELU_FLOOR);
    return dropped.subtract(SELU_FLOOR * rate).multiply(scale);
  }
}

abstract class SpatialDropout extends Configured<Seeded & { rate: number; dataFormat: DataFormat }> {
  static readonly positional = ['rate'];
  declare static readonly rank: number;
  override supportsMasking = true;

  constructor(rate: number, options?: LayerOptions & Partial<Seeded> & { readonly dataFormat?: DataFormat }) {
    super(options, { ...RATE, dataFormat: ['channels_last', oneOf('channels_last', 'channels_first')] }, { rate });
    this.inputSpec = spatialInput(new.target.rank);
  }

  override getConfig(): Config {
    // Python's class takes no `trainable`.
    return {
      ...super.getConfig(),
      trainable: undefined,
      dataFormat: undefined,
      ...formatConfig(this.settings.dataFormat),
    };
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    const { rate, seed, dataFormat } = this.settings;
    if (!training || rate === 0) return x;
    const varies = allAxes(x.rank)
      .map((axis) => axis === 0)
      .with(channelAxis(dataFormat), true);
    return nn.dropout(x, rate, { noiseShape: where(varies, shape(x), 1), seed });
  }
}

/** Dropout of whole channels of sequences. */
export class SpatialDropout1D extends SpatialDropout {
  static override readonly rank = 1;
}

/** Dropout of whole channels of images. */
export class SpatialDropout2D extends SpatialDropout {
  static override readonly rank = 2;
}

/** Dropout of whole channels of volumes. */
export class SpatialDropout3D extends SpatialDropout {
  static override readonly rank = 3;
}
