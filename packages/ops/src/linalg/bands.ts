// Moves a band of diagonals between a matrix and the packed form, which has one row for each, uppermost first.
import { UNKNOWN_DIM, invalidArgument, type Shape, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, withRankAtMost } from '../base/shapes.ts';

/** Where a short diagonal lies in its packed row: first for those above the main one, then for those below. */
export type Alignment = 'LEFT_RIGHT' | 'RIGHT_LEFT' | 'LEFT_LEFT' | 'RIGHT_RIGHT';

/** The diagonals from `low` to `high`. Positive ones lie above the main diagonal. */
export interface Band {
  readonly low: number;
  readonly high: number;
  readonly align: Alignment;
}

export const MAIN_DIAGONAL: Band = { low: 0, high: 0, align: 'LEFT_LEFT' };

/** Undefined while a trace does not know `k`. */
export function bandOf(k: Tensor, align: Alignment): Band | undefined {
  withRankAtMost(k, 1, 'k');
  const given = knownNumbers(k);
  if (given === undefined) return undefined;
  const [low, high = low] = given;
  if (given.length <= 2 && low <= high) return { low, high, align };
  throw invalidArgument(`'k' must be one diagonal, or the lowest and the highest of a band, got [${given.join(',')}].`);
}

/** How many axes of the packed form stand for one matrix. */
export function packedRank({ low, high }: Band): number {
  return low === high ? 1 : 2;
}

export function packedShape(matrices: Shape, { low, high }: Band): Shape {
  const [rows, columns] = matrices.slice(-2);
  const known = rows !== UNKNOWN_DIM && columns !== UNKNOWN_DIM;
  if (known && [low, high].some((k) => k !== 0 && (k <= -rows || k >= columns))) {
    throw invalidArgument(`a diagonal must be in (${-rows}, ${columns}), got ${low} to ${high}.`);
  }
  const longest = known ? Math.min(rows + Math.min(high, 0), columns - Math.max(low, 0)) : UNKNOWN_DIM;
  return [...matrices.slice(0, -2), ...(low === high ? [] : [high - low + 1]), longest];
}

/** For the diagonals `k` of these matrices: their lengths, and where each starts in a packed row of `longest`. */
function placement(k: Tensor, matrices: Shape, longest: number, align: Alignment): [length: Tensor, start: Tensor] {
  const [rows, columns] = matrices.slice(-2);
  const length = k.minimum(0).add(rows).minimum(k.maximum(0).negative().add(columns));
  const [above, below] = align.split('_').map((side) =>
    length
      .negative()
      .add(longest)
      .multiply(side === 'LEFT' ? 0 : 1),
  );
  return [length, prim.apply('select', k.greaterEqual(0), above, below)];
}

function flattenLastTwo(x: Tensor): Tensor {
  return prim.reshape(x, [...x.shape.slice(0, -2), x.shape[x.rank - 2] * x.shape[x.rank - 1]]);
}

/** Packs the band of `matrices`, with `padding` beside the diagonals that are short. */
export function takeBand(matrices: Tensor, band: Band, padding: Tensor): Tensor {
  const { low, high, align } = band;
  const shape = packedShape(matrices.shape, band);
  const [columns, longest] = [matrices.shape[matrices.rank - 1], shape[shape.length - 1]];
  const flat = flattenLastTwo(matrices);
  if (low === high) return prim.sliceAxis(flat, flat.rank - 1, low < 0 ? -low * columns : low, longest, columns + 1);
  const grid = shape.slice(-2);
  const k = prim.iota(grid, 0, 'int64').negative().add(high);
  const [length, start] = placement(k, matrices.shape, longest, align);
  const along = prim.iota(grid, 1, 'int64').subtract(start);
  const inside = along.greaterEqual(0).logicalAnd(along.less(length));
  const positions = along.subtract(k.minimum(0)).multiply(columns).add(along).add(k.maximum(0));
  const picked = prim.gather(flat, prim.apply('select', inside, positions, 0), flat.rank - 1);
  return prim.apply('select', inside, picked, padding);
}

/** Matrices of the given shape, with `packed` on the band and `elsewhere` off it. */
export function putBand(packed: Tensor, shape: Shape, { low, high, align }: Band, elsewhere: Tensor): Tensor {
  const grid = shape.slice(-2);
  const longest = packed.shape[packed.rank - 1];
  if (low === high) {
    // Along the diagonal, the row (or for a lower one the column) says which element belongs there.
    const [row, column] = [0, 1].map((axis) => prim.iota(grid, axis));
    const none = packed.shape.map(() => 0);
    const line = prim.pad(packed, none, none.with(-1, grid[low < 0 ? 1 : 0] - longest));
    const spread = prim.reshape(line, shape.with(low < 0 ? -2 : -1, 1));
    return prim.apply('select', row.add(low).equal(column), spread, elsewhere);
  }
  const [row, column] = [0, 1].map((axis) => prim.iota(grid, axis, 'int64'));
  const k = column.subtract(row);
  const inside = k.greaterEqual(low).logicalAnd(k.lessEqual(high));
  const [, start] = placement(k, shape, longest, align);
  const positions = k.negative().add(high).multiply(longest).add(start).add(row.minimum(column));
  const picked = prim.gather(flattenLastTwo(packed), prim.apply('select', inside, positions, 0), packed.rank - 2);
  return prim.apply('select', inside, picked, elsewhere);
}
