import {
  UNKNOWN_DIM,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  unknownDims,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shaped, withRank } from '../base/shapes.ts';

function slicedShape(x: Tensor, begin: Tensor, size: Tensor): PartialShape {
  const length = mergeDims(
    withRank(begin, 1, 'begin')[0],
    withRank(size, 1, 'size')[0],
    "the lengths of 'begin' and 'size'",
  );
  const rank = mergeDims(x.staticShape?.length ?? UNKNOWN_DIM, length, "the input's rank and the length of 'begin'");
  if (rank === UNKNOWN_DIM) return null;
  const [starts, counts] = [begin.knownValues(), size.knownValues()];
  return (x.staticShape ?? unknownDims(rank)).map((dim, axis) => {
    const [start, count] = [starts?.[axis] ?? null, counts?.[axis] ?? null];
    const end = (start ?? 0) + Math.max(count ?? 0, 0);
    if ((start ?? 0) < 0 || (count ?? 0) < -1 || (dim !== UNKNOWN_DIM && end > dim)) {
      const asked = `begin [${starts?.join(',')}] and size [${counts?.join(',')}]`;
      throw invalidArgument(`the slice must lie inside ${formatShape(x.staticShape)}, got ${asked}.`);
    }
    if (count !== -1) return count ?? UNKNOWN_DIM;
    return start === null || dim === UNKNOWN_DIM ? UNKNOWN_DIM : dim - start;
  });
}

export const Slice = defineOp('Slice', {
  inputs: { input: input.tensor('T'), begin: input.value('Index'), size: input.value('Index') },
  infer: ({ input: x, begin, size }) => shaped(x, slicedShape(x, begin, size)),
  knownValues({ input: x, begin, size }) {
    const [start, count] = [knownNumbers(begin)?.[0], knownNumbers(size)?.[0]];
    if (start === undefined || count === undefined) return undefined;
    return x.knownValues()?.slice(start, count === -1 ? undefined : start + count);
  },
  expand: ({ input: x, begin, size }) => prim.slice(x, numbersOf(begin), slicedShape(x, begin, size) as Shape),
});

/** A block of `size` elements from `begin`. A size of -1 takes the rest of its axis. */
export function slice(x: TensorLike, begin: TensorLike, size: TensorLike): Tensor {
  return Slice({ input: x, begin, size });
}
