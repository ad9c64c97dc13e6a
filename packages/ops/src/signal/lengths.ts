// Arithmetic on lengths that a trace may not know, and resizing to them.
import { Tensor, invalidArgument, normalizeAxis, type TensorLike } from '@tensorloom/core';
import { dimOf, vectorOf, type Dim } from '../array/dimensions.ts';
import { pad } from '../array/padding.ts';
import { slice } from '../array/slicing.ts';

/** `max(0, floor((length * times + plus) / over))` */
export function derive(length: Dim, { times = 1, plus = 0, over = 1 }): Dim {
  if (length instanceof Tensor) return length.multiply(times).add(plus).floordiv(over).maximum(0);
  return Math.max(0, Math.floor((length * times + plus) / over));
}

export function sumOf(a: Dim, b: Dim): Dim {
  if (a instanceof Tensor) return a.add(b);
  return b instanceof Tensor ? b.add(a) : a + b;
}

export function checkCounts(caller: string, counts: Readonly<Record<string, number>>, least = 1): void {
  for (const [name, count] of Object.entries(counts)) {
    if (Number.isInteger(count) && count >= least && count < 2 ** 31) continue;
    throw invalidArgument(`${name} must be an integer of at least ${least} and below 2^31, got ${count}.`, caller);
  }
}

/** `count` elements of one axis. */
export function take(x: Tensor, axis: number, start: number, count: Dim): Tensor {
  const [origin, whole] = [0, -1].map((value) => x.shape.map((): Dim => value));
  return slice(x, origin.with(axis, start), whole.with(axis, count));
}

/** Pads the end of an axis that is shorter than `length`. */
export function lengthened(x: Tensor, axis: number, length: Dim, filler?: TensorLike): Tensor {
  const extent = dimOf(x, axis);
  const missing =
    extent instanceof Tensor ? extent.negative().add(length).maximum(0) : derive(length, { plus: -extent });
  if (missing === 0) return x;
  const paddings = Array<Dim>(2 * x.rank)
    .fill(0)
    .with(2 * normalizeAxis(axis, x.rank) + 1, missing);
  return pad(x, vectorOf(paddings).reshape([x.rank, 2]), { constantValues: filler });
}

/** Pads or crops the end of an axis. */
export function resized(x: Tensor, axis: number, length: Dim, filler?: TensorLike): Tensor {
  const longEnough = lengthened(x, axis, length, filler);
  return longEnough.shape.at(axis) === length ? longEnough : take(longEnough, axis, 0, length);
}

export function enclosingPowerOfTwo(length: number): number {
  return 2 ** Math.ceil(Math.log2(length));
}
