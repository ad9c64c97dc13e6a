import { isHalf, type Tensor } from '@tensorloom/core';
import { expandDims, nn, rawOps, size } from '@tensorloom/ops';
import { registerGradient, type Gradient } from '../registry.ts';
import { shapeOf, sumLike } from './broadcasting.ts';

const LAST = { axis: -1, keepdims: true };

// From the output, so that the input need not be kept.
registerGradient(
  rawOps.Relu,
  (_, { gradient, output }) => ({ features: () => rawOps.ReluGrad({ gradients: gradient, features: output }) }),
  { keeps: 'outputs' },
);

registerGradient(
  rawOps.Relu6,
  (_, { gradient, output }) => ({ features: () => rawOps.Relu6Grad({ gradients: gradient, features: output }) }),
  { keeps: 'outputs' },
);

// Its expansion has a corner at 0 in each of two terms, though their sum is smooth.
registerGradient(
  rawOps.Softplus,
  ({ features }, { gradient }) => ({ features: () => gradient.multiply(features.sigmoid()) }),
  {
    keeps: 'inputs',
  },
);

registerGradient(
  rawOps.BiasAdd,
  ({ data_format }, { gradient }) => ({
    value: () => gradient,
    bias: () => rawOps.BiasAddGrad({ out_backprop: gradient, data_format }),
  }),
  { keeps: 'nothing' },
);

// Of taps that tie, the first takes the whole gradient.
registerGradient(
  rawOps.Dilation2D,
  (args, { gradient }) => ({
    input: () => rawOps.Dilation2DBackpropInput({ ...args, out_backprop: gradient }),
    filter: () => rawOps.Dilation2DBackpropFilter({ ...args, out_backprop: gradient }),
  }),
  { keeps: 'inputs' },
);

function throughSoftmax(gradient: Tensor, probabilities: Tensor): Tensor {
  return gradient.subtract(gradient.multiply(probabilities).reduceSum(LAST)).multiply(probabilities);
}

registerGradient(rawOps.Softmax, (_, { gradient, output }) => ({ logits: () => throughSoftmax(gradient, output) }), {
  keeps: 'outputs',
});

registerGradient(
  rawOps.LogSoftmax,
  (_, { gradient, output }) => ({ logits: () => gradient.subtract(output.exp().multiply(gradient.reduceSum(LAST))) }),
  { keeps: 'outputs' },
);

function total(...terms: Gradient[]): Tensor {
  return terms.filter((term) => term !== null).reduce((sum, term) => sum.add(term));
}

/** `slope` is the loss's gradient by the logits. A gradient reaches the op's second output only at the second order. */
function crossEntropyGradient(logits: Tensor, slope: Tensor, [ofLoss, ofBackprop]: readonly Gradient[]): Tensor {
  return total(
    ofLoss && expandDims(ofLoss, -1).multiply(slope),
    ofBackprop && throughSoftmax(ofBackprop, nn.softmax(logits)),
  );
}

registerGradient(rawOps.SparseSoftmaxCrossEntropyWithLogits, ({ features }, { outputs, gradients }) => ({
  features: () => crossEntropyGradient(features, outputs[1], gradients),
}));

registerGradient(rawOps.SoftmaxCrossEntropyWithLogits, ({ features, labels }, { outputs, gradients }) => {
  const [ofLoss, ofBackprop] = gradients;
  // The second output is the slope only if each row of labels sums to 1.
  const slope = (): Tensor => {
    const weights = labels.broadcastTo(shapeOf(outputs[1]));
    return nn
      .softmax(features.broadcastTo(shapeOf(weights)))
      .multiply(weights.reduceSum(LAST))
      .subtract(weights);
  };
  const ofLabels = (): Tensor =>
    total(ofLoss && expandDims(ofLoss, -1).multiply(nn.logSoftmax(features)), ofBackprop).negative();
  return {
    features: () => sumLike(crossEntropyGradient(features, slope(), gradients), features),
    labels: () => sumLike(ofLabels(), labels),
  };
});

// Both means are found in one trip through memory, and the result in a second.
registerGradient(rawOps._Normalize, ({ x, axes, epsilon }, { outputs: [, mean, variance], gradients }) => ({
  x() {
    const widen = (tensor: Tensor): Tensor => (isHalf(tensor.dtype) ? tensor.cast('float32') : tensor);
    const [ofNormalized, ofMean, ofVariance] = gradients.map((gradient) => gradient && widen(gradient));
    const over = { axis: axes, keepdims: true };
    const [deviation, scale] = [widen(x).subtract(mean), variance.add(epsilon).rsqrt()];
    const normalized = deviation.multiply(scale);
    const direct = (dy: Tensor): Tensor =>
      dy
        .subtract(dy.reduceMean(over))
        .subtract(normalized.multiply(dy.multiply(normalized).reduceMean(over)))
        .multiply(scale);
    const indirect = (): Tensor => {
      const count = size(x).cast(mean.dtype).divide(size(mean).cast(mean.dtype));
      return total(ofMean, deviation.multiply(ofVariance?.multiply(2) ?? 0)).divide(count);
    };
    return total(ofNormalized && direct(ofNormalized), (ofMean ?? ofVariance) && indirect()).cast(x.dtype);
  },
}));
