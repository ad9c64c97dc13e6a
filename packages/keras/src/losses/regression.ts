import { POSITIVE, WHOLE, type Tensor } from '@tensorloom/core';
import { abs, math, reduceMean, square } from '@tensorloom/ops';
import { EPSILON } from './epsilon.ts';
import { denseLabels } from './labels.ts';
import { ConfiguredLoss, Loss, type LossOptions } from './loss.ts';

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
export class Huber extends ConfiguredLoss<{ delta: number }> {
  protected static override readonly defaultName = 'huber_loss';

  constructor(options?: LossOptions & { readonly delta?: number }) {
    super(options, { delta: [1, POSITIVE] });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const error = abs(predictions.subtract(denseLabels(labels, predictions)));
    const near = error.minimum(this.settings.delta);
    return reduceMean(near.multiply(error.subtract(near.multiply(0.5))), { axis: -1 });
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

/** Minus the cosine of the angle between prediction and label, along an axis that is the last by default. */
export class CosineSimilarity extends ConfiguredLoss<{ axis: number }> {
  constructor(options?: LossOptions & { readonly axis?: number }) {
    super(options, { axis: [-1, WHOLE] });
  }

  call(labels: Tensor, predictions: Tensor): Tensor {
    const { axis } = this.settings;
    const [got, wanted] = [predictions, denseLabels(labels, predictions)].map((x) => math.l2Normalize(x, { axis }));
    return got.multiply(wanted).reduceSum({ axis }).negative();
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
