import { PROPER_FRACTION, WHOLE, type Tensor, withDefaults, type Defaults } from '@tensorloom/core';
import { nn } from '@tensorloom/ops';
import type { Config } from '../../config.ts';
import { Layer, type LayerOptions } from '../layer.ts';
import { maskOf, type Masks } from '../masks.ts';
import type { AttentionCallOptions, AttentionInputs } from './attend.ts';

export interface Dropping {
  /** The part of the attention weights that training drops. 0 by default. */
  readonly dropout: number;
  readonly seed: number | undefined;
}

const DROPPING: Defaults<Dropping> = { dropout: [0, PROPER_FRACTION], seed: [undefined, WHOLE] };

/** A layer in which each query takes a weighted mean of the values. Its output has the query's mask. */
export abstract class AttentionLayer<Settings extends object, Options extends AttentionCallOptions> extends Layer<
  AttentionInputs,
  Tensor
> {
  override supportsMasking = true;
  protected readonly settings: Settings & Dropping;
  protected override callOptionNames = ['useCausalMask', 'returnAttentionScores'];

  protected constructor(
    options: (LayerOptions & Partial<Settings & Dropping>) | undefined,
    defaults: Defaults<Settings>,
    required: Partial<Settings> = {},
    otherNames: readonly string[] = [],
  ) {
    const all = { ...defaults, ...DROPPING };
    super(options, [...Object.keys(all).filter((name) => !(name in required)), ...otherNames]);
    this.settings = withDefaults<object>(this.label, { ...options }, all, required) as Settings & Dropping;
  }

  override apply(inputs: AttentionInputs, options: Options & { returnAttentionScores: true }): [Tensor, Tensor];
  override apply(inputs: AttentionInputs, options?: Options): Tensor;
  override apply(inputs: AttentionInputs, options?: Options): unknown {
    return super.apply(inputs, options);
  }

  override computeMask([query]: AttentionInputs): Masks {
    return maskOf(query);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.settings };
  }

  protected call(inputs: AttentionInputs, options: Options): Tensor {
    const { dropout, seed } = this.settings;
    const drop = (weights: Tensor): Tensor =>
      options.training && dropout > 0 ? nn.dropout(weights, dropout, { seed }) : weights;
    const [output, weights] = this.attend(inputs, options, drop);
    return (options.returnAttentionScores ? [output, weights] : output) as Tensor;
  }

  /** The weights may be left out unless `returnAttentionScores` asks for them. */
  protected abstract attend(
    inputs: AttentionInputs,
    options: Options,
    drop: (weights: Tensor) => Tensor,
  ): [output: Tensor, weights?: Tensor];
}
