import { normalizeAxis, type Tensor } from '@tensorloom/core';
import { concat, gather, math, range, rank, rawOps, shape, slice, stack, where, zerosLike } from '@tensorloom/ops';
import { defineAdjoint, fromStart, unbroadcast } from './adjoint.ts';
import { takenOrigins } from './op-rules.ts';

const extentOf = (x: Tensor, axis: Tensor | number): Tensor => gather(shape(x), axis);

defineAdjoint(rawOps.ExpandDims, ({ input }, dy) => ({ input: () => dy.reshape(shape(input)) }));
defineAdjoint(rawOps.Squeeze, ({ input }, dy) => ({ input: () => dy.reshape(shape(input)) }));
defineAdjoint(rawOps.BroadcastTo, ({ input }, dy) => ({ input: () => unbroadcast(dy, input) }));
defineAdjoint(rawOps.Fill, (_, dy) => ({ value: () => dy.reduceSum() }));
defineAdjoint(rawOps.ReverseV2, ({ axis }, dy) => ({ tensor: () => rawOps.ReverseV2({ tensor: dy, axis }) }));
defineAdjoint(rawOps.ReverseSequence, (args, dy) => ({ input: () => rawOps.ReverseSequence({ ...args, input: dy }) }));
defineAdjoint(rawOps.Roll, ({ shift, axis }, dy) => ({
  input: () => rawOps.Roll({ input: dy, shift: shift.negative(), axis }),
}));
defineAdjoint(rawOps.DepthToSpace, (args, dy) => ({ input: () => rawOps.SpaceToDepth({ ...args, input: dy }) }));
defineAdjoint(rawOps.SpaceToDepth, (args, dy) => ({ input: () => rawOps.DepthToSpace({ ...args, input: dy }) }));

defineAdjoint(rawOps.SpaceToBatchND, ({ block_shape, paddings }, dy) => ({
  input: () => rawOps.BatchToSpaceND({ input: dy, block_shape, crops: paddings }),
}));
defineAdjoint(rawOps.BatchToSpaceND, ({ block_shape, crops }, dy) => ({
  input: () => rawOps.SpaceToBatchND({ input: dy, block_shape, paddings: crops }),
}));

defineAdjoint(rawOps.Transpose, ({ x, perm }, dy) => ({
  x: () => rawOps.Transpose({ x: dy, perm: math.invertPermutation(fromStart(perm, rank(x))) }),
}));

defineAdjoint(rawOps.ConcatV2, ({ values, axis: given }, dy) => ({
  values() {
    const axis = fromStart(given, rank(dy));
    const size_splits = stack(values.map((value) => extentOf(value, axis)));
    return rawOps.SplitV({ value: dy, size_splits, split_dim: axis, num_split: values.length })[0];
  },
}));

defineAdjoint(rawOps.Pack, ({ values, axis }, dy) => ({
  values: () => rawOps.Unpack({ value: dy, num: values.length, axis })[0],
}));

function withZeros(gradients: readonly (Tensor | undefined)[], [outputs]: [Tensor[]]): Tensor[] {
  return outputs.map((output, index) => gradients[index] ?? zerosLike(output));
}

defineAdjoint(rawOps.Unpack, (args, _, gradients) => ({
  value: () => rawOps.Pack({ values: withZeros(gradients, rawOps.Unpack(args)), axis: args.axis }),
}));
defineAdjoint(rawOps.Split, (args, _, gradients) => ({
  value: () => rawOps.ConcatV2({ values: withZeros(gradients, rawOps.Split(args)), axis: args.split_dim }),
}));
defineAdjoint(rawOps.SplitV, (args, _, gradients) => ({
  value: () => rawOps.ConcatV2({ values: withZeros(gradients, rawOps.SplitV(args)), axis: args.split_dim }),
}));

defineAdjoint(rawOps.Slice, ({ input, begin }, dy) => ({
  input() {
    const before = begin.cast('int32');
    const after = shape(input).subtract(shape(dy)).subtract(before);
    return rawOps.Pad({ input: dy, paddings: rawOps.Pack({ values: [before, after], axis: 1 }) });
  },
}));

