import { FLAG, FLOAT, POSITIVE, POSITIVE_COUNT, isFloat, oneOf, withDefaults, type Defaults } from '@tensorloom/core';
import type { DType, Tensor, Variable } from '@tensorloom/core';
import { gather, matmul } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Configured } from './configured.ts';
import type { CallOptions, LayerOptions } from './layer.ts';
import { withMask } from './masks.ts';
import { inDType } from './tensors.ts';
import { WeightRecipes, type RecipeOptions } from './weight-recipes.ts';

export type EmbeddingOptions = LayerOptions &
  RecipeOptions<'embeddings'> & {
    /** Whether id 0 is padding, which later layers skip. False by default. */
    readonly maskZero?: boolean;
  };

const INITIALIZERS = { embeddings: 'random_uniform' };

const DEFAULTS = {
  inputDim: [undefined, POSITIVE_COUNT],
  outputDim: [undefined, POSITIVE_COUNT],
  maskZero: [false, FLAG],
} as const;

/** Turns each id in `[0, inputDim)` into a trained vector of `outputDim` values. */
export class Embedding extends Configured<{ inputDim: number; outputDim: number; maskZero: boolean }> {
  static readonly positional = ['inputDim', 'outputDim'];

  embeddings!: Variable;
  protected override autocast = false;
  protected readonly recipes: WeightRecipes<'embeddings'>;

  /** `optionNames` are a subclass's own. */
  constructor(inputDim: number, outputDim: number, options?: EmbeddingOptions, optionNames: readonly string[] = []) {
    super(options, DEFAULTS, { inputDim, outputDim }, [...optionNames, ...WeightRecipes.optionNames(INITIALIZERS)]);
    this.recipes = new WeightRecipes(this.label, options, INITIALIZERS);
  }

  override build(): void {
    const { inputDim, outputDim } = this.settings;
    this.embeddings = this.addWeight('embeddings', [inputDim, outputDim], this.recipes.of('embeddings'));
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.recipes.getConfig() };
  }

  protected call(ids: Tensor, _options?: CallOptions): Tensor {
    const vectors = inDType(gather(this.embeddings, isFloat(ids.dtype) ? ids.cast('int32') : ids), this.dtype);
    return this.settings.maskZero ? withMask(vectors, ids.notEqual(0)) : vectors;
  }
}

interface Reversal {
  /** Whether both directions use one matrix. True by default. */
  readonly tieWeights: boolean;
  /** Of the logits. By default the layer's. */
  readonly reverseDtype: DType | undefined;
  /** A bound that the logits approach smoothly. */
  readonly logitSoftCap: number | undefined;
}

const REVERSAL: Defaults<Reversal> = {
  tieWeights: [true, FLAG],
  reverseDtype: [undefined, oneOf(...FLOAT)],
  logitSoftCap: [undefined, POSITIVE],
};

type ReversibleCallOptions = CallOptions & { readonly reverse?: boolean };

/** An embedding that also turns vectors into a logit for each id, when it is applied with `reverse: true`. */
export class ReversibleEmbedding extends Embedding {
  reverseEmbeddings: Variable | undefined;
  protected override callOptionNames = ['reverse'];
  private readonly reversal: Reversal;

  constructor(inputDim: number, outputDim: number, options: EmbeddingOptions & Partial<Reversal> = {}) {
    super(inputDim, outputDim, options, Object.keys(REVERSAL));
    this.reversal = withDefaults(this.label, options, REVERSAL);
  }

  override apply(x: Tensor, options?: ReversibleCallOptions): Tensor {
    return super.apply(x, options);
  }

  override build(): void {
    super.build();
    if (this.reversal.tieWeights) return;
    const { initializer } = this.recipes.of('embeddings');
    this.reverseEmbeddings = this.addWeight('reverse_embeddings', this.embeddings.shape.toReversed(), { initializer });
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.reversal };
  }

  protected override call(x: Tensor, options?: ReversibleCallOptions): Tensor {
    if (!options?.reverse) return super.call(x);
    const { tieWeights, reverseDtype = this.dtype, logitSoftCap } = this.reversal;
    const kernel = inDType(this.reverseEmbeddings ?? this.embeddings, reverseDtype);
    const logits = matmul(inDType(x, reverseDtype), kernel, { transposeB: tieWeights });
    return logitSoftCap === undefined ? logits : logits.divide(logitSoftCap).tanh().multiply(logitSoftCap);
  }
}
