import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { Adam, SGD } = tf.keras.optimizers;

test('a null gradient leaves its variable alone', () => {
  const variables = [new tf.Variable(1), new tf.Variable(1)];
  new SGD({ learningRate: 0.5 }).apply([null, tf.constant(1)], variables);
  expect(variables.map((variable) => variable.item())).toEqual([1, 0.5]);
});

test('a new learning rate takes effect without a new trace', () => {
  const [variable, optimizer] = [new tf.Variable(0), new SGD({ learningRate: 1 })];
  const step = tf.function(() => optimizer.apply([tf.constant(1)], [variable]));
  step();
  optimizer.learningRate.assign(10);
  step();
  expect([variable.item(), step.traceCount]).toEqual([-11, 1]);
});

test('gradients that do not fit are refused', () => {
  const variables = [new tf.Variable([1, 2], { name: 'w' })];
  expect(() => new Adam().apply([], variables)).toThrow('lists of one length, got 0 and 1');
  expect(() => new Adam().apply([null], variables)).toThrow('got only nulls');
  expect(() => new Adam().apply([tf.ones([1])], variables)).toThrow("'w' must be float32[2] or null, got float32[1]");
  expect(() => new Adam(0.01)).toThrow('an object such as { learningRate }');
});
