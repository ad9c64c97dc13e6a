import {
  UNKNOWN_DIM,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  mergeDims,
  normalizeAxis,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shapeFrom, shaped, withRankAtMost } from '../base/shapes.ts';
import { requireAll } from '../debugging/require.ts';
import { range } from './creation.ts';
import { dimOf, dimsOf, integers, productOf, toDim, vectorOf, type Dim } from './dimensions.ts';
import { gather } from './gather.ts';
import { _TakeRuns } from './runs.ts';
import { broadcastTo, expandDims, reshape } from './shape.ts';

export const Tile = defineOp('Tile', {
  inputs: { input: input.tensor('T'), multiples: input.value('Tmultiples') },
  infer({ input: x, multiples }) {
    const counts = shapeFrom(multiples, 'multiples');
    const dims = x.staticShape;
    if (counts === null || dims === null) return shaped(x, (counts ?? dims)?.map(() => UNKNOWN_DIM) ?? null);
    mergeDims(dims.length, counts.length, "the input's rank and the length of 'multiples'");
    const tiled = dims.map((dim, axis) => (Math.min(dim, counts[axis]) < 0 ? UNKNOWN_DIM : dim * counts[axis]));
    return shaped(x, tiled);
  },
  expand({ input: x, multiples }) {
    const counts = numbersOf(multiples);
    const spaced = x.shape.flatMap((dim) => [1, dim]);
    const copies = x.shape.flatMap((dim, axis) => [counts[axis], dim]);
    const shape = x.shape.map((dim, axis) => counts[axis] * dim);
    return prim.reshape(prim.broadcast(prim.reshape(x, spaced), copies), shape);
  },
});

/** Lays `multiples[axis]` copies of `x` end to end along each axis. */
export function tile(x: TensorLike, multiples: TensorLike | readonly Dim[]): Tensor {
  return Tile({ input: x, multiples: vectorOf(multiples) });
}

function repeatEvenly(x: Tensor, count: Dim, axis: number): Tensor {
  const dims = dimsOf(x);
  const copies = broadcastTo(expandDims(x, axis + 1), vectorOf(dims.toSpliced(axis + 1, 0, count)));
  return reshape(copies, vectorOf(dims.with(axis, productOf([dims[axis], count]))));
}

/** Repeats each element of an axis, or of the flattened tensor: all alike, or each by its own count. */
export function repeat(x: TensorLike, repeats: TensorLike, options?: { readonly axis?: number }): Tensor {
  const { axis: given } = checkOptions('repeat', options, ['axis']);
  const tensor = given === undefined ? reshape(x, [-1]) : toTensor(x);
  const axis = normalizeAxis(given ?? 0, tensor.rank);
  const counts = integers(repeats);
  withRankAtMost(counts, 1, 'repeats');
  if (counts.size === 1) return repeatEvenly(tensor, toDim(reshape(counts, []), 'repeats'), axis);
  const each = broadcastTo(counts.cast('int32'), vectorOf([dimOf(tensor, axis)]));
  requireAll(each.greaterEqual(0), "'repeats' must not be negative, got a negative count.", 'repeat');
  const total = knownNumbers(counts)?.reduce((sum, count) => sum + count, 0) ?? each.reduceSum();
  const places = range(dimOf(tensor, axis));
  const runs = { starts: places, lengths: each, count: total, advance: false };
  if (axis === 0) return _TakeRuns({ source: tensor, ...runs });
  return gather(tensor, _TakeRuns({ source: places, ...runs }), { axis });
}

export interface MeshgridOptions {
  /** With 'xy', the default, the first vector runs along columns and the second along rows. */
  readonly indexing?: 'xy' | 'ij';
}

/** For each vector, its values at every point of the grid that all of them span. */
export function meshgrid(vectors: readonly TensorLike[], options?: MeshgridOptions): Tensor[] {
  const { indexing = 'xy' } = checkOptions('meshgrid', options, ['indexing']);
  if (!['xy', 'ij'].includes(indexing)) {
    throw invalidArgument(`'indexing' must be 'xy' or 'ij', got '${indexing}'.`, 'meshgrid');
  }
  const flat = vectors.map((vector) => reshape(vector, [-1]));
  const axisOf = (i: number): number => (indexing === 'xy' && flat.length > 1 && i < 2 ? 1 - i : i);
  const grid = flat.map((_, axis) => dimOf(flat[axisOf(axis)], 0));
  return flat.map((vector, i) => {
    const line = grid.map((dim, axis) => (axis === axisOf(i) ? dim : 1));
    return broadcastTo(reshape(vector, vectorOf(line)), vectorOf(grid));
  });
}
