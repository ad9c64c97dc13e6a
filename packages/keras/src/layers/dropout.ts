import { PROPER_FRACTION, checked, type Tensor } from '@tensorloom/core';
import { nn } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Layer, type CallOptions, type LayerOptions } from './layer.ts';

export interface DropoutOptions extends LayerOptions {
  /** The shape of the mask: 1 where an axis shares it, and null for the input's extent. */
  readonly noiseShape?: readonly (number | null)[];
  readonly seed?: number;
}

/** While training, zeroes a fraction `rate` of the values, and scales up the rest to keep their expected sum. */
export class Dropout extends Layer {
  static readonly positional = ['rate'];
  override supportsMasking = true;
  readonly rate: number;
  readonly noiseShape: readonly (number | null)[] | undefined;
  readonly seed: number | undefined;

  constructor(rate: number, options: DropoutOptions = {}) {
    super(options, ['noiseShape', 'seed']);
    this.rate = checked(this.label, 'rate', rate, PROPER_FRACTION);
    this.noiseShape = options.noiseShape;
    this.seed = options.seed;
    this.inputSpec = {};
  }

  override getConfig(): Config {
    return { ...super.getConfig(), rate: this.rate, noiseShape: this.noiseShape, seed: this.seed };
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    if (!training || this.rate === 0) return x;
    const noiseShape = this.noiseShape?.map((dim, axis, { length }) => dim ?? x.shape[x.rank - length + axis]);
    return nn.dropout(x, this.rate, { noiseShape, seed: this.seed });
  }
}
