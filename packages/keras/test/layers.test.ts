import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectClose } from './compare.ts';

const { Layer, initializers, input, layers } = tf.keras;

class Scale extends Layer {
  builds = 0;

  build(shape) {
    this.builds++;
    this.calls = this.addWeight('calls', [], { initializer: 'zeros', trainable: false });
    this.factor = this.addWeight('factor', shape.slice(-1), { initializer: new initializers.Constant(2) });
  }

  call(x) {
    return x.multiply(this.factor);
  }
}

class Block extends Layer {
  parts = { all: [new Scale(), new layers.Dropout(0.5)] };
  head = new layers.Dense(2);

  call(x) {
    return { hidden: this.parts.all.reduce((y, layer) => layer.apply(y), x), head: this.head.apply(x) };
  }
}

describe('a layer', () => {
  test('builds once, even when first called in a trace', () => {
    const layer = new Scale();
    expectClose(tf.function((x) => layer.apply(x))(tf.ones([1, 2])), [2, 2]);
    layer.build([1, 2]);
    expect([layer.built, layer.builds]).toEqual([true, 1]);
  });

  test('finds nested layers, and lists trainable weights first in each', () => {
    const block = new Block();
    block.apply(tf.ones([1, 3]));
    expect(block.weights.map(({ name }) => name.split('/')[1])).toEqual(['factor', 'calls', 'kernel', 'bias']);
    expect(block.trainableWeights).toHaveLength(3);
  });

  test('freezes and thaws what is in it', () => {
    const block = new Block({ trainable: false });
    block.apply(tf.ones([1, 3]));
    expect([block.trainableWeights.length, block.head.trainable]).toEqual([0, false]);
    block.trainable = true;
    expect(block.nonTrainableWeights.map(({ name }) => name.split('/')[1])).toEqual(['calls']);
  });

  test('passes training on to nested layers', () => {
    const block = new Block();
    const x = tf.ones([20, 20]);
    expect(new Set(block.apply(x).hidden.data())).toEqual(new Set([2]));
    expect(new Set(block.apply(x, { training: true }).hidden.data())).toEqual(new Set([0, 4]));
  });

  test('infers output shapes by tracing, unless it can tell them', () => {
    const { hidden, head } = new Block().apply(input([null, 3]));
    expect(hidden.shape).toEqual([-1, -1, 3]);
    expect(head.shape).toEqual([-1, -1, 2]);
    const telling = Object.assign(new Scale(), { computeOutputShape: () => [-1, 7] });
    expect(telling.apply(input([3])).shape).toEqual([-1, 7]);
  });

  test('flattens samples whose size is not known', () => {
    const model = new tf.keras.Sequential([input([null, 2]), new layers.Flatten()]);
    expect(model.apply(tf.ones([3, 4, 2])).shape).toEqual([3, 8]);
  });

  test('has a unique name and a config', () => {
    const [first, second] = [new layers.MaxPooling2D(), new layers.MaxPooling2D()];
    expect([first.name, second.name]).toEqual(['max_pooling2d', 'max_pooling2d_1']);
    expect(new layers.Conv2D(4, 3, { activation: 'leaky_relu' }).getConfig()).toMatchObject({
      filters: 4,
      kernelSize: [3, 3],
      activation: 'leaky_relu',
      kernelInitializer: { className: 'GlorotUniform' },
    });
  });

  test('sets all weights or none, and gives snapshots', () => {
    const dense = new layers.Dense(1, { name: 'head', kernelInitializer: 'ones' });
    dense.build([-1, 1]);
    const before = dense.getWeights();
    expect(() => dense.setWeights([[[5]], [1, 2]])).toThrow("value 1, for 'head/bias', must have shape [1], got [2]");
    expect(dense.kernel.item()).toBe(1);
    dense.setWeights([[[5]], [3]]);
    expect([before[0].item(), dense.apply(tf.ones([1, 1])).item()]).toEqual([1, 8]);
  });
});

function builtDense() {
  const dense = new layers.Dense(2, { name: 'head' });
  dense.build([-1, 3]);
  return dense;
}

