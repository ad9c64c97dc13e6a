// Has Python's Keras, TensorBoard and TensorFlow read our files. It runs where TENSORLOOM_PYTHON names an interpreter
// with the packages of bench/peers/requirements.txt.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import * as tf from 'tensorloom';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expectClose } from '../compare.ts';
import { LAYER_CASES, modelAround } from './every-layer.ts';
import { RECORDED, bytesOf, tensorsOf, trainStep } from './recorded.ts';

const PYTHON = process.env.TENSORLOOM_PYTHON;
// Outside training, Keras 3.15's RandomCrop leaves images as they are, against its own output shape.
const SHARED_CASES = LAYER_CASES.filter(({ title }) => !title.includes('RandomCrop'));
const STEPS = 3;
const RECORDS = ['first', '', 'x'.repeat(70_000)];
const { Sequential, callbacks, input, layers, loadModel } = tf.keras;

const flat = (tensor) =>
  tensor.dtype === 'string' ? tensor.reshape([-1]).array() : [...tensor.cast('float64').data()];
const described = (tensor) => ({ dtype: tensor.dtype, shape: tensor.shape, values: flat(tensor) });

function expectOutputs(outputs, expected, tolerance = 1e-5) {
  expect(outputs).toHaveLength(expected.length);
  outputs.forEach((values, index) =>
    typeof values[0] === 'string'
      ? expect(values).toEqual(expected[index])
      : expectClose(values, expected[index], tolerance),
  );
}

describe.skipIf(!PYTHON)('Python', () => {
  const cases = [];
  let folder, found, history;

  async function offer(model, inputs, training) {
    const name = `${cases.length}.keras`;
    await model.save(join(folder, name));
    const outputs = [model.apply(inputs)].flat().map(flat);
    const losses = [];
    for (let step = 0; training && step < STEPS; step++) losses.push((await trainStep(model, training)).loss);
    const { labels, sampleWeight } = training ?? {};
    const request = { name, inputs: inputs.map(described), labels, weights: sampleWeight, steps: losses.length };
    cases.push({ request, inputs, outputs, losses });
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'python-'));
    for (const recorded of RECORDED) {
      const model = await loadModel(bytesOf(recorded.file));
      await trainStep(model, recorded);
      await offer(model, tensorsOf(recorded.inputs), recorded);
    }
    for (const recorded of SHARED_CASES) await offer(...Object.values(await modelAround(recorded)));
    await tf.io.gfile.write(join(folder, 'models.json'), JSON.stringify(cases.map(({ request }) => request)));

    const model = new Sequential([input([3]), new layers.Dense(2, { name: 'only' })]);
    model.compile({ optimizer: 'sgd', loss: 'mse' });
    const board = new callbacks.TensorBoard(join(folder, 'logs'), { histogramFreq: 1 });
    const options = { epochs: 2, validationSplit: 0.5, verbose: 0, callbacks: [board] };
    ({ history } = await model.fit(tf.ones([4, 3]), tf.ones([4, 2]), options));
    await tf.data.writeTFRecords(join(folder, 'plain.tfrecord'), RECORDS);
    await tf.data.writeTFRecords(join(folder, 'packed.tfrecord'), RECORDS, { compression: 'gzip' });

    await execa(PYTHON, [join(import.meta.dirname, 'read_ours.py'), folder]);
    found = JSON.parse(await tf.io.gfile.readText(join(folder, 'found.json')));
  }, 900_000);

  afterAll(() => rmSync(folder, { recursive: true }));

  const titles = [...RECORDED.map(({ file }) => file), ...SHARED_CASES.map(({ title }) => title)];
  test.each(titles.map((title, index) => ({ title, index })))(
    'runs $title, and saves it for us',
    async ({ title, index }) => {
      const [{ request, inputs, outputs, losses }, theirs] = [cases[index], found.models[index]];
      const tolerance = title.startsWith('half') ? 1e-2 : 1e-4;
      expect(theirs.error).toBeUndefined();
      expectOutputs(theirs.outputs, outputs, tolerance);
      expectClose(theirs.losses, losses, tolerance);
      const again = await loadModel(join(folder, `again-${request.name}`));
      expectOutputs([again.apply(inputs)].flat().map(flat), outputs);
    },
  );

  test('TensorBoard finds each figure and histogram', () => {
    const { train, validation } = found.events;
    expect(train.scalars.epoch_loss).toEqual([...history.loss.entries()]);
    expect(validation.scalars.epoch_loss).toEqual([...history.val_loss.entries()]);
    expect(train.histograms).toEqual({ 'only/kernel/histogram': [6, 6], 'only/bias/histogram': [2, 2] });
  });

  test('TensorFlow finds each record', () => {
    expect(found.records).toEqual([RECORDS, RECORDS]);
  });
});
