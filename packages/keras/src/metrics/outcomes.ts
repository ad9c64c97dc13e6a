import { constant, formatShape, invalidArgument, type Tensor } from '@tensorloom/core';
import { math, onesLike, range, searchsorted, stack, where } from '@tensorloom/ops';
import { weighted } from '../losses/weighting.ts';

export const OUTCOMES = ['true_positives', 'false_positives', 'true_negatives', 'false_negatives'] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** The weight of the samples with each outcome, with a first axis for the thresholds. */
export type Outcomes = Readonly<Record<Outcome, Tensor>>;

/** The size of the last axis of a matrix that has a column for each class. */
export function classCount(predictions: Tensor): number {
  if (predictions.rank === 2 && predictions.shape[1] > 0) return predictions.shape[1];
  throw invalidArgument(`the predictions must have shape [batch,classes], got ${formatShape(predictions.shape)}.`);
}

/** `count` thresholds from 0 to 1. */
export function evenThresholds(count: number): number[] {
  return count === 1 ? [0.5] : Array.from({ length: count }, (_, index) => index / (count - 1));
}

/**
 * A prediction is positive at each threshold below it. Samples are sorted into the gaps between thresholds, so the
 * cost hardly grows with their number. With `byColumn`, each column of a matrix is counted apart.
 */
export function countOutcomes(
  labels: Tensor,
  predictions: Tensor,
  weights: Tensor | undefined,
  thresholds: readonly number[],
  byColumn = false,
): Outcomes {
  const columns = byColumn ? classCount(predictions) : 1;
  const sorted = thresholds.toSorted((a, b) => a - b);
  const gaps = searchsorted(constant(sorted, { dtype: predictions.dtype }), predictions.reshape([-1]));
  const cells = gaps.reshape([-1, columns]).multiply(columns).add(range(columns));
  const amounts = weighted(onesLike(predictions), weights);
  const isTrue = labels.notEqual(0);
  const byLabel = stack([where(isTrue, amounts, 0), where(isTrue, 0, amounts)], { axis: -1 }).reshape([-1, 2]);
  const histogram = math
    .unsortedSegmentSum(byLabel, cells.reshape([-1]), (sorted.length + 1) * columns)
    .reshape(byColumn ? [-1, columns, 2] : [-1, 2]);

  const places = Int32Array.from(thresholds, (threshold) => sorted.indexOf(threshold));
  const above = histogram.cumsum({ reverse: true, exclusive: true }).gather(places);
  const below = histogram.cumsum().gather(places);
  return {
    true_positives: above.get('...', 0),
    false_positives: above.get('...', 1),
    true_negatives: below.get('...', 1),
    false_negatives: below.get('...', 0),
  };
}

const share = (part: Tensor, rest: Tensor): Tensor => math.divideNoNan(part, part.add(rest));

export const precisionOf = (counts: Outcomes): Tensor => share(counts.true_positives, counts.false_positives);
export const recallOf = (counts: Outcomes): Tensor => share(counts.true_positives, counts.false_negatives);
export const specificityOf = (counts: Outcomes): Tensor => share(counts.true_negatives, counts.false_positives);
export const falloutOf = (counts: Outcomes): Tensor => share(counts.false_positives, counts.true_negatives);
