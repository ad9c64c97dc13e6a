import * as tf from 'tensorloom';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Generator } from './generator.ts';

const { Model, Sequential, callbacks, input, layers, metrics, optimizers } = tf.keras;

const inputs = new Generator().floats([100, 3]);
const labels = tf.argmax(inputs, { axis: 1, outputType: 'int32' });
const quiet = { verbose: 0 };

function classifier(loss = 'sparse_categorical_crossentropy') {
  const model = new Sequential([
    input([3], { name: 'features' }),
    new layers.Dense(16, { activation: 'relu' }),
    new layers.Dropout(0.1),
    new layers.Dense(3, { activation: 'softmax', name: 'scores' }),
  ]);
  model.compile({ optimizer: new optimizers.Adam({ learningRate: 0.05 }), loss, metrics: ['accuracy'] });
  return model;
}

const valuesOf = (layer) => layer.weights.map((weight) => weight.array());

afterEach(() => vi.restoreAllMocks());

describe('fit', () => {
  test.each([
    ['sparse_categorical_crossentropy', labels],
    ['categorical_crossentropy', tf.oneHot(labels, 3)],
  ])('learns with %s, and evaluate and predict agree', async (loss, given) => {
    tf.random.setSeed(1);
    const model = classifier(loss);
    const { history } = await model.fit(inputs, given, { epochs: 15, validationData: [inputs, given], ...quiet });
    const logs = await model.evaluate(inputs, given, quiet);
    expect(logs.accuracy).toBeGreaterThan(0.9);
    expect(history.val_loss.at(-1)).toBe(logs.loss);
    const guesses = tf.argmax(await model.predict(inputs), { axis: 1, outputType: 'int32' });
    expect(tf.reduceMean(tf.cast(tf.equal(guesses, labels), 'float32')).item()).toBeCloseTo(logs.accuracy, 5);
  });

  test('takes plain arrays, and a subclassed model', async () => {
    class Gate extends Model {
      unit = new layers.Dense(1, { activation: 'sigmoid' });
      call(x) {
        return this.unit.apply(x);
      }
    }
    const model = new Gate();
    const optimizer = new optimizers.SGD({ learningRate: 1 });
    model.compile({ optimizer, loss: 'binary_crossentropy', metrics: ['accuracy'] });
    const { history } = await model.fit([[-1], [1]], [0, 1], { epochs: 20, ...quiet });
    expect(history.accuracy.at(-1)).toBe(1);
  });

  test('repeats with a seed', async () => {
    const train = async (seed, options = {}) => {
      tf.random.setSeed(seed);
      const model = classifier();
      await model.fit(inputs, labels, { epochs: 2, ...options, ...quiet });
      return valuesOf(model);
    };
    const first = await train(1);
    expect(await train(1)).toEqual(first);
    expect(await train(1, { callbacks: [{ onTrainBatchEnd: vi.fn() }] })).toEqual(first);
    expect(await train(1, { shuffle: false })).not.toEqual(first);
    expect(await train(2)).not.toEqual(first);
  });

  test('notices freezing and thawing', async () => {
    const model = classifier();
    const [first] = model.layers;
    for (const trainable of [true, false, true]) {
      first.trainable = trainable;
      const before = JSON.stringify(valuesOf(first));
      await model.fit(inputs, labels, quiet);
      expect(JSON.stringify(valuesOf(first)) !== before).toBe(trainable);
    }
  });

  test('runs an overridden trainStep, and resets its metrics each epoch', async () => {
    class Counter extends Model {
      rows = new metrics.Mean({ name: 'rows' });
      trainStep({ inputs: batch }) {
        this.rows.updateState(batch.shape[0]);
        return { rows: this.rows.result(), steps: this.rows.variables[1] };
      }
    }
    const { history } = await new Counter().fit(inputs, undefined, { epochs: 2, ...quiet });
    expect(history).toEqual({ rows: [25, 25], steps: [4, 4] });
  });

  test('calls hooks in order, between steps, and lets one stop it', async () => {
    const events = [];
    class Stopper extends callbacks.Callback {
      onTrainBegin = () => events.push('begin');
      onTrainEnd = () => events.push('end');
      onEpochEnd = (epoch, logs) => events.push(`epoch ${epoch}: ${Object.keys(logs)}`);
      async onTrainBatchEnd(batch) {
        await new Promise(setImmediate);
        events.push(this.model.optimizer.iterations.item());
        this.model.stopTraining = batch === 1;
      }
    }
    await classifier().fit(inputs, labels, { epochs: 5, callbacks: [new Stopper()], ...quiet });
    expect(events).toEqual(['begin', 1, 2, 'epoch 0: loss,accuracy', 'end']);
  });

  test('ends on an abort, and the model stays usable', async () => {
    const model = classifier();
    const controller = new AbortController();
    const onEpochBegin = () => void setImmediate(() => controller.abort());
    const options = { epochs: 1e6, signal: controller.signal, callbacks: [{ onEpochBegin }], ...quiet };
    await expect(model.fit(inputs, labels, options)).rejects.toMatchObject({ name: 'AbortError' });
    expect((await model.trainOnBatch(inputs, labels)).loss).toBeGreaterThan(0);
  });

  test('refuses to overlap with another', async () => {
    const model = classifier();
    const outcomes = await Promise.allSettled([model.fit(inputs, labels, quiet), model.fit(inputs, labels, quiet)]);
    expect(outcomes[0].status).toBe('fulfilled');
    expect(outcomes[1].reason.message).toContain('Await the first');
  });

  test('writes one line an epoch to a log', async () => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
    await classifier().fit(inputs, labels, { epochs: 2 });
    expect(log).toHaveBeenCalledTimes(2);
    expect(log.mock.lastCall[0]).toMatch(/^Epoch 2\/2 - [\d.]+s - loss: \d\.\d{4} - accuracy: \d\.\d{4}$/);
  });

  test('frees what it makes', async () => {
    const model = classifier();
    const train = () => model.fit(inputs, labels, { epochs: 3, validationSplit: 0.2, ...quiet });
    await train();
    const before = tf.memory({ collect: true });
    await train();
    const { liveBuffers, minorCollections, fullCollections } = before;
    expect(tf.memory()).toMatchObject({ liveBuffers, minorCollections, fullCollections });
  });
});

