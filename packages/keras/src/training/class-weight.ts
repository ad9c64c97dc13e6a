import { COUNT, NON_NEGATIVE, Tensor, constant, invalidArgument, type Rule } from '@tensorloom/core';
import type { Tensors } from '../layers/tensors.ts';

/** How much a sample of each class counts in the loss. A class that is left out counts 1. */
export type ClassWeight = Readonly<Record<number, number>>;

export const CLASS_WEIGHT: Rule = {
  wording: 'an object from class numbers to weights, such as { 0: 1, 1: 5 }',
  holds: (value) =>
    typeof value === 'object' &&
    value !== null &&
    !(value instanceof Map) &&
    Object.entries(value).every(([id, weight]) => COUNT.holds(Number(id)) && NON_NEGATIVE.holds(weight)),
};

/** A weight for each sample, from labels that are class numbers or one-hot rows. */
export function weightsOfClasses(
  { labels, sampleWeight }: { readonly labels: Tensors | undefined; readonly sampleWeight?: Tensors },
  classWeight: ClassWeight,
): Tensor {
  if (sampleWeight !== undefined) {
    throw invalidArgument('samples must be weighted in one way, got classWeight beside sample weights.', 'fit');
  }
  if (!(labels instanceof Tensor)) {
    const reason = 'classWeight needs the labels of one output, got none or several. Use sampleWeight.';
    throw invalidArgument(reason, 'fit');
  }
  const oneHot = labels.rank > 1 && labels.shape.at(-1) !== 1;
  using classes = oneHot ? labels.argmax({ axis: -1 }) : labels.retain();
  using ids = classes.cast('float64');
  const weights = Float32Array.from(ids.data('float64'), (id) => classWeight[Math.round(id)] ?? 1);
  return constant(weights, { shape: labels.rank > 1 ? labels.shape.slice(0, -1) : labels.shape });
}
