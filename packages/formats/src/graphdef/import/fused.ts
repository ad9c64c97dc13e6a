// The ops that Grappler and the TensorFlow.js converter make of several. Our compiler fuses, so they are taken apart.
import { attr, type Attrs, type Tensor } from '@tensorloom/core';
import { nn, rawOps, reshape, where } from '@tensorloom/ops';
import { unimplemented } from '../failures.ts';
import type { Replacement } from './replacements.ts';

/** `next` gives the node's further inputs in turn. */
type Stage = (x: Tensor, next: () => Tensor, attrs: Attrs) => Tensor;

const prelu = (x: Tensor, alpha: Tensor): Tensor => where(x.less(0), x.multiply(alpha), x);

const STAGES: Readonly<Record<string, Stage>> = {
  NoOp: (x) => x,
  BiasAdd: (x, next, { data_format }) => x.add(data_format === 'NCHW' ? reshape(next(), [-1, 1, 1]) : next()),
  Add: (x, next) => x.add(next()),
  FusedBatchNorm: (x, next, { data_format, epsilon }) =>
    rawOps.FusedBatchNormV3({
      ...{ x, scale: next(), offset: next(), mean: next(), variance: next() },
      ...({ data_format, epsilon } as object),
      is_training: false,
    })[0],
  Relu: (features) => rawOps.Relu({ features }),
  Relu6: (features) => rawOps.Relu6({ features }),
  Elu: (features) => rawOps.Elu({ features }),
  LeakyRelu: (features, _, attrs) => rawOps.LeakyRelu({ features, alpha: attrs.leakyrelu_alpha as number }),
  Prelu: (x, next) => prelu(x, next()),
  Sigmoid: (x) => rawOps.Sigmoid({ x }),
  Tanh: (x) => rawOps.Tanh({ x }),
  GeluExact: (x) => nn.gelu(x),
  GeluApproximate: (x) => nn.gelu(x, { approximate: true }),
  _FusedHardSwish: (x) => x.multiply(rawOps.Relu6({ features: x.add(3) })).divide(6),
};

function fused(product: (x: Tensor, weights: Tensor, attrs: object) => Tensor, names: readonly string[]): Replacement {
  return {
    build([x, weights, ...rest], attrs) {
      const stages = attr.list(attr.string()).parse(attrs.fused_ops ?? [], 'fused_ops');
      const unknown = stages.find((stage) => !Object.hasOwn(STAGES, stage));
      if (unknown)
        throw unimplemented(`each fused op must be one of ${Object.keys(STAGES).join(', ')}, got '${unknown}'.`);
      const start = product(x, weights, Object.fromEntries(names.map((name) => [name, attrs[name]])));
      return [stages.reduce((value, stage) => STAGES[stage](value, () => rest.shift() as Tensor, attrs), start)];
    },
  };
}

const WINDOW = ['strides', 'padding', 'explicit_paddings', 'data_format', 'dilations'];
const depthwise = fused(
  (input, filter, attrs) => rawOps.DepthwiseConv2dNative({ input, filter, ...attrs } as never),
  WINDOW,
);

export const FUSED: Readonly<Record<string, Replacement>> = {
  _FusedConv2D: fused((input, filter, attrs) => rawOps.Conv2D({ input, filter, ...attrs } as never), WINDOW),
  _FusedDepthwiseConv2dNative: depthwise,
  FusedDepthwiseConv2dNative: depthwise,
  _FusedMatMul: fused((a, b, attrs) => rawOps.MatMul({ a, b, ...attrs }), ['transpose_a', 'transpose_b']),
  Prelu: { inputs: 2, build: ([x, alpha]) => [prelu(x, alpha)] },
};
