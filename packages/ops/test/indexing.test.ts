import { currentBackend } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { afterEach, expect, test, vi } from 'vitest';
import { counting, expectElements, expectInEveryMode, expectInvalid, ints } from './modes.ts';

afterEach(() => vi.restoreAllMocks());

const cube = counting(2, 3, 4);

// prettier-ignore
test.each([
  ['[1, -1, 2]', (x) => x.get(1, -1, 2), 22],
  ['[0, 1:-1, ::2, ..., None]', (x) => x.get(0, '1:-1', '::2', '...', null), [[[4], [6]]]],
  ['[..., ::-1][:, 0, :2]', (x) => x.get('...', '::-1').get(':', 0, ':2'), [[3, 2], [15, 14]]],
  ['[5:, 0]', (x) => x.get('5:', 0), []],
  ['[scalar, :, scalar]', (x) => x.get(ints(-1), ':', ints(1)), [13, 17, 21]],
  ['[:, [2, -3], 0]', (x) => x.get(':', ints([2, -3]), 0), [[8, 0], [20, 12]]],
  ['[0, :, [1, 3]]', (x) => x.get(0, ':', ints([1, 3])), [[1, 5, 9], [3, 7, 11]]],
  ['[:, [[0], [2]], [1, 3]]', (x) => x.get(':', ints([[0], [2]]), ints([1, 3])), [[[1, 3], [9, 11]], [[13, 15], [21, 23]]]],
  ['[[1, 0], :, [0, 3]]', (x) => x.get(ints([1, 0]), ':', ints([0, 3])), [[12, 16, 20], [3, 7, 11]]],
  ['[x > 20]', (x) => x.get(x.greater(20)), [21, 22, 23]],
  ['[..., mask]', (x) => x.get('...', x.get(0).greater(9)), [[10, 11], [22, 23]]],
  ['gatherNd by batch', (x) => x.gatherNd([[1, 2], [0, 3]], { batchDims: 1 }), [6, 15]],
  ['scatterNd', (x) => tf.scatterNd([[1], [1]], x.get(':', 0, 1), [tf.shape(x).get(1)]), [0, 14, 0]],
  ['tensorScatterNdUpdate', (x) => tf.tensorScatterNdUpdate(x.get(0, 0), [[1], [1]], [7, 8]), [0, 8, 2, 3]],
])('%s', (_, fn, expected) => expectInEveryMode(fn, [cube], expected));

test('strings take subscripts', () => {
  expect(
    tf
      .constant(['a', 'b', 'c'])
      .get('::-1')
      .get(ints([0, 2]))
      .array(),
  ).toEqual(['c', 'a']);
});

const tall = counting(64, 5);
const rowOf = tf.function((x, i) => x.get(i));
const windowOf = tf.function((x, i) => x.slice([i, 1], [2, -1]), {
  inputSignature: [
    { dtype: 'int32', shape: [-1, -1] },
    { dtype: 'int32', shape: [] },
  ],
});
const rawRowOf = tf.function((x, begin) => tf.stridedSlice(x, begin, begin.add(1), { shrinkAxisMask: 1 }));

test.each([
  ['an index', (i) => tall.get(i), 0],
  ['a range', (i) => tall.get(`${i}:${i + 2}`, '1::2'), 1],
  ['slice', (i) => tall.slice([i, 2], [1, -1]), 2],
  ['a traced index', (i) => rowOf(tall, ints(i)), 0],
  ['a traced slice', (i) => windowOf(tall, ints(i)), 1],
  ['a traced StridedSlice', (i) => rawRowOf(tall, ints([i])), 0],
])('moving %s compiles nothing new', (_, take, column) => {
  take(0);
  const compile = vi.spyOn(currentBackend(), 'compile');
  for (let i = 1; i < 60; i++) expect(take(i).data()[0]).toBe(5 * i + column);
  expect(compile).not.toHaveBeenCalled();
});

test('indices that are out of range can be ignored', () => {
  const options = { indices: [[1], [7], [-1]], bad_indices_policy: 'IGNORE' };
  expect(tf.rawOps.GatherNd({ params: [5, 6], ...options }).array()).toEqual([6, 0, 0]);
  expect(tf.rawOps.ScatterNd({ updates: [1, 2, 3], shape: [2], ...options }).array()).toEqual([0, 1]);
});

