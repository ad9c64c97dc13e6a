import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectClose, expectCloseWhenTraced, noise } from './closeness.ts';
import { counting, expectInEveryMode, expectInvalid } from './modes.ts';

const { signal } = tf;

/** The given bins of the transform along the last axis, by its definition. */
function slowTransform(x, bins) {
  const n = x.shape.at(-1);
  const turns = tf.range(n, { dtype: 'int64' }).expandDims(1).multiply(bins.cast('int64')).floormod(n);
  const angles = turns.cast('float64').multiply((-2 * Math.PI) / n);
  return tf.matmul(x.cast('complex128'), tf.complex(angles.cos(), angles.sin()));
}

describe.each([
  ['float32', 'complex64', 2e-6],
  ['float64', 'complex128', 1e-13],
])('transforms in %s', (real, complex, tolerance) => {
  // Every radix, primes and their multiples, and both ways of filling the lanes.
  const lengths = [1, 2, 3, 8, 17, 30, 34, 77, 143, 256, 400, 1001, 1009, 4096, 2 * 1009, 3 ** 8];
  const shapes = [...lengths.flatMap((n) => [1, 37].map((rows) => [rows, n])), [1, 2 ** 17], [2, 100_003]];

  test.each(shapes)('%d rows of %d match the definition, and invert', (rows, n) => {
    const sample = (count) => tf.range(12, { dtype: 'int32' }).multiply(7919).subtract(1).floormod(count);
    const z = noise([rows, n], complex);
    const spectrum = signal.fft(z);
    expectClose(spectrum.gather(sample(n), { axis: 1 }), slowTransform(z, sample(n)), tolerance);
    expectClose(signal.ifft(spectrum), z, tolerance);

    const x = noise([rows, n], real);
    const half = signal.rfft(x);
    expectClose(half, signal.fft(x.cast(complex)).slice([0, 0], [rows, Math.floor(n / 2) + 1]), tolerance);
    expectClose(signal.irfft(half, { fftLength: n }), x, tolerance);
  });

  test.each([[[2, 40, 37, 50]], [[1, 2, 1100, 3]], [[1, 19, 300, 2]]])('several axes of %j go one by one', (shape) => {
    const z = noise(shape, complex);
    const along = (x, perm) => signal.fft(x.transpose({ perm })).transpose({ perm });
    const planes = along(signal.fft(z), [0, 1, 3, 2]);
    expectClose(signal.fft2d(z), planes, tolerance);
    expectClose(signal.fft3d(z), along(planes, [0, 3, 2, 1]), tolerance);
    expectClose(signal.ifft2d(planes), z, tolerance);
    expectClose(signal.ifft3d(signal.fft3d(z)), z, tolerance);
    expectClose(signal.irfft2d(signal.rfft2d(z.real()), { fftLength: shape.slice(2) }), z.real(), tolerance);
    expectClose(signal.irfft3d(signal.rfft3d(z.real()), { fftLength: shape.slice(1) }), z.real(), tolerance);
  });
});

test('real transforms pad and crop to fftLength', () => {
  const x = noise([2, 6]);
  expectCloseWhenTraced(
    (y) => signal.rfft(y, { fftLength: 9 }),
    [x],
    signal.rfft(
      tf.pad(x, [
        [0, 0],
        [0, 3],
      ]),
    ),
  );
  expectCloseWhenTraced((y) => signal.rfft(y, { fftLength: 4 }), [x], signal.rfft(x.slice([0, 0], [2, 4])));
  expectCloseWhenTraced((y) => signal.irfft(signal.rfft(y)), [x], x);
  expectClose(signal.irfft([4], { fftLength: 4 }), [1, 1, 1, 1]);
  expectInvalid(() => signal.rfft(x, { fftLength: [2, 2] }), /1 entries/);
  expectInvalid(() => signal.rfft(x, { fftLength: -2 }), /non-negative/);
  expectInvalid(() => signal.fft(x), /complex64/);
});

test('NaN in one row leaves the others alone', () => {
  const rows = signal.rfft(tf.stack([tf.fill([8], NaN), tf.ones([8])]));
  expect(rows.real().array()[1]).toEqual([8, 0, 0, 0, 0]);
});

test('shifts move the zero frequency', () => {
  expectInEveryMode((x) => signal.fftshift(x), [counting(5)], [3, 4, 0, 1, 2]);
  expectInEveryMode((x) => signal.ifftshift(x, { axes: -1 }), [counting(1, 5)], [[2, 3, 4, 0, 1]]);
});

