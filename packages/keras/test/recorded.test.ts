// Compares with the answers that recorded/record.py took from Keras 3.
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { WORKLOADS } from '../../../bench/src/workloads.ts';
import { expectAllClose, expectClose } from './compare.ts';
import { Generator } from './generator.ts';
import fitCases from './recorded/fit.json';
import layerCases from './recorded/layers.json';
import optimizerCases from './recorded/optimizers.json';
import workloadCases from './recorded/workloads.json';

const { layers, losses, optimizers } = tf.keras;

describe('layers', () => {
  test.each(layerCases)('$name $args $options', ({ name, args, options, shapes, training, ...expected }) => {
    const generator = new Generator();
    const layer = new layers[name](...args, options);
    const inputs = shapes.map((shape) => generator.floats(shape));
    const asGiven = (list) => (list.length > 1 ? list : list[0]);

    const symbolic = layer.apply(asGiven(shapes.map((shape) => tf.keras.input(shape.slice(1)))));
    expect(symbolic.shape).toEqual([-1, ...expected.outputShape.slice(1)]);

    generator.setWeights(layer);
    const tape = new tf.GradientTape();
    const output = tape.record(() => {
      for (const x of inputs) tape.watch(x);
      return layer.apply(asGiven(inputs), { training });
    });
    expect(output.shape).toEqual(expected.outputShape);
    expectClose(output, expected.output);
    const outputGradients = generator.floats(output.shape);
    const sources = [...inputs, ...layer.trainableWeights];
    expectAllClose(tape.gradient(output, sources, { outputGradients }), expected.gradients);
    expectAllClose(layer.nonTrainableWeights, expected.statistics);
  });
});

describe.each([
  ['eagerly', (step) => step],
  ['traced', (step) => tf.function(step)],
])('optimizers, %s', (_, wrap) => {
  test.each(optimizerCases)('$name $options', ({ name, options, state }) => {
    const generator = new Generator();
    const optimizer = new optimizers[name](options);
    const variables = [new tf.Variable(generator.floats([2, 2])), new tf.Variable(generator.floats([3]))];
    const step = wrap((gradients) => optimizer.apply(gradients, variables));
    for (let count = 0; count < 5; count++) step(variables.map(({ shape }) => generator.floats(shape)));
    expectAllClose([...variables, ...optimizer.variables], state);
  });
});

test('fit gives the history of Keras for a model with a shared layer, two inputs and two outputs', async () => {
  const generator = new Generator();
  const ends = [tf.keras.input([4]), tf.keras.input([4])];
  const shared = new layers.Dense(5, { activation: 'tanh' });
  const hidden = new layers.BatchNormalization().apply(new layers.Add().apply(ends.map((x) => shared.apply(x))));
  const model = new tf.keras.Model(ends, [
    new layers.Dense(3, { activation: 'softmax', name: 'kind' }).apply(hidden),
    new layers.Dense(1, { name: 'size' }).apply(hidden),
  ]);
  generator.setWeights(model);
  const inputs = [generator.floats([30, 4]), generator.floats([30, 4])];
  const labels = [generator.ids(30, 3), generator.floats([30])];
  model.compile({
    optimizer: 'sgd',
    loss: ['sparse_categorical_crossentropy', 'mse'],
    lossWeights: [1, 0.5],
    metrics: { kind: ['accuracy'], size: ['mae'] },
  });
  const options = { batchSize: 10, epochs: 3, shuffle: false, validationSplit: 0.2, verbose: 0 };
  const { history } = await model.fit(inputs, labels, options);

  const [expected] = fitCases;
  expect(Object.keys(history).sort()).toEqual(Object.keys(expected).sort());
  for (const name in expected) expectClose(history[name], expected[name]);
});

test.each(workloadCases)('the first five losses of $name are within 1e-3 of Keras', async (expected) => {
  const generator = new Generator();
  const { model, optimizer, ...batch } = WORKLOADS[expected.name]();
  for (const layer of model.layers) if (layer instanceof layers.Dropout) Object.assign(layer, { rate: 0 });
  expect(model.countParams()).toBe(expected.parameters);
  generator.setWeights(model);
  const inputs = generator.like(batch.inputs, 256);
  const labels = generator.like(batch.labels, Math.min(model.outputs[0].shape.at(-1), 10));
  model.compile({ optimizer, loss: new losses.SparseCategoricalCrossentropy({ fromLogits: true }) });
  for (const loss of expected.losses) {
    const logs = await model.trainOnBatch(inputs, labels);
    expect(Math.abs(logs.loss - loss)).toBeLessThan(1e-3);
  }
});
