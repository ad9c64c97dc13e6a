import type * as tfjs from '@tensorflow/tfjs-core';
import { util } from '@tensorflow/tfjs-core';
import { toTensor, type Tensor } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { deferred, immediate, type Kernel, type KernelTable } from '../runtime/kernel.ts';
import { asFloat, asNumber, cast, ints, replaceNaN } from './operands.ts';

type Reduce = (args: { input: Tensor; reduction_indices: Int32Array; keep_dims: boolean }) => Tensor;

function reduce(op: Reduce, x: Tensor, axis: number | number[], keepDims = false): Tensor {
  return op({
    input: x,
    reduction_indices: ints(util.parseAxisParam(axis, [...x.shape])),
    keep_dims: Boolean(keepDims),
  });
}

const reduction = (op: Reduce, prepare: (x: Tensor) => Tensor): Kernel =>
  deferred(({ x }, { axis, keepDims }: tfjs.SumAttrs) => reduce(op, prepare(x), axis, keepDims));

/** The attr of Max and that of Min differ in name. */
const extreme = (op: Reduce): Kernel =>
  deferred(({ x }, { axis, reductionIndices, keepDims }: tfjs.MinAttrs & tfjs.MaxAttrs) =>
    cast(reduce(op, asNumber(x), axis ?? reductionIndices, keepDims), x.dtype),
  );

const position = (op: typeof ops.ArgMax, worst: number): Kernel =>
  deferred(({ x }, { axis }: tfjs.ArgMaxAttrs) =>
    op({ input: replaceNaN(x, worst), dimension: toTensor(axis, 'int32'), output_type: 'int32' }),
  );

const scan = (op: typeof ops.Cumsum): Kernel =>
  deferred(({ x }, { axis, exclusive, reverse }: tfjs.CumsumAttrs) =>
    op({ x: asNumber(x), axis: toTensor(axis, 'int32'), exclusive, reverse }),
  );

export const REDUCTIONS: KernelTable = {
  All: reduction(ops.All, (x) => cast(x, 'bool')),
  Any: reduction(ops.Any, (x) => cast(x, 'bool')),
  Mean: reduction(ops.Mean, asFloat),
  Prod: reduction(ops.Prod, asNumber),
  Sum: reduction(ops.Sum, asNumber),
  Max: extreme(ops.Max),
  Min: extreme(ops.Min),
  ArgMax: position(ops.ArgMax, -Infinity),
  ArgMin: position(ops.ArgMin, Infinity),
  Cumprod: scan(ops.Cumprod),
  Cumsum: scan(ops.Cumsum),

  TopK: deferred(({ x }, { k }: tfjs.TopKAttrs) => {
    const [values, indices] = ops.TopKV2({ input: asNumber(x), k: toTensor(k, 'int32') });
    return [cast(values, x.dtype), indices];
  }),
  SearchSorted: deferred(({ sortedSequence, values }, { side }: tfjs.SearchSortedAttrs) =>
    (side === 'left' ? ops.LowerBound : ops.UpperBound)({
      sorted_inputs: cast(sortedSequence, 'float64'),
      values: cast(values, 'float64'),
    }),
  ),
  Bincount: immediate(({ x, weights }, { size }: tfjs.BincountAttrs) => ops.Bincount({ arr: x, size, weights })),
  DenseBincount: immediate(({ x, weights }, { size, binaryOutput }: tfjs.DenseBincountAttrs) =>
    ops.DenseBincount({ input: x, size, weights, binary_output: binaryOutput }),
  ),
  UnsortedSegmentSum: immediate(({ x, segmentIds }, { numSegments }: tfjs.UnsortedSegmentSumAttrs) =>
    ops.UnsortedSegmentSum({
      data: asNumber(x),
      segment_ids: segmentIds,
      num_segments: toTensor(numSegments, 'int32'),
    }),
  ),

  FFT: deferred(({ input }) => ops.FFT({ input })),
  IFFT: deferred(({ input }) => ops.IFFT({ input })),
  Multinomial: immediate(({ logits }, { numSamples, seed, normalized }: tfjs.MultinomialAttrs) =>
    ops.StatelessMultinomial({
      logits: normalized ? ops.Log({ x: logits }) : asFloat(logits),
      num_samples: numSamples,
      // A seed may be any number, and is by default a fraction.
      seed: new Int32Array(Float64Array.of(seed).buffer),
      output_dtype: 'int32',
    }),
  ),
};
