import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { counting, expectElements, expectInEveryMode, expectInvalid, ints } from './modes.ts';

const matrix = counting(2, 3);

// prettier-ignore
test.each([
  ['tile', (x) => x.tile([1, 2]), [[0, 1, 2, 0, 1, 2], [3, 4, 5, 3, 4, 5]]],
  ['pad', (x) => x.pad([[0, 0], [1, 0]], { constantValues: 9 }), [[9, 0, 1, 2], [9, 3, 4, 5]]],
  ['pad, mirrored', (x) => x.pad([[0, 0], [2, 1]], { mode: 'REFLECT' }), [[2, 1, 0, 1, 2, 1], [5, 4, 3, 4, 5, 4]]],
  ['split evenly', (x) => x.split(2), [[[0, 1, 2]], [[3, 4, 5]]]],
  ['split by sizes', (x) => x.split([1, -1], { axis: 1 }), [[[0], [3]], [[1, 2], [4, 5]]]],
  ['unstack', (x) => x.unstack({ axis: 1, num: 3 }), [[0, 3], [1, 4], [2, 5]]],
  ['reverse', (x) => x.reverse(-1), [[2, 1, 0], [5, 4, 3]]],
  ['reverseSequence', (x) => tf.reverseSequence(x, [2, 3]), [[1, 0, 2], [5, 4, 3]]],
  ['roll', (x) => x.roll(1, 1), [[2, 0, 1], [5, 3, 4]]],
  ['repeat all alike', (x) => x.repeat(2), [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]],
  ['repeat by counts', (x) => x.repeat([2, 0, 1], { axis: 1 }), [[0, 0, 2], [3, 3, 5]]],
  ['repeat by data', (x) => x.get(1).repeat(x.get(0)), [4, 5, 5]],
  ['meshgrid', (x) => tf.meshgrid([x.get(0), x.get(':', 0)]), [[[0, 1, 2], [0, 1, 2]], [[0, 0, 0], [3, 3, 3]]]],
  ['meshgrid, ij', (x) => tf.meshgrid([x.get(':', 0), x.get(0)], { indexing: 'ij' })[0], [[0, 0, 0], [3, 3, 3]]],
  ['linspace', (x) => tf.linspace(x.get(':', 0), 6, 3, { axis: -1 }), [[0, 3, 6], [3, 4.5, 6]]],
  ['linspace of one', (x) => tf.linspace(x.get(':', 0), 6, 1), [[0, 3]]],
  ['eye', (x) => tf.eye(tf.shape(x).get(0), { numColumns: 3, batchShape: [1] }), [[[1, 0, 0], [0, 1, 0]]]],
  ['where', (x) => tf.where(x.floormod(2)).cast('int32'), [[0, 1], [1, 0], [1, 2]]],
  ['booleanMask', (x) => x.booleanMask([true, false, true], { axis: 1 }), [[0, 2], [3, 5]]],
  ['sequenceMask', (x) => tf.sequenceMask(x.get(0), { dtype: 'int32' }), [[0, 0], [1, 0], [1, 1]]],
  ['stridedSlice', (x) => tf.stridedSlice(x, [0, 2], [2, 0], { strides: [1, -1] }), [[2, 1], [5, 4]]],
  ['uniqueWithCounts', (x) => Object.values(tf.uniqueWithCounts(x.reshape([-1]).floormod(4))), [[0, 1, 2, 3], [0, 1, 2, 3, 0, 1], [2, 2, 1, 1]]],
  ['unique columns', (x) => tf.unique(x.floormod(2), { axis: 1 }).y, [[0, 1], [1, 0]]],
  ['dynamicPartition', (x) => tf.dynamicPartition(x, x.floormod(2), 2), [[0, 2, 4], [1, 3, 5]]],
  ['dynamicStitch', (x) => tf.dynamicStitch([[3, 0]], [x.get(':', 1)]), [4, 0, 0, 1]],
  ['shapeN', (x) => tf.shapeN(tf.identityN([x, x.get(0)])), [[2, 3], [3]]],
  ['broadcastDynamicShape', (x) => tf.broadcastDynamicShape(tf.shape(x), [4, 1, 1]), [4, 2, 3]],
  ['unravelIndex', (x) => tf.unravelIndex(x.get(1), [3, 2]), [[1, 2, 2], [1, 0, 1]]],
  ['spaceToBatch', (x) => tf.spaceToBatch(x, [2], [[0, 1]]), [[0, 2], [3, 5], [1, 0], [4, 0]]],
  ['batchToSpace', (x) => tf.batchToSpace(x, [2], [[1, 0]]), [[3, 1, 4, 2, 5]]],
  ['diag', (x) => tf.linalg.diag(x.get(':', 1), { k: 1, paddingValue: 7 }), [[7, 1, 7], [7, 7, 4], [7, 7, 7]]],
  ['diagPart', (x) => tf.linalg.diagPart(x, { k: [-1, 1] }), [[1, 5], [0, 4], [3, 0]]],
  ['setDiag', (x) => tf.linalg.setDiag(x, [8, 9]), [[8, 1, 2], [3, 9, 5]]],
  ['bandPart', (x) => tf.linalg.bandPart(x, -1, 0), [[0, 0, 0], [3, 4, 0]]],
  ['tensorDiag', (x) => tf.linalg.tensorDiagPart(tf.linalg.tensorDiag(x)), [[0, 1, 2], [3, 4, 5]]],
  ['trace', (x) => tf.linalg.trace(x), 4],
  ['adjoint', (x) => tf.linalg.adjoint(tf.complex(1, x.cast('float32').add(1))).imag(), [[-1, -4], [-2, -5], [-3, -6]]],
  ['cross', (x) => tf.linalg.cross(x.get(0), x.get(1)), [-3, 6, -3]],
])('%s', (_, fn, expected) => expectInEveryMode(fn, [matrix], expected));

