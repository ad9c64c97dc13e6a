import { defineOp, input } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const Positives = defineOp('PositivesOnHost', {
  inputs: { x: input.tensor('float32') },
  infer: () => ({ dtype: 'float32', shape: [-1] }),
  host: ({ x }) => tf.constant(x.data().filter((value) => value > 0)),
});

const planCount = (listing) => listing.match(/^plan/gm).length;

test('arguments and results may be nested, and plain values pass through', () => {
  const fn = tf.function(({ pair: [x, y], scale }, extra) => ({
    sum: [x.add(y).multiply(scale)],
    tag: 'ok',
    same: extra.get('k'),
  }));
  const { sum, tag, same } = fn(
    { scale: 2, pair: [tf.constant(1), Float32Array.of(2, 3)] },
    new Map([['k', tf.constant('s')]]),
  );
  expect([sum[0].array(), tag, same.item()]).toEqual([[6, 8], 'ok', 's']);
});

test('it traces once for each dtype, shape, plain value and variable', () => {
  const fn = tf.function((x, { flag }) => (flag ? x.negative() : x.abs()));
  const [v, w] = [new tf.Variable(1), new tf.Variable(2)];
  const calls = [
    [tf.ones([2]), true],
    [tf.zeros([2]), true],
    [tf.ones([3]), true],
    [tf.range(3), true],
    [tf.range(3), false],
    [v, true],
    [w, true],
    [v, true],
  ];
  expect(calls.map(([x, flag]) => (fn(x, { flag }), fn.traceCount))).toEqual([1, 1, 2, 3, 4, 5, 6, 6]);
});

test('the cache of traces is bounded, and drops the least recently used', () => {
  const fn = tf.function((n) => tf.ones([n]), { maxTraces: 2 });
  expect([1, 2, 1, 3, 1, 2].map((n) => (fn(n), fn.traceCount))).toEqual([1, 2, 2, 3, 3, 4]);
});

test('an input signature gives one trace with unknown dimensions, and refuses what does not fit', () => {
  let seen;
  const flatten = (x) => (seen = x.reshape(tf.concat([tf.shape(x).slice([0], [1]), [6]], 0)));
  const fn = tf.function(flatten, { inputSignature: [{ dtype: 'float32', shape: [-1, 2, 3] }] });
  expect(Array.from({ length: 300 }, (_, n) => fn(tf.ones([n, 2, 3])).shape[0])).toEqual([...Array(300).keys()]);
  expect([fn.traceCount, seen.shape]).toEqual([1, [-1, 6]]);
  expect(() => fn(tf.ones([2, 3]))).toThrow(
    'flatten: arguments[0] must be float32[?,2,3] as inputSignature says, got float32[2,3].',
  );
});

test('a plan is specialised on the values that decide shapes, and on no others', () => {
  const fn = tf.function((x, axis, shift) => x.reduceSum({ axis: axis.subtract(1) }).add(shift.cast('float32')));
  const x = tf.constant([
    [1, 2],
    [3, 4],
  ]);
  const call = (axis, shift) =>
    fn(x, tf.constant(axis, { dtype: 'int32' }), tf.constant(shift, { dtype: 'int32' })).array();
  expect([call(1, 0), call(2, 0), call(1, 10)]).toEqual([
    [4, 6],
    [3, 7],
    [14, 16],
  ]);
});

test('host ops and shapes that depend on data cut a function into plans', async () => {
  const fn = tf.function((x) => {
    const kept = Positives({ x: x.subtract(1) });
    return [kept.square(), tf.ones(x.reduceMax().cast('int32').reshape([1])).add(tf.size(kept).cast('float32'))];
  });
  for (const run of [fn, fn.async]) {
    expect((await run(tf.constant([0, 3, 2]))).map((each) => each.array())).toEqual([
      [4, 1],
      [3, 3, 3],
    ]);
    expect((await run(tf.constant([0, 1, 2]))).map((each) => each.array())).toEqual([[1], [2, 2]]);
  }
  expect(planCount(fn.explain(tf.constant([0, 3, 2])))).toBe(3);
});

test('side effects happen in order, even if no result needs them', () => {
  const [v, w] = [new tf.Variable([1, 2]), new tf.Variable([10, 20])];
  const fn = tf.function(() => {
    const old = v.value();
    v.assign(w);
    w.assign(old);
    v.assignAdd([1, 1]);
    return [old, v.multiply(1)];
  });
  const results = [...fn(), ...fn()];
  expect([...results, v, w].map((each) => each.array())).toEqual([
    [1, 2],
    [11, 21],
    [11, 21],
    [2, 3],
    [2, 3],
    [11, 21],
  ]);
});

