// The paths that the recorded op cases are too small to take.
import * as tf from 'tensorloom';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { describeOnGpu, expectAsOnCpu, sample, sampleIndices, withGradients } from './gpu.ts';

const { rawOps } = tf;
const axis = (value) => tf.constant(value, { dtype: 'int32' });
const adjoint = (x) => tf.math.conj(rawOps.Transpose({ x, perm: axis([0, 2, 1]) }));

const CONVOLUTIONS = [
  [[2, 9, 8, 3], [3, 3, 3, 4], { strides: [1, 1, 1, 1], padding: 'SAME' }],
  [[2, 8, 8, 4], [3, 2, 2, 6], { strides: [1, 2, 2, 1], padding: 'SAME' }],
  [[1, 9, 9, 2], [2, 3, 2, 3], { strides: [1, 1, 1, 1], padding: 'VALID', dilations: [1, 2, 2, 1] }],
];

describeOnGpu('kernels', () => {
  afterEach(() => vi.unstubAllEnvs());

  // Only the stand-in can be told to refuse. A real library runs the same cases a second time.
  describe.each([
    ['by their library', undefined],
    ['that their library refuses', '1'],
  ])('products %s', (_, refuses) => {
    it.each(CONVOLUTIONS)('convolve %j with %j', (image, filter, attrs) => {
      vi.stubEnv('STAND_IN_REFUSES', refuses);
      const layer = (input, weights, bias) => tf.nn.relu(rawOps.Conv2D({ input, filter: weights, ...attrs }).add(bias));
      expectAsOnCpu(withGradients(layer), [sample(image), sample(filter), sample([filter[3]])], 1e-5);
    });

    it.each(['float32', 'float64', 'complex64'])('multiply %s with a bias and a residual', (dtype) => {
      vi.stubEnv('STAND_IN_REFUSES', refuses);
      const inputs = [[3, 5, 7], [7, 6], [6], [3, 5, 6]].map((shape, seed) => sample(shape, dtype, seed));
      expectAsOnCpu(
        withGradients((x, w, bias, skip) => tf.matmul(x, w).add(bias).add(skip)),
        inputs,
        1e-5,
      );
    });

    it('multiply and convolve bfloat16', () => {
      vi.stubEnv('STAND_IN_REFUSES', refuses);
      const half = (x) => x.cast('bfloat16');
      const dense = (x, w, bias) => tf.matmul(x, half(w)).add(half(bias));
      expectAsOnCpu(withGradients(dense), [sample([128, 96], 'bfloat16'), sample([96, 104]), sample([104])], 2 ** -6);
      const convolve = (input, w) => rawOps.Conv2D({ input, filter: half(w), strides: [1, 1, 1, 1], padding: 'SAME' });
      expectAsOnCpu(withGradients(convolve), [sample([2, 16, 16, 16], 'bfloat16'), sample([3, 3, 16, 16])], 2 ** -6);
    });
  });

  it('keep a NaN through a product and its ReLU', () => {
    const layer = tf.function((x, w) => tf.nn.relu(tf.matmul(x, w).add([1, 2])));
    expect(
      layer(
        tf.constant([
          [NaN, 1],
          [-9, 0],
        ]),
        tf.ones([2, 2]),
      ).array(),
    ).toEqual([
      [NaN, NaN],
      [0, 0],
    ]);
  });

  it('sort rows that span several tiles, stably', () => {
    expectAsOnCpu((input) => rawOps.TopKV2({ input, k: axis(4500) }), [sampleIndices([2, 4500], 300)]);
  });

  it('scatter repeated indices in order, to the same bits', () => {
    const inputs = [sample([50, 5]), sampleIndices([700, 1], 50), sample([700, 5])];
    expectAsOnCpu(
      (tensor, indices, updates) =>
        [rawOps.TensorScatterAdd, rawOps.TensorScatterUpdate].map((op) => op({ tensor, indices, updates })),
      inputs,
    );
  });

  it.each([[[5000, 1]], [[130, 7]]])('scan and search %j', (shape) => {
    const scans = (x) =>
      [false, true].map((flag) => rawOps.Cumsum({ x, axis: axis(0), reverse: flag, exclusive: flag }));
    expectAsOnCpu((x) => [...scans(x), rawOps.ArgMax({ input: x, dimension: axis(0) })], [sample(shape)], 1e-6);
  });

  it('draw the random bits of the CPU', () => {
    const draw = (seed) => rawOps.StatelessRandomUniformFullInt({ shape: axis([1001]), seed, dtype: 'uint32' });
    expectAsOnCpu(draw, [axis([7, -3])]);
  });

  describe.each([
    ['float64', 1e-10],
    ['complex64', 2e-4],
  ])('of %s', (dtype, tolerance) => {
    it.each([11, 52])('factor matrices of order %i', (n) => {
      const [square, tall] = [sample([2, n, n], dtype), sample([2, n + 5, n], dtype)];
      const positive = (a) => tf.matmul(a, adjoint(a)).add(tf.eye(n).cast(dtype));
      expectAsOnCpu(
        (a) => [rawOps.Cholesky({ input: positive(a) }), rawOps.MatrixInverse({ input: positive(a) })],
        [square],
        tolerance,
      );
      expectAsOnCpu((input) => rawOps.Qr({ input, full_matrices: true }), [tall], tolerance);
      expectAsOnCpu((a) => rawOps.Qr({ input: adjoint(a) }), [tall], tolerance);
      const rebuilt = (values, u, v) => [values, tf.matmul(u.multiply(values.cast(dtype).expandDims(1)), adjoint(v))];
      expectAsOnCpu((input) => rebuilt(...rawOps.Svd({ input })), [tall], tolerance);
      const fromEigenvectors = ([values, vectors]) => rebuilt(values, vectors, vectors);
      expectAsOnCpu((input) => fromEigenvectors(rawOps.SelfAdjointEigV2({ input })), [square], tolerance);
    });
  });

  it.each([5, 52])('give NaN for a matrix of order %i that is not finite', (n) => {
    const spoilt = sample([2, n, n]).multiply(tf.constant([[[1]], [[NaN]]]));
    expectAsOnCpu((input) => rawOps.Svd({ input })[0], [spoilt], 1e-5);
  });
});
