import {
  UNKNOWN_DIM,
  allAxes,
  attributeTo,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  sizeOf,
  toTensor,
  unknownDims,
  type KnownValues,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shaped, withRank } from '../base/shapes.ts';
import { dimOf, integers, vectorLike, vectorOf, type Dim } from './dimensions.ts';
import { deservesOwnPlan } from './slice-geometry.ts';

function slicedShape(x: Tensor, begin: Tensor, size: Tensor, starts: KnownValues | undefined): PartialShape {
  const length = mergeDims(
    withRank(begin, 1, 'begin')[0],
    withRank(size, 1, 'size')[0],
    "the lengths of 'begin' and 'size'",
  );
  const rank = mergeDims(x.staticShape?.length ?? UNKNOWN_DIM, length, "the input's rank and the length of 'begin'");
  if (rank === UNKNOWN_DIM) return null;
  const counts = size.knownValues();
  return (x.staticShape ?? unknownDims(rank)).map((dim, axis) => {
    const [start, count] = [starts?.[axis] ?? null, counts?.[axis] ?? null];
    const end = (start ?? 0) + Math.max(count ?? 0, 0);
    if ((start ?? 0) < 0 || (count ?? 0) < -1 || (dim !== UNKNOWN_DIM && end > dim)) {
      const asked = `${starts ? `begin [${starts.join(',')}] and ` : ''}size [${counts?.join(',')}]`;
      throw invalidArgument(`the slice must lie inside ${formatShape(x.staticShape)}, got ${asked}.`);
    }
    if (count !== -1) return count ?? UNKNOWN_DIM;
    return start === null || dim === UNKNOWN_DIM ? UNKNOWN_DIM : dim - start;
  });
}

/** `begin` decides the shape only through a size of -1. Otherwise one plan can serve all its values. */
function startsOf(begin: Tensor, size: Tensor): KnownValues | undefined {
  return size.knownValues()?.includes(-1) ? begin.knownValues() : begin.fixedValues();
}

/** Takes a block whose place is known only at run time, with one gather for each axis that it cuts. */
function movingBlock(x: Tensor, begin: Tensor, block: Shape): Tensor {
  const room = x.shape.map((dim, axis) => dim - block[axis]);
  prim.check(
    begin.greaterEqual(0).logicalAnd(begin.lessEqual(vectorLike(begin, room))),
    `the slice must lie inside ${formatShape(x.shape)}, got size ${formatShape(block)} and a 'begin' that leaves it.`,
  );
  const cutAxis = (rest: Tensor, axis: number): Tensor => {
    const offsets = prim.iota([block[axis]], 0, begin.dtype as 'int32' | 'int64');
    return prim.gather(rest, offsets.add(prim.sliceAxis(begin, 0, axis, 1)), axis);
  };
  return allAxes(x.rank)
    .filter((axis) => room[axis] > 0)
    .reduce(cutAxis, x);
}

/** Shorter runs of adjacent elements gather more slowly than a strided copy moves them. */
const MIN_GATHERED_RUN = 16;

function gathersInOnePass(shape: Shape, block: Shape): boolean {
  const cut = block.findIndex((count, axis) => count < shape[axis]);
  const inner = sizeOf(shape.slice(cut + 1));
  return inner >= MIN_GATHERED_RUN && inner === sizeOf(block.slice(cut + 1));
}

export const Slice = defineOp('Slice', {
  inputs: { input: input.tensor('T'), begin: input.value('Index'), size: input.value('Index') },
  infer: ({ input: x, begin, size }) => shaped(x, slicedShape(x, begin, size, startsOf(begin, size))),
  knownValues({ input: x, begin, size }) {
    const [start, count] = [knownNumbers(begin)?.[0], knownNumbers(size)?.[0]];
    if (start === undefined || count === undefined || x.staticShape?.length !== 1) return undefined;
    return x.knownValues()?.slice(start, count === -1 ? undefined : start + count);
  },
  expand({ input: x, begin, size }) {
    const starts = startsOf(begin, size);
    const block = slicedShape(x, begin, size, starts) as Shape;
    const moves = starts === undefined && (!deservesOwnPlan(block) || gathersInOnePass(x.shape, block));
    if (moves) return movingBlock(x, begin, block);
    return prim.slice(x, numbersOf(begin), slicedShape(x, begin, size, numbersOf(begin)) as Shape);
  },
});

/** Spells out each size of -1 whose start is known, so that the other starts may change without a new plan. */
function explicitSize(x: Tensor, begin: Tensor, size: Tensor): Tensor {
  const [starts, counts] = [begin.knownValues(), knownNumbers(size)];
  const block = slicedShape(x, begin, size, starts);
  if (x.staticShape === null || starts === undefined || !counts?.includes(-1)) return size;
  const extents = (block as Shape).map((count, axis): Dim => {
    const start = starts[axis];
    if (count !== UNKNOWN_DIM || start === null || !starts.includes(null)) return count;
    return integers(dimOf(x, axis)).subtract(start);
  });
  return vectorOf(extents);
}

/** A block of `size` elements from `begin`. A size of -1 takes the rest of its axis. Lists may hold scalar tensors. */
export function slice(x: TensorLike, begin: TensorLike | readonly Dim[], size: TensorLike | readonly Dim[]): Tensor {
  try {
    const [tensor, starts] = [toTensor(x), vectorOf(begin)];
    const counts = explicitSize(tensor, starts, vectorOf(size));
    const matching = counts.dtype === starts.dtype ? counts : counts.cast(starts.dtype);
    return Slice({ input: tensor, begin: starts, size: matching });
  } catch (error) {
    throw attributeTo('Slice', error);
  }
}
