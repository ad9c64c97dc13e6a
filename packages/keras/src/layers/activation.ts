import {
  FINITE,
  NON_NEGATIVE,
  POSITIVE_COUNT,
  WHOLE,
  checked,
  normalizeAxis,
  type Shape,
  Tensor,
  type Variable,
  oneOrListOf,
} from '@tensorloom/core';
import { math, nn, where } from '@tensorloom/ops';
import { relu, softmax, type ReluOptions } from '../activations/activations.ts';
import { activationName, toActivation } from '../activations/identifier.ts';
import type { ActivationFunction, ActivationIdentifier } from '../activations/identifier.ts';
import type { Config } from '../config.ts';
import { Configured } from './configured.ts';
import { knownExtent } from './input-spec.ts';
import { Layer, type CallOptions, type LayerOptions } from './layer.ts';
import { maskOf } from './masks.ts';
import { WeightRecipes, type RecipeOptions } from './weight-recipes.ts';

/** Applies an activation function. */
export class Activation extends Layer {
  static readonly positional = ['activation'];
  override supportsMasking = true;
  readonly activation: ActivationFunction;

  constructor(activation: ActivationIdentifier, options?: LayerOptions) {
    super(options);
    this.activation = toActivation(activation, this.label);
    this.inputSpec = {};
  }

  override getConfig(): Config {
    return { ...super.getConfig(), activation: activationName(this.activation) };
  }

  protected call(x: Tensor): Tensor {
    return this.activation(x);
  }
}

/** `max(x, 0)`, or a leaky, capped or shifted form of it. */
export class ReLU extends Layer {
  override supportsMasking = true;
  private readonly form: ReluOptions;

  constructor(options: ReluOptions & LayerOptions = {}) {
    super(options, ['maxValue', 'negativeSlope', 'threshold']);
    const { maxValue, negativeSlope = 0, threshold = 0 } = options;
    this.form = { maxValue, negativeSlope, threshold };
    for (const [name, value] of Object.entries(this.form)) checked(this.label, name, value ?? 0, NON_NEGATIVE);
    this.inputSpec = {};
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.form };
  }

  protected call(x: Tensor): Tensor {
    return relu(x, this.form);
  }
}

/** Probabilities along one axis or several, the last by default. Where a `mask` is false, they are 0. */
export class Softmax extends Configured<{ axis: number | readonly number[] }> {
  override supportsMasking = true;

  constructor(options?: { readonly axis?: number | readonly number[] } & LayerOptions) {
    super(options, { axis: [-1, oneOrListOf(WHOLE)] });
    this.inputSpec = { minRank: 1 };
  }

  protected call(x: Tensor, { mask }: CallOptions): Tensor {
    // A mask of steps has no axis for features, and only passes through.
    if (!(mask instanceof Tensor) || (mask === maskOf(x) && mask.rank < x.rank)) return this.normalize(x);
    const kept = mask.cast('bool');
    return where(kept, this.normalize(where(kept, x, x.dtype === 'float16' ? -3e4 : -1e9)), 0);
  }

  private normalize(x: Tensor): Tensor {
    const axis = [this.settings.axis].flat();
    if (axis.length === 1) return softmax(x, { axis: axis[0] });
    return x.subtract(math.reduceLogsumexp(x, { axis, keepdims: true })).exp();
  }
}

/** `x`, with a slope of `negativeSlope` below zero. That is 0.3 by default. */
export class LeakyReLU extends Configured<{ negativeSlope: number }> {
  override supportsMasking = true;
  constructor(options?: LayerOptions & { readonly negativeSlope?: number }) {
    super(options, { negativeSlope: [0.3, NON_NEGATIVE] });
  }

  protected call(x: Tensor): Tensor {
    return nn.leakyRelu(x, { alpha: this.settings.negativeSlope });
  }
}

/** `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere. `alpha` is 1 by default. */
export class ELU extends Configured<{ alpha: number }> {
  override supportsMasking = true;
  constructor(options?: LayerOptions & { readonly alpha?: number }) {
    super(options, { alpha: [1, FINITE] });
  }

  protected call(x: Tensor): Tensor {
    return where(x.greater(0), x, nn.elu(x).multiply(this.settings.alpha));
  }
}

const SLOPES = { alpha: 'zeros' };

/** `x`, with a trained slope below zero for each element of a sample, or one for all along `sharedAxes`. */
export class PReLU extends Configured<{ sharedAxes: number | readonly number[] }> {
  override supportsMasking = true;
  alpha!: Variable;
  readonly #recipes: WeightRecipes<'alpha'>;

  constructor(
    options: LayerOptions & RecipeOptions<'alpha'> & { readonly sharedAxes?: number | readonly number[] } = {},
  ) {
    super(options, { sharedAxes: [[], oneOrListOf(POSITIVE_COUNT)] }, {}, WeightRecipes.optionNames(SLOPES));
    this.#recipes = new WeightRecipes(this.label, options, SLOPES);
  }

  override build(inputShape: Shape): void {
    const shared = [this.settings.sharedAxes].flat().map((axis) => normalizeAxis(axis, inputShape.length));
    const shape = inputShape
      .slice(1)
      .map((_, index) => (shared.includes(index + 1) ? 1 : knownExtent(inputShape, index + 1)));
    this.alpha = this.addWeight('alpha', shape, this.#recipes.of('alpha'));
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.#recipes.getConfig() };
  }

  protected call(x: Tensor): Tensor {
    return relu(x).subtract(relu(x.negative()).multiply(this.read(this.alpha)));
  }
}
