import { setTimeout as sleep } from 'node:timers/promises';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { Dataset } = tf.data;
const plain = (value) => {
  if (value instanceof tf.Tensor) return value.array();
  if (Array.isArray(value)) return value.map(plain);
  return typeof value === 'object'
    ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]))
    : value;
};
const all = async (dataset) => plain(await dataset.toArray());

const SOURCES = {
  range: () => Dataset.range(7),
  slices: () => Dataset.fromTensorSlices(tf.range(7)),
  generator: () =>
    Dataset.from(async function* () {
      yield* Dataset.range(7);
    }),
};

test.each([
  [(d) => d.skip(1).take(3), [1, 2, 3]],
  [(d) => d.take(0), []],
  [(d) => d.shard(3, 1), [1, 4]],
  [(d) => d.take(2).repeat(2), [0, 1, 0, 1]],
  [(d) => d.repeat().skip(6).take(3), [6, 0, 1]],
  [(d) => d.skip(9).repeat(), []],
  [(d) => d.batch(3), [[0, 1, 2], [3, 4, 5], [6]]],
  [(d) => d.batch(3, { dropRemainder: true }).unbatch(), [0, 1, 2, 3, 4, 5]],
  [(d) => d.window(3, { shift: 2 }), [[0, 1, 2], [2, 3, 4], [4, 5, 6], [6]]],
  [
    (d) => d.window(2, { shift: 4, stride: 2, dropRemainder: true }),
    [
      [0, 2],
      [4, 6],
    ],
  ],
  [(d) => d.window(3, { shift: 5, stride: 3 }), [[0, 3, 6], [5]]],
  [(d) => d.take(1).concatenate(d.skip(6)).cache().prefetch(), [0, 6]],
  [(d) => d.filter((x) => tf.greater(x, 4)), [5, 6]],
  [
    (d) => Dataset.zip(d, d.skip(5)).batch(2),
    [
      [
        [0, 1],
        [5, 6],
      ],
    ],
  ],
])('%s gives its elements on every pass, from every kind of source', async (build, expected) => {
  for (const source of Object.values(SOURCES)) {
    const dataset = build(source());
    expect([await all(dataset), await all(dataset)]).toEqual([expected, expected]);
    expect([undefined, expected.length]).toContain(dataset.cardinality);
  }
});

test("interleave takes blocks in turn, in TensorFlow's order", async () => {
  const copies = (x) => Array(x).fill(x);
  const mixed = Dataset.from([3, 1, 4, 2]).interleave(copies, { cycleLength: 2, blockLength: 2 });
  expect(await all(mixed)).toEqual([3, 3, 1, 3, 4, 4, 2, 2, 4, 4]);
});

test('shuffling permutes evenly within its buffer, anew on each pass, and repeats for a seed', async () => {
  const passes = async (options) => {
    const dataset = Dataset.range(5000).shuffle(100, options);
    return [await all(dataset), await all(dataset)];
  };
  const [first, second] = await passes({ seed: 1 });
  expect(first.toSorted((a, b) => a - b)).toEqual(await all(Dataset.range(5000)));
  expect(first.every((value, position) => value < position + 100)).toBe(true);
  expect(first).not.toEqual(second);
  expect(await passes({ seed: 1, reshuffleEachIteration: false })).toEqual([first, first]);
  const seeded = () => (tf.random.setSeed(3), passes());
  expect(await seeded()).toEqual(await seeded());

  const counts = {};
  for (const order of await all(Dataset.range(3).shuffle(Infinity, { seed: 2 }).repeat(600).batch(3)))
    counts[order] = (counts[order] ?? 0) + 1;
  expect(Object.values(counts).map((count) => Math.abs(count - 100) < 35)).toEqual(Array(6).fill(true));
});

test('batches keep their form, and padding fits the longest', async () => {
  const element = (n) => [{ ids: new Int32Array(n).fill(n), words: Array(n).fill('w') }, n];
  const [[{ ids, words }, label]] = await Dataset.from([1, 2])
    .map(element)
    .paddedBatch(2, { paddingValue: -1 })
    .toArray();
  expect([ids.dtype, ...plain([ids, words, label])]).toEqual([
    'int32',
    [
      [1, -1],
      [2, 2],
    ],
    [
      ['w', ''],
      ['w', 'w'],
    ],
    [1, 2],
  ]);
  await expect(all(Dataset.from([1, 2]).map(element).batch(2))).rejects.toThrow(
    /element\[0\]\["ids"\]: .* Use paddedBatch/,
  );
  await expect(all(Dataset.from([{ a: 1 }, { b: 1 }]).batch(2))).rejects.toThrow('got undefined in element 1');
  await expect(all(Dataset.from([[1], [1, 2]]).batch(2))).rejects.toThrow('An array is a tuple');
});

test('an async map keeps its order, and its limit on what is under way', async () => {
  let [running, most] = [0, 0];
  const slow = async (x) => {
    most = Math.max(most, ++running);
    await sleep((7 - x) % 3);
    running--;
    return x;
  };
  const sometimes = (x) => (x % 4 === 3 ? x : slow(x));
  expect([await all(Dataset.range(7).map(sometimes, { concurrency: 3 })), most]).toEqual([[0, 1, 2, 3, 4, 5, 6], 3]);
});

test('work is lazy, prefetch runs ahead by its count, and leaving early closes the source', async () => {
  const state = { made: 0, closed: 0 };
  const endless = Dataset.from(function* () {
    try {
      for (;;) yield state.made++;
    } finally {
      state.closed++;
    }
  }).map((x) => x);
  expect([await all(endless.take(2)), state]).toEqual([[0, 1], { made: 2, closed: 1 }]);
  for await (const first of endless.prefetch(3)) {
    await expect.poll(() => state.made).toBe(first + 4);
    break;
  }
  await expect.poll(() => state.closed).toBe(2);
});

test('an error comes in its turn, and a cache outlives what its reader disposes of', async () => {
  const seen = [];
  const failing = Dataset.range(5).map(async (x) => (x === 2 ? Promise.reject(new Error('third')) : x), {
    concurrency: 4,
  });
  const drain = async () => {
    for await (const x of failing.prefetch(4)) seen.push(x);
  };
  await expect(drain()).rejects.toThrow('third');
  expect(seen).toEqual([0, 1]);

  let calls = 0;
  const cached = Dataset.range(2)
    .map((x) => (calls++, tf.constant(x)))
    .cache();
  await cached.take(1).toArray();
  for (let pass = 0; pass < 2; pass++) tf.dispose(await cached.toArray());
  expect([await all(cached), calls]).toEqual([[0, 1], 3]);
});

test('bad arguments are refused', async () => {
  expect(() => Dataset.range(3).batch(0)).toThrow('batch: size must be a positive integer, got 0.');
  expect(() => Dataset.range(3).shard(2, 2)).toThrow('an integer in [0, 2)');
  expect(() => Dataset.range(3).repeat().shuffle(Infinity)).toThrow('the buffer size');
  expect(() => Dataset.fromTensorSlices([tf.ones([2]), tf.ones([3])])).toThrow('same number of rows, got 2, 3');
  await expect(Dataset.range(3).repeat().toArray()).rejects.toThrow('must end');
  await expect(Dataset.from([1, 2].values()).repeat(2).toArray()).rejects.toThrow('can be read once');
});
