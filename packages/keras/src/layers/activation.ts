import { NON_NEGATIVE, WHOLE, checked, type Tensor } from '@tensorloom/core';
import { relu, softmax, type ReluOptions } from '../activations/activations.ts';
import { activationName, toActivation } from '../activations/identifier.ts';
import type { ActivationFunction, ActivationIdentifier } from '../activations/identifier.ts';
import type { Config } from '../config.ts';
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
