import type { Tensor } from '@tensorloom/core';

type Squashing = 'softmax' | 'sigmoid';

const LOGITS = Symbol('logits');

type Probabilities = Tensor & { [LOGITS]?: { readonly logits: Tensor; readonly squashing: Squashing } };

/** Lets a cross-entropy start from the logits, which stay exact where the probabilities round to 0 or 1. */
export function rememberLogits(probabilities: Probabilities, logits: Tensor, squashing: Squashing): Tensor {
  probabilities[LOGITS] = { logits: logits.retain(), squashing };
  return probabilities;
}

export function logitsBehind(probabilities: Probabilities, squashing: Squashing): Tensor | undefined {
  const source = probabilities[LOGITS];
  return source?.squashing === squashing ? source.logits : undefined;
}
