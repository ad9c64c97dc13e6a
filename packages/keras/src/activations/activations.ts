import { checkOptions, type Tensor } from '@tensorloom/core';
import * as ops from '@tensorloom/ops';
import { rememberLogits } from './logits.ts';

export type ActivationFunction = (x: Tensor) => Tensor;

export interface ReluOptions {
  /** The slope below the threshold. 0 by default. */
  readonly negativeSlope?: number;
  /** Where the output saturates. By default it does not. */
  readonly maxValue?: number;
  /** 0 by default. */
  readonly threshold?: number;
}

/** `max(x, 0)`, or a leaky, capped or shifted form of it. */
export function relu(x: Tensor, options?: ReluOptions): Tensor {
  const given = checkOptions('relu', options, ['negativeSlope', 'maxValue', 'threshold']);
  const { negativeSlope = 0, maxValue, threshold = 0 } = given;
  let y = threshold === 0 ? ops.nn.relu(x) : x.multiply(ops.cast(ops.greater(x, threshold), x.dtype));
  if (maxValue !== undefined) y = ops.minimum(y, maxValue);
  return negativeSlope === 0 ? y : y.subtract(ops.nn.relu(ops.subtract(threshold, x)).multiply(negativeSlope));
}

/** Probabilities along an axis, the last by default. */
export function softmax(x: Tensor, options?: { readonly axis?: number }): Tensor {
  const { axis = -1 } = checkOptions('softmax', options, ['axis']);
  const probabilities = ops.nn.softmax(x, { axis });
  return axis === -1 || axis === x.rank - 1 ? rememberLogits(probabilities, x, 'softmax') : probabilities;
}

/** `1 / (1 + exp(-x))` */
export function sigmoid(x: Tensor): Tensor {
  return rememberLogits(ops.sigmoid(x), x, 'sigmoid');
}

/** `x`, with a slope of 0.2 below zero. */
export function leakyRelu(x: Tensor): Tensor {
  return relu(x, { negativeSlope: 0.2 });
}

/** `x` itself. */
export function linear(x: Tensor): Tensor {
  return x;
}

export const elu: ActivationFunction = ops.nn.elu;
export const exponential: ActivationFunction = ops.exp;
export const gelu: ActivationFunction = ops.nn.gelu;
export const logSoftmax: ActivationFunction = ops.nn.logSoftmax;
export const relu6: ActivationFunction = ops.nn.relu6;
export const selu: ActivationFunction = ops.nn.selu;
export const silu: ActivationFunction = ops.nn.silu;
export const softplus: ActivationFunction = ops.math.softplus;
export const swish: ActivationFunction = ops.nn.silu;
export const tanh: ActivationFunction = ops.tanh;