test.each([
  [tf.ones([100, 4]), labels, {}, /input 'features' must have shape \[\?,3\], got \[32,4\]/],
  [inputs, tf.zeros([99]), {}, /got 100 in the inputs and 99 in the labels/],
  [inputs, tf.oneHot(labels, 3), {}, /output 'scores': .*class numbers.*use categorical_crossentropy/],
  [inputs, labels.add(1), {}, /output 'scores': each label must be an integer in \[0, 3\), got 3/],
  [inputs, undefined, {}, /output 'scores': the output must have labels/],
  [tf.zeros([0, 3]), tf.zeros([0]), {}, /must hold samples/],
  [inputs, labels, { validationData: [tf.ones([2, 5]), [0, 1]] }, /got \[2,5\]/],
  [inputs, labels, { validationSplit: 0.999 }, /samples on both sides/],
  [inputs, labels, { batchSize: 0 }, /batchSize must be a positive integer/],
  [inputs, labels, { callbacks: [{ onEpochEnds: vi.fn() }] }, /got 'onEpochEnds'/],
])('bad data is reported before training: %#', async (x, y, options, message) => {
  const model = classifier();
  await expect(model.fit(x, y, options)).rejects.toThrow(message);
  expect(model.optimizer.iterations.item()).toBe(0);
});

test('compile is needed, and refuses unknown names', async () => {
  const model = new Sequential([input([3]), new layers.Dense(3)]);
  await expect(model.fit(inputs, labels)).rejects.toThrow('Call compile');
  expect(() => model.compile({ loss: 'crossentropy' })).toThrow(/loss must be one of .*binary_crossentropy/);
  expect(() => model.compile({ loss: 'mse', metrics: ['acuracy'] })).toThrow('got "acuracy"');
  model.compile({ optimizer: 'adam', loss: 'mse' });
  await expect(model.fit(inputs, labels)).rejects.toThrow("predictions' shape [32,3], got [32]");
});
