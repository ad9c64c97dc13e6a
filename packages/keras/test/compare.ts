import { expect } from 'vitest';

/** Compares a tensor or a list with flat values. The tolerance is absolute up to 1 and relative beyond. */
export function expectClose(actual, expected, tolerance = 1e-5) {
  const values = Array.isArray(actual) ? actual : [...actual.data()];
  const isClose = (value, index) =>
    Math.abs(value - expected[index]) <= tolerance * Math.max(1, Math.abs(expected[index]));
  expect(values.map((value, index) => (isClose(value, index) ? expected[index] : value))).toEqual(expected);
}

export function expectAllClose(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  actual.forEach((tensor, index) => expectClose(tensor, expected[index]));
}
