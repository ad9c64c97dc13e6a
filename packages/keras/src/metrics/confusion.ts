import {
  COUNT,
  FRACTION,
  POSITIVE_COUNT,
  formatShape,
  invalidArgument,
  type Tensor,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import { oneHot, onesLike, where } from '@tensorloom/ops';
import { extentOf } from '../layers/axes.ts';
import { weighted } from '../losses/weighting.ts';
import type { MetricOptions } from './metric.ts';
import { OUTCOMES, countOutcomes, evenThresholds, precisionOf, recallOf, specificityOf } from './outcomes.ts';
import type { Outcome, Outcomes } from './outcomes.ts';
import { Tally } from './tally.ts';

interface Thresholded {
  /** A prediction above one is positive. 0.5 by default. A list gives a result for each. */
  readonly thresholds: number | readonly number[] | undefined;
}

interface OneClass {
  /** The only column of the predictions that counts. */
  readonly classId: number | undefined;
}

interface Retrieval extends Thresholded, OneClass {
  /** Only so many of the highest predictions of a sample can be positive. With no thresholds, they all are. */
  readonly topK: number | undefined;
}

interface Searched extends OneClass {
  /** How many thresholds are tried. 200 by default. */
  readonly numThresholds: number;
}

export type ThresholdOptions = MetricOptions & Partial<Thresholded>;
export type RetrievalOptions = MetricOptions & Partial<Retrieval>;
export type OperatingPointOptions = MetricOptions & Partial<Searched>;

const THRESHOLDED: Defaults<Thresholded> = { thresholds: [undefined, oneOrListOf(FRACTION)] };
const RETRIEVAL: Defaults<Retrieval> = {
  ...THRESHOLDED,
  topK: [undefined, POSITIVE_COUNT],
  classId: [undefined, COUNT],
};

/** Below any prediction. */
const FLOOR = -1e10;

/** The weights, with 0 for every class but one. */
function onlyClass(classId: number | undefined, predictions: Tensor, weights: Tensor | undefined): Tensor | undefined {
  if (classId === undefined) return weights;
  const classes = predictions.rank < 2 ? 0 : predictions.shape[predictions.rank - 1];
  if (classId >= classes) {
    const rule = `the predictions must have a column for class ${classId}`;
    throw invalidArgument(`${rule}, got ${formatShape(predictions.shape)}.`);
  }
  return weighted(onesLike(predictions), weights).multiply(oneHot(classId, classes, { dtype: predictions.dtype }));
}

function onlyTop(predictions: Tensor, k: number): Tensor {
  const chosen = oneHot(predictions.topK(k).indices, extentOf(predictions, -1)).reduceSum({ axis: -2 });
  return where(chosen.greater(0), predictions, FLOOR);
}

abstract class AtThresholds<Settings extends Thresholded & Partial<Retrieval>> extends Tally<Settings> {
  private readonly thresholds: readonly number[];

  protected constructor(
    options: (MetricOptions & Partial<Settings>) | undefined,
    defaults: Defaults<Settings>,
    outcomes: readonly Outcome[],
    private readonly figure: (counts: Outcomes) => Tensor,
  ) {
    super(options, defaults);
    this.thresholds = [this.settings.thresholds ?? (this.settings.topK === undefined ? 0.5 : FLOOR)].flat();
    this.keep(outcomes, [this.thresholds.length]);
  }

  result(): Tensor {
    const figures = this.figure(this.totals());
    return this.thresholds.length === 1 ? figures.reshape([]) : figures;
  }

  protected accumulate(labels: Tensor, predictions: Tensor, weights: Tensor | undefined): void {
    const { topK, classId } = this.settings;
    const scores = topK === undefined ? predictions : onlyTop(predictions, topK);
    this.add(countOutcomes(labels, scores, onlyClass(classId, scores, weights), this.thresholds));
  }
}

/** How many labels are true and predicted so. */
export class TruePositives extends AtThresholds<Thresholded> {
  constructor(options?: ThresholdOptions) {
    super(options, THRESHOLDED, ['true_positives'], (counts) => counts.true_positives);
  }
}

/** How many labels are false but predicted true. */
export class FalsePositives extends AtThresholds<Thresholded> {
  override readonly direction = 'down';

  constructor(options?: ThresholdOptions) {
    super(options, THRESHOLDED, ['false_positives'], (counts) => counts.false_positives);
  }
}

/** How many labels are false and predicted so. */
export class TrueNegatives extends AtThresholds<Thresholded> {
  constructor(options?: ThresholdOptions) {
    super(options, THRESHOLDED, ['true_negatives'], (counts) => counts.true_negatives);
  }
}

/** How many labels are true but predicted false. */
export class FalseNegatives extends AtThresholds<Thresholded> {
  override readonly direction = 'down';

  constructor(options?: ThresholdOptions) {
    super(options, THRESHOLDED, ['false_negatives'], (counts) => counts.false_negatives);
  }
}

/** The part of the positive predictions that are right. */
export class Precision extends AtThresholds<Retrieval> {
  constructor(options?: RetrievalOptions) {
    super(options, RETRIEVAL, ['true_positives', 'false_positives'], precisionOf);
  }
}

/** The part of the true labels that are predicted. */
export class Recall extends AtThresholds<Retrieval> {
  constructor(options?: RetrievalOptions) {
    super(options, RETRIEVAL, ['true_positives', 'false_negatives'], recallOf);
  }
}

const RATES = { precision: precisionOf, recall: recallOf, sensitivity: recallOf, specificity: specificityOf };

type Rate = keyof typeof RATES;
type PointSettings = Searched & Partial<Record<Rate, number>>;

/** The best of one rate among the thresholds at which another is at least `least`. */
abstract class OperatingPoint extends Tally<PointSettings> {
  protected constructor(
    private readonly wanted: Rate,
    private readonly held: Rate,
    private readonly least: number,
    options: OperatingPointOptions | undefined,
  ) {
    const defaults = {
      numThresholds: [200, POSITIVE_COUNT],
      classId: [undefined, COUNT],
      [held]: [undefined, FRACTION],
    };
    super(options, defaults as unknown as Defaults<PointSettings>, { [held]: least });
    this.keep(OUTCOMES, [this.settings.numThresholds]);
  }

  result(): Tensor {
    const totals = this.totals();
    return where(RATES[this.held](totals).greaterEqual(this.least), RATES[this.wanted](totals), 0).reduceMax();
  }

  protected accumulate(labels: Tensor, predictions: Tensor, weights: Tensor | undefined): void {
    const { numThresholds, classId } = this.settings;
    const counted = onlyClass(classId, predictions, weights);
    this.add(countOutcomes(labels, predictions.clipByValue(0, 1), counted, evenThresholds(numThresholds)));
  }
}

/** The best precision among the thresholds that reach a recall. */
export class PrecisionAtRecall extends OperatingPoint {
  static readonly positional = ['recall'];

  constructor(recall: number, options?: OperatingPointOptions) {
    super('precision', 'recall', recall, options);
  }
}

/** The best recall among the thresholds that reach a precision. */
export class RecallAtPrecision extends OperatingPoint {
  static readonly positional = ['precision'];

  constructor(precision: number, options?: OperatingPointOptions) {
    super('recall', 'precision', precision, options);
  }
}

/** The best sensitivity among the thresholds that reach a specificity. */
export class SensitivityAtSpecificity extends OperatingPoint {
  static readonly positional = ['specificity'];

  constructor(specificity: number, options?: OperatingPointOptions) {
    super('sensitivity', 'specificity', specificity, options);
  }
}

/** The best specificity among the thresholds that reach a sensitivity. */
export class SpecificityAtSensitivity extends OperatingPoint {
  static readonly positional = ['sensitivity'];

  constructor(sensitivity: number, options?: OperatingPointOptions) {
    super('specificity', 'sensitivity', sensitivity, options);
  }
}