test('a variable is updated in place only when nothing else holds its value', () => {
  const v = new tf.Variable(tf.zeros([2 ** 18]));
  const step = tf.function(() => void v.assignAdd(tf.ones(v.shape)));
  step();
  const { liveBytes } = tf.memory({ collect: true, resetPeak: true });
  step();
  expect(tf.memory().peakBytes - liveBytes).toBeLessThan(2 ** 19);
  const snapshot = v.value();
  step();
  expect([snapshot, v].map((each) => each.reduceMax().item())).toEqual([2, 3]);
});

test('a run that fails changes no variable', async () => {
  const [count, total] = [new tf.Variable(0), new tf.Variable(tf.zeros([10000]))];
  const step = tf.function((i) => {
    count.assignAdd(1);
    total.assignAdd(tf.ones([10000]));
    return tf.constant([1, 2]).gather(i);
  });
  step(Int32Array.of(0));
  expect(() => step(Int32Array.of(2))).toThrow(/index/);
  await expect(step.async(Int32Array.of(2))).rejects.toThrow(/index/);
  expect([count.item(), total.reduceMax().item()]).toEqual([1, 1]);
});

test('a captured tensor outlives its dispose, and a nested function joins the same plan', () => {
  const bias = tf.ones([1000]);
  const inner = tf.function((x) => x.add(bias));
  const outer = tf.function((x) => inner(x).reduceSum());
  expect(outer.explain(tf.ones([1000]))).toMatch(/^plan: 1 steps/);
  bias.dispose();
  expect(outer(tf.ones([1000])).item()).toBe(2000);
});

test('a body may make variables on its first call only', () => {
  let v;
  const once = tf.function(() => (v ??= new tf.Variable(tf.ones([2]).multiply(3))).assignAdd([1, 1]));
  expect([once().array(), once().array()]).toEqual([
    [4, 4],
    [5, 5],
  ]);
  expect(tf.function(() => new tf.Variable(0).assignAdd(1))).toThrow(/only on its first call/);
});

test('a variable whose shape may vary, or that holds strings, works in a function', () => {
  const log = new tf.Variable(['a'], { shape: [-1] });
  const append = tf.function((word) => log.assign(tf.concat([log, word], 0)));
  append(tf.constant(['b']));
  expect(append(tf.constant(['c'])).array()).toEqual(['a', 'b', 'c']);
});

test('eager, traced and off-thread draws follow one seeded sequence', async () => {
  const draw = () => tf.random.normal([5]);
  const traced = tf.function(draw);
  const sequence = async (...runs) => {
    tf.random.setSeed(7);
    return (await Promise.all(runs.map((run) => run()))).map((each) => each.array());
  };
  const eager = await sequence(draw, draw, draw);
  expect(await sequence(traced, traced.async, draw)).toEqual(eager);
  expect(new Set(eager.flat()).size).toBe(15);
});

const slow = (x) => Array.from({ length: 20 }).reduce((y) => y.matmul(x), x);
const mixing = () => tf.fill([256, 256], 1 / 256);

test.each([
  ['one plan', (y) => y],
  ['several plans', (y) => Positives({ x: y.reshape([-1]) })],
])('assigning or disposing during an off-thread run of %s changes no result', async (_, cut) => {
  const scale = new tf.Variable(tf.fill([2 ** 16], 2));
  const x = mixing();
  const pending = tf.function((y) => cut(slow(y)).reshape([-1]).multiply(scale).reduceSum()).async(x);
  x.dispose();
  scale.assignAdd(tf.ones(scale.shape));
  const filler = Array.from({ length: 8 }, () => tf.fill([256, 256], NaN));
  scale.dispose();
  expect([(await pending).item(), filler.length]).toEqual([512, 8]);
});

test('off-thread updates and assignments take effect in the order of the program', async () => {
  const v = new tf.Variable(1);
  const double = tf.function((x) => v.assign(v.multiply(slow(x).reduceSum().divide(128))).value());
  const first = double.async(mixing());
  v.assignAdd(1);
  const second = double.async(mixing());
  const read = v.read();
  v.assign(100);
  expect([(await first).item(), (await second).item(), (await read)[0], v.item()]).toEqual([2, 6, 6, 100]);
});
