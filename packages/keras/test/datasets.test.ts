import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { Dataset } = tf.data;
const inputs = tf.random.statelessNormal([10, 3], [1, 2]);
const labels = inputs.reduceSum({ axis: 1 });
const batches = Dataset.fromTensorSlices([inputs, labels]).batch(4);

function newModel() {
  const model = new tf.keras.Sequential([
    tf.keras.input([3]),
    new tf.keras.layers.Dense(1, { kernelInitializer: 'zeros' }),
  ]);
  model.compile({ optimizer: 'sgd', loss: 'mse' });
  return model;
}

test('a dataset trains, evaluates and predicts as the same batches in memory do', async () => {
  const [streamed, whole, quiet] = [newModel(), newModel(), { verbose: 0 }];
  const fromStream = await streamed.fit(batches.prefetch(), { epochs: 3, validationData: batches, ...quiet });
  const fromMemory = await whole.fit(inputs, labels, {
    epochs: 3,
    batchSize: 4,
    shuffle: false,
    validationData: [inputs, labels],
    ...quiet,
  });
  expect(fromStream.history).toEqual(fromMemory.history);
  expect(await streamed.evaluate(batches, quiet)).toEqual(
    await whole.evaluate(inputs, labels, { batchSize: 4, ...quiet }),
  );
  expect((await streamed.predict(batches, quiet)).array()).toEqual(
    (await whole.predict(inputs, { batchSize: 4, ...quiet })).array(),
  );
});

test('epochs of some steps go on where the last one stopped', async () => {
  const [stepped, plain] = [newModel(), newModel()];
  await stepped.fit(batches, { epochs: 3, stepsPerEpoch: 2, verbose: 0 });
  await plain.fit(batches, { epochs: 2, verbose: 0 });
  expect(stepped.getWeights()[0].array()).toEqual(plain.getWeights()[0].array());
});

test('a dataset that cannot be trained on is refused', async () => {
  const fit = (data, options) => expect(newModel().fit(data, { verbose: 0, ...options })).rejects;
  await fit(batches.repeat()).toThrow('got an endless one');
  await fit(batches, { batchSize: 2 }).toThrow("Use the dataset's own batch");
  await fit(batches.unbatch()).toThrow('same number of samples');
  await fit(batches.map(([x, y]) => [x, y, y, y])).toThrow('must be [inputs, labels]');
  await fit(batches[Symbol.asyncIterator](), { epochs: 2 }).toThrow('A generator can be read once');
});
