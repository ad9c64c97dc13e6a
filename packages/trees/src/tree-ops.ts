// The two ops that trees are made of. The primitives of the same names describe their operands.
import {
  TREE_NODE_WORDS,
  TensorloomError,
  UNKNOWN_DIM,
  attr,
  defineOp,
  hasExtra,
  input,
  primitive,
} from '@tensorloom/core';
import type { Tensor } from '@tensorloom/core';
import { gather, rawOps, zerosLike } from '@tensorloom/ops';

export const GrowTree = defineOp('_GrowTree', {
  inputs: {
    bins: input.tensor('uint8'),
    derivatives: input.tensor('float32'),
    chosen: input.tensor('bool'),
    widths: input.tensor('int32'),
  },
  attrs: {
    maxLeaves: attr.int(1),
    maxDepth: attr.int(0),
    minSamplesLeaf: attr.int(1),
    l1: attr.float(),
    l2: attr.float(),
  },
  outputs: ['nodes', 'values', 'gains'],
  infer({ maxLeaves }) {
    const perNode = { dtype: 'float64', shape: [2 * maxLeaves - 1] } as const;
    return [{ dtype: 'int32', shape: [...perNode.shape, TREE_NODE_WORDS] }, perNode, perNode];
  },
  expand({ bins, derivatives, chosen, widths, ...limits }) {
    if (!hasExtra('trees'))
      throw new TensorloomError('Unimplemented', 'trees must grow on the CPU, got another device.');
    return primitive('growTree', [bins, derivatives, chosen, widths], limits) as [Tensor, Tensor, Tensor];
  },
});

/** Takes every row down every tree a level at a time, in ops that any device has, and TensorFlow too. */
function leavesReached(bins: Tensor, nodes: Tensor, roots: Tensor, depth: number): Tensor {
  const [words, wideBins] = [nodes.reshape([-1]), bins.cast('int32')];
  let at = zerosLike(gather(wideBins, [0], { axis: 1 })).add(roots.reshape([1, -1]));
  for (let level = 0; level < depth; level++) {
    const start = at.multiply(TREE_NODE_WORDS);
    const bin = gather(wideBins, gather(words, start), { axis: 1, batchDims: 1 });
    const word = gather(words, start.add(2).add(bin.floordiv(32)));
    const goesLeft = rawOps.BitwiseAnd({ x: rawOps.RightShift({ x: word, y: bin.mod(32) }), y: 1 });
    at = gather(words, start.add(1)).add(1).subtract(goesLeft);
  }
  return at;
}

export const WalkTrees = defineOp('_WalkTrees', {
  inputs: {
    bins: input.tensor('uint8'),
    nodes: input.tensor('int32'),
    values: input.tensor('float64'),
    roots: input.tensor('int32'),
  },
  attrs: { depth: attr.int(0) },
  infer: ({ bins, roots }) => ({ dtype: 'float64', shape: [bins.staticShape?.[0] ?? UNKNOWN_DIM, roots.shape[1]] }),
  expand({ bins, nodes, values, roots, depth }) {
    if (hasExtra('trees')) return primitive('walkTrees', [bins, nodes, values, roots], {})[0];
    const reached = gather(values, leavesReached(bins, nodes, roots, depth));
    return reached.reshape([-1, ...roots.shape]).reduceSum({ axis: 1 });
  },
});
