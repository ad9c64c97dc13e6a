import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { startCollectivesEarly } from '../../../core/src/function/start-early.ts';
import { MODES_OF_TWO, expectSameOutcomes } from './expectations.ts';
import { trainAll, variableModes } from './programs/trainings.js';

const { MirroredStrategy, getReplicaContext } = tf.distribute;
const devices = ['CPU:0', tf.config.addLogicalDevice(), tf.config.addLogicalDevice()];
const pair = new MirroredStrategy(devices.slice(0, 2));
const replicaNumber = () => getReplicaContext().replicaId.cast('float32');
const local = (value) => pair.localResults(value).map((tensor) => tensor.array());

test('three replicas train as one does', async () => {
  const strategy = new MirroredStrategy(undefined, { bucketBytes: 64 });
  expect(strategy.devices).toEqual(devices);
  expectSameOutcomes(await strategy.scope(() => trainAll(1)), await trainAll(1));
});

test('a model stays with the strategy that it was made under, and its copies stay equal', async () => {
  const { layers } = tf.keras;
  const model = pair.scope(
    () =>
      new tf.keras.Sequential([
        tf.keras.input([2]),
        new layers.BatchNormalization({ momentum: 0 }),
        new layers.Dropout(0.5),
        new layers.Dense(1),
      ]),
  );
  model.compile({ optimizer: 'sgd', loss: 'mse' });
  const inputs = [0, 2, 10, 12].map((value) => [value, value]);
  await model.trainOnBatch(inputs, [1, 2, 3, 4]);
  // Each replica's two rows have a variance of 1, where all four have one of 26.
  expect(model.layers.find((layer) => layer.movingVariance).movingVariance.array()).toEqual([1, 1]);
  for (const weight of model.weights) expect(local(weight)[1]).toEqual(weight.array());
});

describe('variables', () => {
  test('follow every synchronization and aggregation', () => {
    expect(variableModes(pair)).toEqual(MODES_OF_TWO);
  });

  test('that are summed on read take a value from outside once', () => {
    const total = pair.scope(() => new tf.Variable(0, { synchronization: 'on_read', aggregation: 'sum' }));
    expect(total.trainable).toBe(false);
    expect(total.assign(5).assignAdd(2).item()).toBe(7);
  });

  test.each([
    [{}, (v) => pair.run(() => v.assign([2])), /written by replicas must have an aggregation, got none for 'v'/],
    [{ synchronization: 'on_read' }, (v) => v.value(), /read across replicas must have an aggregation/],
    [{ aggregation: 'mean', dtype: 'int32' }, (v) => pair.run(() => v.assign([2])), /float dtype for its mean/],
    [{ aggregation: 'sum' }, (v) => pair.run(() => v.scatterAdd({ indices: [0], values: [1] })), /some rows of 'v'/],
    [{ aggregation: 'most' }, () => undefined, /Variable 'v'.*aggregation/],
  ])('with %o refuse what cannot be combined', (options, use, message) => {
    expect(() => use(pair.scope(() => new tf.Variable([1], { name: 'v', ...options })))).toThrow(message);
  });

  test('written before a branch are aggregated whichever way it goes', () => {
    const [total, seen] = [0, 0].map((value) => new tf.Variable(value, { aggregation: 'sum' }));
    const step = tf.function((looks) => {
      total.assignAdd(replicaNumber().add(1));
      tf.cond(
        looks,
        () => void seen.assignAdd(total),
        () => undefined,
      );
    });
    for (const looks of [false, true]) pair.run(() => step(tf.constant(looks)));
    expect([total.item(), seen.item()]).toEqual([6, 12]);
  });

  test('of a metric may be assigned their own sum', () => {
    class Count extends tf.keras.metrics.Metric {
      count = this.addVariable('count');
      updateState = (by) => void this.count.assign(this.count.add(by));
      result = () => this.count.value();
    }
    const metric = new Count();
    for (let step = 0; step < 2; step++) pair.run(() => metric.updateState(replicaNumber().add(1)));
    expect(metric.result().item()).toBe(6);
  });
});

describe('a loop of your own', () => {
  test.each([
    ['eager', (step) => step],
    ['traced', tf.function],
  ])('averages gradients when %s', (_, wrap) => {
    const [weight, optimizer] = pair.scope(() => [new tf.Variable(1), new tf.optimizers.SGD({ learningRate: 0.5 })]);
    const step = wrap((x) => {
      const tape = new tf.GradientTape();
      const loss = tape.record(() => weight.multiply(x));
      optimizer.apply(tape.gradient(loss, [weight]), [weight]);
      return loss;
    });
    const x = pair.distributeValues((id) => tf.constant([2, 6][id]));
    expect(
      pair
        .reduce(
          'mean',
          pair.run(() => step(x)),
        )
        .item(),
    ).toBe(4);
    expect(local(weight)).toEqual([-1, -1]);
  });

  test('reduces structures and narrow dtypes', () => {
    const values = pair.distributeValues((id) => ({
      a: tf.constant([id, 5], { dtype: 'uint8' }),
      b: tf.constant(-id),
    }));
    const { a, b } = pair.reduce('max', values);
    expect([a.dtype, a.array(), pair.reduce('min', values).b.item(), Math.abs(b.item())]).toEqual([
      'uint8',
      [1, 5],
      -1,
      0,
    ]);
  });

  test('draws other numbers on each replica', () => {
    const [first, second] = local(pair.run(() => tf.random.uniform([4])));
    expect(first).not.toEqual(second);
  });

  test('starts each bucket before the gradients of earlier layers are computed', () => {
    const strategy = new MirroredStrategy(devices.slice(0, 2), { bucketBytes: 1 });
    const weights = [1, 2, 3].map(() => new tf.Variable(tf.ones([8, 8])));
    const optimizer = new tf.optimizers.SGD();
    const step = tf.function((x) => {
      const tape = new tf.GradientTape();
      const loss = tape.record(() => weights.reduce((y, weight) => tf.matmul(y, weight).tanh(), x).reduceSum());
      optimizer.apply(tape.gradient(loss, weights), weights);
    });
    const { nodes } = strategy.run(() => step.trace(tf.ones([2, 8]))).graphFunction;
    const order = startCollectivesEarly(nodes).map(({ op }) => op.name);
    const afterFirstStart = order.slice(order.indexOf('_AllReduceStart'), order.indexOf('_AllReduceFinish'));
    expect(afterFirstStart.filter((name) => name === '_AllReduceStart')).toHaveLength(3);
    expect(afterFirstStart.filter((name) => /MatMul/.test(name)).length).toBeGreaterThanOrEqual(2);
  });

  test.each([
    [() => pair.run(() => pair.run(() => 1)), /outside the replicas/],
    [() => pair.run(async () => 1), /must be synchronous/],
    [() => tf.function(() => pair.run(() => 1))(), /Trace the step, and run that/],
    [() => pair.scope(() => new MirroredStrategy().scope(() => 1)), /one strategy may be in scope/],
    [() => pair.reduce('median', tf.constant(1)), /reduction must be one of/],
    [() => pair.distributeValues((id) => id), /must be tensors/],
    [() => new MirroredStrategy([]), /at least one name/],
    [() => new MirroredStrategy(['GPU:0']), /kernels-cuda/],
  ])('refuses a misuse: %#', (misuse, message) => {
    expect(misuse).toThrow(message);
  });
});
