import { FINITE, checked, type Tensor } from '@tensorloom/core';
import { argmax, cast, equal, greater } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { inDType } from '../layers/tensors.ts';
import { classIds, denseLabels } from '../losses/labels.ts';
import { MeanMetricWrapper } from './mean.ts';
import type { MetricOptions } from './metric.ts';

function bestClass(scores: Tensor): Tensor {
  return argmax(scores, { axis: -1, outputType: 'int32' });
}

/** How often predictions equal their labels. */
export class Accuracy extends MeanMetricWrapper {
  constructor(options?: MetricOptions) {
    super((labels, predictions) => equal(denseLabels(labels, predictions), predictions), options);
  }
}

export interface BinaryAccuracyOptions extends MetricOptions {
  /** A prediction above it means 1. 0.5 by default. */
  readonly threshold?: number;
}

/** How often predictions fall on the side of a threshold that their 0 or 1 labels do. */
export class BinaryAccuracy extends MeanMetricWrapper {
  readonly threshold: number;

  constructor(options: BinaryAccuracyOptions = {}) {
    const matches = (labels: Tensor, predictions: Tensor): Tensor =>
      equal(denseLabels(labels, predictions), cast(greater(predictions, this.threshold), predictions.dtype));
    super(matches, options, ['threshold']);
    this.threshold = checked('BinaryAccuracy', 'threshold', options.threshold ?? 0.5, FINITE);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), threshold: this.threshold };
  }
}

function matchesOneHot(labels: Tensor, predictions: Tensor): Tensor {
  const oneHot = denseLabels(labels, predictions, 'For class numbers, use sparse_categorical_accuracy.');
  return equal(bestClass(oneHot), bestClass(predictions));
}

/** How often the highest prediction is the class of a one-hot label. */
export class CategoricalAccuracy extends MeanMetricWrapper {
  constructor(options?: MetricOptions) {
    super(matchesOneHot, options);
  }
}

function matchesClassId(labels: Tensor, predictions: Tensor): Tensor {
  const ids = classIds(labels, predictions, 'For one-hot labels, use categorical_accuracy.');
  return equal(inDType(ids, 'int32'), bestClass(predictions));
}

/** How often the highest prediction is the class that a label numbers. */
export class SparseCategoricalAccuracy extends MeanMetricWrapper {
  constructor(options?: MetricOptions) {
    super(matchesClassId, options);
  }
}
