import type { Tensor } from '@tensorloom/core';
import { nn, subtract, where } from '@tensorloom/ops';
import { denseLabels } from './labels.ts';
import { Loss } from './loss.ts';

/** How far each prediction is from a margin of 1 on its label's side. Labels are -1 and 1, or else all 0 and 1. */
function shortfall(labels: Tensor, predictions: Tensor): Tensor {
  const given = denseLabels(labels, predictions);
  const areBits = given.equal(0).logicalOr(given.equal(1)).reduceAll();
  return nn.relu(subtract(1, where(areBits, given.multiply(2).subtract(1), given).multiply(predictions)));
}

/** The mean of `max(1 - label * prediction, 0)` over the last axis. */
export class Hinge extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    return shortfall(labels, predictions).reduceMean({ axis: -1 });
  }
}

/** The mean of `max(1 - label * prediction, 0)²` over the last axis. */
export class SquaredHinge extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    return shortfall(labels, predictions).square().reduceMean({ axis: -1 });
  }
}

/** How far the score of the one-hot label's class is from beating all others by 1. */
export class CategoricalHinge extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const wanted = denseLabels(labels, predictions);
    const rival = subtract(1, wanted).multiply(predictions).reduceMax({ axis: -1 });
    return nn.relu(rival.subtract(wanted.multiply(predictions).reduceSum({ axis: -1 })).add(1));
  }
}
