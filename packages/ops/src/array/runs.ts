// Row splits cut a result into runs, each of which is a stretch of rows of a source or one row repeated.
import { INDEX, UNKNOWN_DIM, attr, defineOp, input, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, shaped, withRankAtLeast } from '../base/shapes.ts';

export function splitsOf(lengths: Tensor): Tensor {
  return prim.pad(prim.scan(lengths, 'sum', 0), [1], [0]);
}

/** In an expansion: row `j` of `source`, as many times as run `j` of the `count` rows of the result is long. */
export function repeatRows(source: Tensor, splits: Tensor, count: number): Tensor {
  return prim.gatherRuns(source, { starts: prim.iota([source.shape[0]], 0, 'int64'), advances: false, splits }, count);
}

/** Runs of `lengths` rows, which sum to `count`. Each begins at its start, and goes on from there if `advance`. */
export const _TakeRuns = defineOp('_TakeRuns', {
  inputs: {
    source: input.tensor('T'),
    starts: input.tensor('Tstarts', INDEX),
    lengths: input.tensor('Tlengths', INDEX),
    count: input.value('Tcount'),
  },
  attrs: { advance: attr.bool() },
  infer: ({ source, count }) =>
    shaped(source, withRankAtLeast(source, 1, 'source')?.with(0, knownScalar(count, 'count') ?? UNKNOWN_DIM) ?? null),
  expand: ({ source, starts, lengths, count, advance }) =>
    prim.gatherRuns(
      source,
      { starts, advances: advance, splits: splitsOf(prim.cast(lengths, 'int64')) },
      scalarOf(count),
    ),
});
