import * as tf from 'tensorloom';
import { beforeEach, expect, test } from 'vitest';

beforeEach(() => tf.random.setSeed(1));

const random = (shape, dtype = 'float64') => tf.random.normal(shape, { dtype });

function expectClose(got, want, tolerance = 1e-10) {
  expect(got.shape).toEqual(want.shape);
  const error = got.cast('float64').subtract(want).abs().reduceMax().item();
  expect(error).toBeLessThanOrEqual(tolerance * Math.max(1, want.abs().reduceMax().item()));
}

/** Convolution as patches times a matrix, which shares no kernel with the real one. */
function byPatches(x, w, { strides = 1, dilations = 1, padding = 'VALID' }) {
  const [height, width, , filters] = w.shape;
  const patches = tf.rawOps.ExtractImagePatches({
    ...{ images: x, ksizes: [1, height, width, 1], padding },
    ...{ strides: [1, strides, strides, 1], rates: [1, dilations, dilations, 1] },
  });
  return patches.matmul(w.reshape([-1, filters]));
}

test.each([
  [[8, 33, 29, 24], [3, 3, 24, 40], { padding: 'SAME' }],
  [[4, 64, 50, 3], [7, 5, 3, 32], { strides: 2, padding: 'SAME' }],
  [[16, 28, 28, 1], [3, 3, 1, 20], {}],
  [[4, 40, 40, 17], [3, 3, 17, 19], { dilations: 3 }],
  [[8, 20, 20, 64], [1, 1, 64, 96], { strides: 2 }],
])('a large conv2d of %j by %j, and its gradients, in float32 and float64', (image, filter, options) => {
  const inputs = [random(image), random(filter)];
  const both = (convolve, given) => {
    const { value, pullBack } = tf.vjp(([x, w]) => convolve(x, w, options), given);
    return [value, ...pullBack(tf.range(value.size).reshape(value.shape).cast('float64').sin().cast(value.dtype))];
  };
  const want = both(byPatches, inputs);
  both(tf.nn.conv2d, inputs).forEach((got, i) => expectClose(got, want[i]));
  both(
    tf.nn.conv2d,
    inputs.map((each) => each.cast('float32')),
  ).forEach((got, i) => expectClose(got, want[i], 2e-5));
});

test('channels-first convolution and pooling agree with channels-last', () => {
  const [x, w] = [random([2, 9, 7, 4]), random([3, 2, 4, 5])];
  const first = (image) => image.transpose({ perm: [0, 3, 1, 2] });
  const options = { strides: [2, 1], padding: 'SAME' };
  for (const [fn, second] of [
    [tf.nn.conv2d, w],
    [tf.nn.depthwiseConv2d, w],
    [tf.nn.maxPool, [3, 2]],
    [tf.nn.avgPool, [3, 2]],
  ]) {
    expectClose(fn(first(x), second, { ...options, dataFormat: 'NCHW' }), first(fn(x, second, options)));
  }
});

test('one spatial dimension works in both formats', () => {
  const x = tf.constant([1, 2, 3, 4, 5], { shape: [1, 5, 1] });
  const w = tf.constant([1, 10], { shape: [2, 1, 1] });
  const values = (y) => [...y.data()];
  expect(values(tf.nn.convolution(x, w, { dilations: 2 }))).toEqual([31, 42, 53]);
  expect(
    values(
      tf.nn.conv1d(x.reshape([1, 1, 5]), w, {
        dataFormat: 'NCW',
        padding: [
          [0, 0],
          [0, 0],
          [1, 0],
        ],
        strides: 2,
      }),
    ),
  ).toEqual([10, 32, 54]);
  expect(values(tf.nn.maxPool1d(x, 2, { padding: 'SAME' }))).toEqual([2, 4, 5]);
  expect(values(tf.nn.avgPool(x, 2, { strides: 1 }))).toEqual([1.5, 2.5, 3.5, 4.5]);
});

test.each([1, 2, 3])('the transposed convolution in %i dimensions is the adjoint', (rank) => {
  const [x, w] = [random([2, ...Array(rank).fill(5), 3]), random([...Array(rank).fill(3), 3, 4])];
  const y = tf.nn.convolution(x, w, { strides: 2, padding: 'SAME' });
  const v = random(y.shape);
  const transposed = tf.function((u, like) => tf.nn[`conv${rank}dTranspose`](u, w, tf.shape(like), { strides: 2 }), {
    inputSignature: [v, x].map(({ dtype, shape }) => ({ dtype, shape: shape.with(0, -1) })),
  });
  expectClose(transposed(v, x).multiply(x).reduceSum(), y.multiply(v).reduceSum());
});

