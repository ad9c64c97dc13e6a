import * as tf from 'tensorloom';
import { expect } from 'vitest';

export const ints = (values) => tf.constant(values, { dtype: 'int32' });

/** 0, 1, 2, ... in a shape. */
export const counting = (...shape) => tf.range(shape.reduce((size, dim) => size * dim, 1)).reshape(shape);

const plain = (result) => (Array.isArray(result) ? result.map(plain) : result.array());

/** Checks the values of a call when eager, when traced, and when traced with unknown dimensions. */
export function expectInEveryMode(fn, args, expected) {
  const inputSignature = args.map(({ dtype, shape }) => ({ dtype, shape: shape.map(() => -1) }));
  expect(plain(fn(...args)), 'eager').toEqual(expected);
  expect(plain(tf.function(fn)(...args)), 'traced').toEqual(expected);
  expect(plain(tf.function(fn, { inputSignature })(...args)), 'unknown dimensions').toEqual(expected);
}

export function expectInvalid(call, message) {
  expect(call).toThrow(expect.objectContaining({ code: 'InvalidArgument', message: expect.stringMatching(message) }));
}

/** Compares a large result with a rule for the element at each flat position. */
export function expectElements(tensor, elementAt) {
  const data = tensor.data();
  expect(data.length).toBeGreaterThan(0);
  expect(data.findIndex((value, i) => Number(value) !== elementAt(i))).toBe(-1);
}
