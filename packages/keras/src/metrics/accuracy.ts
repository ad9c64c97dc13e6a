import { FINITE, FLAG, POSITIVE_COUNT, type Tensor } from '@tensorloom/core';
import { argmax, cast, equal, greater } from '@tensorloom/ops';
import { inDType } from '../layers/tensors.ts';
import { classIds, denseLabels } from '../losses/labels.ts';
import { ConfiguredMeasure } from './configured-measure.ts';
import type { MetricOptions } from './metric.ts';

const FOR_CLASS_IDS = 'For class numbers, use the sparse form of this metric.';
const FOR_ONE_HOT = 'For one-hot labels, use the form of this metric that is not sparse.';

function bestClass(scores: Tensor): Tensor {
  return argmax(scores, { axis: -1, outputType: 'int32' });
}

/** Whether fewer than `k` classes beat the one that each id numbers. */
function isInTop(ids: Tensor, scores: Tensor, k: number): Tensor {
  const own = scores.gather(ids, { axis: ids.rank, batchDims: ids.rank });
  return scores.greater(own.expandDims(-1)).cast('int32').reduceSum({ axis: -1 }).less(k).logicalAnd(own.isFinite());
}

/** How often predictions equal their labels. */
export class Accuracy extends ConfiguredMeasure<object> {
  constructor(options?: MetricOptions) {
    super(options, {});
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    return equal(denseLabels(labels, predictions), predictions);
  }
}

export interface BinaryAccuracyOptions extends MetricOptions {
  /** A prediction above it means 1. 0.5 by default. */
  readonly threshold?: number;
}

/** How often predictions fall on the side of a threshold that their 0 or 1 labels do. */
export class BinaryAccuracy extends ConfiguredMeasure<{ threshold: number }> {
  constructor(options?: BinaryAccuracyOptions) {
    super(options, { threshold: [0.5, FINITE] });
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    const sides = cast(greater(predictions, this.settings.threshold), predictions.dtype);
    return equal(denseLabels(labels, predictions), sides);
  }
}

/** How often the highest prediction is the class of a one-hot label. */
export class CategoricalAccuracy extends ConfiguredMeasure<object> {
  constructor(options?: MetricOptions) {
    super(options, {});
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    return equal(bestClass(denseLabels(labels, predictions, FOR_CLASS_IDS)), bestClass(predictions));
  }
}

/** How often the highest prediction is the class that a label numbers. */
export class SparseCategoricalAccuracy extends ConfiguredMeasure<object> {
  constructor(options?: MetricOptions) {
    super(options, {});
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    return equal(inDType(classIds(labels, predictions, FOR_ONE_HOT), 'int32'), bestClass(predictions));
  }
}

/** How often the class of a one-hot label is among the `k` highest predictions. `k` is 5 by default. */
export class TopKCategoricalAccuracy extends ConfiguredMeasure<{ k: number }> {
  constructor(options?: MetricOptions & { readonly k?: number }) {
    super(options, { k: [5, POSITIVE_COUNT] });
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    return isInTop(bestClass(denseLabels(labels, predictions, FOR_CLASS_IDS)), predictions, this.settings.k);
  }
}

interface SparseTopK {
  /** 5 by default. */
  readonly k: number;
  /** Whether the predictions are class numbers, best first, rather than scores. False by default. */
  readonly fromSortedIds: boolean | undefined;
}

/** How often the class that a label numbers is among the `k` highest predictions. */
export class SparseTopKCategoricalAccuracy extends ConfiguredMeasure<SparseTopK> {
  constructor(options?: MetricOptions & Partial<SparseTopK>) {
    super(options, { k: [5, POSITIVE_COUNT], fromSortedIds: [false, FLAG] });
  }

  protected measure(labels: Tensor, predictions: Tensor): Tensor {
    const { k, fromSortedIds } = this.settings;
    const ids = classIds(labels, predictions, FOR_ONE_HOT);
    if (fromSortedIds) {
      return equal(inDType(predictions.get('...', `:${k}`), ids.dtype), ids.expandDims(-1)).reduceAny({ axis: -1 });
    }
    // A label that is no class, such as that of padding, is a miss.
    const known = ids.clipByValue(0, predictions.shape[ids.rank] - 1);
    return isInTop(known, predictions, k).logicalAnd(known.equal(ids));
  }
}
