import { POSITIVE_COUNT, isFloat, type Tensor, type Variable } from '@tensorloom/core';
import { gather } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Configured } from './configured.ts';
import type { LayerOptions } from './layer.ts';
import { WeightRecipes, type RecipeOptions } from './weight-recipes.ts';

const INITIALIZERS = { embeddings: 'random_uniform' };

/** Turns each id in `[0, inputDim)` into a trained vector of `outputDim` values. */
export class Embedding extends Configured<{ inputDim: number; outputDim: number }> {
  embeddings!: Variable;
  protected override autocast = false;
  readonly #recipes: WeightRecipes<'embeddings'>;

  constructor(inputDim: number, outputDim: number, options: LayerOptions & RecipeOptions<'embeddings'> = {}) {
    const sizes = { inputDim: [undefined, POSITIVE_COUNT], outputDim: [undefined, POSITIVE_COUNT] } as const;
    super(options, sizes, { inputDim, outputDim }, WeightRecipes.optionNames(INITIALIZERS));
    this.#recipes = new WeightRecipes(this.label, options, INITIALIZERS);
  }

  override build(): void {
    const { inputDim, outputDim } = this.settings;
    this.embeddings = this.addWeight('embeddings', [inputDim, outputDim], this.#recipes.of('embeddings'));
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.#recipes.getConfig() };
  }

  protected call(ids: Tensor): Tensor {
    return gather(this.embeddings, isFloat(ids.dtype) ? ids.cast('int32') : ids);
  }
}
