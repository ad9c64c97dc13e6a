// The losses that boosting lowers. Scores and targets are float64, `[rows, outputs]`.
import type { Tensor } from '@tensorloom/core';
import { concat, nn, onesLike } from '@tensorloom/ops';

/** A step of the bias that is so small a part of it is the last. */
const SETTLED = 1e-12;
const MAX_CENTERING_STEPS = 200;

export interface Penalties {
  readonly l1: number;
  readonly l2: number;
}

export interface Objective {
  /** The first and second derivatives of each row's loss, by each score. */
  derivatives(scores: Tensor, targets: Tensor): [gradients: Tensor, hessians: Tensor];
  /** Of each row. */
  losses(scores: Tensor, targets: Tensor): Tensor;
  /** The best constant score for an output whose targets have this mean. */
  bias(mean: number, penalties: Penalties): number;
  /** What the model gives for its scores. */
  link(scores: Tensor): Tensor;
}

/** Takes Newton's steps from 0, given the mean gradient and hessian at any bias. */
function centerBias(derivativesAt: (bias: number) => [number, number], { l1, l2 }: Penalties): number {
  let bias = 0;
  for (let steps = 0; steps < MAX_CENTERING_STEPS; steps++) {
    const [gradient, hessian] = derivativesAt(bias);
    const shrunk = Math.sign(gradient) * Math.max(Math.abs(gradient) - l1, 0);
    const step = hessian + l2 <= 1e-15 ? 0 : -shrunk / (hessian + l2);
    bias += step;
    if (Math.abs(step) <= SETTLED * Math.abs(bias)) break;
  }
  return bias;
}

function logOdds(mean: number, penalties: Penalties): number {
  return centerBias((bias) => {
    const probability = 1 / (1 + Math.exp(-bias));
    return [probability - mean, probability * (1 - probability)];
  }, penalties);
}

function crossEntropyDerivatives(probabilities: Tensor, targets: Tensor): [Tensor, Tensor] {
  return [probabilities.subtract(targets), probabilities.multiply(probabilities.negative().add(1))];
}

export const SQUARED_ERROR: Objective = {
  derivatives: (scores, targets) => [scores.subtract(targets), onesLike(scores)],
  losses: (scores, targets) => scores.subtract(targets).square().reshape([-1]),
  bias: (mean, penalties) => centerBias((bias) => [bias - mean, 1], penalties),
  link: (scores) => scores.reshape([-1]),
};

export const LOGISTIC: Objective = {
  derivatives: (scores, targets) => crossEntropyDerivatives(scores.sigmoid(), targets),
  losses: (scores, targets) => nn.softplus(scores).subtract(scores.multiply(targets)).reshape([-1]),
  bias: logOdds,
  link: (scores) => concat([scores.negative(), scores], 1).sigmoid(),
};

export const SOFTMAX: Objective = {
  derivatives: (scores, targets) => crossEntropyDerivatives(nn.softmax(scores), targets),
  losses: (scores, targets) => nn.logSoftmax(scores).multiply(targets).reduceSum({ axis: 1 }).negative(),
  // Steps on all the logits at once can overshoot, so each class is centred against the rest.
  bias: (mean, penalties) => -Math.log1p(Math.exp(-logOdds(mean, penalties))),
  link: (scores) => nn.softmax(scores),
};
