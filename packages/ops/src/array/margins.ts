import { UNKNOWN_DIM, compatibleShapes, formatShape, invalidArgument, type Tensor } from '@tensorloom/core';
import { numbersOf } from '../base/shapes.ts';

/** For each of `rank` axes, what a `[rank, 2]` tensor adds in all, or null where a trace does not know. */
export function marginTotals(margins: Tensor, rank: number, name: string): (number | null)[] | undefined {
  if (!compatibleShapes(margins.staticShape, [rank, 2])) {
    throw invalidArgument(
      `'${name}' must have shape ${formatShape([rank, 2])}, got ${formatShape(margins.staticShape)}.`,
    );
  }
  const length = rank === UNKNOWN_DIM ? (margins.staticShape?.[0] ?? UNKNOWN_DIM) : rank;
  if (length === UNKNOWN_DIM) return undefined;
  const amounts = margins.knownValues();
  if (amounts?.some((amount) => amount !== null && amount < 0)) {
    throw invalidArgument(`'${name}' must not be negative, got [${amounts.join(',')}].`);
  }
  return Array.from({ length }, (_, axis) => {
    const [before, after] = [amounts?.[2 * axis] ?? null, amounts?.[2 * axis + 1] ?? null];
    return before === null || after === null ? null : before + after;
  });
}

/** In an expansion: the amounts before and after each axis. */
export function marginsOf(margins: Tensor): [before: number[], after: number[]] {
  const amounts = numbersOf(margins);
  return [amounts.filter((_, i) => i % 2 === 0), amounts.filter((_, i) => i % 2 === 1)];
}

/** A dimension with a margin added, or taken off if `sign` is -1. */
export function withMargin(dim: number, total: number | null, sign: 1 | -1): number {
  if (dim === UNKNOWN_DIM || total === null) return UNKNOWN_DIM;
  if (dim + sign * total >= 0) return dim + sign * total;
  throw invalidArgument(`the margins must fit in their axis, got ${total} elements of ${dim}.`);
}
