import { allAxes, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { math, onesLike, reduceMean, reduceSum } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { maskOf } from '../layers/masks.ts';
import { inDType } from '../layers/tensors.ts';
import type { SampleFunction } from '../losses/loss.ts';
import { inFullPrecision } from '../losses/precision.ts';
import { jointWeights, weighted } from '../losses/weighting.ts';
import { Metric, type MetricOptions } from './metric.ts';

/** The mean over all axes after the first `kept`. */
function meanBeyond(values: Tensor, kept: number): Tensor {
  return values.rank <= kept ? values : reduceMean(values, { axis: allAxes(values.rank).slice(kept) });
}

/** The weighted sum of all the values that it is given. */
export class Sum extends Metric {
  private readonly total = this.addVariable('total');

  updateState(values: TensorLike, sampleWeight?: TensorLike): void {
    const floats = inDType(toTensor(values), this.stateDType);
    this.total.assignAdd(reduceSum(weighted(floats, jointWeights(floats, [sampleWeight]))));
  }

  result(): Tensor {
    return this.total.value();
  }
}

/** The weighted mean of all the samples that it is given. A sample of several values counts as their mean. */
export class Mean extends Metric {
  private readonly total = this.addVariable('total');
  private readonly count = this.addVariable('count');

  /** `sampleWeight` matches the first axes of `values`. */
  updateState(values: TensorLike, sampleWeight?: TensorLike): void {
    this.accumulate(toTensor(values), [sampleWeight]);
  }

  result(): Tensor {
    return math.divideNoNan(this.total, this.count);
  }

  protected accumulate(values: Tensor, factors: readonly (TensorLike | undefined)[]): void {
    const floats = inDType(values, this.stateDType);
    const weights = jointWeights(floats, factors);
    const samples = meanBeyond(floats, weights?.rank ?? 1);
    this.total.assignAdd(reduceSum(meanBeyond(weighted(samples, weights), 1)));
    this.count.assignAdd(reduceSum(meanBeyond(weighted(onesLike(samples), weights), 1)));
  }
}

/** The mean of what a subclass measures of labels and predictions, at the positions that are not masked. */
export abstract class MeanMeasure extends Mean {
  override updateState(labels: TensorLike, predictions?: TensorLike, sampleWeight?: TensorLike): void {
    this.naming(() => {
      const predicted = toTensor(predictions as TensorLike);
      const values = this.measure(toTensor(labels), predicted);
      const ownMask = sampleWeight === undefined ? undefined : maskOf(values);
      this.accumulate(values, [sampleWeight, values.rank === 0 ? undefined : maskOf(predicted), ownMask]);
    });
  }

  protected abstract measure(labels: Tensor, predictions: Tensor): Tensor;
}

/** The mean of a function of labels and predictions. */
export class MeanMetricWrapper extends MeanMeasure {
  static readonly positional = ['fn'];

  constructor(
    private readonly fn: SampleFunction,
    options?: MetricOptions,
  ) {
    super(options);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), fn: this.fn };
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    return this.fn(labels, inFullPrecision(predictions));
  }
}