test('a trace keeps the dimensions that it knows', () => {
  const shapes = [];
  const body = (x) => {
    const batch = tf.shape(x).get(0);
    const results = [x.repeat(2, { axis: 1 }), x.tile([batch, 2]), x.get('...', '1:'), tf.ensureShape(x, [2, -1])];
    shapes.push(...results.map(({ shape }) => shape.join()));
    return results;
  };
  tf.function(body, { inputSignature: [{ dtype: 'int32', shape: [-1, 3] }] })(matrix);
  expect(shapes).toEqual(['-1,6', '-1,6', '-1,2', '2,3']);
});

test('matrixTranspose needs no rank', () => {
  const traced = tf.function((x) => tf.linalg.matrixTranspose(x), {
    inputSignature: [{ dtype: 'int32', shape: null }],
  });
  expect(traced(counting(2, 3, 4)).shape).toEqual([2, 4, 3]);
});

test('channels-first blocks agree with channels-last ones', () => {
  const x = counting(2, 4, 6, 8);
  for (const move of [tf.nn.spaceToDepth, tf.nn.depthToSpace]) {
    const moved = move(x.transpose({ perm: [0, 3, 1, 2] }), 2, { dataFormat: 'NCHW' });
    expect(moved.transpose({ perm: [0, 2, 3, 1] }).array()).toEqual(move(x, 2).array());
  }
});

test('casts saturate, truncate and reinterpret', () => {
  expect(tf.saturateCast(ints([-5, 300]), 'uint8').array()).toEqual([0, 255]);
  expect(tf.saturateCast([1e9, -Infinity], 'float16').array()).toEqual([65504, -65504]);
  expect(tf.saturateCast([1e10, -1e10], 'int32').array()).toEqual([2 ** 31 - 1, -(2 ** 31)]);
  expect(tf.saturateCast(BigUint64Array.of(2n ** 64n - 1n), 'int64').array()).toEqual([2n ** 63n - 1n]);
  const truncate = (x) => tf.rawOps.Cast({ x, DstT: 'float16', Truncate: true });
  expectInEveryMode(truncate, [tf.constant([1.0009, NaN, -1.0009])], [1, NaN, -1]);
  expect(tf.bitcast([1], 'uint8').array()).toEqual([[0, 0, 128, 63]]);
});

