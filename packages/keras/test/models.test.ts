import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { Model, Sequential, input, layers } = tf.keras;

test('a Sequential without an input is built on first use', () => {
  const model = new Sequential([new layers.Rescaling(0.5), new layers.Dense(1, { kernelInitializer: 'ones' })]);
  expect(model.built).toBe(false);
  expect(model.apply(tf.constant(Uint8Array.of(2, 4), { shape: [1, 2] })).item()).toBe(3);
  expect(model.add(new layers.Dense(4)).outputs[0].shape).toEqual([-1, 4]);
  expect(model.layers).toHaveLength(3);
});

test('inputs go by position or by name, and outputs keep their structure', async () => {
  const [a, b] = [input([1], { name: 'a' }), input([1], { name: 'b' })];
  const sum = new layers.Add().apply([a, new layers.Rescaling(10).apply(b)]);
  const model = new Model([b, a], { sum, first: a });
  const [one, two] = [tf.ones([3, 1]), tf.fill([3, 1], 2)];
  expect(model.apply([two, one]).sum.array()).toEqual([[21], [21], [21]]);
  const outputs = await model.predict({ a: one, b: two }, { batchSize: 2 });
  expect([outputs.sum.array(), outputs.first.array()]).toEqual([[[21], [21], [21]], one.array()]);
  expect(() => model.apply({ a: one, c: two })).toThrow('one tensor for each of b, a, got {a, c}');
});

test('a model nests in another, and can be cut at a layer', () => {
  const inner = new Sequential([input([2]), new layers.Dense(3, { name: 'hidden' }), new layers.Dense(1)]);
  const outer = new Sequential([input([2]), inner, new layers.Dense(1)]);
  expect(outer.countParams()).toBe(9 + 4 + 2);
  const features = new Model(inner.inputs, inner.getLayer('hidden').output);
  expect(features.apply(tf.ones([5, 2])).shape).toEqual([5, 3]);
  expect(() => inner.getLayer('hiden')).toThrow(/must be one of hidden, dense.*got 'hiden'/);
});

test('a graph that cannot run is refused', () => {
  const [a, b] = [input([1]), input([1], { name: 'forgotten' })];
  expect(() => new Model(a, new layers.Add().apply([a, b]))).toThrow("needs 'forgotten'");
  expect(() => new Model(a, tf.ones([1]))).toThrow('outputs must come from keras.input');
  const twin = () => new layers.ReLU({ name: 'twin' });
  expect(() => new Sequential([a, twin(), twin()])).toThrow("got 'twin' twice");
  expect(() => new Sequential([new layers.ReLU(), a])).toThrow('keras.input in first place');
});

test('summary lists layers, shapes and sizes', () => {
  const stack = [new layers.Dense(100, { name: 'wide' }), new layers.BatchNormalization({ name: 'norm' })];
  let text = '';
  new Sequential([input([20]), ...stack]).summary({ print: (summary) => (text = summary) });
  expect(text).toMatch(/wide \(Dense\) .* \[\?,100\] .* 2,100/);
  expect(text).toContain('Total params: 2,500\nTrainable params: 2,300\nNon-trainable params: 200');
});
