import { COUNT, WHOLE, constant, oneOf, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { math, onesLike, size, subtract, where } from '@tensorloom/ops';
import { inDType } from '../layers/tensors.ts';
import { EPSILON } from '../losses/epsilon.ts';
import { denseLabels } from '../losses/labels.ts';
import { inFullPrecision } from '../losses/precision.ts';
import { weighted } from '../losses/weighting.ts';
import { ConfiguredMeasure } from './configured-measure.ts';
import { Mean } from './mean.ts';
import { Score, type MetricOptions } from './metric.ts';
import { classCount } from './outcomes.ts';

/** The root of the mean of `(prediction - label)²`. */
export class RootMeanSquaredError extends Mean {
  override readonly direction = 'down';

  override updateState(labels: TensorLike, predictions?: TensorLike, sampleWeight?: TensorLike): void {
    this.naming(() => {
      const got = inDType(toTensor(predictions as TensorLike), this.stateDType);
      this.accumulate(got.squaredDifference(denseLabels(toTensor(labels), got)), [sampleWeight]);
    });
  }

  override result(): Tensor {
    return super.result().sqrt();
  }
}

abstract class Agreement extends ConfiguredMeasure<{ axis: number }> {
  /** `axis` holds the values that are compared, and is the last by default. */
  constructor(options?: MetricOptions & { readonly axis?: number }) {
    super(options, { axis: [-1, WHOLE] });
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    const got = inFullPrecision(predictions);
    return this.compare(denseLabels(labels, got), got, this.settings.axis);
  }

  protected abstract compare(labels: Tensor, predictions: Tensor, axis: number): Tensor;
}

/** The cosine of the angle between prediction and label. */
export class CosineSimilarity extends Agreement {
  protected compare(labels: Tensor, predictions: Tensor, axis: number): Tensor {
    return math.l2Normalize(labels, { axis }).multiply(math.l2Normalize(predictions, { axis })).reduceSum({ axis });
  }
}

function centred(x: Tensor, axis: number): Tensor {
  return x.subtract(x.reduceMean({ axis, keepdims: true }));
}

function covariance(x: Tensor, y: Tensor, axis: number): Tensor {
  return centred(x, axis).multiply(centred(y, axis)).reduceMean({ axis });
}

/** How nearly the predictions of a sample are a straight line in its labels, from -1 to 1. */
export class PearsonCorrelation extends Agreement {
  protected compare(labels: Tensor, predictions: Tensor, axis: number): Tensor {
    const spread = math.reduceStd(labels, { axis }).multiply(math.reduceStd(predictions, { axis }));
    return covariance(labels, predictions, axis).divide(spread);
  }
}

/** As PearsonCorrelation, but 1 only if predictions equal their labels. */
export class ConcordanceCorrelation extends Agreement {
  protected compare(labels: Tensor, predictions: Tensor, axis: number): Tensor {
    const bias = labels.subtract(predictions).reduceMean({ axis });
    const spread = math.reduceVariance(labels, { axis }).add(math.reduceVariance(predictions, { axis }));
    return covariance(labels, predictions, axis).multiply(2).divide(spread.add(bias.square()).add(EPSILON));
  }
}

interface R2Settings {
  /** How the columns' scores become one. 'uniform_average' by default, and with null they do not. */
  readonly classAggregation: 'uniform_average' | 'variance_weighted_average' | null;
  /** The number of inputs, for the adjusted score. 0 by default. */
  readonly numRegressors: number;
}

/** The part of the labels' variance that the predictions explain. */
export class R2Score extends Score<R2Settings> {
  private readonly samples = this.addVariable('num_samples');

  constructor(options?: MetricOptions & Partial<R2Settings>) {
    const aggregations = oneOf('uniform_average', 'variance_weighted_average', null);
    const fallback = options?.classAggregation === null ? null : 'uniform_average';
    super(options, { classAggregation: [fallback, aggregations], numRegressors: [0, COUNT] });
  }

  result(): Tensor {
    if (this.variables.length === 1) return constant(0, { dtype: this.stateDType });
    const [samples, squares, sums, residuals, counts] = this.variables.map((total) => total.value());
    const variations = squares.subtract(sums.multiply(math.divideNoNan(sums, counts)));
    const raw = subtract(1, residuals.divide(variations));
    const score = this.aggregate(where(raw.isInf().logicalOr(counts.equal(0)), 0, raw), variations);
    const { numRegressors } = this.settings;
    if (numRegressors === 0) return score;
    const freedom = samples.subtract(numRegressors + 1);
    return where(
      freedom.greater(0),
      subtract(1, subtract(1, score).multiply(samples.subtract(1)).divide(freedom)),
      score,
    );
  }

  protected accumulate(labels: Tensor, predictions: Tensor, weights: Tensor | undefined): void {
    const terms = {
      squared_sum: labels.square(),
      sum: labels,
      residual: labels.squaredDifference(predictions),
      count: onesLike(labels),
    };
    const columns = classCount(predictions);
    if (this.variables.length === 1) for (const name in terms) this.addVariable(name, [columns]);
    Object.values(terms).forEach((amounts, index) => {
      this.variables[index + 1].assignAdd(weighted(amounts, weights).reduceSum({ axis: 0 }));
    });
    this.samples.assignAdd(size(labels).cast(this.stateDType));
  }

  private aggregate(scores: Tensor, variations: Tensor): Tensor {
    const { classAggregation } = this.settings;
    if (classAggregation === null) return scores;
    if (classAggregation === 'uniform_average') return scores.reduceMean();
    return math.divideNoNan(scores.multiply(variations).reduceSum(), variations.reduceSum());
  }
}
