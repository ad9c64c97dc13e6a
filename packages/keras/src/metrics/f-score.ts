import { FRACTION, POSITIVE, constant, oneOf, type Tensor, type Defaults } from '@tensorloom/core';
import { EPSILON } from '../losses/epsilon.ts';
import { weighted } from '../losses/weighting.ts';
import { Score, type MetricOptions } from './metric.ts';
import { classCount } from './outcomes.ts';

interface Settings {
  /** How the classes' scores become one. By default they do not, and the result has one for each. */
  readonly average: 'micro' | 'macro' | 'weighted' | undefined;
  /** A prediction above it is positive. By default the highest of each sample is. */
  readonly threshold: number | undefined;
}

const DEFAULTS: Defaults<Settings> = {
  average: [undefined, oneOf('micro', 'macro', 'weighted')],
  threshold: [undefined, FRACTION],
};

const TOTALS = ['true_positives', 'false_positives', 'false_negatives', 'intermediate_weights'];

const ratio = (part: Tensor, whole: Tensor): Tensor => part.divide(whole.add(EPSILON));

function highestOfEach(scores: Tensor): Tensor {
  const isHighest = scores.greaterEqual(scores.reduceMax({ axis: -1, keepdims: true }));
  // A row of zeros predicts nothing.
  return isHighest.logicalAnd(scores.abs().greater(1e-9));
}

abstract class FScore<Own extends Settings & { readonly beta?: number }> extends Score<Own> {
  result(): Tensor {
    if (this.variables.length === 0) return constant(0, { dtype: this.stateDType });
    const { average, beta = 1 } = this.settings;
    const [hits, alarms, misses, support] = this.variables.map((total) => total.value());
    const [precision, recall] = [alarms, misses].map((mistakes) => ratio(hits, hits.add(mistakes)));
    const blend = precision.multiply(beta ** 2).add(recall);
    const scores = ratio(precision.multiply(recall), blend).multiply(1 + beta ** 2);
    if (average === 'weighted') return scores.multiply(ratio(support, support.reduceSum())).reduceSum();
    return average === undefined ? scores : scores.reduceMean();
  }

  protected accumulate(labels: Tensor, predictions: Tensor, weights: Tensor | undefined): void {
    const { average, threshold } = this.settings;
    const classes = classCount(predictions);
    const pooled = average === 'micro';
    if (this.variables.length === 0) for (const name of TOTALS) this.addVariable(name, pooled ? [] : [classes]);
    const chosen = threshold === undefined ? highestOfEach(predictions) : predictions.greater(threshold);
    const positives = chosen.cast(labels.dtype);
    const hits = positives.multiply(labels);
    [hits, positives.subtract(hits), labels.subtract(hits), labels].forEach((amounts, index) => {
      this.variables[index].assignAdd(weighted(amounts, weights).reduceSum({ axis: pooled ? undefined : 0 }));
    });
  }
}

/** The harmonic mean of precision and recall, for labels with a 0 or 1 for each class. */
export class F1Score extends FScore<Settings> {
  constructor(options?: MetricOptions & Partial<Settings>) {
    super(options, DEFAULTS);
  }
}

/** As F1Score, with recall counting `beta` times as much as precision. */
export class FBetaScore extends FScore<Settings & { beta: number }> {
  protected static override readonly defaultName = 'fbeta_score';

  constructor(options?: MetricOptions & Partial<Settings> & { readonly beta?: number }) {
    super(options, { ...DEFAULTS, beta: [1, POSITIVE] });
  }
}