test('a large tensor is moved element for element', () => {
  const [rows, columns] = [701, 533];
  const x = counting(rows, columns);
  const byPlace = (width, elementAt) => (i) => elementAt(Math.floor(i / width), i % width);
  const reflect = (i, extent) => extent - 1 - Math.abs(extent - 1 - Math.abs(i));
  const border = [3, 3].map((amount) => [amount, amount]);
  expectElements(
    x.tile([1, 2]),
    byPlace(2 * columns, (i, j) => i * columns + (j % columns)),
  );
  expectElements(
    x.roll(-5, 1),
    byPlace(columns, (i, j) => i * columns + ((j + 5) % columns)),
  );
  expectElements(
    x.get('::-1', '3:-4'),
    byPlace(columns - 7, (i, j) => (rows - 1 - i) * columns + j + 3),
  );
  expectElements(
    x.slice([2, 3], [690, 500]),
    byPlace(500, (i, j) => (i + 2) * columns + j + 3),
  );
  expectElements(
    x.pad(border, { mode: 'REFLECT' }),
    byPlace(columns + 6, (i, j) => reflect(i - 3, rows) * columns + reflect(j - 3, columns)),
  );
  expectElements(
    tf.linalg.bandPart(x, 2, -1),
    byPlace(columns, (i, j) => (i - j <= 2 ? i * columns + j : 0)),
  );
  expectElements(tf.gatherNd(x, tf.where(x.floormod(7).equal(3))), (i) => 7 * i + 3);
  const ids = x.reshape([-1]).floormod(100_003).subtract(7);
  for (const keys of [ids, ids.cast('int64').multiply(2 ** 32), ids.cast('float32')]) {
    expectElements(tf.unique(keys).idx, (i) => i % 100_003);
  }
});

test('assertions hold in a traced function, even if nothing uses their result', () => {
  const guarded = tf.function((x) => {
    tf.debugging.checkNumerics(x, 'loss');
    tf.debugging.assertNonNegative(x, { message: 'odds' });
    tf.debugging.assertNear(x.sqrt().square(), x);
    tf.debugging.assertRank(x, 1);
    return x.add(1);
  });
  expect(guarded(tf.constant([0, 2])).array()).toEqual([1, 3]);
  expectInvalid(() => guarded(tf.constant([1, NaN])), /loss.*NaN/);
  expectInvalid(() => guarded(tf.constant([1, -Infinity])), /loss.*infinity/);
  expectInvalid(() => guarded(tf.constant([1, -1])), /odds.*at least 0/);
  expectInvalid(() => tf.debugging.assertEqual(matrix, 1), /^assertEqual/);
  expectInvalid(() => tf.debugging.assertNear(1, 1.001), /^assertNear/);
});

test('checkNumerics checks the gradient too', () => {
  const gradient = tf.grad((x) => tf.debugging.checkNumerics(x, 'root').sqrt());
  expectInvalid(() => gradient(tf.constant(0)), /gradient of root/);
});

test.each([
  [() => matrix.tile([-1, 1]), /non-negative/],
  [() => matrix.split(2 ** 30), /num_split/],
  [() => matrix.split([-1, -1]), /one -1/],
  [() => matrix.unstack({ axis: 2 }), /axis must be/],
  [() => matrix.pad([[1, 1]]), /paddings/],
  [() => matrix.repeat([1, -1], { axis: 0 }), /negative/],
  [() => matrix.repeat([1, 2], { axis: 1 }), /broadcast/],
  [() => matrix.booleanMask([true, false, true]), /mask must match/],
  [() => tf.reverseSequence(matrix, [-1, 0]), /seq_lengths/],
  [() => tf.dynamicStitch([[-1]], [[1]]), /in range/],
  [() => tf.linalg.diagPart(matrix, { k: 3 }), /diagonal must be in/],
  [() => tf.linalg.cross([1, 2], [3, 4]), /extent 3/],
  [() => tf.meshgrid([[1]], { indexing: 'yx' }), /indexing/],
])('bad input is refused: %s', expectInvalid);
