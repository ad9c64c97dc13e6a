import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as tf from 'tensorloom';
import { afterAll, describe, expect, test } from 'vitest';

const { Classifier, Regressor } = tf.trees;
const folder = mkdtempSync(join(tmpdir(), 'trees-'));
afterAll(() => rmSync(folder, { recursive: true }));

const STUMP = { trees: 1, maxLeaves: 2, learningRate: 1, minSamplesLeaf: 1 };
const column = (values) => values.map((value) => [value]);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const near = (values, digits = 5) =>
  values.map((value) => (Array.isArray(value) ? near(value, digits) : expect.closeTo(value, digits)));

async function fitted(Kind, options, ...data) {
  const forest = new Kind(options);
  await forest.fit(...data);
  return forest;
}

const predictions = async (forest, inputs) => (await forest.predict(inputs)).array();

const x = tf.random.statelessUniform([3000, 4], [1, 2]);
const rows = x.array();
const y = rows.map(([a, b]) => Math.sin(6 * a) + 2 * a * b);

describe('centerBias, with no trees', () => {
  const inputs = column([1, 2, 3, 4]);

  test('gives the weighted mean of the labels', async () => {
    const forest = await fitted(Regressor, { trees: 0, l2: 1 }, inputs, [1, 2, 3, 10], { sampleWeight: [1, 1, 1, 2] });
    expect(await predictions(forest, [[0], [null]])).toEqual(near([5.2, 5.2]));
  });

  test.each([
    [
      [0, 1, 1, 1],
      [0.25, 0.75],
    ],
    [
      ['a', 'b', 'c', 'c'],
      [0.25, 0.25, 0.5],
    ],
  ])('gives the prior of %j', async (labels, prior) => {
    const forest = await fitted(Classifier, { trees: 0 }, inputs, labels);
    expect((await forest.predictProbabilities([[9]])).array()).toEqual(near([prior], 6));
  });

  test('finds a rare class, stops short by l1, and can be off', async () => {
    const rare = await fitted(
      Classifier,
      { trees: 0 },
      rows,
      times(3000, (row) => row === 0),
    );
    expect((await rare.predictProbabilities([rows[0]])).array()[0][1]).toBeCloseTo(1 / 3000, 9);
    expect(await predictions(await fitted(Regressor, { trees: 0, l1: 4 }, inputs, [3, 3, 3, 3]), [[0]])).toEqual([2]);
    expect(
      await predictions(await fitted(Regressor, { trees: 0, centerBias: false }, inputs, [3, 3, 3, 3]), [[0]]),
    ).toEqual([0]);
  });
});

describe('a tree', () => {
  const [inputs, labels] = [column([1, 2, 3, 4]), [0, 0, 4, 4]];

  test.each([
    [{}, [0, 4]],
    [{ learningRate: 0.5 }, [1, 3]],
    [{ l2: 2 }, [1, 3]],
    [{ l1: 1, centerBias: false }, [0, 3.5]],
    [{ minSamplesLeaf: 3 }, [2, 2]],
  ])('splits midway and takes a step of Newton with %o', async (options, wanted) => {
    expect(
      await predictions(await fitted(Regressor, { ...STUMP, ...options }, inputs, labels), column([2.49, 2.51])),
    ).toEqual(near(wanted));
  });

  test.each([
    [{ maxLeaves: 5 }, 5],
    [{ maxLeaves: 100, maxDepth: 3 }, 8],
  ])('keeps to %o', async (limits, leaves) => {
    expect(new Set(await predictions(await fitted(Regressor, { ...STUMP, ...limits }, x, y), x)).size).toBe(leaves);
  });

  test.each([
    [[1, 2, 3, NaN], [0, 5, 5, 0], 0],
    [[1, 2, 3, null], [0, 5, 5, 5], 5],
    [[1, 1, 1, undefined], [0, 0, 0, 7], 7],
    [[1, 2, 3, 4], [1, 1, 1, 0], 1],
    [[-Infinity, 2, 3, Infinity], [0, 0, 0, 1], 0],
  ])('learns from %j where a missing value goes', async (values, targets, wanted) => {
    const forest = await fitted(Regressor, STUMP, column(values), targets);
    expect(await predictions(forest, column([...values, NaN]))).toEqual(near([...targets, wanted]));
  });

  test('parts categories that no threshold could', async () => {
    const codes = times(400, (row) => 1e9 + (row % 8));
    const targets = codes.map((code) => code % 2);
    for (const [options, cells] of [
      [{ categorical: [0] }, codes],
      [{}, codes.map((code) => `c${code}`)],
    ]) {
      const forest = await fitted(Regressor, { ...STUMP, ...options }, column(cells), targets);
      expect(await predictions(forest, column(cells))).toEqual(near(targets));
      expect(await predictions(forest, [['unseen']])).toEqual(await predictions(forest, [[null]]));
    }
  });

  test('counts a weight of 2 as two rows, and one of 0 as none', async () => {
    const weighted = await fitted(Regressor, STUMP, column([1, 2, 3, 3]), [0, 3, 9, 100], {
      sampleWeight: [2, 1, 1, 0],
    });
    expect(await predictions(weighted, column([1, 3]))).toEqual(near([1, 9]));
  });
});