defineAdjoint(rawOps.StridedSlice, ({ input, ...spec }, dy) => ({
  input: () => rawOps.StridedSliceGrad({ ...spec, shape: shape(input).cast(spec.begin.dtype), dy }),
}));

function unpadded(dy: Tensor, input: Tensor, paddings: Tensor): Tensor {
  return slice(dy, gather(paddings.cast('int32'), 0, { axis: 1 }), shape(input));
}

defineAdjoint(rawOps.Pad, ({ input, paddings }, dy) => ({ input: () => unpadded(dy, input, paddings) }));
defineAdjoint(rawOps.PadV2, ({ input, paddings }, dy) => ({ input: () => unpadded(dy, input, paddings) }));
defineAdjoint(rawOps.MirrorPad, (args, dy) => ({ input: () => rawOps.MirrorPadGrad({ ...args, input: dy }) }));

defineAdjoint(rawOps.Tile, ({ input, multiples }, dy) => ({
  input() {
    const interleaved = rawOps.Pack({ values: [multiples.cast('int32'), shape(input)], axis: 1 }).reshape([-1]);
    const axis = rawOps.Range({ start: 0, limit: rank(input).multiply(2), delta: 2 });
    return dy.reshape(interleaved).reduceSum({ axis });
  },
}));

defineAdjoint(rawOps.Select, ({ condition }, dy) => ({
  t: () => rawOps.Select({ condition, t: dy, e: zerosLike(dy) }),
  e: () => rawOps.Select({ condition, t: zerosLike(dy), e: dy }),
}));

defineAdjoint(rawOps.GatherNd, ({ params, indices }, dy) => ({
  params: () => rawOps.ScatterNd({ indices, updates: dy, shape: shape(params).cast(indices.dtype) }),
}));
defineAdjoint(rawOps.ScatterNd, ({ indices }, dy) => ({ updates: () => rawOps.GatherNd({ params: dy, indices }) }));
defineAdjoint(rawOps.TensorScatterAdd, ({ indices }, dy) => ({
  tensor: () => dy,
  updates: () => rawOps.GatherNd({ params: dy, indices }),
}));

/** Adds each slice of `dy` back where a gather along `axis` took it from. */
function ungather(dy: Tensor, params: Tensor, indices: Tensor, axis: number, batchDims: number): Tensor {
  // Gathering the slices' own numbers tells where each one came from.
  const leading = slice(shape(params), [0], [axis + 1]);
  const count = leading.reduceProd();
  const sources = gather(range(count).reshape(leading), indices, { axis, batchDims });
  return math.unsortedSegmentSum(dy, sources, count).reshape(shape(params));
}

defineAdjoint(rawOps.GatherV2, ({ params, indices, axis, batch_dims }, dy) => {
  const given = axis.knownValues()?.[0];
  if (typeof given !== 'number' || params.staticShape === null || indices.staticShape === null) return undefined;
  const batchDims = batch_dims < 0 ? batch_dims + indices.rank : batch_dims;
  return { params: () => ungather(dy, params, indices, normalizeAxis(given, params.rank), batchDims) };
});

defineAdjoint(rawOps._TakeRuns, ({ source, starts, lengths, count, advance }, dy) => ({
  source: () =>
    math.unsortedSegmentSum(dy, takenOrigins([source, starts, lengths, count], advance), extentOf(source, 0)),
}));

defineAdjoint(rawOps.TopKV2, (args, dy) => {
  const { input } = args;
  if (input.staticShape === null) return undefined;
  const last = input.rank - 1;
  return { input: () => ungather(dy, input, rawOps.TopKV2(args)[1], last, last) };
});

defineAdjoint(rawOps.UnsortedSegmentSum, ({ segment_ids: ids, num_segments }, dy) => ({
  data() {
    // A negative id drops its slice, so it reads a row of zeros.
    const padded = concat([dy, zerosLike(dy.reduceSum({ axis: 0, keepdims: true }))], 0);
    return gather(padded, where(ids.less(0), num_segments.cast(ids.dtype), ids));
  },
}));
