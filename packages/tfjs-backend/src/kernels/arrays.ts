import type * as tfjs from '@tensorflow/tfjs-core';
import { backend_util, slice_util, util } from '@tensorflow/tfjs-core';
import { constant, invalidArgument, toTensor, type Tensor } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { primitives } from '@tensorloom/ops/internal';
import { deferred, immediate, leading, view, type KernelTable } from '../runtime/kernel.ts';
import { asNumber, cast, infoOf, ints, numbersOf } from './operands.ts';

const scalar = (value: number): Tensor => toTensor(value, 'int32');

const pairs = (list: readonly (readonly number[])[]): Tensor =>
  constant(list.flat(), { dtype: 'int32', shape: [list.length, 2] });

const axisOf = (x: Tensor, axis: number): number => util.parseAxisParam(axis, [...x.shape])[0];

function reshaped(shape: number[], attrs: tfjs.ReshapeAttrs): number[] {
  const size = util.sizeFromShape(shape);
  const inferred = util.inferFromImplicitShape(attrs.shape, size);
  if (util.sizeFromShape(inferred) === size) return inferred;
  throw invalidArgument(`the new shape must have the ${size} elements of [${shape}], got [${inferred}].`, 'Reshape');
}

function expanded(shape: number[], { dim }: tfjs.ExpandDimsAttrs): number[] {
  const axis = dim < 0 ? shape.length + dim + 1 : dim;
  if (axis >= 0) return shape.toSpliced(axis, 0, 1);
  throw invalidArgument(`the axis must be at least ${-shape.length - 1}, got ${dim}.`, 'ExpandDims');
}

function concat(parts: Tensor[], attrs: tfjs.ConcatAttrs): Tensor {
  const axis = axisOf(parts[0], attrs.axis);
  const shapes = parts.map(({ shape }) => [...shape]);
  backend_util.assertParamsConsistent(shapes, axis);
  return ops.ConcatV2({ values: parts.map((part) => cast(part, parts[0].dtype)), axis: scalar(axis) });
}

function stridedSlice(x: Tensor, attrs: tfjs.StridedSliceAttrs): Tensor {
  const { begin, end, strides, finalShape } = slice_util.sliceInfo(
    [...x.shape],
    attrs.begin,
    attrs.end,
    attrs.strides,
    attrs.beginMask,
    attrs.endMask,
    attrs.ellipsisMask,
    attrs.newAxisMask,
    attrs.shrinkAxisMask,
  );
  const counts = slice_util.computeOutShape(begin, end, strides).map((count) => Math.max(count, 0));
  return primitives.reshape(primitives.slice(x, begin, counts, strides), finalShape);
}

export const ARRAYS: KernelTable = {
  Identity: view((shape) => shape),
  Reshape: view(reshaped),
  ExpandDims: view(expanded),

  Fill: deferred((_, { shape, value, dtype = util.inferDtype(value) }: tfjs.FillAttrs) => {
    const filler = dtype === 'string' ? constant(value) : cast(constant(Number(value), { dtype: 'float64' }), dtype);
    return primitives.broadcast(filler, shape);
  }),
  OnesLike: deferred(({ x }) => ops.OnesLike({ x })),
  ZerosLike: deferred(({ x }) => ops.ZerosLike({ x })),
  LinSpace: immediate((_, { start, stop, num }: tfjs.LinSpaceAttrs) => ops.LinSpace({ start, stop, num: scalar(num) })),
  Range: immediate((_, { start, stop, step, dtype }: tfjs.RangeAttrs) => {
    // A step of 1 is the default, and turns round by itself.
    const delta = stop < start && step === 1 ? -1 : step;
    if ((stop - start) / delta <= 0) return primitives.zeros([0], dtype);
    return cast(ops.Range({ start: constant(start, { dtype: 'float64' }), limit: stop, delta }), dtype);
  }),
  OneHot: deferred(({ indices }, { depth, onValue, offValue, dtype }: tfjs.OneHotAttrs) =>
    cast(ops.OneHot({ indices, depth, on_value: onValue, off_value: offValue }), dtype),
  ),
  Diag: deferred(({ x }) => {
    const matrix = ops.Diag({ diagonal: primitives.reshape(asNumber(x), [x.size]) });
    return primitives.reshape(cast(matrix, x.dtype), [...x.shape, ...x.shape]);
  }),
  BroadcastArgs: immediate(({ s0, s1 }) =>
    constant(ints(backend_util.assertAndGetBroadcastShape(numbersOf(s0), numbersOf(s1)))),
  ),

  Concat: deferred(concat),
  Pack: deferred((values: Tensor[], { axis }: tfjs.PackAttrs) => ops.Pack({ values, axis })),
  Unpack: deferred(
    ({ value }, { axis }: tfjs.UnpackAttrs) => ops.Unpack({ value, axis, num: value.shape.at(axis) as number })[0],
  ),
  SplitV: deferred(({ x }, { numOrSizeSplits, axis }: tfjs.SplitVAttrs) => {
    const sizes = backend_util.prepareSplitSize(infoOf(x), numOrSizeSplits, axisOf(x, axis));
    return ops.SplitV({ value: x, size_splits: ints(sizes), split_dim: axis, num_split: sizes.length })[0];
  }),
  Slice: leading(({ x }, attrs: tfjs.SliceAttrs) => {
    const [begin, size] = slice_util.parseSliceParams(infoOf(x), attrs.begin, attrs.size);
    slice_util.assertParamsValid(infoOf(x), begin, size);
    return primitives.slice(x, begin, size);
  }),
  StridedSlice: leading(({ x }, attrs: tfjs.StridedSliceAttrs) => stridedSlice(x, attrs)),
  Reverse: deferred(({ x }, { dims }: tfjs.ReverseAttrs) =>
    x.rank === 0 ? x : ops.ReverseV2({ tensor: x, axis: ints(util.parseAxisParam(dims, [...x.shape])) }),
  ),
  Tile: deferred(({ x }, { reps }: tfjs.TileAttrs) => ops.Tile({ input: x, multiples: ints(reps) })),
  Transpose: deferred(({ x }, { perm }: tfjs.TransposeAttrs) => ops.Transpose({ x, perm: ints(perm) })),
  PadV2: deferred(({ x }, { paddings, constantValue }: tfjs.PadV2Attrs) =>
    ops.PadV2({
      input: x,
      paddings: pairs(paddings),
      constant_values: cast(toTensor(constantValue, 'float64'), x.dtype),
    }),
  ),
  MirrorPad: deferred(({ x }, { paddings, mode }: tfjs.MirrorPadAttrs) =>
    ops.MirrorPad({ input: x, paddings: pairs(paddings), mode: mode === 'reflect' ? 'REFLECT' : 'SYMMETRIC' }),
  ),
  SpaceToBatchND: deferred(({ x }, { blockShape, paddings }: tfjs.SpaceToBatchNDAttrs) =>
    ops.SpaceToBatchND({ input: x, block_shape: ints(blockShape), paddings: pairs(paddings) }),
  ),
  BatchToSpaceND: deferred(({ x }, { blockShape, crops }: tfjs.BatchToSpaceNDAttrs) =>
    ops.BatchToSpaceND({ input: x, block_shape: ints(blockShape), crops: pairs(crops) }),
  ),
  DepthToSpace: deferred(({ x }, { blockSize, dataFormat }: tfjs.DepthToSpaceAttrs) =>
    ops.DepthToSpace({ input: x, block_size: blockSize, data_format: dataFormat }),
  ),
};
