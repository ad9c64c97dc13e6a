import { listDevices } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { describe, expect } from 'vitest';

if (!process.env.COLLECT_KERNELS_IN) await import('../src/index.ts');

/** Skipped where there is no GPU. */
export const describeOnGpu = describe.skipIf(!listDevices().includes('GPU:0'));

export const onCpu = (body) => tf.device('CPU:0', body);

/** Repeatable values in [-1, 1), made on the CPU. */
export function sample(shape, dtype = 'float32', seed = 1) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1;
  const draw = () => tf.constant(Float64Array.from({ length: shape.reduce((a, b) => a * b, 1) }, next), { shape });
  return onCpu(() => (dtype.startsWith('complex') ? tf.complex(draw(), draw()) : draw()).cast(dtype));
}

/** Integers in [0, limit). */
export const sampleIndices = (shape, limit, seed = 2) =>
  onCpu(() =>
    sample(shape, 'float64', seed)
      .add(1)
      .multiply(limit / 2)
      .cast('int32'),
  );

/** Each element may differ by `tolerance` times the largest. */
export function expectClose(actual, expected, tolerance) {
  expect([actual.dtype, actual.shape]).toEqual([expected.dtype, expected.shape]);
  const [got, want] = [actual, expected].map((tensor) => Array.from(tensor.data(), Number));
  const scale = want.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0);
  const at = want.findIndex(
    (value, i) => !Object.is(got[i], value) && !(Math.abs(got[i] - value) <= tolerance * scale),
  );
  if (at >= 0) expect.fail(`element ${at}: got ${got[at]}, expected ${want[at]}`);
}

/** Traces `fn` on each device, and compares its results. */
export function expectAsOnCpu(fn, inputs, tolerance = 0) {
  const [actual, expected] = ['GPU:0', 'CPU:0'].map((device) =>
    tf.device(device, () => [tf.function(fn)(...inputs)].flat()),
  );
  expect(actual[0].device).toBe('GPU:0');
  expected.forEach((want, index) => expectClose(actual[index], want, tolerance));
}

/** The result of `fn`, and the gradient of a weighted sum of it for each argument. */
export const withGradients =
  (fn) =>
  (...inputs) => {
    const tape = new tf.GradientTape();
    tape.watch(inputs);
    const output = tape.record(() => fn(...inputs));
    return [output, ...tape.gradient(output, inputs, { outputGradients: sample(output.shape, output.dtype, 9) })];
  };
