import * as tf from 'tensorloom';
import { beforeEach, describe, expect, test } from 'vitest';
import { counting, expectInvalid } from './modes.ts';

const { random } = tf;
const COUNT = 200_000;
/** Kolmogorov's statistic exceeds this once in a thousand, if the distribution is right. */
const CRITICAL_GAP = 1.95 / Math.sqrt(COUNT);

beforeEach(() => random.setSeed(7));

/** The greatest gap between the share of samples up to each point, and the chance of one. */
function gapFrom(samples, points, chanceUpTo) {
  const sorted = samples.cast('float64').reshape([-1]).sort();
  const at = points ?? sorted;
  const shares = tf.searchsorted(sorted, at, { side: 'right' }).cast('float64').divide(COUNT);
  return shares.subtract(chanceUpTo(at)).abs().reduceMax().item();
}

const doubles = (value) => tf.constant(value, { dtype: 'float64' });
const normalChance = (x) => x.divide(Math.SQRT2).erf().add(1).divide(2);
const truncatedChance = (x) => x.divide(Math.SQRT2).erf().divide(0.9544997361036416).add(1).divide(2);

const DRAWS = {
  uniform: () => random.uniform([20]),
  integers: () => random.uniform([20], { maxval: 1000, dtype: 'int32' }),
  normal: () => random.normal([20]),
  truncatedNormal: () => random.truncatedNormal([20]),
  shuffle: () => random.shuffle(counting(20)),
  categorical: () => random.categorical([[0, 0, 0]], 30),
  gamma: () => random.gamma([20], 2),
  poisson: () => random.poisson([20], [3, 30]),
  randomCrop: () => tf.image.randomCrop(counting(999, 99), [1, 1]),
};

test.each(Object.keys(DRAWS))('one setSeed makes %s repeat, eager or traced', (name) => {
  const twice = (draw, seed) => {
    random.setSeed(seed);
    return [draw().array(), draw().array()];
  };
  const first = twice(DRAWS[name], 1);
  expect(first[0]).not.toEqual(first[1]);
  expect(twice(DRAWS[name], 1)).toEqual(first);
  expect(twice(tf.function(DRAWS[name]), 1)).toEqual(first);
  expect(twice(DRAWS[name], 2)).not.toEqual(first);
});

describe.each(['float32', 'float64'])('the distribution in %s', (dtype) => {
  test.each([
    ['uniform', () => random.uniform([COUNT], { minval: -1, maxval: 3, dtype }), (x) => x.add(1).divide(4)],
    [
      'normal',
      () => random.normal([COUNT], { mean: 1, stddev: 2, dtype }),
      (x) => normalChance(x.subtract(1).divide(2)),
    ],
    ['truncatedNormal', () => random.truncatedNormal([COUNT], { dtype }), truncatedChance],
    ['statelessTruncatedNormal', () => random.statelessTruncatedNormal([COUNT], [1, 2], { dtype }), truncatedChance],
  ])('of %s is right', (_, draw, chanceUpTo) => {
    expect(gapFrom(draw(), null, chanceUpTo)).toBeLessThan(CRITICAL_GAP);
  });

  test.each([0.1, 1, 2.5, 1e4])('of gamma is right for an alpha of %f', (alpha) => {
    const samples = random.gamma([COUNT], alpha, { beta: 2, dtype });
    expect(gapFrom(samples, null, (x) => tf.math.igamma(doubles(alpha), x.multiply(2)))).toBeLessThan(CRITICAL_GAP);
  });

  test.each([0.01, 3, 9.99, 10, 47.5, 1e5])('of poisson is right for a rate of %f', (rate) => {
    const counts = tf.linspace(doubles(-5), doubles(5), 101).multiply(Math.sqrt(rate)).add(rate).floor().maximum(0);
    const chanceUpTo = (count) => tf.math.igammac(count.add(1), doubles(rate));
    expect(gapFrom(random.poisson([COUNT], rate, { dtype }), counts, chanceUpTo)).toBeLessThan(CRITICAL_GAP);
  });
});

test('categorical follows the logits, however large, and never draws an impossible class', () => {
  const logits = tf.log([[0, 0.1, 0.6, 0, 0.3, 0]]).add(500);
  const samples = random.categorical(logits, COUNT, { dtype: 'int32' });
  expect(new Set(samples.data())).toEqual(new Set([1, 2, 4]));
  expect(gapFrom(samples, doubles([1, 2]), () => doubles([0.1, 0.7]))).toBeLessThan(CRITICAL_GAP);
});

test.each([
  ['float16', 0, 3],
  ['float16', 100, 101],
  ['bfloat16', 0, 1],
  ['bfloat16', -9, -8],
  ['float32', 1e6, 1e6 + 1],
  ['float64', 2 ** 50, 2 ** 50 + 1],
  ['uint8', 250, 256],
  ['int16', -3, 3],
  ['int64', 2 ** 40, 2 ** 40 + 3],
])('uniform %s stays in [%f, %f)', (dtype, minval, maxval) => {
  const draw = () => random.uniform([COUNT], { minval, maxval, dtype });
  for (const samples of [draw(), tf.function(draw)()]) {
    expect(samples.dtype).toBe(dtype);
    expect(samples.cast('float64').reduceMin().item()).toBe(minval);
    expect(samples.cast('float64').reduceMax().item()).toBeLessThan(maxval);
  }
});

test('parameters add their shape to that of the samples', () => {
  expect(random.gamma([5], [[1], [2]], { beta: [1, 2, 3] }).shape).toEqual([5, 2, 3]);
  expect(random.poisson([2], [0, 0, 0], { dtype: 'int32' }).array()).toEqual([
    [0, 0, 0],
    [0, 0, 0],
  ]);
});

test('a gamma sample follows alpha along its quantile', () => {
  const alpha = doubles([0.3, 1, 2.5, 40]);
  const tape = new tf.GradientTape();
  const samples = tape.record(() => {
    tape.watch(alpha);
    return random.gamma([], alpha);
  });
  const [slope] = tape.gradient(samples, [alpha]);
  const quantile = (step) => tf.math.igamma(alpha.add(step), samples.add(slope.multiply(step)));
  expect(quantile(1e-5).subtract(quantile(-1e-5)).abs().reduceMax().item() / 2e-5).toBeLessThan(1e-6);
});

test('bad parameters are refused', () => {
  expectInvalid(() => random.uniform([2], { dtype: 'int32' }), /'maxval' is required/);
  expectInvalid(() => random.uniform([2], { minval: 3, maxval: 3, dtype: 'int32' }), /empty range/);
  expectInvalid(() => random.statelessNormal([2], [1, 2, 3]), /shape \[2\]/);
  expectInvalid(() => random.gamma([2], 0), /positive/);
  expectInvalid(() => random.poisson([2], NaN), /zero or more/);
  expectInvalid(() => random.categorical([[-Infinity, -Infinity]], 1), /finite entry/);
  expectInvalid(() => random.categorical([[0]], -1), /negative/);
});
