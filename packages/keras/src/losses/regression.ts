import { POSITIVE, checked, type Tensor } from '@tensorloom/core';
import { abs, math, reduceMean, square } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { EPSILON } from './epsilon.ts';
import { denseLabels } from './labels.ts';
import { Loss, type LossOptions } from './loss.ts';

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

/** The mean of `100 |prediction - label| / |label|` over the last axis. */
export class MeanAbsolutePercentageError extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const wanted = denseLabels(labels, predictions);
    return reduceMean(abs(predictions.subtract(wanted)).divide(abs(wanted).maximum(EPSILON)), { axis: -1 }).multiply(
      100,
    );
  }
}

/** The mean of `(log(1 + prediction) - log(1 + label))²` over the last axis. */
export class MeanSquaredLogarithmicError extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const [got, wanted] = [predictions, denseLabels(labels, predictions)].map((x) => math.log1p(x.maximum(EPSILON)));
    return reduceMean(square(got.subtract(wanted)), { axis: -1 });
  }
}

/** Half the squared error up to `delta`, which is 1 by default, and a straight line beyond. */
export class Huber extends Loss {
  readonly delta: number;

  constructor(options?: LossOptions & { readonly delta?: number }) {
    super(options, ['delta']);
    this.delta = checked('Huber', 'delta', options?.delta ?? 1, POSITIVE);
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const error = abs(predictions.subtract(denseLabels(labels, predictions)));
    const near = error.minimum(this.delta);
    return reduceMean(near.multiply(error.subtract(near.multiply(0.5))), { axis: -1 });
  }

  override getConfig(): Config {
    return { ...super.getConfig(), delta: this.delta };
  }
}

/** The mean of `log(cosh(prediction - label))` over the last axis. */
export class LogCosh extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const error = predictions.subtract(denseLabels(labels, predictions));
    // The cosh itself would overflow.
    return reduceMean(error.add(math.softplus(error.multiply(-2))).subtract(Math.LN2), { axis: -1 });
  }
}

/** Minus the cosine of the angle between prediction and label, along the last axis. */
export class CosineSimilarity extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const [got, wanted] = [predictions, denseLabels(labels, predictions)].map((x) => math.l2Normalize(x, { axis: -1 }));
    return got.multiply(wanted).reduceSum({ axis: -1 }).negative();
  }
}

/** The mean of `prediction - label log(prediction)` over the last axis, for labels that are counts. */
export class Poisson extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    return reduceMean(predictions.subtract(denseLabels(labels, predictions).multiply(predictions.add(EPSILON).log())), {
      axis: -1,
    });
  }
}

/** The sum of `label log(label / prediction)` over the last axis, for two distributions. */
export class KLDivergence extends Loss {
  call(labels: Tensor, predictions: Tensor): Tensor {
    const [got, wanted] = [predictions, denseLabels(labels, predictions)].map((x) => x.clipByValue(EPSILON, 1));
    return wanted.multiply(wanted.divide(got).log()).reduceSum({ axis: -1 });
  }
}
