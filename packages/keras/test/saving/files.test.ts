import { ModelSource, zip } from '@tensorloom/formats';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { bytesOf } from './recorded.ts';

const { Layer, Model, Sequential, cloneModel, input, layers, loadModel } = tf.keras;
const { gfile } = tf.io;
const PATH = 'ram://files.keras';

const x = tf.constant([
  [1, -2, 3],
  [0.5, 0, -1],
]);
const small = (units = 2) => new Sequential([input([3]), new layers.Dense(4), new layers.Dense(units)]);

async function expectRoundTrip(model, options, inputs = x) {
  const expected = model.apply(inputs).array();
  await model.save(PATH);
  const loaded = await loadModel(PATH, options);
  expect(loaded.apply(inputs).array()).toEqual(expected);
  return loaded;
}

/** A saved model's file, with its config changed. */
async function edited(change) {
  await small().save(PATH);
  const source = await (await ModelSource.open(PATH)).unzip();
  const members = Object.fromEntries(
    await Promise.all((await source.list()).map(async (n) => [n, await source.read(n)])),
  );
  const config = await source.readJson('config.json');
  change(config.config.layers);
  return zip({ ...members, 'config.json': new TextEncoder().encode(JSON.stringify(config)) });
}

class Scale extends Layer {
  static positional = ['startAt'];

  constructor(startAt, options) {
    super(options);
    this.startAt = startAt;
  }

  build(shape) {
    this.gain = this.addWeight('gain', shape.slice(-1));
  }

  call(inputs) {
    return inputs.multiply(this.gain).add(this.startAt);
  }

  getConfig() {
    return { ...super.getConfig(), startAt: this.startAt };
  }
}

describe('what is saved', () => {
  test('a custom layer, a Lambda and a custom activation come back from customObjects', async () => {
    const twice = (value) => value.multiply(2);
    const stack = [new Scale(3), new layers.Lambda(tf.square, { name: 'squared' }), new layers.Activation(twice)];
    await expectRoundTrip(new Sequential([input([3]), ...stack]), {
      customObjects: { Scale, squared: tf.square, twice },
    });
    await expect(loadModel(PATH)).rejects.toThrow("got Scale, the Lambda layer 'squared', whose code is not run");
  });

  test('a subclassed model is built again for its inputs', async () => {
    class Towers extends Model {
      embed = new layers.Embedding(5, 2);
      towers = [new layers.Dense(2), new layers.Dense(2)];
      output2 = new layers.Dense(1);

      call(ids) {
        return this.output2.apply(this.towers.reduce((value, tower) => tower.apply(value), this.embed.apply(ids)));
      }
    }
    await expectRoundTrip(new Towers(), { customObjects: { Towers } }, tf.constant([[1, 4]], { dtype: 'int32' }));
  });

  test('a layer that two nested models share stays one layer', async () => {
    const shared = new layers.Dense(3);
    const wrap = () => new Sequential([input([3]), shared]);
    const loaded = await expectRoundTrip(new Sequential([input([3]), wrap(), wrap()]));
    expect(loaded.weights).toHaveLength(2);
  });

  test('named ends, a start midway, a fixed training flag and frozen layers are kept', async () => {
    const middle = new layers.Dense(3).apply(input([3]));
    const base = new Sequential([input([3]), new layers.BatchNormalization(), new layers.Dropout(0.5)]);
    base.layers[0].trainable = false;
    await new Model({ middle }, { end: base.apply(middle, { training: false }) }).save(PATH);
    const loaded = await loadModel(PATH);
    expect(loaded.trainableWeights).toEqual([]);
    expect(loaded.apply({ middle: x }, { training: true }).end.array()).toEqual(base.apply(x).array());
  });

  test('a class that would lose its arguments is refused, and the older file stays', async () => {
    class Forgetful extends Layer {
      constructor(factor) {
        super();
        this.call = (inputs) => inputs.multiply(factor);
      }
    }
    await small().save(PATH);
    const before = await gfile.read(PATH);
    await expect(new Sequential([input([3]), new Forgetful(2)]).save(PATH)).rejects.toThrow('must define getConfig');
    await expect(small().save('ram://model.h5')).rejects.toThrow('must end in .keras');
    expect(await gfile.read(PATH)).toEqual(before);
  });

  test('a custom loss is needed only for training', async () => {
    const model = small();
    const far = (labels, predictions) => predictions.subtract(labels).abs().reduceSum({ axis: -1 });
    model.compile({ optimizer: 'sgd', loss: far });
    const labels = tf.zeros([2, 2]);
    await expect((await expectRoundTrip(model)).trainOnBatch(x, labels)).rejects.toThrow('got "far"');
    await expect(loadModel(PATH, { compile: true })).rejects.toThrow('got "far"');
    const loaded = await loadModel(PATH, { customObjects: { far } });
    expect(await loaded.trainOnBatch(x, labels)).toEqual(await model.trainOnBatch(x, labels));
  });

  test('a clone has the same layers and new weights', () => {
    const model = small();
    const clone = cloneModel(model);
    expect(clone.layers.map((layer) => layer.getConfig())).toEqual(model.layers.map((layer) => layer.getConfig()));
    expect(clone.weights[0].array()).not.toEqual(model.weights[0].array());
  });
});

