import { inspect } from 'node:util';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';

const { ragged, RaggedTensor } = tf;
const ROWS = [[1, 2, 3], [], [4], [5, 6]];
const NESTED = [[[1], [2, 3]], [], [[], [4]]];
const plain = (x) => (x instanceof RaggedTensor ? x.toList() : x.array());
const invalid = (message) =>
  expect.objectContaining({ code: 'InvalidArgument', message: expect.stringMatching(message) });

describe.each([
  ['eagerly', (fn) => fn],
  ['traced', (fn) => tf.function(fn)],
])('%s', (_, wrap) => {
  test.each([
    [ROWS, (x) => RaggedTensor.fromRowLengths(x.values, x.rowLengths()), ROWS],
    [ROWS, (x) => RaggedTensor.fromValueRowids(x.values, x.valueRowids()), ROWS],
    [ROWS, (x) => RaggedTensor.fromSparse(x.toSparse()), ROWS],
    [ROWS, (x) => RaggedTensor.fromTensor(x.toTensor({ defaultValue: -1 }), { padding: -1 }), ROWS],
    [ROWS, (x) => RaggedTensor.fromTensor(x.toTensor(), { lengths: [1, 0, 9, 1] }), [[1], [], [4, 0, 0], [5]]],
    [ROWS, (x) => RaggedTensor.fromUniformRowLength(x, 2), [ROWS.slice(0, 2), ROWS.slice(2)]],
    [
      ROWS,
      (x) => x.toTensor({ shape: [2, 2] }),
      [
        [1, 2],
        [0, 0],
      ],
    ],
    [ROWS, (x) => ragged.gather(x, [3, 0]), [ROWS[3], ROWS[0]]],
    [ROWS, (x) => ragged.gather(x, 3), ROWS[3]],
    [ROWS, (x) => ragged.mapFlatValues(tf.multiply, x, x), [[1, 4, 9], [], [16], [25, 36]]],
    [ROWS, (x) => ragged.booleanMask(x, [true, false, true, false]), [ROWS[0], ROWS[2]]],
    [ROWS, (x) => ragged.booleanMask(x, x.withValues(x.values.greater(2))), [[3], [], [4], [5, 6]]],
    [ROWS, (x) => ragged.concat([x, x], 0), [...ROWS, ...ROWS]],
    [ROWS, (x) => ragged.concat([x, x], 1), ROWS.map((row) => [...row, ...row])],
    [ROWS, (x) => ragged.stack([x.values, [7]]), [[1, 2, 3, 4, 5, 6], [7]]],
    [ROWS, (x) => ragged.reduceSum(x), 21],
    [ROWS, (x) => ragged.reduceSum(x, { axis: 0 }), [10, 8, 3]],
    [ROWS, (x) => ragged.reduceProd(x, { axis: 1 }), [6, 1, 4, 30]],
    [ROWS, (x) => ragged.reduceMean(x, { axis: -1 }), [2, NaN, 4, 5.5]],
    [ROWS, (x) => ragged.range(x.rowLengths().cast('int32')), [[0, 1, 2], [], [0], [0, 1]]],
    [ROWS, (x) => ragged.segmentIdsToRowSplits(ragged.rowSplitsToSegmentIds(x.rowSplits)), [0n, 3n, 3n, 4n, 6n]],
    [NESTED, (x) => x.boundingShape(), [3n, 2n, 2n]],
    [NESTED, (x) => ragged.reduceSum(x, { axis: 2 }), [[1, 5], [], [0, 4]]],
    [NESTED, (x) => ragged.concat([x, x], 1), NESTED.map((row) => [...row, ...row])],
    [NESTED, (x) => ragged.concat([x, x], 2), NESTED.map((rows) => rows.map((row) => [...row, ...row]))],
  ])('on %j, %s', (rows, fn, want) => {
    expect(plain(wrap(fn)(ragged.constant(rows)))).toEqual(want);
  });
});

test('constants keep strings and dense inner dimensions, and print', () => {
  expect(inspect(ragged.constant([['a'], []]))).toBe("RaggedTensor string[2,?] [ [ 'a' ], [] ]");
  const points = ragged.constant(
    [
      [[1, 2]],
      [
        [3, 4],
        [5, 6],
      ],
    ],
    { raggedRank: 1, dtype: 'int32' },
  );
  expect([points.shape, points.raggedRank, points.dtype]).toEqual([[2, -1, 2], 1, 'int32']);
  expect(ragged.constant([]).toTensor().shape).toEqual([0, 0]);
});

test('many rows survive a round trip through the dense form, with a gradient', () => {
  tf.random.setSeed(2);
  const x = ragged.range(tf.random.uniform([30_000], { maxval: 20, dtype: 'int32' }), undefined, { dtype: 'float32' });
  const back = RaggedTensor.fromTensor(x.toTensor(), { lengths: x.rowLengths() });
  expect(back.values.equal(x.values).reduceAll().item()).toBe(true);
  const gradient = tf.grad((values) => x.withValues(values).toTensor().square())(x.values);
  expect(gradient.equal(x.values.multiply(2)).reduceAll().item()).toBe(true);
});

test('bad input is refused', () => {
  for (const splits of [[1, 2], [0, 3], [0, 2, 1, 2], []])
    expect(() => RaggedTensor.fromRowSplits([1, 2], splits)).toThrow(invalid(/row splits must/));
  expect(() => RaggedTensor.fromValueRowids([1, 2], [1, 0])).toThrow(invalid(/must be sorted/));
  expect(() => ragged.constant([[1], 2])).toThrow(invalid(/equally deep/));
  expect(() => ragged.gather(ragged.constant(ROWS), [4])).toThrow(invalid(/index must be in/));
  expect(() => ragged.mapFlatValues(tf.add, ragged.constant([[1], []]), ragged.constant([[], [1]]))).toThrow(
    invalid(/rows must match/),
  );
  expect(() => ragged.range([0], [Infinity])).toThrow(invalid(/total length/));
});

test('many rows are made, joined, gathered and padded', () => {
  const lengths = Array.from({ length: 3000 }, (_, row) => (row * 37) % 90);
  const rows = lengths.map((length, row) => Array.from({ length }, (_, column) => row + 2 * column));
  const starts = tf.range(3000, { dtype: 'int32' });
  const x = ragged.range(starts, starts.add(lengths.map((length) => 2 * length)), { deltas: 2 });
  const picks = lengths.map((_, row) => (row * 7) % 3000);
  const picked = ragged.gather(x, picks);
  const expectRows = (actual, expected) => expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));
  expectRows(
    ragged.concat([x, picked], 1).toList(),
    rows.map((row, at) => [...row, ...rows[picks[at]]]),
  );
  expectRows(
    x.toTensor({ defaultValue: -1, shape: [3002, 60] }).array(),
    [...rows, [], []].map((row) => Array.from({ length: 60 }, (_, column) => row[column] ?? -1)),
  );
});

test('strings are joined, gathered, padded and repeated', () => {
  const x = ragged.constant([['a', 'b'], [], ['c']]);
  expect(
    ragged
      .concat([x, ragged.gather(x, [2, 0, 1])], 1)
      .toTensor({ defaultValue: '-' })
      .array(),
  ).toEqual([
    ['a', 'b', 'c'],
    ['a', 'b', '-'],
    ['c', '-', '-'],
  ]);
  expect(x.values.repeat([2, 0, 1]).array()).toEqual(['a', 'a', 'c']);
});
