import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { expectClose } from './compare.ts';
import scheduleCases from './recorded/schedules.json' with { type: 'json' };

const { Adam, SGD, schedules } = tf.keras.optimizers;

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

test.each(scheduleCases)(
  '$name $options gives the rates of Keras, inside one trace',
  ({ name, args, options, rates }) => {
    const [variable, optimizer] = [
      new tf.Variable(0),
      new SGD({ learningRate: new schedules[name](...args, options) }),
    ];
    const step = tf.function(() => {
      optimizer.apply([tf.constant(-1)], [variable.assign(0)]);
      return variable.value();
    });
    expectClose(
      rates.map(() => step().item()),
      rates,
    );
    expect(step.traceCount).toBe(1);
  },
);

test('weight decay spares what is excluded', () => {
  const variables = ['kernel', 'dense/bias', 'gamma'].map((name) => new tf.Variable(1, { name }));
  const optimizer = new SGD({ learningRate: 0.5, weightDecay: 0.5 });
  optimizer.excludeFromWeightDecay(['bias', variables[2]]);
  optimizer.apply(
    variables.map(() => tf.constant(0)),
    variables,
  );
  expect(variables.map((variable) => variable.item())).toEqual([0.75, 1, 1]);
  expect(() => optimizer.excludeFromWeightDecay(['kernel'])).toThrow('before the first update');
});

test('options that clash are refused', () => {
  expect(() => new Adam({ clipnorm: 1, clipvalue: 1 })).toThrow('in one way, got clipnorm and clipvalue');
  expect(() => new schedules.CosineDecay(0.1)).toThrow('decaySteps must be a positive number, got undefined');
  expect(() => new schedules.CosineDecay(0.1, 5, { warmupSteps: 2 })).toThrow('must have a warmupTarget');
  expect(() => new schedules.PiecewiseConstantDecay([5], [1])).toThrow('one fewer than the values');
});
