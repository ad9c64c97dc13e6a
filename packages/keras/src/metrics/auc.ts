import {
  FLAG,
  FRACTION,
  NON_NEGATIVE,
  POSITIVE_COUNT,
  constant,
  invalidArgument,
  oneOf,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import type { Tensor } from '@tensorloom/core';
import { math, onesLike, subtract, where } from '@tensorloom/ops';
import { EPSILON } from '../losses/epsilon.ts';
import { weighted } from '../losses/weighting.ts';
import type { MetricOptions } from './metric.ts';
import { OUTCOMES, classCount, countOutcomes, evenThresholds, falloutOf, precisionOf, recallOf } from './outcomes.ts';
import type { Outcomes } from './outcomes.ts';
import { Tally } from './tally.ts';

function gainCurve(counts: Outcomes): [Tensor, Tensor] {
  const { true_positives: hits, false_positives: alarms, true_negatives: rejections, false_negatives: misses } = counts;
  const odds = math.divideNoNan(hits.add(misses), rejections.add(alarms));
  const gain = (mistakes: Tensor): Tensor => subtract(1, odds.multiply(math.divideNoNan(mistakes, hits)));
  return [where(hits.equal(0), 0, gain(misses).relu()), gain(alarms)];
}

/** The x and y of each threshold. */
const CURVES = {
  ROC: (counts: Outcomes) => [falloutOf(counts), recallOf(counts)],
  PR: (counts: Outcomes) => [recallOf(counts), precisionOf(counts)],
  PRGAIN: gainCurve,
};

/** The height of a strip, from those of its sides. */
const HEIGHTS = {
  interpolation: (left: Tensor, right: Tensor) => left.add(right).divide(2),
  minoring: (left: Tensor, right: Tensor) => left.minimum(right),
  majoring: (left: Tensor, right: Tensor) => left.maximum(right),
};

interface Settings {
  /** 200 by default, evenly spaced. */
  readonly numThresholds: number;
  /** 'ROC' by default. */
  readonly curve: keyof typeof CURVES;
  /** 'interpolation' by default. The others give a lower and an upper bound. */
  readonly summationMethod: keyof typeof HEIGHTS;
  /** In place of `numThresholds`. */
  readonly thresholds: readonly number[] | undefined;
  /** Whether each column has a curve of its own, and their areas are averaged. False by default. */
  readonly multiLabel: boolean;
  /** The number of columns. By default that of the first batch. */
  readonly numLabels: number | undefined;
  /** A weight for each column. */
  readonly labelWeights: readonly number[] | undefined;
  /** False by default. */
  readonly fromLogits: boolean;
}

const DEFAULTS: Defaults<Settings> = {
  numThresholds: [200, { wording: 'an integer above 1', holds: (count) => POSITIVE_COUNT.holds(count) && count !== 1 }],
  curve: ['ROC', oneOf(...Object.keys(CURVES))],
  summationMethod: ['interpolation', oneOf(...Object.keys(HEIGHTS))],
  thresholds: [undefined, oneOrListOf(FRACTION)],
  multiLabel: [false, FLAG],
  numLabels: [undefined, POSITIVE_COUNT],
  labelWeights: [undefined, oneOrListOf(NON_NEGATIVE)],
  fromLogits: [false, FLAG],
};

const sidesOf = (points: Tensor): [Tensor, Tensor] => [points.get(':-1'), points.get('1:')];

/** Between two thresholds it is the hits that are linear in the positives, and not precision in recall. */
function precisionRecallStrips(counts: Outcomes): Tensor {
  const [moreHits, hits] = sidesOf(counts.true_positives);
  const [morePositives, positives] = sidesOf(counts.true_positives.add(counts.false_positives));
  const gained = moreHits.subtract(hits);
  const slope = math.divideNoNan(gained, morePositives.subtract(positives).relu());
  const intercept = hits.subtract(slope.multiply(positives));
  const growth = where(positives.greater(0), math.divideNoNan(morePositives, positives), 1);
  const area = slope.multiply(gained.add(intercept.multiply(growth.log())));
  return math.divideNoNan(area, hits.add(counts.false_negatives.get('1:')));
}

/** The area under the ROC curve, or under that of precision and recall. */
export class AUC extends Tally<Settings> {
  private readonly thresholds: readonly number[];

  constructor(options?: MetricOptions & Partial<Settings>) {
    super(options, DEFAULTS);
    const { thresholds, numThresholds, multiLabel, numLabels } = this.settings;
    const inner = thresholds?.toSorted((a, b) => a - b) ?? evenThresholds(numThresholds).slice(1, -1);
    this.thresholds = [-EPSILON, ...inner, 1 + EPSILON];
    Object.assign(this.settings, { numThresholds: this.thresholds.length });
    if (numLabels !== undefined && !multiLabel) {
      throw invalidArgument(`numLabels must come with multiLabel: true, got ${numLabels} without it.`, 'AUC');
    }
    if (!multiLabel) this.keep(OUTCOMES, [this.thresholds.length]);
    if (numLabels !== undefined) this.keep(OUTCOMES, [this.thresholds.length, numLabels]);
  }

  result(): Tensor {
    if (this.variables.length === 0) return constant(0, { dtype: this.stateDType });
    const { multiLabel, labelWeights } = this.settings;
    const areas = this.strips(this.totals()).reduceSum({ axis: 0 });
    if (!multiLabel || labelWeights === undefined) return areas.reduceMean();
    const totalWeight = labelWeights.reduce((sum, weight) => sum + weight);
    return math.divideNoNan(areas.multiply(labelWeights).reduceSum(), totalWeight);
  }

  protected accumulate(labels: Tensor, predictions: Tensor, weights: Tensor | undefined): void {
    const { multiLabel, labelWeights, fromLogits } = this.settings;
    if (this.variables.length === 0) this.keep(OUTCOMES, [this.thresholds.length, classCount(predictions)]);
    const probabilities = fromLogits ? predictions.sigmoid() : predictions.clipByValue(0, 1);
    const byLabel = labelWeights !== undefined && !multiLabel;
    const amounts = byLabel ? weighted(onesLike(predictions), weights).multiply(labelWeights) : weights;
    this.add(countOutcomes(labels, probabilities, amounts, this.thresholds, multiLabel));
  }

  private strips(counts: Outcomes): Tensor {
    const { curve, summationMethod } = this.settings;
    if (curve === 'PR' && summationMethod === 'interpolation') return precisionRecallStrips(counts);
    const [[right, left], heights] = CURVES[curve](counts).map(sidesOf);
    return right.subtract(left).multiply(HEIGHTS[summationMethod](...heights));
  }
}
