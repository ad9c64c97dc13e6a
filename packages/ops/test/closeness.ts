import * as tf from 'tensorloom';
import { expect } from 'vitest';

let seed = 1;

/** Values in (-1, 1), in each part of a complex number, that are the same in every run. */
export function noise(shape, dtype = 'float32') {
  const count = shape.reduce((size, dim) => size * dim, dtype.startsWith('complex') ? 2 : 1);
  const values = Float64Array.from({ length: count }, () => (seed = (seed * 48271) % 0x7fffffff) / 0x40000000 - 1);
  return tf.constant(values, { dtype, shape });
}

/** Checks the shape, and that no element is further off than `tolerance` times the largest expected one. */
export function expectClose(actual, expected, tolerance = 1e-5) {
  const wanted = tf.convertToTensor(expected, actual.dtype);
  expect(actual.shape).toEqual(wanted.shape);
  const [got, want] = [actual, wanted].map((x) => x.cast('complex128').data());
  const largest = want.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const error = got.reduce((most, value, i) => Math.max(most, Math.abs(value - want[i])), 0);
  expect(error).toBeLessThanOrEqual(tolerance * largest);
}

/** `expectClose` for a call when eager, and when traced with unknown dimensions. */
export function expectCloseWhenTraced(fn, args, expected, tolerance) {
  const inputSignature = args.map(({ dtype, shape }) => ({ dtype, shape: shape.map(() => -1) }));
  expectClose(fn(...args), expected, tolerance);
  expectClose(tf.function(fn, { inputSignature })(...args), expected, tolerance);
}
