import { inspect } from 'node:util';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';

const { sparse, SparseTensor } = tf;
const DENSE = [
  [0, 1, 2],
  [0, 0, 0],
  [3, 0, 4],
];
const dense = (x) => (x instanceof SparseTensor ? sparse.toDense(x) : x).array();
const invalid = (message) =>
  expect.objectContaining({ code: 'InvalidArgument', message: expect.stringMatching(message) });

describe.each([
  ['eagerly', (fn) => fn],
  ['traced', (fn) => tf.function(fn)],
])('%s', (_, wrap) => {
  const on = (fn) => dense(wrap(fn)(sparse.fromDense(DENSE)));

  test.each([
    [(x) => sparse.transpose(x), (x) => x.transpose()],
    [(x) => sparse.reshape(x, [-1]), (x) => x.reshape([-1])],
    [(x) => sparse.expandDims(x, { axis: 1 }), (x) => x.expandDims(1)],
    [(x) => sparse.slice(x, [1, 1], [9, 1]), (x) => x.get('1:', '1:2')],
    [(x) => sparse.concat([x, sparse.eye(3)], 1), (x) => tf.concat([x, tf.eye(3)], 1)],
    [(x) => sparse.add(x, sparse.eye(3)), (x) => x.add(tf.eye(3))],
    [(x) => sparse.add(x, tf.ones([3, 3])), (x) => x.add(1)],
    [(x) => sparse.multiply(x, [1, 2, 3]), (x) => x.multiply([1, 2, 3])],
    [(x) => sparse.mapValues(tf.square, x), (x) => x.square()],
    [(x) => sparse.sparseDenseMatmul(x, DENSE, { adjointA: true }), (x) => x.matmul(x, { transposeA: true })],
    [(x) => sparse.reduceSum(x, { axis: 0, keepdims: true }), (x) => x.reduceSum({ axis: 0, keepdims: true })],
    [(x) => sparse.reduceMax(x, { axis: -1 }), (x) => x.reduceMax({ axis: -1 })],
    [(x) => sparse.retain(x, x.values.greater(2)), (x) => tf.where(x.greater(2), x, 0)],
    [(x) => sparse.fromDense(sparse.toDense(x)), (x) => x],
  ])('%s matches its dense form', (ours, reference) => {
    expect(on(ours)).toEqual(reference(tf.constant(DENSE)).array());
  });

  test('empty rows are filled, and bags of embeddings are combined', () => {
    expect(on((x) => sparse.fillEmptyRows(x, 9).output)[1]).toEqual([9, 0, 0]);
    const table = tf.constant([[0], [10], [20], [30], [40]]);
    const lookUp = (options) =>
      on((x) => tf.nn.embeddingLookupSparse(table, x.withValues(x.values.cast('int32')), options(x))).flat();
    expect(lookUp(() => undefined)).toEqual([15, 0, 35]);
    expect(lookUp((weights) => ({ weights, combiner: 'sqrtn' }))[2]).toBe(50);
    expect(sparse.segmentMean(table, [4, 1, 2], [0, 2, 2], { numSegments: 4 }).array().flat()).toEqual([40, 0, 15, 0]);
  });
});

test('a large product agrees with the dense one, and so do its gradients', () => {
  tf.random.setSeed(1);
  const a = tf.where(tf.random.uniform([700, 900]).less(0.05), tf.random.normal([700, 900], { dtype: 'float64' }), 0);
  const [x, b] = [sparse.fromDense(a), tf.random.normal([900, 33], { dtype: 'float64' })];
  const ours = tf.valueAndGrad(([values, m]) => sparse.sparseDenseMatmul(x.withValues(values), m).sin())([x.values, b]);
  const want = tf.valueAndGrad(([matrix, m]) => matrix.matmul(m).sin())([a, b]);
  const errors = [
    ours.value.subtract(want.value),
    ours.gradient[0].subtract(tf.gatherNd(want.gradient[0], x.indices)),
    ours.gradient[1].subtract(want.gradient[1]),
  ];
  for (const error of errors) expect(error.abs().reduceMax().item()).toBeLessThan(1e-10);
});

test('a tensor with more places than an int64 can count is still ordered and added', () => {
  const big = 2 ** 40;
  const x = sparse.reorder(
    new SparseTensor(
      [
        [big - 1, 0, 5],
        [3, big - 1, 1],
        [3, 7, big - 1],
      ],
      [1, 2, 3],
      [big, big, big],
    ),
  );
  expect(sparse.add(x, x).values.array()).toEqual([6, 4, 2]);
  expect(sparse.softmax(x).values.array()).toEqual([1, 1, 1]);
  expect(() => sparse.toDense(x)).toThrow(expect.objectContaining({ name: 'TensorloomError' }));
});

test('strings, no entries, and printing', () => {
  expect(sparse.toDense(sparse.fromDense(['', 'a']), { defaultValue: '-' }).array()).toEqual(['-', 'a']);
  expect(dense(sparse.transpose(new SparseTensor([], [], [1, 2])))).toEqual([[0], [0]]);
  expect(inspect(sparse.eye(1))).toMatch(/^SparseTensor float32\[1,1\]\nindices: /);
});

test('bad input is refused', () => {
  const outside = new SparseTensor([[0, 5]], [1], [2, 2]);
  const calls = [
    sparse.toDense,
    sparse.reorder,
    sparse.reduceSum,
    (x) => sparse.reshape(x, [4]),
    (x) => sparse.multiply(x, [1, 2]),
  ];
  for (const call of calls) expect(() => call(outside)).toThrow(invalid(/must lie inside \[2,2\]/));
  expect(() => sparse.sparseDenseMatmul(outside, tf.eye(2))).toThrow(invalid(/index must be in/));
  expect(() => new SparseTensor([[0]], [1, 2], [3])).toThrow(
    invalid(/SparseTensor: the numbers of indices and of values/),
  );
  expect(() => sparse.toDense(tf.ones([2]))).toThrow(invalid(/Use sparse.fromDense/));
});

test('large tensors are added whatever their overlap and order', () => {
  tf.random.setSeed(1);
  const draw = (share) => tf.where(tf.random.uniform([90, 70]).less(share), tf.random.normal([90, 70]), 0);
  const reversed = (x) => new SparseTensor(tf.reverse(x.indices, 0), tf.reverse(x.values, 0), x.denseShape);
  for (const [a, b] of [
    [0.5, 0.5],
    [1, 0.1],
    [0.01, 0.9],
    [0, 0.2],
    [0.2, 0],
  ].map((shares) => shares.map(draw))) {
    const [x, y] = [a, b].map(sparse.fromDense);
    expect(dense(sparse.add(x, y))).toEqual(a.add(b).array());
    expect(dense(sparse.add(reversed(x), reversed(y)))).toEqual(a.add(b).array());
    const vanishes = a.multiply(b).notEqual(0).logicalAnd(a.add(b).abs().less(0.5));
    expect(dense(sparse.add(x, y, { threshold: 0.5 }))).toEqual(tf.where(vanishes, 0, a.add(b)).array());
  }
});
