import {
  FLOAT,
  INDEX,
  UNKNOWN_DIM,
  allAxes,
  broadcastShapes,
  checkOptions,
  compatibleShapes,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  isHalf,
  mergeDims,
  normalizeAxis,
  toTensor,
  type InputDef,
  type OpFunction,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { concat } from '../array/joining.ts';
import { where } from '../array/selection.ts';
import { reshape, shape, stopGradient, transpose } from '../array/shape.ts';
import { slice } from '../array/slicing.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { shaped, withRank, withRankAtLeast } from '../base/shapes.ts';

const LAST = { axis: -1, keepdims: true };

/** The pieces of a softmax over the last axis, shifted so that nothing overflows. */
function exponentials(logits: Tensor): { shifted: Tensor; powers: Tensor; total: Tensor } {
  const shifted = logits.subtract(stopGradient(logits.reduceMax(LAST)));
  const powers = shifted.exp();
  return { shifted, powers, total: powers.reduceSum(LAST) };
}

type SoftmaxOp = OpFunction<{ logits: InputDef<false> }, Record<never, never>, ['output']>;

function defineSoftmax(name: string, finish: (pieces: ReturnType<typeof exponentials>) => Tensor): SoftmaxOp {
  return defineOp(name, {
    inputs: { logits: input.tensor('T', FLOAT) },
    outputs: [name.toLowerCase()] as ['output'],
    infer: ({ logits }) => shaped(logits, withRankAtLeast(logits, 1, 'logits')),
    expand: ({ logits }) => inFullPrecision([logits], (wide) => finish(exponentials(wide))),
  });
}

export const Softmax = defineSoftmax('Softmax', ({ powers, total }) => powers.multiply(total.reciprocal()));
export const LogSoftmax = defineSoftmax('LogSoftmax', ({ shifted, total }) => shifted.subtract(total.log()));

export interface AxisOptions {
  /** The last by default. */
  readonly axis?: number;
}

/** Swaps an axis with the last, and so undoes itself. */
function swapWithLast(x: Tensor, given: number): Tensor {
  if (given === -1) return x;
  const axis = normalizeAxis(given, x.rank);
  return transpose(x, {
    perm: allAxes(x.rank)
      .with(axis, x.rank - 1)
      .with(-1, axis),
  });
}

function softmaxFunction(name: string, op: SoftmaxOp): (logits: TensorLike, options?: AxisOptions) => Tensor {
  return (logits, options) => {
    const { axis = -1 } = checkOptions(name, options, ['axis']);
    return swapWithLast(op({ logits: swapWithLast(toTensor(logits), axis) }), axis);
  };
}

/** `exp(x) / reduceSum(exp(x))` along an axis. */
export const softmax = softmaxFunction('softmax', Softmax);
/** The logarithm of `softmax`, accurate where that is tiny. */
export const logSoftmax = softmaxFunction('logSoftmax', LogSoftmax);

/** The loss of each row, and its gradient by the logits. `weigh` applies the labels to per-class values. */
function crossEntropy(features: Tensor, weigh: (values: Tensor | number) => Tensor): [Tensor, Tensor] {
  const { shifted, powers, total } = exponentials(isHalf(features.dtype) ? prim.cast(features, 'float32') : features);
  const loss = weigh(total.log().subtract(shifted)).reduceSum({ axis: -1 });
  const backprop = powers.divide(total).subtract(prim.cast(weigh(1), powers.dtype));
  return [prim.cast(loss, features.dtype), prim.cast(backprop, features.dtype)];
}

export const SoftmaxCrossEntropyWithLogits = defineOp('SoftmaxCrossEntropyWithLogits', {
  inputs: { features: input.tensor('T', FLOAT), labels: input.tensor('T', FLOAT) },
  outputs: ['loss', 'backprop'],
  infer({ features, labels }) {
    const dims = broadcastShapes(features.staticShape, labels.staticShape) ?? [UNKNOWN_DIM, UNKNOWN_DIM];
    if (dims.length !== 2)
      throw invalidArgument(`the logits and labels must be [batch, classes], got ${formatShape(dims)}.`);
    return [shaped(features, [dims[0]]), shaped(features, dims)];
  },
  expand({ features, labels }) {
    const weights = isHalf(labels.dtype) ? prim.cast(labels, 'float32') : labels;
    const logits = prim.broadcast(features, broadcastShapes(features.shape, labels.shape));
    return crossEntropy(logits, (values) => weights.multiply(values));
  },
});

export const SparseSoftmaxCrossEntropyWithLogits = defineOp('SparseSoftmaxCrossEntropyWithLogits', {
  inputs: { features: input.tensor('T', FLOAT), labels: input.tensor('Tlabels', INDEX) },
  outputs: ['loss', 'backprop'],
  infer({ features, labels }) {
    const [rows, classes] = withRank(features, 2, 'features');
    const batch = mergeDims(rows, withRank(labels, 1, 'labels')[0], 'the numbers of logit rows and of labels');
    if (classes === 0) throw invalidArgument(`there must be at least one class, got ${formatShape(features.shape)}.`);
    return [shaped(features, [batch]), shaped(features, [batch, classes])];
  },
  expand({ features, labels }) {
    const [batch, classes] = features.shape;
    const inRange = labels.greaterEqual(0).logicalAnd(labels.less(classes));
    prim.check(inRange, `each label must be in [0, ${classes}), got one outside it. Is there a logit for every class?`);
    const chosen = prim
      .reshape(labels, [batch, 1])
      .equal(prim.iota(features.shape, 1, labels.dtype as 'int32' | 'int64'));
    return crossEntropy(features, (values) => where(chosen, values, 0));
  },
});

/** Runs a loss of `[batch, classes]` over any number of leading dimensions. */
function overRows(logits: Tensor, loss: (rows: (x: Tensor) => Tensor) => Tensor): Tensor {
  if (logits.staticShape?.length === 2) return loss((x) => x);
  const dims = shape(logits);
  const last = logits.staticShape === null ? reshape(shape(dims).subtract(1), [1]) : [logits.rank - 1];
  const matrix = concat([[-1], slice(dims, last, [1])], 0);
  return reshape(
    loss((x) => reshape(x, matrix)),
    slice(dims, [0], last),
  );
}

/** The cross-entropy of each distribution in `labels` with `softmax(logits)`. */
export function softmaxCrossEntropyWithLogits(labels: TensorLike, logits: TensorLike, options?: AxisOptions): Tensor {
  const { axis = -1 } = checkOptions('softmaxCrossEntropyWithLogits', options, ['axis']);
  const features = swapWithLast(toTensor(logits), axis);
  const targets = swapWithLast(toTensor(labels, features.dtype).cast(features.dtype), axis);
  if (features.staticShape?.length !== 2 && !compatibleShapes(features.staticShape, targets.staticShape)) {
    const got = `${formatShape(targets.staticShape)} and ${formatShape(features.staticShape)}`;
    throw invalidArgument(`labels and logits must have one shape, got ${got}.`, 'softmaxCrossEntropyWithLogits');
  }
  const losses = overRows(
    features,
    (rows) => SoftmaxCrossEntropyWithLogits({ features: rows(features), labels: rows(targets) })[0],
  );
  if (axis === -1 || normalizeAxis(axis, features.rank) === features.rank - 1) return losses;
  // The last axis took the place of the class axis, and has to go back to the end.
  const position = normalizeAxis(axis, features.rank);
  return transpose(losses, { perm: [...allAxes(losses.rank).toSpliced(position, 1), position] });
}

/** The cross-entropy of each class index in `labels` with `softmax(logits)`. */
export function sparseSoftmaxCrossEntropyWithLogits(labels: TensorLike, logits: TensorLike): Tensor {
  const [features, classes] = [toTensor(logits), toTensor(labels, 'int32')];
  if (
    features.staticShape?.length === 0 ||
    !compatibleShapes(features.staticShape?.slice(0, -1) ?? null, classes.staticShape)
  ) {
    const got = `${formatShape(classes.staticShape)} and ${formatShape(features.staticShape)}`;
    const reason = `labels must have the shape of the logits without its last axis, got ${got}. For one-hot labels use softmaxCrossEntropyWithLogits.`;
    throw invalidArgument(reason, 'sparseSoftmaxCrossEntropyWithLogits');
  }
  const flat = classes.staticShape?.length === 1 ? classes : reshape(classes, [-1]);
  return overRows(
    features,
    (rows) => SparseSoftmaxCrossEntropyWithLogits({ features: rows(features), labels: flat })[0],
  );
}
