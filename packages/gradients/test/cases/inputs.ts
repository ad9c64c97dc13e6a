// Inputs for the finite-difference table. Each is float64, and the same in every run.
import * as tf from 'tensorloom';

let state = 12345;
const next = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
const count = (shape) => shape.reduce((size, dim) => size * dim, 1);

export function uniform(shape, low = -1, high = 1) {
  return tf.constant(
    Float64Array.from({ length: count(shape) }, () => low + (high - low) * next()),
    { shape },
  );
}

export const positive = (shape) => uniform(shape, 0.5, 2);

/** Values in (-2, 2) that keep clear of each other and of every whole number, and so of most ops' corners. */
export function separated(shape) {
  const perUnit = Math.ceil(count(shape) / 4);
  const values = Array.from({ length: 4 * perUnit }, (_, i) => [next(), (i + 0.25 + next() / 2) / perUnit - 2]);
  const shuffled = values.sort(([a], [b]) => a - b).map(([, value]) => value);
  return tf.constant(Float64Array.from(shuffled.slice(0, count(shape))), { shape });
}

export const complex = (shape) => tf.complex(uniform(shape, 0.2, 0.9), uniform(shape, 0.2, 0.9));
export const floats = (values) => tf.constant(values, { dtype: 'float64' });
export const ints = (values) => tf.constant(values, { dtype: 'int32' });
export const longs = (values) => tf.constant(values, { dtype: 'int64' });

const held = new WeakSet();

/** Marks a float input that the op is not differentiable by. */
export function fixed(tensor) {
  held.add(tensor);
  return tensor;
}

export const isFixed = (tensor) => held.has(tensor);

/** The entry of an op that takes floats but has no float output, or is declared not differentiable. */
export const NO_GRADIENT = [];
