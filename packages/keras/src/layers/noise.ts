// Layers that disturb their input while training, and otherwise pass it on.
import { NON_NEGATIVE, PROPER_FRACTION, WHOLE, allAxes, oneOf, type Tensor } from '@tensorloom/core';
import { nn, random, shape, where } from '@tensorloom/ops';
import { Configured } from './configured.ts';
import type { CallOptions, LayerOptions } from './layer.ts';
import { channelAxis, spatialInput, type DataFormat } from './spatial.ts';

interface Seeded {
  readonly seed: number | undefined;
}

const SEEDED = { seed: [undefined, WHOLE] } as const;
const RATE = { ...SEEDED, rate: [undefined, PROPER_FRACTION] } as const;

/** Adds normal noise of this standard deviation. */
export class GaussianNoise extends Configured<Seeded & { stddev: number }> {
  constructor(stddev: number, options?: LayerOptions & Partial<Seeded>) {
    super(options, { ...SEEDED, stddev: [undefined, NON_NEGATIVE] }, { stddev });
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    return training ? x.add(random.normal(shape(x), { ...this.settings, dtype: x.dtype as 'float32' })) : x;
  }
}

/** Multiplies by normal noise that has the mean and the variance of dropout's mask at this rate. */
export class GaussianDropout extends Configured<Seeded & { rate: number }> {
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

abstract class SpatialDropout extends Configured<Seeded & { rate: number; dataFormat: DataFormat }> {
  declare static readonly rank: number;

  constructor(rate: number, options?: LayerOptions & Partial<Seeded> & { readonly dataFormat?: DataFormat }) {
    super(options, { ...RATE, dataFormat: ['channels_last', oneOf('channels_last', 'channels_first')] }, { rate });
    this.inputSpec = spatialInput(new.target.rank);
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
