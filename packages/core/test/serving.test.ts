import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const MATRIX = { inputSignature: [{ dtype: 'float32', shape: [-1, 128] }] };
const weights = new tf.Variable(tf.random.normal([128, 128]).multiply(0.1));
const deep = (x) => Array.from({ length: 20 }).reduce((y) => tf.tanh(tf.matmul(y, weights)), x);

test('calls in flight give what serial ones do, over more shapes than are cached, and leak nothing', async () => {
  const fn = tf.function((x) => tf.tanh(tf.matmul(x, weights)), MATRIX);
  const before = tf.memory().liveBuffers;
  const check = async (rows) => {
    const x = tf.constant(new Float32Array(rows * 128).fill(rows), { shape: [rows, 128] });
    using serial = fn(x);
    const serving = fn.serve([x]);
    x.dispose();
    using served = await serving;
    return Buffer.compare(served.bytes(), serial.bytes());
  };
  const differences = await Promise.all(Array.from({ length: 300 }, (_, index) => check(index + 2)));
  expect(new Set(differences)).toEqual(new Set([0]));
  expect(tf.memory().liveBuffers).toBeLessThanOrEqual(before + 2);
});

test('an abort rejects the calls that share its signal, wherever they wait, and no others', async () => {
  const fn = tf.function(deep, MATRIX);
  const controller = new AbortController();
  const x = tf.ones([64, 128]);
  const calls = Array.from({ length: 24 }, (_, index) => fn.serve([x], index % 2 ? {} : { signal: controller.signal }));
  controller.abort();
  const outcomes = await Promise.allSettled(calls);
  expect(outcomes.map(({ reason }) => reason?.code)).toEqual(
    calls.map((_, index) => (index % 2 ? undefined : 'Cancelled')),
  );
  expect(outcomes[1].value.array()).toEqual(fn(x).array());
  await expect(fn.serve([x], { signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
});

test('a loop over strings that never ends leaves the event loop free, and stops at a deadline', async () => {
  const spin = tf.function((text) =>
    tf.whileLoop(
      (word) => word.notEqual('never'),
      (word) => [tf.strings.lower(word)],
      [text],
    ),
  );
  const serving = spin.serve([tf.constant('A')], { signal: AbortSignal.timeout(20) });
  await expect(serving).rejects.toMatchObject({ code: 'DeadlineExceeded' });
});

test('a run that fails rejects only its own call', async () => {
  const fn = tf.function((ids) => tf.gather(weights, ids));
  const outcomes = await Promise.allSettled([999, 1].map((id) => fn.serve([new Int32Array(256).fill(id)])));
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});

test('the first call, before the weights are packed, gives the same bits as later ones', async () => {
  for (const [rows, depth, columns] of [
    [1, 1280, 1000],
    [3, 700, 130],
    [4, 528, 88],
    [1, 1056, 176],
    [40, 2000, 80],
  ]) {
    const [x, wide] = [
      [rows, depth],
      [depth, columns],
    ].map((shape) => tf.random.normal(shape));
    const fn = tf.function((y) => tf.matmul(y, wide));
    const [first, second] = [await fn.serve([x]), await fn.serve([x])];
    expect(second.bytes()).toEqual(first.bytes());
  }
});