test.each([1, 2, 3, 4])('dct of type %d matches its definition', (type) => {
  const n = 7;
  const weight = {
    1: (j, k) => (j % (n - 1) === 0 ? 1 : 2) * Math.cos((Math.PI * j * k) / (n - 1)),
    2: (j, k) => 2 * Math.cos((Math.PI * (j + 0.5) * k) / n),
    3: (j, k) => (j === 0 ? 1 : 2) * Math.cos((Math.PI * j * (k + 0.5)) / n),
    4: (j, k) => 2 * Math.cos((Math.PI * (j + 0.5) * (k + 0.5)) / n),
  }[type];
  const matrix = Array.from({ length: n }, (_, j) => Array.from({ length: n }, (__, k) => weight(j, k)));
  const x = noise([3, n], 'float64');
  expectCloseWhenTraced((y) => signal.dct(y, { type }), [x], tf.matmul(x, matrix), 1e-13);
  expectClose(signal.idct(signal.dct(x, { type }), { type }), x.multiply(2 * (type === 1 ? n - 1 : n)), 1e-13);
  expectClose(signal.dct(x, { type, n: 4 }), signal.dct(x.slice([0, 0], [3, 4]), { type }), 1e-13);
  if (type === 1) return expectInvalid(() => signal.dct(x, { type, norm: 'ortho' }), /types 2 to 4/);
  const basis = signal.dct(tf.eye(n), { type, norm: 'ortho' });
  expectClose(tf.matmul(basis, basis, { transposeB: true }), tf.eye(n));
  expectClose(signal.idct(basis, { type, norm: 'ortho' }), tf.eye(n));
});

test('frames overlap, skip and pad', () => {
  const flat =
    (...args) =>
    (x) =>
      signal.frame(x, ...args).reshape([-1]);
  expectInEveryMode(flat(4, 2), [counting(7)], [0, 1, 2, 3, 2, 3, 4, 5]);
  expectInEveryMode(flat(2, 3), [counting(7)], [0, 1, 3, 4]);
  expectInEveryMode(flat(3, 2, { padEnd: true, padValue: -1 }), [counting(4)], [0, 1, 2, 2, 3, -1]);
  expectInEveryMode(flat(2, 1, { axis: 0 }), [counting(3, 2)], [0, 1, 2, 3, 2, 3, 4, 5]);
  expect(signal.frame(counting(2, 3), 5, 2).shape).toEqual([2, 0, 5]);
  expectInEveryMode((x) => signal.overlapAndAdd(x, 2), [counting(1, 2, 3)], [[0, 1, 5, 4, 5]]);
  expectInEveryMode((x) => signal.overlapAndAdd(x, 3), [counting(2, 2)], [0, 1, 0, 2, 3]);
  expectInvalid(() => signal.frame(counting(4), 2, 0), /frameStep/);
});

test('inverseStft undoes stft, and both have gradients', () => {
  const x = noise([2, 4000]);
  const windowFn = signal.inverseStftWindowFn(160);
  const middle = (y) => y.slice([0, 400], [2, 3000]);
  expect(signal.stft(x, 400, 160).shape).toEqual([2, 23, 257]);
  expect(signal.stft(x, 400, 160, { padEnd: true, fftLength: 400 }).shape).toEqual([2, 25, 201]);
  expectClose(signal.stft(x, 4000, 1, { windowFn: null, fftLength: 4000 }), signal.rfft(x).expandDims(1));
  const roundTrip = (y) => middle(signal.inverseStft(signal.stft(y, 400, 160), 400, 160, { windowFn }));
  expectCloseWhenTraced(roundTrip, [x], middle(x));
  const filtered = (y) => signal.dct(signal.inverseStft(signal.stft(y, 6, 4).square(), 6, 4));
  expect(tf.checkGradients(filtered, [noise([15], 'float64')], { order: 2 })).toBeLessThan(1e-6);
});

test('windows are periodic only at even lengths', () => {
  expectClose(signal.hannWindow(4), [0, 0.5, 1, 0.5]);
  expectClose(signal.hannWindow(5), [0, 0.5, 1, 0.5, 0]);
  expectClose(signal.hammingWindow(4, { periodic: false }), [0.08, 0.77, 0.77, 0.08]);
  expectClose(signal.kaiserWindow(3, { beta: 3 }), [1 / 4.880792586, 1, 1 / 4.880792586]);
  for (const name of ['hannWindow', 'kaiserWindow']) expectClose(signal[name](1), [1]);
  expectInvalid(() => signal.hannWindow(0), /at least 1/);
});

test('mel filters share each bin between two neighbours', () => {
  const weights = signal.linearToMelWeightMatrix();
  expect(weights.shape).toEqual([129, 20]);
  const totals = weights.reduceSum({ axis: 1 });
  expectClose(totals.slice([8], [100]), tf.ones([100]));
  expect([totals.array()[4], totals.array()[122]]).toEqual([0, 0]);
  expectCloseWhenTraced(signal.mfccsFromLogMelSpectrograms, [tf.ones([1, 2])], [[2, 0]]);
  expectInvalid(() => signal.linearToMelWeightMatrix({ upperEdgeHertz: 5000 }), /half the sample rate/);
});
