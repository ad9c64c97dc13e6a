import type { DType, Tensor } from '@tensorloom/core';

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

/** A cast after which probabilities still know their logits. */
export function castWithLogits(probabilities: Probabilities, dtype: DType): Tensor {
  if (probabilities.dtype === dtype) return probabilities;
  const source = probabilities[LOGITS];
  const converted = probabilities.cast(dtype);
  return source === undefined ? converted : rememberLogits(converted, source.logits.cast(dtype), source.squashing);
}
