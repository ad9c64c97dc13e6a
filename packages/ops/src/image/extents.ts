// Arithmetic on extents that a trace may not know. Known ones stay numbers, so that the shapes made of them are known.
import { Tensor, invalidArgument, toTensor } from '@tensorloom/core';
import type { Dim } from '../array/dimensions.ts';
import { requireAll } from '../debugging/require.ts';

type Combine = (a: Dim, b: Dim) => Dim;

function lifted(onNumbers: (a: number, b: number) => number, onTensors: (a: Tensor, b: Tensor) => Tensor): Combine {
  const wide = (dim: Dim): Tensor => toTensor(dim, 'float64').cast('float64');
  return (a, b) => (a instanceof Tensor || b instanceof Tensor ? onTensors(wide(a), wide(b)) : onNumbers(a, b));
}

export const minus = lifted(
  (a, b) => a - b,
  (a, b) => a.subtract(b),
);
export const times = lifted(
  (a, b) => a * b,
  (a, b) => a.multiply(b),
);
export const over = lifted(
  (a, b) => a / b,
  (a, b) => a.divide(b),
);
export const least = lifted(Math.min, (a, b) => a.minimum(b));
export const greatest = lifted(Math.max, (a, b) => a.maximum(b));

/** Rounds down to an int32. */
export function whole(dim: Dim): Dim {
  return dim instanceof Tensor ? dim.cast('float64').floor().cast('int32') : Math.floor(dim);
}

/** Refuses a value below `limit`: at once if it is known, and otherwise when the traced function runs. */
export function requireAtLeast(value: Dim, limit: number, rule: string, got: string, caller: string): void {
  if (value instanceof Tensor) requireAll(value.greaterEqual(limit), `${rule}, got ${got}.`, caller);
  else if (!(value >= limit)) throw invalidArgument(`${rule}, got ${got}.`, caller);
}
