import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { counting, expectElements, expectInEveryMode, expectInvalid, ints } from './modes.ts';

// prettier-ignore
const matrix = tf.constant([[3, 0, 3], [1, 4, 2]]);
const whole = (x) => x.cast('int32');
const close = (values) => values.map((value) => expect.closeTo(value, 5));

// prettier-ignore
test.each([
  ['cumsum', (x) => x.cumsum({ axis: 1, exclusive: true, reverse: true }), [[3, 3, 0], [6, 2, 0]]],
  ['cumprod', (x) => x.cumprod(), [[3, 0, 3], [3, 0, 6]]],
  ['sort', (x) => x.sort({ axis: 0, direction: 'DESCENDING' }), [[3, 4, 3], [1, 0, 2]]],
  ['argsort', (x) => x.argsort(), [[1, 0, 2], [0, 2, 1]]],
  ['topK', (x) => Object.values(x.topK(2)), [[[3, 3], [4, 2]], [[0, 2], [1, 2]]]],
  ['invertPermutation', (x) => tf.math.invertPermutation(x.get(1).argsort()), [0, 2, 1]],
  ['searchsorted', (x) => tf.searchsorted([0, 2, 3], x, { side: 'right' }), [[3, 1, 3], [1, 3, 2]]],
  ['searchsorted by batch', (x) => tf.searchsorted(x.sort(), x), [[1, 0, 1], [0, 2, 1]]],
  ['segmentMean', (x) => tf.math.segmentMean(x, [1, 1]), [[0, 0, 0], [2, 2, 2.5]]],
  ['unsortedSegmentMean', (x) => tf.math.unsortedSegmentMean(x, [[0, 0, -1], [2, 2, 0]], 3), close([5 / 3, 0, 2.5])],
  ['unsortedSegmentSqrtN', (x) => tf.math.unsortedSegmentSqrtN(x, [0, 0], 1).get(0), close([4, 4, 5].map((sum) => sum * Math.SQRT1_2))],
  ['bincount', (x) => tf.math.bincount(whole(x), { minlength: 6 }), [1, 1, 1, 2, 1, 0]],
  ['bincount by row', (x) => tf.math.bincount(whole(x), { weights: x, axis: -1, maxlength: 4 }), [[0, 0, 0, 6], [0, 1, 2, 0]]],
  ['histogramFixedWidth', (x) => tf.histogramFixedWidth(x, [1, 4], { nbins: 3 }), [2, 1, 3]],
  ['countNonzero', (x) => tf.math.countNonzero(x, { axis: 1 }), [2n, 3n]],
  ['confusionMatrix', (x) => tf.math.confusionMatrix(whole(x.greater(2)), whole(x.greater(1))), [[2, 1], [0, 3]]],
  ['l2Normalize', (x) => tf.math.l2Normalize(x, { axis: 1 }).get(0), close([Math.SQRT1_2, 0, Math.SQRT1_2])],
  ['logSigmoid', (x) => tf.math.logSigmoid(x.get(0).multiply(-100)), close([-300, -Math.LN2, -300])],
  ['polyval', (x) => tf.math.polyval([2, 0, 1], x.get(1)), [3, 33, 9]],
  ['lbeta', (x) => tf.math.lbeta(x.get('1:')), close([Math.log(6 / 720)])],
  ['erfcinv', (x) => tf.math.erfcinv(x.get(1).multiply(0.25).erfc()), close([0.25, 1, 0.5])],
  ['clipByNorm', (x) => tf.clipByNorm(x.get(':', ':2'), 3.5, { axes: 0 }), [close([3, 0]), close([1, 3.5])]],
])('%s', (_, fn, expected) => expectInEveryMode(fn, [matrix], expected));

test('clipByGlobalNorm passes over nulls and keeps slices sparse', () => {
  const slices = new tf.IndexedSlices(tf.constant([4]), ints([1]), ints([3]));
  const { clipped, globalNorm } = tf.clipByGlobalNorm([tf.constant([3]), null, slices], 2.5);
  expect(globalNorm.item()).toBe(5);
  expect(clipped.map((each) => each?.array())).toEqual([[1.5], undefined, [0, 2, 0]]);
  expect(clipped[2]).toBeInstanceOf(tf.IndexedSlices);
  expect(tf.clipByGlobalNorm([[1], [Infinity]], 1).clipped[0].item()).toBeNaN();
});

test('clipping zeros has a finite gradient', () => {
  expect(
    tf
      .grad((x) => tf.clipByNorm(x, 1).reduceSum())(tf.zeros([2]))
      .array(),
  ).toEqual([1, 1]);
});

