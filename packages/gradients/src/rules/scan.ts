import type { PrimitiveAttrs, Tensor } from '@tensorloom/core';
import { where } from '@tensorloom/ops';
import { primitives as prim } from '@tensorloom/ops/internal';
import { conjugate } from './scalar.ts';

/** Moves the middle axis of `[outer, n, inner]` by `distance` toward its end, or its start if negative. */
function shift(x: Tensor, distance: number, filler: number): Tensor {
  const gap = Math.min(Math.abs(distance), x.shape[1]);
  const rest = prim.sliceAxis(x, 1, distance > 0 ? 0 : gap, x.shape[1] - gap);
  const [before, after] = distance > 0 ? [gap, 0] : [0, gap];
  return prim.pad(rest, [0, before, 0], [0, after, 0], { filler: prim.full([], filler, x.dtype) });
}

/**
 * Solves `s[i] = terms[i] + factors[i] * s[i + direction]` by doubling. It takes no quotient, so zeros among the factors
 * are no special case, at any order of differentiation.
 */
function recurrence(terms: Tensor, factors: Tensor, direction: 1 | -1): Tensor {
  for (let reach = 1; reach < terms.shape[1]; reach *= 2) {
    terms = terms.add(factors.multiply(shift(terms, -direction * reach, 0)));
    factors = factors.multiply(shift(factors, -direction * reach, 0));
  }
  return terms;
}

export function scanGradient(
  dy: Tensor,
  x: Tensor,
  y: Tensor,
  { combine, reverse, exclusive }: PrimitiveAttrs['scan'],
): Tensor {
  if (combine === 'sum') return prim.scan(dy, 'sum', 1, { reverse: !reverse, exclusive });
  const direction = reverse ? -1 : 1;
  // An exclusive scan is an inclusive one moved along by a step.
  const upstream = exclusive ? shift(dy, -direction, 0) : dy;
  const totals = exclusive ? prim.scan(x, combine, 1, { reverse }) : y;
  const next = (values: Tensor, filler: number): Tensor => shift(values, -direction, filler);
  if (combine === 'product') {
    const earlier = shift(totals, direction, 1);
    return conjugate(earlier).multiply(recurrence(upstream, conjugate(next(x, 0)), direction));
  }
  if (combine === 'logSumExp') {
    // A term of -infinity has no weight, even in a total of -infinity.
    const weight = (part: Tensor, whole: Tensor): Tensor =>
      where(part.equal(-Infinity), -Infinity, part.subtract(whole)).exp();
    return weight(x, totals).multiply(recurrence(upstream, weight(totals, next(totals, Infinity)), direction));
  }
  // A running extreme belongs to the element that first reached it.
  const isNew = totals.notEqual(shift(totals, direction, NaN));
  return where(isNew, recurrence(upstream, prim.cast(totals.equal(next(totals, NaN)), x.dtype), direction), 0);
}