describe('weights alone', () => {
  test('carry the optimizer with them', async () => {
    const [first, second] = [small(), small()];
    for (const model of [first, second]) model.compile({ optimizer: 'adam', loss: 'mse' });
    const step = (model) => model.trainOnBatch(x, tf.ones([2, 2]));
    await step(first);
    await first.saveWeights('ram://small.weights.h5');
    await second.loadWeights('ram://small.weights.h5');
    await Promise.all([first, second].map(step));
    expect(await step(second)).toEqual(await step(first));
    await expect(loadModel('ram://small.weights.h5')).rejects.toThrow('call loadWeights');
  });

  test('that do not fit change nothing', async () => {
    const model = small(5);
    const before = model.apply(x).array();
    await small().saveWeights('ram://small.weights.h5');
    await expect(model.loadWeights('ram://small.weights.h5')).rejects.toThrow(
      /small.weights.h5.*shape \[4,5\], got \[4,2\]/,
    );
    expect(model.apply(x).array()).toEqual(before);
  });
});

test('a TensorFlow.js layers model is read by the names of its weights', async () => {
  const dense = { name: 'only', units: 1, activation: 'hard_sigmoid', batch_input_shape: [null, 2], dtype: 'float32' };
  const weights = [
    { name: 'only/bias', shape: [1], dtype: 'float32' },
    { name: 'only/kernel', shape: [2, 1], dtype: 'float32' },
  ];
  const model = await loadModel({
    'model.json': JSON.stringify({
      modelTopology: { class_name: 'Sequential', config: [{ class_name: 'Dense', config: dense }] },
      weightsManifest: [{ paths: ['weights.bin'], weights }],
    }),
    'weights.bin': Float32Array.of(0.5, 1, -1),
  });
  const [y] = await model.run([tf.constant([[3, 2]])]);
  expect(y.item()).toBeCloseTo(0.2 * 1.5 + 0.5);
});

describe('a bad file', () => {
  test.each([
    ['cut short', () => bytesOf('convnet.keras').subarray(0, 3000), 'cut short'],
    ['with a changed byte', async () => (await edited(() => undefined)).with(3000, 77), 'checksum'],
    ['of HDF5, cut short', () => bytesOf('convnet.h5').subarray(0, 9000), 'truncated file'],
    ['of another kind', () => new TextEncoder().encode('<html>'), 'got none of them'],
    [
      'with a weight too many',
      () => edited((list) => list.pop()),
      "must belong to a layer, got 'layers/dense_1/vars/0'",
    ],
    ['with a weight of another shape', () => edited((list) => (list[2].config.units = 3)), 'must have shape [4,3]'],
    ['that asks for more than it holds', () => edited((list) => (list[2].config.units = 1e9)), 'too few'],
    ['with an option that is not here', () => edited((list) => (list[1].config.lora_rank = 2)), "got 'loraRank'"],
  ])('%s is refused by name', async (_, make, cause) => {
    await gfile.write('ram://bad.keras', await make());
    const failure = await loadModel('ram://bad.keras').catch((error) => error.message);
    expect(failure).toContain('ram://bad.keras');
    expect(failure).toContain(cause);
  });

  test('past the limit is refused', async () => {
    await expect(loadModel(bytesOf('convnet.keras'), { maxBytes: 10_000 })).rejects.toThrow('raise maxBytes');
  });
});
