import * as tf from 'tensorloom';
import { floats, ints, opCase, positives, type BySize, type OpCase } from '../case.ts';

const rows = (by: BySize): number[] => by([4, 10], [1536, 1000]);
const images = (by: BySize, channels = 48): number[] => by([1, 8, 8, channels], [16, 45, 45, channels]);
const same = { padding: 'SAME' } as const;

function ofRows(name: 'relu' | 'gelu' | 'elu' | 'softplus' | 'softmax' | 'l2Loss', peer: string = name): OpCase {
  return opCase(
    name,
    (by) => ({ x: floats(rows(by)) }),
    ({ x }) => tf.nn[name](x),
    `tf.nn.${peer}(x)`,
  );
}

export default [
  ...(['relu', 'gelu', 'elu', 'softplus', 'softmax'] as const).map((name) => ofRows(name)),
  ofRows('l2Loss', 'l2_loss'),
  opCase(
    'sparse cross-entropy',
    (by) => ({ x: floats(rows(by)), y: ints([rows(by)[0]], 10) }),
    ({ x, y }) => tf.nn.sparseSoftmaxCrossEntropyWithLogits(y, x),
    'tf.nn.sparse_softmax_cross_entropy_with_logits(y, x)',
  ),
  opCase(
    'dropout',
    (by) => ({ x: floats(rows(by)) }),
    ({ x }) => tf.nn.dropout(x, 0.3),
    'tf.nn.dropout(x, 0.3)',
  ),
  opCase(
    'biasAdd',
    (by) => ({ x: floats(images(by)), b: floats([48]) }),
    ({ x, b }) => tf.nn.biasAdd(x, b),
    'tf.nn.bias_add(x, b)',
  ),
  opCase(
    'moments',
    (by) => ({ x: floats(images(by)) }),
    ({ x }) => tf.nn.moments(x, [0, 1, 2]),
    'tf.nn.moments(x, [0, 1, 2])',
  ),
  opCase(
    'batchNormalization',
    (by) => ({ x: floats(images(by)), p: positives([48]) }),
    ({ x, p }) => tf.nn.batchNormalization(x, p, p, p, p, 1e-3),
    'tf.nn.batch_normalization(x, p, p, p, p, 1e-3)',
  ),
  opCase(
    'localResponseNormalization',
    (by) => ({ x: floats(images(by)) }),
    ({ x }) => tf.nn.localResponseNormalization(x),
    'tf.nn.lrn(x)',
  ),
  opCase(
    'conv2d',
    (by) => ({ x: floats(images(by)), w: floats([3, 3, 48, 80]) }),
    ({ x, w }) => tf.nn.conv2d(x, w, same),
    "tf.nn.conv2d(x, w, 1, 'SAME')",
  ),
  opCase(
    'conv2d, 7x7 of 3 channels',
    (by) => ({ x: floats(by([1, 16, 16, 3], [4, 200, 200, 3])), w: floats([7, 7, 3, 64]) }),
    ({ x, w }) => tf.nn.conv2d(x, w, { strides: 2, ...same }),
    "tf.nn.conv2d(x, w, 2, 'SAME')",
  ),
  opCase(
    'conv1d',
    (by) => ({ x: floats(by([1, 16, 64], [16, 1000, 64])), w: floats([5, 64, 96]) }),
    ({ x, w }) => tf.nn.conv1d(x, w),
    "tf.nn.conv1d(x, w, 1, 'VALID')",
  ),
  opCase(
    'conv3d',
    (by) => ({ x: floats(by([1, 4, 4, 4, 16], [2, 20, 30, 30, 16])), w: floats([3, 3, 3, 16, 32]) }),
    ({ x, w }) => tf.nn.conv3d(x, w, same),
    "tf.nn.conv3d(x, w, [1] * 5, 'SAME')",
  ),
  opCase(
    'conv2dTranspose',
    (by) => ({ x: floats(images(by)), w: floats([4, 4, 32, 48]) }),
    ({ x, w }, by) => tf.nn.conv2dTranspose(x, w, by([1, 16, 16, 32], [16, 90, 90, 32]), { strides: 2 }),
    'tf.nn.conv2d_transpose(x, w, by([1, 16, 16, 32], [16, 90, 90, 32]), 2)',
  ),
  opCase(
    'depthwiseConv2d',
    (by) => ({ x: floats(images(by)), w: floats([3, 3, 48, 1]) }),
    ({ x, w }) => tf.nn.depthwiseConv2d(x, w, same),
    "tf.nn.depthwise_conv2d(x, w, [1] * 4, 'SAME')",
  ),
  opCase(
    'dilation2d',
    (by) => ({ x: floats(images(by, 8)), w: floats([3, 3, 8]) }),
    ({ x, w }) => tf.nn.dilation2d(x, w, same),
    "tf.nn.dilation2d(x, w, [1] * 4, 'SAME', 'NHWC', [1] * 4)",
  ),
  opCase(
    'maxPool2d',
    (by) => ({ x: floats(images(by)) }),
    ({ x }) => tf.nn.maxPool2d(x, 3, { strides: 2, ...same }),
    "tf.nn.max_pool2d(x, 3, 2, 'SAME')",
  ),
  opCase(
    'avgPool2d',
    (by) => ({ x: floats(images(by)) }),
    ({ x }) => tf.nn.avgPool2d(x, 2),
    "tf.nn.avg_pool2d(x, 2, 2, 'VALID')",
  ),
  opCase(
    'fakeQuantWithMinMaxArgs',
    (by) => ({ x: floats(rows(by)) }),
    ({ x }) => tf.quantization.fakeQuantWithMinMaxArgs(x),
    'tf.quantization.fake_quant_with_min_max_args(x)',
  ),
];
