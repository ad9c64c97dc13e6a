// The attention kernels against the op's general expansion, which float64 takes.
import { currentBackend } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const normal = (shape, seed) => tf.random.statelessNormal(shape, [seed, 0]);

function attend(operands, options) {
  const { value, pullBack } = tf.vjp((all) => tf.nn.dotProductAttention(...all, options), operands);
  return [value, ...pullBack(normal(value.shape, 9).cast(value.dtype))];
}

test.each([
  { queries: 70, keys: 70, causal: true },
  { queries: 33, keys: 150, width: 5, valueWidth: 70 },
  { queries: 40, keys: 9, causal: true, batch: 1, heads: 3 },
  { queries: 1, keys: 1, width: 80 },
  { queries: 45, keys: 37, mask: [2, 1, 1, 37] },
  { queries: 45, keys: 37, mask: [2, 2, 45, 1] },
  { queries: 36, keys: 36, mask: [36, 36], causal: true },
])('%j', ({ queries, keys, batch = 2, heads = 2, width = 16, valueWidth = 24, causal, mask }) => {
  const shapes = [
    [queries, width],
    [keys, width],
    [keys, valueWidth],
  ];
  const operands = shapes.map(([positions, last], index) => normal([batch, positions, heads, last], index));
  const options = { causal, mask: mask && normal(mask, 5).greater(0) };
  const expected = attend(
    operands.map((operand) => operand.cast('float64')),
    options,
  );
  const traced = tf.function((...all) => attend(all, options));
  expect(/^attentionGradient /m.test(traced.explain(...operands))).toBe(currentBackend().extras.includes('attention'));
  for (const results of [attend(operands, options), traced(...operands)]) {
    results.forEach((result, index) => {
      expect(result.cast('float64').subtract(expected[index]).abs().reduceMax().item()).toBeLessThan(2e-5);
    });
  }
});

test('shapes that do not fit are refused', () => {
  const [query, key] = [tf.ones([1, 2, 3, 4]), tf.ones([1, 5, 3, 4])];
  expect(() => tf.nn.dotProductAttention(query, key, query)).toThrow('[n,keys,heads,e]');
  expect(() => tf.nn.dotProductAttention(query, key, key, { mask: [true, false] })).toThrow('broadcast to [1,3,2,5]');
});