test('a separable convolution is a full one with a factored filter', () => {
  const [x, depthwise, pointwise] = [random([1, 6, 6, 2]), random([3, 3, 2, 1]), random([1, 1, 2, 5])];
  expectClose(tf.nn.separableConv2d(x, depthwise, pointwise), tf.nn.conv2d(x, depthwise.multiply(pointwise)));
});

test('morphology reflects its filter for erosion, and a tie sends the gradient to the first tap', () => {
  const x = tf.constant([3, 1, 4, 1], { shape: [1, 1, 4, 1] });
  const w = tf.constant([0, 1], { shape: [1, 2, 1] });
  expect([...tf.nn.dilation2d(x, w).data()]).toEqual([3, 5, 4]);
  expect([...tf.nn.erosion2d(x.add(1), w).data()]).toEqual([2, 1, 2]);
  expect([
    ...tf
      .grad((v) => tf.nn.dilation2d(v, tf.zerosLike(w)))(tf.onesLike(x))
      .data(),
  ]).toEqual([1, 1, 1, 0]);
});

test('NaN passes through maximum pooling and relu, and a large argmax pool finds its maxima', () => {
  expect([
    ...tf.nn
      .maxPool1d(tf.constant([1, NaN, 3, 2], { shape: [1, 4, 1] }), 2)
      .relu()
      .data(),
  ]).toEqual([NaN, 3]);
  const x = random([4, 50, 50, 20], 'float32');
  const { output, argmax } = tf.nn.maxPoolWithArgmax(x, 3, { strides: 2, includeBatchInIndex: true });
  expect(x.reshape([-1]).gather(argmax).data()).toEqual(output.data());
});

test('softmax and its cross-entropies take any axis and any leading dimensions', () => {
  const logits = random([2, 3, 4, 5]);
  const classes = tf.random.uniform([2, 4, 5], { maxval: 3, dtype: 'int32' });
  const labels = tf.oneHot(classes, 3, { axis: 1, dtype: 'float64' });
  const logProbabilities = logits.subtract(tf.reduceLogsumexp(logits, { axis: 1, keepdims: true }));
  const want = logProbabilities.multiply(labels).reduceSum({ axis: 1 }).negative();
  expectClose(logits.softmax({ axis: 1 }), logProbabilities.exp());
  expectClose(tf.nn.softmaxCrossEntropyWithLogits(labels, logits, { axis: 1 }), want);
  expectClose(tf.nn.sparseSoftmaxCrossEntropyWithLogits(classes, logits.transpose({ perm: [0, 2, 3, 1] })), want);
  expectClose(random([3, 50000], 'float32').softmax().reduceSum({ axis: 1 }), tf.ones([3], { dtype: 'float64' }), 1e-6);
});

test('binary losses are accurate at the extremes', () => {
  const logits = tf.constant([-1000, -20, 0, 1000]);
  const round = (losses) => losses.array().map((loss) => Number(loss.toPrecision(4)));
  expect(round(tf.nn.sigmoidCrossEntropyWithLogits([1, 0, 1, 1], logits))).toEqual([1000, 2.061e-9, 0.6931, 0]);
  expect(round(tf.nn.weightedCrossEntropyWithLogits([1, 0, 1, 0], logits, 2))).toEqual([2000, 2.061e-9, 1.386, 1000]);
  expect(round(tf.nn.logPoissonLoss([0, 3], [0, 1], { computeFullLoss: true }))).toEqual([1, 1.482]);
});

test('moments keep their precision far from zero, over millions of elements, and in half types', () => {
  const { mean, variance } = tf.nn.moments(random([2_000_000, 2], 'float32').add(3000), [0]);
  for (const value of mean.data()) expect(value).toBeCloseTo(3000, 2);
  for (const value of variance.data()) expect(value).toBeCloseTo(1, 2);
  expect(tf.nn.moments(tf.fill([5000], 300, { dtype: 'float16' }), [0]).mean.item()).toBe(300);
});