describe('boosting', () => {
  const meanSquare = async (forest) => (await forest.predict(x)).subtract(y).square().reduceMean().item();

  test('lowers the loss that it reports, and credits the features that matter', async () => {
    const forest = new Regressor();
    const { loss } = await forest.fit(x, y);
    expect(loss).toHaveLength(100);
    expect(loss.at(-1)).toBeLessThan(0.001);
    expect(await meanSquare(forest)).toBeCloseTo(loss.at(-1), 6);
    const { 0: first, 1: second } = forest.featureImportances;
    expect(first + second).toBeGreaterThan(0.99);
  });

  test('samples rows and columns by its seed', async () => {
    const errors = [];
    for (const options of [
      {},
      { rowSample: 0.5 },
      { columnSample: 0.5 },
      { columnSample: 0.5, seed: 1 },
      { rowSample: 0.5 },
    ]) {
      errors.push(await meanSquare(await fitted(Regressor, { trees: 60, ...options }, x, y)));
    }
    expect(new Set(errors).size).toBe(4);
    expect(errors[4]).toBe(errors[1]);
    expect(Math.max(...errors)).toBeLessThan(0.05);
  });

  test.each([{}, { validationData: [rows.slice(0, 300), y.slice(0, 300)] }])(
    'stops early, and keeps the best round: %#',
    async (options) => {
      const noisy = tf.random.statelessNormal([3000], [3, 4]).add(y);
      const forest = new Regressor({ trees: 500, learningRate: 0.3, earlyStoppingRounds: 5 });
      const { val_loss } = await forest.fit(x, noisy, options);
      expect(forest.rounds).toBe(val_loss.indexOf(Math.min(...val_loss)) + 1);
      expect(val_loss).toHaveLength(forest.rounds + 5);
    },
  );

  test.each([
    [([a, b]) => a > b, 'bool'],
    [([a, b]) => 10 * Math.floor(a + b + 0.5), 'int32'],
    [([a]) => ['low', 'mid', 'high'][Math.floor(3 * a)], 'string'],
  ])('classifies: %#', async (labelOf, dtype) => {
    const labels = rows.map(labelOf);
    const predicted = await (await fitted(Classifier, { trees: 40 }, x, labels)).predict(x);
    expect(predicted.dtype).toBe(dtype);
    expect(predicted.array().filter((label, row) => label !== labels[row]).length).toBeLessThan(30);
  });

  test('works on many rows, in blocks and on several threads', async () => {
    const many = tf.random.statelessUniform([300_000, 4], [5, 6]);
    const labels = many.slice([0, 2], [-1, 1]).reshape([-1]);
    const forest = await fitted(Regressor, { trees: 2, learningRate: 1, maxLeaves: 64 }, many, labels);
    expect((await forest.predict(many)).subtract(labels).abs().reduceMax().item()).toBeLessThan(0.02);
  });

  test('can be aborted, which leaves the model as it was', async () => {
    const forest = await fitted(Regressor, { trees: 3 }, x, y);
    await expect(forest.fit(x, y, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
    expect(forest.rounds).toBe(3);
  });
});

describe('tables', () => {
  const records = times(200, (row) => ({
    size: row % 7 ? row : null,
    town: ['Ely', 'Rye', ''][row % 3],
    price: row * (row % 3),
  }));
  const columns = Object.fromEntries(
    ['town', 'price', 'size'].map((name) => [name, records.map((record) => record[name])]),
  );

  test('give one model as records, columns and a CSV dataset', async () => {
    const path = join(folder, 'homes.csv');
    writeFileSync(path, ['size,town,price', ...records.map((record) => Object.values(record).join())].join('\r\n'));
    const dataset = tf.data.csv(path, { size: { dtype: 'float32', default: NaN }, town: 'string', price: 'float32' });
    const wanted = await predictions(await fitted(Regressor, { trees: 5 }, records, 'price'), records);
    expect(new Set(wanted).size).toBeGreaterThan(5);
    for (const table of [columns, dataset, dataset.batch(64)]) {
      expect(await predictions(await fitted(Regressor, { trees: 5 }, table, 'price'), table)).toEqual(wanted);
    }
  });

  test.each([
    [Regressor, column([1, 2]), [1, NaN], /fit: the labels must be finite, got NaN at row 1/],
    [Regressor, column([1, 2]), [1, 'two'], /labels must hold numbers, got "two" at row 1/],
    [Regressor, column([1, 2]), [1e200, -1e200], /loss must stay finite/],
    [Classifier, column([1, 2]), [1, NaN], /must have a label, got NaN at row 1/],
    [Classifier, column([1, 2]), [1, 1], /two classes or more, got only 1/],
    [Classifier, column([1, 2]), [1, '1'], /one type/],
    [Classifier, column([1, 2]), [0.5, 1], /use a Regressor/],
    [Regressor, [], [], /must have rows, got none/],
    [Regressor, [[], []], [1, 2], /must have a column/],
    [Regressor, [[1], [1, 2]], [1, 2], /list of 1 cells.* at row 1/],
    [Regressor, column([1, 2]), [1], /each of the 2 rows, got 1/],
    [Regressor, { a: [1, 'N/A'] }, [1, 2], /column 'a' must hold numbers, got "N\/A" at row 1/],
    [Regressor, { a: ['1.5', '2'] }, [1, 2], /column 'a' must hold numbers.*Convert it/],
    [Regressor, records, 'cost', /one of size, town, price, got 'cost'/],
  ])('are refused with the cause: %#', async (Kind, inputs, labels, message) => {
    await expect(new Kind().fit(inputs, labels)).rejects.toThrow(message);
  });

  test('must have the same columns at prediction', async () => {
    const forest = await fitted(Regressor, { trees: 1 }, records, 'price');
    await expect(forest.predict([{ size: 1, city: 'Ely' }])).rejects.toThrow(/predict: .*no 'town', a further 'city'/);
    await expect(forest.predict([[1]])).rejects.toThrow(/2 columns, as in training, got 1/);
    await expect(new Regressor().predict([[1]])).rejects.toThrow(/must be fitted/);
    expect((await forest.predict([])).shape).toEqual([0]);
    expect(() => new Regressor({ maxBins: 256 })).toThrow(/from 2 to 255/);
  });
});

describe('files', async () => {
  const table = rows.map(([a, b], row) => ({ a: row % 9 ? a : null, side: b > 0.5 ? 'far' : 'near' }));
  const forest = await fitted(
    Classifier,
    { trees: 8 },
    table,
    rows.map(([a, b]) => Math.floor(a + b + 0.5)),
  );
  const wanted = (await forest.predictProbabilities(table)).array();
  const path = join(folder, 'model.trees');
  await forest.save(path);

  test('keep the whole model', async () => {
    const loaded = await Classifier.load(path);
    expect((await loaded.predictProbabilities(table)).array()).toEqual(wanted);
    for (const part of ['settings', 'classes', 'features', 'featureImportances'])
      expect(loaded[part]).toEqual(forest[part]);
    await expect(Regressor.load(path)).rejects.toThrow(/must hold a Regressor, got a Classifier/);
  });

  test('that are cut, broken, foreign or newer are refused', async () => {
    const [arrays, other] = [await tf.loadTensors(path), join(folder, 'other.npz')];
    const newer = new TextEncoder().encode(
      new TextDecoder().decode(arrays.description.bytes()).replace('"version":1', '"version":2'),
    );
    for (const [changes, message] of [
      [{ nodes: arrays.nodes.add(1e6) }, /other.npz.*broken one at 0/],
      [{ values: tf.zeros([1]) }, /'values' must fit/],
      [{ description: tf.zeros([1]) }, /must hold trees/],
      [{ description: tf.constant(newer) }, /version 1, got 2/],
    ]) {
      await tf.saveTensors(other, { ...arrays, ...changes });
      await expect(tf.trees.load(other)).rejects.toThrow(message);
    }
    writeFileSync(other, readFileSync(path).subarray(0, 500));
    await expect(tf.trees.load(other)).rejects.toMatchObject({ code: 'DataLoss' });
  });

  test("hold a SavedModel of TensorFlow's own ops", async () => {
    await tf.savedModel.save(forest.function, join(folder, 'saved'));
    const outputs = await (await tf.loadModel(join(folder, 'saved'))).run(await forest.encode(table));
    expect((outputs instanceof tf.Tensor ? outputs : Object.values(outputs)[0]).array()).toEqual(near(wanted, 6));
  });
});
