import {
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  input,
  mergeDims,
  mergeShapes,
  normalizeAxis,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { distinctAxes, knownNumbers, numbersOf, withRank, withRankAtLeast, withRankAtMost } from '../base/shapes.ts';

export const ReverseV2 = defineOp('ReverseV2', {
  inputs: { tensor: input.tensor('T'), axis: input.value('Tidx') },
  infer({ tensor, axis }) {
    withRank(axis, 1, 'axis');
    if (tensor.staticShape !== null) distinctAxes(knownNumbers(axis) ?? [], tensor.rank);
    return tensor.type;
  },
  expand: ({ tensor, axis }) =>
    distinctAxes(numbersOf(axis), tensor.rank).reduce(
      (x, each) => prim.sliceAxis(x, each, x.shape[each] - 1, x.shape[each], -1),
      tensor,
    ),
});

/** Reverses the order of the elements along an axis, or along each of several. */
export function reverse(x: TensorLike, axis: TensorLike): Tensor {
  return ReverseV2({ tensor: x, axis: typeof axis === 'number' ? [axis] : axis });
}

export const ReverseSequence = defineOp('ReverseSequence', {
  inputs: { input: input.tensor('T'), seq_lengths: input.tensor('Tlen', ['int32', 'int64']) },
  attrs: { seq_dim: attr.int(), batch_dim: attr.int().or(0) },
  infer({ input: x, seq_lengths, seq_dim, batch_dim }) {
    const [count] = withRank(seq_lengths, 1, 'seq_lengths');
    const batch = x.staticShape === null ? UNKNOWN_DIM : x.shape[distinctAxes([batch_dim, seq_dim], x.rank)[0]];
    mergeDims(batch, count, "the batch and the length of 'seq_lengths'");
    return x.type;
  },
  expand({ input: x, seq_lengths, seq_dim, batch_dim }) {
    const [batchAxis, axis] = distinctAxes([batch_dim, seq_dim], x.rank);
    const steps = x.shape[axis];
    const lengths = prim.reshape(seq_lengths, [seq_lengths.size, 1]);
    const inRange = lengths.greaterEqual(0).logicalAnd(lengths.lessEqual(steps));
    prim.check(inRange, `each of 'seq_lengths' must be in [0, ${steps}], got one outside.`);
    const time = prim.iota([1, steps], 1, lengths.dtype as 'int32' | 'int64');
    const sources = prim.apply('select', time.less(lengths), lengths.subtract(1).subtract(time), time);
    const reversed = prim.gather(prim.moveAxis(x, batchAxis, 0), sources, axis < batchAxis ? axis + 1 : axis, 1);
    return prim.moveAxis(reversed, 0, batchAxis);
  },
});

export interface ReverseSequenceOptions {
  /** 1 by default. */
  readonly seqAxis?: number;
  /** 0 by default. */
  readonly batchAxis?: number;
}

/** Reverses the first `lengths[i]` steps of each sequence `i`, and leaves the rest in place. */
export function reverseSequence(x: TensorLike, lengths: TensorLike, options?: ReverseSequenceOptions): Tensor {
  const { seqAxis = 1, batchAxis } = checkOptions('reverseSequence', options, ['seqAxis', 'batchAxis']);
  return ReverseSequence({ input: x, seq_lengths: lengths, seq_dim: seqAxis, batch_dim: batchAxis });
}

export const Roll = defineOp('Roll', {
  inputs: { input: input.tensor('T'), shift: input.value('Tshift'), axis: input.value('Taxis') },
  infer({ input: x, shift, axis }) {
    withRankAtLeast(x, 1, 'input');
    mergeShapes(withRankAtMost(shift, 1, 'shift'), axis.staticShape, "the shapes of 'shift' and 'axis'");
    return x.type;
  },
  expand({ input: whole, shift, axis }) {
    const totals = whole.shape.map(() => 0);
    const shifts = numbersOf(shift);
    numbersOf(axis).forEach((each, i) => (totals[normalizeAxis(each, whole.rank)] += shifts[i]));
    if (whole.size === 0) return whole;
    return totals.reduce((x, total, each) => {
      const extent = x.shape[each];
      const wrapped = ((total % extent) + extent) % extent;
      if (wrapped === 0) return x;
      const tail = prim.sliceAxis(x, each, extent - wrapped, wrapped);
      return prim.concat([tail, prim.sliceAxis(x, each, 0, extent - wrapped)], each);
    }, whole);
  },
});

/** Moves elements `shift` places along `axis`, bringing those that pass the end back to the start. Both may be lists. */
export function roll(x: TensorLike, shift: TensorLike, axis: TensorLike): Tensor {
  return Roll({ input: x, shift, axis });
}
