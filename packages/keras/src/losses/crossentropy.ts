import {
  FLAG,
  FRACTION,
  NON_NEGATIVE,
  POSITIVE,
  WHOLE,
  normalizeAxis,
  type Shape,
  type Tensor,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import { clipByValue, log, nn, reduceMean, reduceSum, sigmoid, subtract, where } from '@tensorloom/ops';
import { logitsBehind } from '../activations/logits.ts';
import { moveAxis } from '../layers/axes.ts';
import { withMask } from '../layers/masks.ts';
import { EPSILON } from './epsilon.ts';
import { checkClassIds, classIds, denseLabels } from './labels.ts';
import { ConfiguredLoss, type LossOptions } from './loss.ts';

interface Crossentropy {
  /** Whether the predictions are logits rather than probabilities. False by default. */
  readonly fromLogits: boolean;
  /** The axis of the classes. The last by default. */
  readonly axis: number;
}

interface Sparse extends Crossentropy {
  /** A label, such as that of padding, whose positions are left out. */
  readonly ignoreClass: number | undefined;
}

interface Smoothed extends Crossentropy {
  /** The part of each label that is spread evenly over the classes. 0 by default. */
  readonly labelSmoothing: number;
}

interface Focal<Alpha> extends Smoothed {
  /** The weight of a class. 0.25 by default. */
  readonly alpha: Alpha;
  /** The power of `1 - p` by which easy samples count less. 2 by default. */
  readonly gamma: number;
}

interface BinaryFocal extends Focal<number> {
  /** Whether class 1 is weighed by `alpha`, and class 0 by `1 - alpha`. False by default. */
  readonly applyClassBalancing: boolean;
}

export type SparseCrossentropyOptions = LossOptions & Partial<Sparse>;
export type CrossentropyOptions = LossOptions & Partial<Smoothed>;

const CROSSENTROPY: Defaults<Crossentropy> = { fromLogits: [false, FLAG], axis: [-1, WHOLE] };
const SMOOTHED: Defaults<Smoothed> = { ...CROSSENTROPY, labelSmoothing: [0, FRACTION] };
const FOCAL: Defaults<Focal<number>> = { ...SMOOTHED, alpha: [0.25, NON_NEGATIVE], gamma: [2, NON_NEGATIVE] };

const FOR_CLASS_IDS = 'For class numbers, use sparse_categorical_crossentropy.';

function awayFromCertainty(probabilities: Tensor): Tensor {
  return clipByValue(probabilities, EPSILON, 1 - EPSILON);
}

function normalized(scores: Tensor, axis: number): Tensor {
  return awayFromCertainty(scores.divide(reduceSum(scores, { axis, keepdims: true })));
}

function softmaxLogits(predictions: Tensor, { fromLogits, axis }: Crossentropy): Tensor | undefined {
  const isLast = normalizeAxis(axis, predictions.rank) === predictions.rank - 1;
  return (isLast ? logitsBehind(predictions, 'softmax') : undefined) ?? (fromLogits ? predictions : undefined);
}

function smoothed(labels: Tensor, smoothing: number, classes: number): Tensor {
  return smoothing === 0 ? labels : labels.multiply(1 - smoothing).add(smoothing / classes);
}

function oneHotTargets(labels: Tensor, predictions: Tensor, { labelSmoothing, axis }: Smoothed): Tensor {
  const classes = predictions.shape[normalizeAxis(axis, predictions.rank)];
  return smoothed(denseLabels(labels, predictions, FOR_CLASS_IDS), labelSmoothing, classes);
}

function binaryTerms(targets: Tensor, predictions: Tensor, fromLogits: boolean): Tensor {
  const logits = logitsBehind(predictions, 'sigmoid') ?? (fromLogits ? predictions : undefined);
  if (logits !== undefined) return nn.sigmoidCrossEntropyWithLogits(targets, logits);
  const probabilities = awayFromCertainty(predictions);
  const ifTrue = targets.multiply(log(probabilities));
  return ifTrue.add(subtract(1, targets).multiply(log(subtract(1, probabilities)))).negative();
}

/** The probability that goes to the wrong side. */
function doubtOf(targets: Tensor, probabilities: Tensor): Tensor {
  return targets.multiply(subtract(1, probabilities)).add(subtract(1, targets).multiply(probabilities));
}

/** Cross-entropy for labels that are class numbers. */
export class SparseCategoricalCrossentropy extends ConfiguredLoss<Sparse> {
  constructor(options?: SparseCrossentropyOptions) {
    super(options, { ...CROSSENTROPY, ignoreClass: [undefined, WHOLE] });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { axis, ignoreClass } = this.settings;
    const logits = moveAxis(softmaxLogits(predictions, this.settings) ?? log(awayFromCertainty(predictions)), axis, -1);
    const lined = labels.rank === logits.rank ? moveAxis(labels, axis, -1) : labels;
    const ids = classIds(lined, logits, 'For one-hot labels, use categorical_crossentropy.');
    if (ignoreClass === undefined) return nn.sparseSoftmaxCrossEntropyWithLogits(ids, logits);
    const counts = ids.notEqual(ignoreClass);
    return withMask(where(counts, nn.sparseSoftmaxCrossEntropyWithLogits(where(counts, ids, 0), logits), 0), counts);
  }

  override checkLabels(labels: Tensor, predictionShape: Shape): void {
    const { axis, ignoreClass } = this.settings;
    checkClassIds(labels, predictionShape[normalizeAxis(axis, predictionShape.length)], ignoreClass);
  }
}

/** Cross-entropy for one-hot labels. */
export class CategoricalCrossentropy extends ConfiguredLoss<Smoothed> {
  constructor(options?: CrossentropyOptions) {
    super(options, SMOOTHED);
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { axis } = this.settings;
    const targets = oneHotTargets(labels, predictions, this.settings);
    const logits = softmaxLogits(predictions, this.settings);
    if (logits !== undefined) return nn.softmaxCrossEntropyWithLogits(targets, logits, { axis });
    return reduceSum(targets.multiply(log(normalized(predictions, axis))), { axis }).negative();
  }
}

/** Cross-entropy for one-hot labels that makes little of easy samples. `alpha` may list a weight for each class. */
export class CategoricalFocalCrossentropy extends ConfiguredLoss<Focal<number | readonly number[]>> {
  constructor(options?: LossOptions & Partial<Focal<number | readonly number[]>>) {
    super(options, { ...FOCAL, alpha: [0.25, oneOrListOf(NON_NEGATIVE)] });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { fromLogits, axis, alpha, gamma } = this.settings;
    const targets = oneHotTargets(labels, predictions, this.settings);
    const probabilities = normalized(fromLogits ? nn.softmax(predictions, { axis }) : predictions, axis);
    const terms = subtract(1, probabilities).pow(gamma).multiply(targets).multiply(log(probabilities));
    return reduceSum(moveAxis(terms, axis, -1).multiply(alpha), { axis: -1 }).negative();
  }
}

/** `(1 - p^q) / q` of the probability `p` of the labelled class, which suffers less from wrong labels. */
export class CategoricalGeneralizedCrossEntropy extends ConfiguredLoss<{ q: number }> {
  constructor(options?: LossOptions & { readonly q?: number }) {
    const holds = (q: unknown): boolean => POSITIVE.holds(q) && (q as number) < 1;
    super(options, { q: [0.5, { wording: 'in (0, 1)', holds }] });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { q } = this.settings;
    const ids = classIds(labels, predictions, 'Number the classes from 0.');
    return subtract(1, predictions.gather(ids, { axis: ids.rank, batchDims: ids.rank }).pow(q)).divide(q);
  }

  override checkLabels(labels: Tensor, predictionShape: Shape): void {
    checkClassIds(labels, predictionShape[predictionShape.length - 1]);
  }
}

/** Cross-entropy for labels that are each 0 or 1. */
export class BinaryCrossentropy extends ConfiguredLoss<Smoothed> {
  constructor(options?: CrossentropyOptions) {
    super(options, SMOOTHED);
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { fromLogits, labelSmoothing, axis } = this.settings;
    const targets = smoothed(denseLabels(labels, predictions), labelSmoothing, 2);
    return reduceMean(binaryTerms(targets, predictions, fromLogits), { axis });
  }
}

/** Cross-entropy for labels that are each 0 or 1, which makes little of easy samples. */
export class BinaryFocalCrossentropy extends ConfiguredLoss<BinaryFocal> {
  constructor(options?: LossOptions & Partial<BinaryFocal>) {
    super(options, { ...FOCAL, applyClassBalancing: [false, FLAG] });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { fromLogits, labelSmoothing, axis, alpha, gamma, applyClassBalancing } = this.settings;
    const targets = smoothed(denseLabels(labels, predictions), labelSmoothing, 2);
    const doubt = doubtOf(targets, fromLogits ? sigmoid(predictions) : predictions);
    const terms = doubt.pow(gamma).multiply(binaryTerms(targets, predictions, fromLogits));
    const balance = targets.multiply(2 * alpha - 1).add(1 - alpha);
    return reduceMean(applyClassBalancing ? terms.multiply(balance) : terms, { axis });
  }
}
