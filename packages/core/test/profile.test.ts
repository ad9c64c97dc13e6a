import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const x = tf.ones([64, 64]);
const layer = tf.function((input) => input.matmul(input).add(1).tanh());

test('counts the calls and bytes of eager ops and of fused steps', () => {
  const { result, ops, steps, peakBytes } = tf.profile(() => [x.exp(), x.exp(), layer(x)].length);
  const counts = (rows) => rows.map(({ name, calls, bytes }) => [name, calls, bytes]).sort();
  expect(result).toBe(3);
  expect(counts(ops)).toEqual([
    ['Exp', 2, 32768],
    ['MatMul', 1, 16384],
    ['Tanh', 1, 16384],
  ]);
  expect(counts(steps)).toEqual([
    ['MatMul: matmul float32[64,64] float32[64,64] float32[64]', 1, 16384],
    ['Tanh: loop [4096] tanh', 1, 16384],
  ]);
  expect(peakBytes).toBeGreaterThanOrEqual(4 * 16384);
});

test('gives tables, and a Chrome trace in which a step lies inside its op', () => {
  const taken = tf.profile(() => x.matmul(x));
  expect(String(taken)).toMatch(/ms +share +calls +MiB out +op\n.* 100.0% +1 +0.02 +MatMul\n/);
  const [step, op] = JSON.parse(taken.toChromeTrace()).traceEvents;
  expect([step.cat, op.cat, op.ph, op.name]).toEqual(['step', 'op', 'X', 'MatMul']);
  expect(step.ts).toBeGreaterThanOrEqual(op.ts);
  expect(step.ts + step.dur).toBeLessThanOrEqual(op.ts + op.dur);
});

test('follows an async body to its end, and stops after an error', async () => {
  expect(() => tf.profile(() => tf.profile(() => 0))).toThrow(/one profile may be taken at a time/);
  await expect(tf.profile(() => Promise.reject(new Error('no')))).rejects.toThrow('no');
  const { steps } = await tf.profile(async () => layer.async(await layer.async(x)));
  expect(steps.map(({ calls }) => calls)).toEqual([2, 2]);
});