test('a large scatter counts every repeated index', () => {
  const positions = tf.range(600_000);
  const indices = tf.stack([positions.floormod(300), positions.floordiv(300).floormod(200)], { axis: 1 });
  expectElements(tf.tensorScatterNdAdd(counting(300, 200), indices, tf.onesLike(positions)), (i) => i + 10);
});

test.each([
  ['scatterUpdate', [5, 2, 4]],
  ['scatterAdd', [6, 2, 12]],
  ['scatterSub', [-4, 2, -6]],
  ['scatterMul', [5, 2, 60]],
  ['scatterMin', [1, 2, 3]],
  ['scatterMax', [5, 2, 5]],
])('%s changes rows of a variable, and no earlier read', (method, expected) => {
  for (const wrap of [(fn) => fn, tf.function]) {
    const variable = new tf.Variable([1, 2, 3]);
    const before = variable.value();
    wrap(() => void variable[method]({ indices: [2, 0, 2], values: [5, 5, 4] }))();
    expect([before.array(), variable.array()]).toEqual([[1, 2, 3], expected]);
  }
});

test('a sparse training step is one gather and one scatter over the table', () => {
  const table = new tf.Variable(tf.ones([50_000, 8]));
  const step = tf.function((ids) => {
    const tape = new tf.GradientTape();
    const loss = tape.record(() => table.sparseRead(ids).square().reduceSum());
    table.scatterSub(tf.scalarMul(0.25, tape.gradient(loss, [table])[0]));
    return loss;
  });
  const listing = step.explain(ints([7, 9, 7]));
  const overTable = listing.split('\n').filter((line) => /\b(400000|50000)\b/.test(line));
  expect(overTable.map((line) => line.split(' ')[0])).toEqual(['gather', 'scatter']);
  expect(overTable[1]).toMatch(/\((input\d+),.* -> \(\1\)/);
  expect(table.get('6:10', 0).array()).toEqual([1, 0, 1, 0.5]);
});

test('reading rows by batch has a gradient', () => {
  const table = new tf.Variable(tf.ones([2, 3]));
  const tape = new tf.GradientTape();
  const args = { resource: table.handle, indices: [2, 0], batch_dims: 1, dtype: 'float32' };
  const picked = tape.record(() => tf.rawOps.ResourceGather(args));
  expect([...tape.gradient(picked, [table])[0].data()]).toEqual([0, 0, 1, 1, 0, 0]);
});

test('a scatter that fails leaves the variable as it was', () => {
  const variable = new tf.Variable([1, 2, 3]);
  expectInvalid(() => variable.scatterAdd({ indices: [0, 3], values: 1 }), /3/);
  expectInvalid(() => variable.scatterAdd({ indices: [0], values: [1, 2] }), /updates/);
  expect(variable.array()).toEqual([1, 2, 3]);
});

test.each([
  [() => cube.get(2), /^get: an index of axis 0 must be in \[-2, 2\), got 2/],
  [() => cube.get(2 ** 40), /index of axis 0/],
  [() => cube.get(0.5), /subscript/],
  [() => cube.get('1;2'), /subscript/],
  [() => cube.get('::0'), /step/],
  [() => cube.get(0, 0, 0, ints(0)), /at most 3/],
  [() => cube.get('...', '...'), /ellipsis/],
  [() => cube.get(ints(-3)), /^get/],
  [() => cube.get(tf.constant(1)), /integers/],
  [() => cube.get(tf.constant([true])), /shape/],
  [() => cube.slice([1, 0, 0], [2, 1, 1]), /begin \[1,0,0\]/],
  [() => windowOf(tall, ints(63)), /inside|got 64/],
  [() => cube.gatherNd([[0, 4]]), /inside \[2,3\]/],
  [() => cube.gatherNd([[1, -1]]), /inside/],
  [() => cube.gatherNd([[0]], { batchDims: 1 }), /shape/],
  [() => tf.scatterNd([[2 ** 31 - 1, 2]], [1], [2, 4]), /inside|got/],
])('bad input is refused: %s', expectInvalid);
