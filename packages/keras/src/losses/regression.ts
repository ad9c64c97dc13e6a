import type { Tensor } from '@tensorloom/core';
import { abs, reduceMean, square } from '@tensorloom/ops';
import { denseLabels } from './labels.ts';
import { Loss } from './loss.ts';

/** The mean of `(prediction - label)²` over the last axis. */
export class MeanSquaredError extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    return reduceMean(square(predictions.subtract(denseLabels(labels, predictions))), { axis: -1 });
  }
}

/** The mean of `|prediction - label|` over the last axis. */
export class MeanAbsoluteError extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    return reduceMean(abs(predictions.subtract(denseLabels(labels, predictions))), { axis: -1 });
  }
}
