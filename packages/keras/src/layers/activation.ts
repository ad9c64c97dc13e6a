import {
  FINITE,
  NON_NEGATIVE,
  POSITIVE_COUNT,
  WHOLE,
  checked,
  normalizeAxis,
  type Shape,
  type Tensor,
  type Variable,
} from '@tensorloom/core';
import { nn, where } from '@tensorloom/ops';
import { relu, softmax, type ReluOptions } from '../activations/activations.ts';
import { activationName, toActivation } from '../activations/identifier.ts';
import type { ActivationFunction, ActivationIdentifier } from '../activations/identifier.ts';
import type { Config } from '../config.ts';
import { oneOrListOf } from '../hyperparameters.ts';
import { InitializerSet, type InitializerOptions } from '../initializers/initializer-set.ts';
import { Configured } from './configured.ts';
import { knownExtent } from './input-spec.ts';
import { Layer, type LayerOptions } from './layer.ts';

/** Applies an activation function. */
export class Activation extends Layer {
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

/** Probabilities along an axis, the last by default. */
export class Softmax extends Layer {
  readonly axis: number;

  constructor(options: { readonly axis?: number } & LayerOptions = {}) {
    super(options, ['axis']);
    this.axis = checked(this.label, 'axis', options.axis ?? -1, WHOLE);
    this.inputSpec = { minRank: 1 };
  }

  override getConfig(): Config {
    return { ...super.getConfig(), axis: this.axis };
  }

  protected call(x: Tensor): Tensor {
    return softmax(x, { axis: this.axis });
  }
}

/** `x`, with a slope of `negativeSlope` below zero. That is 0.3 by default. */
export class LeakyReLU extends Configured<{ negativeSlope: number }> {
  constructor(options?: LayerOptions & { readonly negativeSlope?: number }) {
    super(options, { negativeSlope: [0.3, NON_NEGATIVE] });
  }

  protected call(x: Tensor): Tensor {
    return nn.leakyRelu(x, { alpha: this.settings.negativeSlope });
  }
}

/** `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere. `alpha` is 1 by default. */
export class ELU extends Configured<{ alpha: number }> {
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
  alpha!: Variable;
  readonly #initializers: InitializerSet<'alpha'>;

  constructor(
    options: LayerOptions & InitializerOptions<'alpha'> & { readonly sharedAxes?: number | readonly number[] } = {},
  ) {
    super(options, { sharedAxes: [[], oneOrListOf(POSITIVE_COUNT)] }, {}, InitializerSet.optionNames(SLOPES));
    this.#initializers = new InitializerSet(this.label, options, SLOPES);
  }

  override build(inputShape: Shape): void {
    const shared = [this.settings.sharedAxes].flat().map((axis) => normalizeAxis(axis, inputShape.length));
    const shape = inputShape
      .slice(1)
      .map((_, index) => (shared.includes(index + 1) ? 1 : knownExtent(inputShape, index + 1)));
    this.alpha = this.addWeight('alpha', shape, { initializer: this.#initializers.of('alpha') });
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.#initializers.getConfig() };
  }

  protected call(x: Tensor): Tensor {
    return relu(x).subtract(relu(x.negative()).multiply(this.alpha));
  }
}
