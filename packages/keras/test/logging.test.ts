import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { Sequential, callbacks, input, layers, loadModel } = tf.keras;
const { gfile } = tf.io;
const ones = tf.ones([4, 1]);

function newModel(metrics = []) {
  const model = new Sequential([input([1]), new layers.Dense(1, { kernelInitializer: 'zeros', useBias: false })]);
  model.compile({ optimizer: new tf.optimizers.SGD({ learningRate: 0.25 }), loss: 'mse', metrics });
  return model;
}

/** Each step halves the error, so the losses are 1, 1/4, 1/16 and so on. */
const fit = (options, model = newModel()) => model.fit(ones, ones, { epochs: 3, verbose: 0, ...options });

test('ModelCheckpoint fills in the fields of its path', async () => {
  await fit({ callbacks: [new callbacks.ModelCheckpoint('ram://runs/a/{epoch:02d}-{loss:.2f}.keras')] });
  expect(await gfile.listdir('ram://runs/a')).toEqual(['01-1.00.keras', '02-0.25.keras', '03-0.06.keras']);
  const options = { saveFreq: 3, saveWeightsOnly: true };
  await fit({
    batchSize: 2,
    callbacks: [new callbacks.ModelCheckpoint('ram://runs/b/{epoch}-{batch}.weights.h5', options)],
  });
  expect(await gfile.listdir('ram://runs/b')).toEqual(['2-1.weights.h5', '3-2.weights.h5']);
  expect(() => new callbacks.ModelCheckpoint('best.h5')).toThrow('must end in .keras');
});

test('ModelCheckpoint keeps the best model, over several runs too', async () => {
  const best = new callbacks.ModelCheckpoint('ram://best.keras', { saveBestOnly: true });
  const validationData = [ones, tf.fill([4, 1], 0.75)];
  await fit({ validationData, callbacks: [best] });
  await fit({ validationData, epochs: 1, callbacks: [best] });
  expect((await loadModel('ram://best.keras')).weights[0].item()).toBe(0.75);
});

test('CSVLogger has a column for each figure, and appends under the same header', async () => {
  const logger = (options) => new callbacks.CSVLogger('ram://logs/run.csv', options);
  const options = { validationData: [ones, ones], validationFreq: 2 };
  await fit({ ...options, epochs: 2, callbacks: [logger()] });
  await fit({ ...options, initialEpoch: 2, callbacks: [logger({ append: true })] });
  expect(await gfile.readText('ram://logs/run.csv')).toBe('epoch,loss,val_loss\n0,1,NA\n1,0.25,0.0625\n2,1,NA\n');
  await expect(fit({ callbacks: [logger({ append: true })] })).rejects.toThrow('Log to a new file');
});

test("a metric's name stays text in a spreadsheet and in a plot", async () => {
  const model = newModel([new tf.metrics.MeanAbsoluteError({ name: '=1+<b>' })]);
  const history = await fit({ validationSplit: 0.5, callbacks: [new callbacks.CSVLogger('ram://named.csv')] }, model);
  expect(await gfile.readText('ram://named.csv')).toMatch(/^epoch,'=1\+<b>,/);
  const svg = history.toSvg();
  expect(svg).toContain('>=1+&lt;b&gt;</text>');
  expect(svg.match(/<polyline points="([\d.]+ ?){6}"/g)).toHaveLength(4);
});

test('a plot copes with one epoch and with NaN', async () => {
  const history = await newModel().fit(ones, tf.fill([4, 1], NaN), { verbose: 0 });
  expect(history.toSvg()).not.toContain('NaN');
  expect((await fit({ epochs: 1 })).toSvg()).not.toContain('NaN');
});

test('TerminateOnNaN ends training', async () => {
  const options = { epochs: 5, verbose: 0, callbacks: [new callbacks.TerminateOnNaN()] };
  expect((await newModel().fit(ones, tf.fill([4, 1], Infinity), options)).epoch).toEqual([0]);
});

test('TensorBoard writes a file of records for training and one for validation', async () => {
  await fit({ validationSplit: 0.5, callbacks: [new callbacks.TensorBoard('ram://board', { histogramFreq: 2 })] });
  const eventsOf = async (run) =>
    tf.data.tfRecords(await gfile.glob(`ram://board/${run}/events.out.tfevents.*`)).toArray();
  // The version, and then for each epoch the loss and the rate, with a histogram in two of the three.
  expect(await eventsOf('train')).toHaveLength(1 + 3 * 2 + 2);
  expect(await eventsOf('validation')).toHaveLength(1 + 3);
});

test('class weights count in training and not in validation', async () => {
  const labels = tf.constant([[1], [0], [1], [1]]);
  const run = async (options, data = [ones, labels]) =>
    (await newModel().fit(...data, { verbose: 0, ...options })).history;
  const classWeight = { 1: 3 };
  const split = { validationSplit: 0.5, shuffle: false };
  expect(await run({ classWeight, ...split })).toEqual({ loss: [1.5], val_loss: [0.0625] });
  expect(await run({ sampleWeight: [3, 1, 3, 3], ...split })).toEqual({ loss: [1.5], val_loss: [0.1875] });
  const batches = tf.data.Dataset.fromTensorSlices([ones, labels]).batch(4);
  expect(await run({ classWeight }, [batches])).toEqual({ loss: [2.25] });
  await expect(run({ classWeight, sampleWeight: ones })).rejects.toThrow('weighted in one way');
  await expect(run({ sampleWeight: [1, 2] })).rejects.toThrow('2 in the sample weights');
});
