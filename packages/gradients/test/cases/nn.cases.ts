import { each } from './each.ts';
import { NO_GRADIENT, complex, fixed, floats, ints, longs, positive, separated, uniform } from './inputs.ts';

const all = (value, rank = 2) => [1, ...Array(rank).fill(value), 1];

function attentions() {
  return [false, true].map((causal) => ({
    query: uniform([1, 2, 2, 2]),
    key: uniform([1, 3, 2, 2]),
    value: uniform([1, 3, 2, 1]),
    masks: causal ? [] : [[true, false, true]],
    scale: 0.7,
    causal,
  }));
}

/** A convolution and its two gradient ops, on an input, a filter and an output of these shapes. */
function convolutions([forward, byInput, byFilter], rows) {
  return {
    [forward]: rows.map(([x, w, , attrs]) => ({ input: uniform(x), filter: uniform(w), ...attrs })),
    [byInput]: rows.map(([x, w, y, attrs]) => ({
      input_sizes: ints(x),
      filter: uniform(w),
      out_backprop: uniform(y),
      ...attrs,
    })),
    [byFilter]: rows.map(([x, w, y, attrs]) => ({
      input: uniform(x),
      filter_sizes: ints(w),
      out_backprop: uniform(y),
      ...attrs,
    })),
  };
}

const planar = { ksize: [1, 3, 2, 1], strides: [1, 2, 1, 1], padding: 'SAME' };
const volumetric = { ksize: all(2, 3), strides: [1, 1, 2, 1, 1], padding: 'VALID' };
const channelsFirst = { ksize: [1, 1, 2, 2], strides: [1, 1, 1, 2], padding: 'VALID', data_format: 'NCHW' };
const [image, pooled, volume, pooledVolume] = [
  [1, 3, 3, 2],
  [1, 2, 3, 2],
  [1, 3, 2, 3, 1],
  [1, 2, 1, 2, 1],
];
const windowTensors = { ksize: ints(planar.ksize), strides: ints(planar.strides), padding: 'SAME' };
const sliding = { strides: all(1), rates: [1, 2, 1, 1], padding: 'SAME' };
const morphology = () => ({ input: separated(image), filter: uniform([2, 2, 2], -1e-3, 1e-3), ...sliding });
const batchNorm = (attrs, x = [2, 2, 2, 3]) => ({
  ...{ x: uniform(x), scale: positive([3]), offset: uniform([3]), mean: uniform([3]), variance: positive([3]) },
  ...attrs,
});