test('dropout keeps the mean, shares its mask along a noise shape, and takes a tensor rate', () => {
  expect(
    tf.nn
      .dropout(tf.ones([200_000]), 0.25)
      .reduceMean()
      .item(),
  ).toBeCloseTo(1, 1);
  const rows = tf.nn.dropout(tf.ones([50, 3]), tf.constant(0.5), { noiseShape: [50, 1] }).reduceSum({ axis: 1 });
  expect(new Set(rows.data())).toEqual(new Set([0, 6]));
});

test('small helpers', () => {
  expect(tf.nn.crelu([-1, 2]).array()).toEqual([0, 2, 1, 0]);
  expect(tf.nn.zeroFraction([0, 1, 0, 0]).item()).toBe(0.75);
  expect(
    tf.nn
      .inTopK(
        [0, 7],
        [
          [1, 2, 0],
          [1, 2, 3],
        ],
        2,
      )
      .array(),
  ).toEqual([true, false]);
  expect(
    tf.nn
      .embeddingLookup(
        [
          [3, 4],
          [0, 1],
        ],
        [[0, 1]],
        { maxNorm: 2.5 },
      )
      .array(),
  ).toEqual([
    [
      [1.5, 2],
      [0, 1],
    ],
  ]);
  expectClose(tf.nn.gelu(tf.constant(1, { dtype: 'float64' })), tf.constant(0.8413447460685429, { dtype: 'float64' }));
  expect(tf.quantization.fakeQuantWithMinMaxVars([-5, 0.4, 1.6, 9], 0, 3, { numBits: 2 }).array()).toEqual([
    0, 0, 2, 3,
  ]);
});

test.each([
  [() => tf.nn.conv2d(tf.ones([5, 5, 3]), tf.ones([3, 3, 3, 1])), /conv2d: the input must have a batch/],
  [() => tf.nn.conv2d(tf.ones([1, 5, 5, 3]), tf.ones([3, 3, 2, 1])), /Conv2D: the input's channels/],
  [() => tf.nn.conv2d(tf.ones([1, 5, 5, 1]), tf.ones([3, 3, 1, 1]), { padding: 'same' }), /must be one of SAME, VALID/],
  [() => tf.nn.conv2d(tf.ones([1, 5, 5, 1]), tf.ones([3, 3, 1, 1]), { strides: 0 }), /at least 1, got 0/],
  [() => tf.nn.maxPool2d(tf.ones([1, 5, 5, 1]), [2, 2, 2]), /ksize must be a number/],
  [() => tf.nn.sparseSoftmaxCrossEntropyWithLogits([0, -1], tf.ones([2, 3])), /each label must be in \[0, 3\)/],
  [() => tf.nn.sigmoidCrossEntropyWithLogits([0, 1], tf.ones([2, 1])), /must match, got \[2\] and \[2,1\]/],
  [() => tf.nn.dropout([1], 1), /rate must be in \[0, 1\)/],
])('%s is refused', (call, message) => {
  expect(call).toThrow(expect.objectContaining({ code: 'InvalidArgument', message: expect.stringMatching(message) }));
});

test.each([
  [6, 0.5],
  [6, 0.75],
  [200, 0.6],
])('localResponseNormalization of %d channels with a beta of %d', (channels, beta) => {
  const x = random([2, 1, 3, channels]);
  const squares = x.square().pad([
    [0, 0],
    [0, 0],
    [0, 0],
    [1, 1],
  ]);
  const sums = tf.addN([0, 1, 2].map((start) => squares.slice([0, 0, 0, start], x.shape)));
  expectClose(tf.nn.localResponseNormalization(x, { depthRadius: 1, beta }), x.divide(sums.add(1).pow(beta)), 1e-7);
});

test('dilation2d of floats is that of integers', () => {
  const [x, w] = [
    [2, 11, 9, 3],
    [3, 2, 3],
  ].map((shape) => random(shape).multiply(50).cast('int32'));
  for (const options of [
    { padding: 'SAME', strides: [2, 1] },
    { dilations: [2, 3], strides: [1, 2] },
  ]) {
    const [ofFloats, ofIntegers] = ['float32', 'int32'].map((dtype) =>
      tf.nn.dilation2d(x.cast(dtype), w.cast(dtype), options),
    );
    expect(ofFloats.array()).toEqual(ofIntegers.array());
  }
});
