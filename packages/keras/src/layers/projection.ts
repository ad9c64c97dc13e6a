import { FLAG, checked, type Shape, type Tensor, type Variable } from '@tensorloom/core';
import { activationName, toActivation } from '../activations/identifier.ts';
import type { ActivationFunction, ActivationIdentifier } from '../activations/identifier.ts';
import type { Config } from '../config.ts';
import { Layer, type LayerOptions } from './layer.ts';
import { WeightRecipes, type RecipeOptions } from './weight-recipes.ts';

/** Kernels start as 'glorot_uniform' by default, and the bias as 'zeros'. */
export type ProjectionOptions<Kernel extends string = 'kernel'> = LayerOptions &
  RecipeOptions<Kernel | 'bias'> & {
    /** None by default. */
    readonly activation?: ActivationIdentifier;
    /** True by default. */
    readonly useBias?: boolean;
  };

/** What dense and convolutional layers share: kernels, then a bias, then an activation. */
export abstract class Projection<Kernel extends string = 'kernel'> extends Layer {
  readonly activation: ActivationFunction;
  readonly useBias: boolean;
  /** Made when the layer is built. */
  kernel!: Variable;
  bias: Variable | undefined;
  readonly #recipes: WeightRecipes<Kernel | 'bias'>;

  protected constructor(
    options: ProjectionOptions<Kernel>,
    kernels: readonly Kernel[],
    optionNames: readonly string[] = [],
  ) {
    const defaults = { ...Object.fromEntries(kernels.map((kernel) => [kernel, 'glorot_uniform'])), bias: 'zeros' };
    super(options, ['activation', 'useBias', ...optionNames, ...WeightRecipes.optionNames(defaults)]);
    this.activation = toActivation(options.activation, this.label);
    this.useBias = checked(this.label, 'useBias', options.useBias ?? true, FLAG);
    this.#recipes = new WeightRecipes(this.label, options, defaults as Record<Kernel | 'bias', string>);
  }

  override getConfig(): Config {
    const { useBias } = this;
    return {
      ...super.getConfig(),
      activation: activationName(this.activation),
      useBias,
      ...this.#recipes.getConfig(),
    };
  }

  protected addKernel(kernel: Kernel, shape: Shape, name = 'kernel'): Variable {
    return this.addWeight(name, shape, this.#recipes.of(kernel));
  }

  protected makeBias(outputs: number): void {
    if (this.useBias) this.bias = this.addWeight('bias', [outputs], this.#recipes.of('bias'));
  }

  protected addBias(x: Tensor): Tensor {
    return this.bias === undefined ? x : x.add(this.read(this.bias));
  }
}
