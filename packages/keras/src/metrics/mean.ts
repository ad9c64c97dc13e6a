import { attributeTo, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { math, reduceSum, size, zerosLike } from '@tensorloom/ops';
import { inDType } from '../layers/tensors.ts';
import type { SampleFunction } from '../losses/loss.ts';
import { Metric, type MetricOptions } from './metric.ts';

/** The weighted mean of all the values that it is given. */
export class Mean extends Metric {
  private readonly total = this.addVariable('total');
  private readonly count = this.addVariable('count');

  /** `weights` broadcast against `values`, and are 1 by default. */
  updateState(values: TensorLike, weights?: TensorLike): void {
    const floats = inDType(toTensor(values), 'float32');
    if (weights === undefined) {
      this.total.assignAdd(reduceSum(floats));
      this.count.assignAdd(inDType(size(floats), 'float32'));
      return;
    }
    const spread = zerosLike(floats).add(inDType(toTensor(weights), 'float32'));
    this.total.assignAdd(reduceSum(floats.multiply(spread)));
    this.count.assignAdd(reduceSum(spread));
  }

  result(): Tensor {
    return math.divideNoNan(this.total, this.count);
  }
}

/** The mean of a function of labels and predictions. */
export class MeanMetricWrapper extends Mean {
  constructor(
    private readonly measure: SampleFunction,
    options?: MetricOptions,
    optionNames?: readonly string[],
  ) {
    super(options, optionNames);
  }

  override updateState(labels: TensorLike, predictions: TensorLike): void {
    try {
      super.updateState(this.measure(toTensor(labels), toTensor(predictions)));
    } catch (error) {
      throw attributeTo(`metric '${this.name}'`, error);
    }
  }
}