test('sorting has a gradient', () => {
  expect(
    tf
      .grad((x) => x.sort().multiply([1, 2, 3]).reduceSum())(matrix.get(1))
      .array(),
  ).toEqual([1, 3, 2]);
});

test('long and narrow reductions lose nothing', () => {
  const tenths = tf.fill([20_000_000], 0.1);
  expect(tenths.reduceSum().item() / 2e6).toBeCloseTo(1, 5);
  expect(tenths.reshape([-1, 2]).reduceMean({ axis: 0 }).array()).toEqual(close([0.1, 0.1]));
  const halves = tf.ones([100_000], { dtype: 'float16' });
  const ids = tf.zeros([100_000], { dtype: 'int32' });
  expect(halves.reduceMean().item()).toBe(1);
  expect(halves.cumsum().get(4095).item()).toBe(4096);
  expect(tf.math.segmentMean(halves, ids).array()).toEqual([1]);
  expect(tf.math.segmentMean(Uint8Array.of(200, 250), [0, 0]).array()).toEqual([225]);
  expect(
    tf.math
      .reduceVariance(
        halves
          .get(':2')
          .multiply([300, -300])
          .pad([[0, 98]]),
      )
      .item(),
  ).toBe(1800);
  expect(tf.reduceLogsumexp(halves).item()).toBeCloseTo(1 + Math.log(100_000), 1);
  expect(tf.math.l2Normalize(halves.get(':4').multiply(1000)).array()).toEqual([0.5, 0.5, 0.5, 0.5]);
});

test('integers past 2^53 stay exact', () => {
  const big = tf.constant([2n ** 60n + 1n, 2n ** 60n, 3n]);
  expect(big.cumsum().array()).toEqual([2n ** 60n + 1n, 2n ** 61n + 1n, 2n ** 61n + 4n]);
  expect(big.argsort().array()).toEqual([2, 1, 0]);
});

test('NaN and infinities pass through', () => {
  expect(tf.sort([NaN, Infinity, 1, -Infinity]).array()).toEqual([-Infinity, 1, Infinity, NaN]);
  expect(tf.math.segmentMax([-Infinity, 1, NaN], [0, 2, 2]).array()).toEqual([-Infinity, 0, NaN]);
  const rows = tf.constant([-Infinity, -Infinity, Infinity, 1, NaN, 1], { shape: [3, 2] });
  expect(tf.reduceLogsumexp(rows, { axis: 1 }).array()).toEqual([-Infinity, Infinity, NaN]);
});

test('large inputs agree with their formulas', () => {
  const positions = tf.range(1_000_003);
  const shuffled = positions.multiply(1009).floormod(1_000_003);
  expectElements(shuffled.sort(), (i) => i);
  expectElements(shuffled.gather(tf.math.invertPermutation(shuffled)), (i) => i);
  expectElements(shuffled.topK(100).values, (i) => 1_000_002 - i);
  expectElements(tf.searchsorted(positions.multiply(2), positions), (i) => Math.ceil(i / 2));
  expectElements(tf.onesLike(positions).cumsum(), (i) => i + 1);
  expectElements(tf.math.bincount(shuffled.floormod(1000)), (i) => (i < 3 ? 1001 : 1000));
  expectElements(
    tf.math.segmentSum(counting(30_000, 16), tf.range(30_000).floordiv(2)),
    (i) => 4 * i - 2 * (i % 16) + 16,
  );
  expectElements(counting(131_072, 2, 4).reduceSum({ axis: 1 }), (i) => 4 * i - 2 * (i % 4) + 4);
});

test.each([
  [() => matrix.topK(-1), /'k' must be in \[0, 3\]/],
  [() => matrix.sort({ axis: 2 }), /^sort: axis/],
  [() => matrix.cumsum({ axes: 1 }), /option/],
  [() => tf.math.segmentSum(matrix, [-1, 0]), /sorted and not negative/],
  [() => tf.math.unsortedSegmentSum(matrix, [0, 1], -1), /num_segments/],
  [() => tf.math.bincount([1, -1]), /negative|-1/],
  [() => tf.math.confusionMatrix([2], [0], { numClasses: 2 }), /inside|got/],
  [() => tf.histogramFixedWidth([NaN], [0, 1]), /NaN/],
  [() => tf.searchsorted(matrix, [1, 2, 3]), /batch/],
])('bad input is refused: %s', expectInvalid);
