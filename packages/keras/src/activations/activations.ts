import { checkOptions, type Tensor } from '@tensorloom/core';
import * as ops from '@tensorloom/ops';
import { extentOf, moveAxis } from '../layers/axes.ts';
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

/** `x`, with a slope below zero that is 0.2 by default. */
export function leakyRelu(x: Tensor, options?: Pick<ReluOptions, 'negativeSlope'>): Tensor {
  const { negativeSlope = 0.2 } = checkOptions('leakyRelu', options, ['negativeSlope']);
  return relu(x, { negativeSlope });
}

/** `x`, and `alpha (exp(x / alpha) - 1)` below zero. `alpha` is 1 by default. */
export function celu(x: Tensor, options?: { readonly alpha?: number }): Tensor {
  const { alpha = 1 } = checkOptions('celu', options, ['alpha']);
  return ops.nn.elu(x.divide(alpha)).multiply(alpha);
}

/** The first half of an axis, the last by default, times the sigmoid of the second half. */
export function glu(x: Tensor, options?: { readonly axis?: number }): Tensor {
  const { axis = -1 } = checkOptions('glu', options, ['axis']);
  const [values, gates] = x.split(2, { axis });
  return values.multiply(gates.sigmoid());
}

/** A straight line from 0 at -3 to 1 at 3, and flat beyond. */
export function hardSigmoid(x: Tensor): Tensor {
  return ops.nn.relu6(x.add(3)).divide(6);
}

/** `x hardSigmoid(x)` */
export function hardSilu(x: Tensor): Tensor {
  return x.multiply(hardSigmoid(x));
}

/** `x`, held to [-1, 1]. */
export function hardTanh(x: Tensor): Tensor {
  return x.clipByValue(-1, 1);
}

/** `x`, or 0 within a threshold of zero that is 0.5 by default. */
export function hardShrink(x: Tensor, options?: { readonly threshold?: number }): Tensor {
  const { threshold = 0.5 } = checkOptions('hardShrink', options, ['threshold']);
  return ops.where(x.abs().lessEqual(threshold), 0, x);
}

/** `x`, moved towards zero by at most a threshold that is 0.5 by default. */
export function softShrink(x: Tensor, options?: { readonly threshold?: number }): Tensor {
  const { threshold = 0.5 } = checkOptions('softShrink', options, ['threshold']);
  return x.subtract(x.clipByValue(-threshold, threshold));
}

/** `x - tanh(x)` */
export function tanhShrink(x: Tensor): Tensor {
  return x.subtract(x.tanh());
}

/** `x tanh(softplus(x))` */
export function mish(x: Tensor): Tensor {
  return x.multiply(ops.math.softplus(x).tanh());
}

/** 0 below -1 and `x` above 1, joined by a parabola. */
export function sparsePlus(x: Tensor): Tensor {
  return ops.where(x.less(1), x.add(1).relu().square().divide(4), x);
}

/** A straight line from 0 at -1 to 1 at 1, and flat beyond. */
export function sparseSigmoid(x: Tensor): Tensor {
  return hardTanh(x).add(1).divide(2);
}

/** The probabilities nearest to `x` along an axis, the last by default. Most of them are exactly 0. */
export function sparsemax(x: Tensor, options?: { readonly axis?: number }): Tensor {
  const { axis = -1 } = checkOptions('sparsemax', options, ['axis']);
  const rows = moveAxis(x, axis, -1);
  const counts = ops.range(extentOf(rows, -1)).add(1).cast(x.dtype);
  // The shift that makes the greatest k values sum to 1 peaks at the k whose values all stay positive.
  const shifts = rows.sort({ direction: 'DESCENDING' }).cumsum({ axis: -1 }).subtract(1).divide(counts);
  return moveAxis(rows.subtract(shifts.reduceMax({ axis: -1, keepdims: true })).relu(), -1, axis);
}

/** `(x + sqrt(x² + b)) / 2`. `b` is 4 by default. */
export function squareplus(x: Tensor, options?: { readonly b?: number }): Tensor {
  const { b = 4 } = checkOptions('squareplus', options, ['b']);
  return x.add(x.square().add(b).sqrt()).divide(2);
}

/** `x` above `limit`, and `otherwise` elsewhere. */
export function threshold(x: Tensor, limit = 0, otherwise = 0): Tensor {
  return ops.where(x.greater(limit), x, otherwise);
}

/** `x` itself. */
export function linear(x: Tensor): Tensor {
  return x;
}

export const elu: ActivationFunction = ops.nn.elu;
export const exponential: ActivationFunction = ops.exp;
export const gelu: ActivationFunction = ops.nn.gelu;
export const hardSwish: ActivationFunction = hardSilu;
export const logSigmoid: ActivationFunction = ops.math.logSigmoid;
export const logSoftmax: ActivationFunction = ops.nn.logSoftmax;
export const relu6: ActivationFunction = ops.nn.relu6;
export const selu: ActivationFunction = ops.nn.selu;
export const silu: ActivationFunction = ops.nn.silu;
export const softplus: ActivationFunction = ops.math.softplus;
export const softsign: ActivationFunction = ops.math.softsign;
export const swish: ActivationFunction = ops.nn.silu;
export const tanh: ActivationFunction = ops.tanh;