test.each([
  [() => builtDense().apply(tf.ones([1, 4])), /Dense 'head': axis -1 of the input must be 3, .*got \[1,4\]/],
  [() => builtDense().apply([[1, 2, 3]]), /Dense 'head': the inputs must be tensors/],
  [() => builtDense().apply(tf.ones([1, 3]), { trainig: true }), /got 'trainig'/],
  [() => new layers.Dense(2).apply(input([null])), /must be known/],
  [() => new layers.Dense({ units: 2 }), /units must be a positive integer/],
  [() => new layers.Dense(2, { activation: 'rleu' }), /activation must be one of .*relu.*got "rleu"/],
  [() => new layers.Dense(2, { use_bias: false }), /useBias.*got 'use_bias'/],
  [() => new layers.Conv2D(2, 3).apply(input([28, 28])), /must have rank 4, got \[\?,28,28\]. .*channels/],
  [() => new layers.Conv2D(2, 3).apply(input([2, 2, 1])), /no smaller than the window \[3,3\], got \[2,2\]/],
  [() => new layers.Reshape([5]).apply(input([2, 3])), /must hold the 6 values/],
  [() => new layers.Dropout(1), /rate must be in \[0, 1\), got 1/],
  [() => new layers.Add({ name: 'sum' }).apply([input([2]), input([3])]), /in Add 'sum': shapes must broadcast/],
  [() => tf.tanh(input([2])), /Keras tensor .* only layers take/],
])('bad use %#: %s', (action, message) => {
  expect(action).toThrow(message);
});

test.each([
  ['GlorotUniform', Math.sqrt(2 / 1080)],
  ['GlorotNormal', Math.sqrt(2 / 1080)],
  ['HeUniform', Math.sqrt(2 / 360)],
  ['HeNormal', Math.sqrt(2 / 360)],
  ['LecunUniform', Math.sqrt(1 / 360)],
  ['LecunNormal', Math.sqrt(1 / 360)],
  ['RandomNormal', 0.05],
  ['RandomUniform', 0.05 / Math.sqrt(3)],
  ['TruncatedNormal', 0.05 * 0.8796],
])('%s has the spread that Keras gives it', (name, stddev) => {
  const values = new initializers[name]({ seed: 1 }).apply([3, 3, 40, 80]);
  expect(Math.abs(tf.reduceMean(values).item() / stddev)).toBeLessThan(0.03);
  expect(Math.sqrt(tf.reduceMean(tf.square(values)).item()) / stddev).toBeCloseTo(1, 1);
});

test('an embedding looks ids up, trains only their rows, and refuses others', async () => {
  const embedding = new layers.Embedding(4, 1, { embeddingsInitializer: 'ones' });
  const model = new tf.keras.Sequential([
    tf.keras.input([2]),
    embedding,
    new layers.Lambda((x) => x.reduceSum({ axis: 1 })),
  ]);
  model.compile({ optimizer: new tf.keras.optimizers.SGD({ learningRate: 0.125 }), loss: 'mse' });
  await model.trainOnBatch([[3, 3]], [0]);
  expect(embedding.apply(tf.constant([0n, 3n])).array()).toEqual([[1], [0]]);
  expect(() => embedding.apply(tf.constant([4]))).toThrow('must be in [0, 4), got 4');
});

test.each([
  [new layers.GaussianNoise(0.5), 0.25],
  [new layers.GaussianDropout(0.2), 0.25],
  [new layers.SpatialDropout1D(0.2), 0.25],
])('$name keeps the mean while training, and does nothing otherwise', (layer, variance) => {
  tf.random.setSeed(0);
  const ones = tf.ones([200, 3, 200]);
  const moments = tf.nn.moments(layer.apply(ones, { training: true }), [0, 1, 2]);
  expect([moments.mean.item(), moments.variance.item()]).toEqual([
    expect.closeTo(1, 1.7),
    expect.closeTo(variance, 1.7),
  ]);
  expect(layer.apply(ones).equal(1).reduceAll().item()).toBe(true);
});

test.each([
  [new layers.SpatialDropout2D(0.5), [1, 2]],
  [new layers.SpatialDropout3D(0.5, { dataFormat: 'channels_first' }), [2, 3, 4]],
])('$name drops whole channels', (layer, axis) => {
  const dropped = layer.apply(tf.ones(Array(axis.length + 2).fill(6)), { training: true });
  expect([...new Set(dropped.reduceMean({ axis }).data())].sort()).toEqual([0, 2]);
});

test('layers that resize take images of any size', () => {
  const model = new tf.keras.Sequential([
    tf.keras.input([null, null, 2]),
    new layers.Conv2DTranspose(4, 3, { strides: 2 }),
    new layers.GroupNormalization({ groups: 2 }),
    new layers.UpSampling2D({ interpolation: 'bilinear' }),
    new layers.Cropping2D({ cropping: 1 }),
    new layers.UpSampling2D(),
  ]);
  expect([model.outputs[0].shape, model.apply(tf.ones([1, 2, 3, 2])).shape]).toEqual([
    [-1, -1, -1, 4],
    [1, 16, 24, 4],
  ]);
});
