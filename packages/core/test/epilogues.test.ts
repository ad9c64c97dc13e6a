// Work that a product's kernel takes over, and weights that it keeps packed, against the same ops in float64.
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';

let seed = 0;
const normal = (...shape) => tf.random.statelessNormal(shape, [++seed, 1]);
const wide = (tensors) => tensors.map((tensor) => tensor.cast('float64'));
const kindsOf = (listing) => listing.match(/^(loop|matmul|convolution\w*|pad)\b/gm);

function expectClose(actual, expected) {
  const gap = actual.cast('float64').subtract(expected).abs().reduceMax().item();
  expect(actual.shape).toEqual(expected.shape);
  expect(gap).toBeLessThan(1e-5 * Math.max(1, expected.abs().reduceMax().item()));
}

const conv = (options) => (x, w) => tf.nn.conv2d(x, w, { padding: 'SAME', ...options });
const PRODUCTS = [
  ['a product', tf.matmul, [37, 600], [600, 200]],
  ['a product of one row', tf.matmul, [1, 300], [300, 90]],
  ['a product of a few long rows', tf.matmul, [3, 9000], [9000, 9]],
  ['a transposed product', (a, b) => tf.matmul(a, b, { transposeB: true }), [70, 50], [130, 50]],
  ['dot products', (a, b) => tf.matmul(a, b, { transposeB: true }), [2, 9000], [20, 9000]],
  ['a pointwise convolution', conv(), [2, 9, 9, 40], [1, 1, 40, 150]],
  ['a strided convolution', conv({ strides: 2 }), [1, 15, 15, 20], [3, 3, 20, 140]],
  ['a grouped convolution', conv(), [1, 8, 8, 12], [2, 2, 4, 30]],
  ["Winograd's method", conv(), [2, 13, 11, 32], [3, 3, 32, 48]],
  ["Winograd's method on few pixels", conv(), [1, 7, 7, 256], [3, 3, 256, 80]],
  ['a depthwise convolution', (x, w) => tf.nn.depthwiseConv2d(x, w, { padding: 'SAME' }), [2, 9, 9, 21], [3, 3, 21, 1]],
  [
    'a transposed convolution',
    (x, w) => tf.nn.conv2dTranspose(x, w, [1, 10, 10, 70], { strides: 2, padding: 'SAME' }),
    [1, 5, 5, 9],
    [3, 3, 70, 9],
  ],
];

describe.each(PRODUCTS)('%s', (_, product, left, right) => {
  const [x, w] = [normal(...left), normal(...right).multiply(0.1)];
  const { shape } = product(x, w);
  const others = [normal(shape.at(-1)), normal(shape.at(-1)), normal(...shape)];
  const finished = (a, b, mean, gain, residual) =>
    tf.nn.relu6(residual.add(product(a, b).subtract(mean).multiply(gain).add(0.5)));

  test('does its normalisation, residual and ReLU itself, before and after its weights are packed', () => {
    const [traced, expected] = [tf.function(finished), finished(...wide([x, w, ...others]))];
    for (let run = 0; run < 3; run++) expectClose(traced(x, w, ...others), expected);
    expect(kindsOf(traced.explain(x, w, ...others)).at(-1)).not.toBe('loop');
  });

  test('sees each change to its weights', async () => {
    const weights = new tf.Variable(w.multiply(1));
    const run = tf.function(() => product(x, weights));
    const update = tf.function(() => {
      const twice = [product(x, weights), product(x.negative(), weights)];
      weights.assign(weights.multiply(-2));
      return twice[0];
    });
    for (let round = 0; round < 3; round++) {
      const expected = product(...wide([x, weights]));
      for (const result of [run(), run(), await run.async(), await update.async()]) expectClose(result, expected);
    }
  });

  test('keeps NaN through its ReLU', () => {
    const result = tf.function(finished)(tf.fill(left, NaN), w, ...others);
    expect(tf.math.isNan(result).reduceAll().item()).toBe(true);
  });
});

test('a sum that is used twice is not taken over', () => {
  const both = (x, w, bias) => [tf.nn.relu(x.matmul(w).add(bias)), x.matmul(w)];
  const args = [normal(4, 5), normal(5, 16), normal(16)];
  const expected = both(...wide(args));
  tf.function(both)(...args).forEach((result, index) => expectClose(result, expected[index]));
});

test('two products that are added, and bounds that cross, give what they say', () => {
  const crossed = (x, v, w) =>
    x.matmul(v).multiply(2).add(x.matmul(w).add(1)).minimum(-1).maximum(1).add(x.matmul(v.negative()));
  const args = [normal(4, 5), normal(5, 16), normal(5, 16)];
  expectClose(tf.function(crossed)(...args), crossed(...wide(args)));
});

test('zeros around an image become the padding of its convolution', () => {
  const padded = (x, w) =>
    tf.nn.conv2d(
      tf.pad(x, [
        [0, 0],
        [0, 1],
        [4, 2],
        [0, 0],
      ]),
      w,
      { strides: 2, padding: 'VALID' },
    );
  const args = [normal(1, 6, 6, 3), normal(3, 3, 3, 4)];
  const traced = tf.function(padded);
  expectClose(traced(...args), padded(...wide(args)));
  expect(kindsOf(traced.explain(...args))).toEqual(['convolution']);
});

test('plans share one packed copy, which goes with its tensor', () => {
  const w = normal(512, 512);
  const before = tf.memory().liveBytes;
  for (const rows of [20, 30, 40, 50]) {
    using x = tf.ones([rows, 512]);
    tf.matmul(x, w).dispose();
  }
  expect(Math.round((tf.memory().liveBytes - before) / 2 ** 20)).toBeLessThanOrEqual(1);
  const held = tf.memory().liveBytes;
  w.dispose();
  expect(held - tf.memory().liveBytes).toBe(2 * 2 ** 20);
});