export default {
  ...each('Relu Relu6 LeakyRelu Elu Selu Softplus Softsign', [{ features: separated([8]).multiply(5) }]),
  _Gelu: [false, true].map((approximate) => ({ features: separated([6]), approximate })),
  ...each('ReluGrad Relu6Grad LeakyReluGrad SoftplusGrad SoftsignGrad', [
    { gradients: uniform([6]), features: separated([6]) },
  ]),
  ...each('EluGrad SeluGrad', [{ gradients: uniform([6]), outputs: separated([6]) }]),
  ...each(
    'TanhGrad SigmoidGrad SqrtGrad RsqrtGrad ReciprocalGrad',
    [positive, complex].map((make) => ({ y: make([3]), dy: make([3]) })),
  ),
  ...each('Softmax LogSoftmax', [{ logits: uniform([2, 3, 4]) }]),
  SoftmaxCrossEntropyWithLogits: [
    { features: uniform([3, 4]), labels: positive([3, 4]) },
    { features: uniform([3, 4]), labels: positive([1, 4]) },
  ],
  SparseSoftmaxCrossEntropyWithLogits: [{ features: uniform([3, 4]), labels: ints([3, 0, 1]) }],
  L2Loss: [{ t: uniform([2, 3]) }],
  ...each(
    'BiasAdd',
    ['NHWC', 'NCHW'].map((data_format) => ({ value: uniform([2, 3, 3]), bias: uniform([3]), data_format })),
  ),
  BiasAddGrad: [{ out_backprop: uniform([2, 3, 2]), data_format: 'NCHW' }],
  _Attention: attentions(),
  _AttentionGradient: attentions().map((args) => ({ gradient: uniform([1, 2, 2, 1]), ...args })),
  _Normalize: [[0], [-1], [0, 2]].map((axes) => ({ x: separated([3, 3, 4]), axes, epsilon: 0.1 })),
  ...each('FusedBatchNorm FusedBatchNormV3', [
    batchNorm({ exponential_avg_factor: 0.25 }),
    batchNorm({ data_format: 'NCHW' }, [2, 3, 2, 2]),
    batchNorm({ is_training: false }),
  ]),
  FusedBatchNormGradV3: [true, false].map((is_training) => ({
    ...{ y_backprop: uniform([2, 2, 1, 3]), x: uniform([2, 2, 1, 3]), scale: positive([3]), is_training },
    ...{ reserve_space_1: uniform([3]), reserve_space_2: positive([3]), reserve_space_3: fixed(floats([])) },
  })),
  LRN: [{ input: uniform([1, 1, 2, 5]), depth_radius: 1, beta: 0.75 }],
  LRNGrad: [
    { input_grads: uniform([1, 1, 2, 4]), input_image: uniform([1, 1, 2, 4]), output_image: uniform([1, 1, 2, 4]) },
  ],

  ...convolutions(
    ['Conv2D', 'Conv2DBackpropInput', 'Conv2DBackpropFilter'],
    [
      [[2, 5, 4, 2], [3, 2, 2, 3], [2, 3, 4, 3], { strides: [1, 2, 1, 1], padding: 'SAME' }],
      [[1, 6, 6, 2], [2, 2, 2, 2], [1, 2, 3, 2], { strides: [1, 2, 1, 1], dilations: [1, 2, 3, 1], padding: 'VALID' }],
      [[1, 4, 4, 6], [2, 2, 2, 9], [1, 4, 4, 9], { strides: all(1), dilations: all(2), padding: 'SAME' }],
      [
        [1, 2, 4, 3],
        [2, 2, 2, 3],
        [1, 3, 4, 4],
        { strides: all(1), padding: 'EXPLICIT', explicit_paddings: [0, 0, 0, 0, 1, 0, 0, 2], data_format: 'NCHW' },
      ],
    ],
  ),
  ...convolutions(
    ['DepthwiseConv2dNative', 'DepthwiseConv2dNativeBackpropInput', 'DepthwiseConv2dNativeBackpropFilter'],
    [
      [[2, 4, 5, 3], [2, 2, 3, 1], [2, 2, 5, 3], { strides: [1, 2, 1, 1], padding: 'SAME' }],
      [[1, 5, 5, 2], [2, 2, 2, 3], [1, 3, 3, 6], { strides: all(1), dilations: all(2), padding: 'VALID' }],
    ],
  ),
  ...convolutions(
    ['Conv3D', 'Conv3DBackpropInputV2', 'Conv3DBackpropFilterV2'],
    [
      [
        [1, 3, 4, 3, 2],
        [2, 2, 2, 2, 2],
        [1, 3, 2, 3, 2],
        { strides: [1, 1, 2, 1, 1], dilations: [1, 2, 1, 1, 1], padding: 'SAME' },
      ],
    ],
  ),
  Dilation2D: [morphology()],
  ...each('Dilation2DBackpropInput Dilation2DBackpropFilter', [{ ...morphology(), out_backprop: uniform(image) }]),
  ExtractImagePatches: [{ images: uniform(image), ksizes: all(2), ...sliding }],

  MaxPool: [
    { input: separated(image), ...planar },
    { input: separated([1, 2, 3, 4]), ...channelsFirst },
    { input: separated([1, 2, 1, 6]), ksize: [1, 1, 1, 3], strides: [1, 1, 1, 3], padding: 'VALID' },
  ],
  MaxPoolWithArgmax: [{ input: separated(image), ...planar }],
  MaxPoolV2: [{ input: separated(image), ...windowTensors }],
  AvgPool: [
    { value: uniform(image), ...planar },
    { value: uniform([1, 2, 3, 4]), ...channelsFirst },
  ],
  ...each('MaxPool3D AvgPool3D', [{ input: separated(volume), ...volumetric }]),
  MaxPoolGrad: [{ orig_input: separated(image), orig_output: uniform(pooled), grad: uniform(pooled), ...planar }],
  MaxPoolGradV2: [
    { orig_input: separated(image), orig_output: uniform(pooled), grad: uniform(pooled), ...windowTensors },
  ],
  MaxPool3DGrad: [
    { orig_input: separated(volume), orig_output: uniform(pooledVolume), grad: uniform(pooledVolume), ...volumetric },
  ],
  MaxPoolGradWithArgmax: [
    {
      input: uniform(image),
      grad: uniform(pooled),
      argmax: longs([0, 1, 2, 3, 2, 3, 12, 13, 16, 17, 16, 17]).reshape(pooled),
      ...planar,
    },
  ],
  AvgPoolGrad: [{ orig_input_shape: ints(image), grad: uniform(pooled), ...planar }],
  AvgPool3DGrad: [{ orig_input_shape: ints(volume), grad: uniform(pooledVolume), ...volumetric }],

  InTopKV2: NO_GRADIENT,
  // These are steps, whose gradient is by convention not their derivative. The recorded cases check it.
  ...each('FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel', NO_GRADIENT),
  ...each(
    'FakeQuantWithMinMaxArgsGradient FakeQuantWithMinMaxVarsGradient FakeQuantWithMinMaxVarsPerChannelGradient',
    NO_GRADIENT,
  ),
};
