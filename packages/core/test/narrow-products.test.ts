// Products of bfloat16, which a CPU with instructions for them runs without widening.
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const normal = (shape, seed) => tf.random.statelessNormal(shape, [seed, 2]);
const conv = (options) => (x, w) => tf.nn.conv2d(x, w, { padding: 'SAME', ...options });

test.each([
  ['a product', tf.matmul, [70, 301], [301, 90]],
  ['a transposed product', (a, b) => tf.matmul(a, b, { transposeA: true, transposeB: true }), [301, 70], [90, 301]],
  ['a convolution', conv(), [2, 14, 13, 24], [3, 3, 24, 40]],
  ['a strided convolution of an image', conv({ strides: 2 }), [2, 45, 45, 3], [7, 7, 3, 24]],
  ['a dilated convolution', conv({ dilations: 3 }), [2, 14, 13, 24], [3, 3, 24, 40]],
  ['a convolution of sequences', (x, w) => tf.nn.conv1d(x, w, { padding: 'VALID' }), [4, 200, 30], [5, 30, 20]],
])('%s and its gradients are within the rounding of their results', (_, product, left, right) => {
  const rounded = (x) => x.cast('bfloat16').cast('float32');
  const [x, w] = [normal(left, 1), normal(right, 2).multiply(0.1)].map(rounded);
  const { shape } = product(x, w);
  const [bias, residual, upstream] = [shape.slice(-1), shape, shape].map((each, seed) =>
    rounded(normal(each, 3 + seed)),
  );
  const inDType = (dtype) =>
    tf.function((...operands) => {
      const layer = ([a, b]) => product(a.cast(dtype), b.cast(dtype)).add(bias.cast(dtype)).add(residual.cast(dtype));
      const { value, pullBack } = tf.vjp(layer, operands);
      return [tf.nn.relu(value), ...pullBack(upstream.cast(dtype))];
    });
  const [expected, narrow] = [inDType('float32')(x, w), inDType('bfloat16')];
  for (let run = 0; run < 3; run++) {
    narrow(x, w).forEach((result, index) => {
      const gap = result.cast('float32').subtract(expected[index]).abs().reduceMax().item();
      expect(gap).toBeLessThan(2 ** -7 * expected[index].abs().reduceMax().item());
    });
  }
  expect(
    tf.math
      .isNan(narrow(tf.fill(left, NaN), w)[0])
      .reduceAll()
      .item(),
  ).toBe(true);
});
