import {
  FLOAT,
  INDEX,
  attributeTo,
  checkOptions,
  defineOp,
  input,
  mergeDims,
  mergeShapes,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';
import { softplus } from './activation.ts';

export const L2Loss = defineOp('L2Loss', {
  inputs: { t: input.tensor('T', FLOAT) },
  infer: ({ t }) => shaped(t, []),
  expand: ({ t }) => inFullPrecision([t], (wide) => wide.square().reduceSum().multiply(0.5)),
});

/** Half the sum of squares. */
export function l2Loss(x: TensorLike): Tensor {
  return L2Loss({ t: x });
}

/** Targets and predictions as tensors. Their shapes must match, since a broadcast here is nearly always a mistake. */
function paired(caller: string, targets: TensorLike, predictions: TensorLike): [Tensor, Tensor] {
  try {
    const predicted = toTensor(predictions);
    const wanted = toTensor(targets, predicted.dtype);
    mergeShapes(wanted.staticShape, predicted.staticShape, 'the shapes of the labels and the predictions');
    return [wanted, predicted];
  } catch (error) {
    throw attributeTo(caller, error);
  }
}

/** Each term is small when the prediction is right, so nothing cancels. */
function binaryCrossEntropy(z: Tensor, x: Tensor, positiveWeight: TensorLike): Tensor {
  return z
    .multiply(positiveWeight)
    .multiply(softplus(x.negative()))
    .add(z.negative().add(1).multiply(softplus(x)));
}

/** The cross-entropy of each probability in `labels` with `sigmoid(logits)`. */
export function sigmoidCrossEntropyWithLogits(labels: TensorLike, logits: TensorLike): Tensor {
  return binaryCrossEntropy(...paired('sigmoidCrossEntropyWithLogits', labels, logits), 1);
}

/** As `sigmoidCrossEntropyWithLogits`, with the loss on positives multiplied by `posWeight`. */
export function weightedCrossEntropyWithLogits(labels: TensorLike, logits: TensorLike, posWeight: TensorLike): Tensor {
  return binaryCrossEntropy(...paired('weightedCrossEntropyWithLogits', labels, logits), posWeight);
}

/** The negative log-likelihood of counts under a Poisson rate of `exp(logInput)`. The full loss adds Stirling's term. */
export function logPoissonLoss(
  targets: TensorLike,
  logInput: TensorLike,
  options?: { readonly computeFullLoss?: boolean },
): Tensor {
  const { computeFullLoss } = checkOptions('logPoissonLoss', options, ['computeFullLoss']);
  const [counts, logRate] = paired('logPoissonLoss', targets, logInput);
  const loss = logRate.exp().subtract(logRate.multiply(counts));
  if (!computeFullLoss) return loss;
  const safe = counts.maximum(1);
  const stirling = safe
    .multiply(safe.log())
    .subtract(safe)
    .add(
      safe
        .multiply(2 * Math.PI)
        .log()
        .multiply(0.5),
    );
  return loss.add(where(counts.greater(1), stirling, 0));
}

export const InTopKV2 = defineOp('InTopKV2', {
  inputs: { predictions: input.tensor('float32'), targets: input.tensor('T', INDEX), k: input.tensor('T', INDEX) },
  outputs: ['precision'],
  infer({ predictions, targets, k }) {
    withRank(k, 0, 'k');
    const [rows] = withRank(predictions, 2, 'predictions');
    return {
      dtype: 'bool',
      shape: [mergeDims(rows, withRank(targets, 1, 'targets')[0], 'the numbers of predictions and targets')],
    };
  },
  expand({ predictions, targets, k }) {
    const [rows, classes] = predictions.shape;
    const isTarget = prim.reshape(targets, [rows, 1]).equal(prim.iota([rows, classes], 1, targets.dtype as 'int32'));
    const score = prim.reduce(where(isTarget, predictions, -Infinity), 'max', [1], true);
    const better = prim.reduce(prim.cast(predictions.greater(score), k.dtype), 'sum', [1]);
    const judged = prim.reduce(isTarget, 'max', [1]).logicalAnd(prim.reduce(predictions.isFinite(), 'min', [1]));
    return judged.logicalAnd(better.less(k));
  },
});

/** Whether each target is among the `k` best predictions of its row. Ties count; a row that is not finite does not. */
export function inTopK(targets: TensorLike, predictions: TensorLike, k: TensorLike): Tensor {
  return InTopKV2({ predictions, targets, k });
}

/** The share of elements that are zero, as float32. */
export function zeroFraction(x: TensorLike): Tensor {
  return toTensor(x).equal(0).cast('float32').reduceMean();
}
