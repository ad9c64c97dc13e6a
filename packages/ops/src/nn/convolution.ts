import {
  FLOAT,
  UNKNOWN_DIM,
  attr,
  compatibleDims,
  compatibleShapes,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  unknownDims,
  type AttrDefs,
  type ConvolutionAttrs,
  type InputDef,
  type OpFunction,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { numbersOf, shapeFrom, shaped, withRank } from '../base/shapes.ts';
import {
  channelsLastOrder,
  formatOrder,
  fromChannelsLast,
  placeWindow,
  positiveInts,
  toChannelsLast,
  type WindowAttrs,
} from '../base/windows.ts';

interface Geometry {
  readonly kernel: ConvolutionAttrs;
  /** The filter as the kernel takes it. */
  readonly filter: Shape;
  /** In the op's format. */
  readonly output: Shape;
}

/** A depthwise filter `[...window, channels, multiplier]` is a grouped one with a group for each channel. */
function asGrouped(filter: Shape, channels: number): Shape {
  const [own, multiplier] = filter.slice(-2);
  if (!compatibleDims(own, channels)) {
    throw invalidArgument(`the filter must have the input's ${channels} channels, got ${formatShape(filter)}.`);
  }
  return [
    ...filter.slice(0, -2),
    1,
    own === UNKNOWN_DIM || multiplier === UNKNOWN_DIM ? UNKNOWN_DIM : own * multiplier,
  ];
}

function convolve(image: Shape, given: Shape, attrs: WindowAttrs, depthwise: boolean): Geometry {
  const dims = channelsLastOrder(image, attrs.data_format);
  const channels = dims[dims.length - 1];
  const filter = depthwise ? asGrouped(given, channels) : given;
  const [perGroup, filters] = filter.slice(-2);
  const groups = channels === UNKNOWN_DIM || perGroup === UNKNOWN_DIM ? 1 : channels / perGroup;
  if (!Number.isInteger(groups) || groups < 1) {
    const got = `${channels} in ${formatShape(image)} and ${perGroup} in ${formatShape(filter)}`;
    throw invalidArgument(`the input's channels must be a multiple of the filter's, got ${got}.`);
  }
  if (filters !== UNKNOWN_DIM && filters % groups !== 0) {
    throw invalidArgument(`the number of filters must be a multiple of the ${groups} groups, got ${filters}.`);
  }
  const { counts, ...placement } = placeWindow(dims, filter.slice(0, -2), attrs);
  return {
    kernel: { ...placement, groups },
    filter,
    output: formatOrder([dims[0], ...counts, filters], attrs.data_format),
  };
}

function sizesFrom(sizes: Tensor, rank: number, name: string): Shape {
  const shape = shapeFrom(sizes, name) ?? unknownDims(rank);
  if (shape.length === rank) return shape;
  throw invalidArgument(`'${name}' must have ${rank} entries, got ${formatShape(shape)}.`);
}

function checkBackprop(gradient: Tensor, { output }: Geometry): void {
  if (compatibleShapes(gradient.staticShape, output)) return;
  const got = formatShape(gradient.staticShape);
  throw invalidArgument(`'out_backprop' must be ${formatShape(output)} like the convolution's output, got ${got}.`);
}

type Op<Names extends string, Declared extends AttrDefs> = OpFunction<
  Record<Names, InputDef<false>>,
  Declared,
  ['output']
>;

/** A convolution, its gradient by the input, and its gradient by the filter. */
function defineConvolutions<Declared extends AttrDefs>(
  names: readonly [string, string, string],
  rank: number,
  declared: Declared,
  depthwise = false,
): [
  Op<'input' | 'filter', Declared>,
  Op<'input_sizes' | 'filter' | 'out_backprop', Declared>,
  Op<'input' | 'filter_sizes' | 'out_backprop', Declared>,
] {
  const tensor = input.tensor('T', FLOAT);
  const attrs = declared as Record<never, never>;
  const place = (image: Shape, filter: Shape, args: object): Geometry =>
    convolve(image, filter, args as WindowAttrs, depthwise);
  const formatOf = (args: object): string | undefined => (args as WindowAttrs).data_format;

  const forward = defineOp(names[0], {
    inputs: { input: tensor, filter: tensor },
    attrs,
    infer: ({ input: x, filter, ...args }) =>
      shaped(x, place(withRank(x, rank, 'input'), withRank(filter, rank, 'filter'), args).output),
    expand({ input: x, filter, ...args }) {
      const geometry = place(x.shape, filter.shape, args);
      const operands = [toChannelsLast(x, formatOf(args)), prim.reshape(filter, geometry.filter)];
      return fromChannelsLast(prim.call('convolution', operands, geometry.kernel), formatOf(args));
    },
  });
  const byInput = defineOp(names[1], {
    inputs: { input_sizes: input.value(rank === 5 ? 'Tshape' : 'int32'), filter: tensor, out_backprop: tensor },
    attrs,
    infer({ input_sizes, filter, out_backprop, ...args }) {
      const image = sizesFrom(input_sizes, rank, 'input_sizes');
      checkBackprop(out_backprop, place(image, withRank(filter, rank, 'filter'), args));
      return shaped(filter, image);
    },
    expand({ input_sizes, filter, out_backprop, ...args }) {
      const geometry = place(numbersOf(input_sizes), filter.shape, args);
      const operands = [toChannelsLast(out_backprop, formatOf(args)), prim.reshape(filter, geometry.filter)];
      const inputShape = channelsLastOrder(numbersOf(input_sizes), formatOf(args));
      return fromChannelsLast(
        prim.call('convolutionInputGradient', operands, { ...geometry.kernel, inputShape }),
        formatOf(args),
      );
    },
  });
  const byFilter = defineOp(names[2], {
    inputs: { input: tensor, filter_sizes: input.value('int32'), out_backprop: tensor },
    attrs,
    infer({ input: x, filter_sizes, out_backprop, ...args }) {
      const filter = sizesFrom(filter_sizes, rank, 'filter_sizes');
      checkBackprop(out_backprop, place(withRank(x, rank, 'input'), filter, args));
      return shaped(x, filter);
    },
    expand({ input: x, filter_sizes, out_backprop, ...args }) {
      const { kernel, filter } = place(x.shape, numbersOf(filter_sizes), args);
      const operands = [x, out_backprop].map((image) => toChannelsLast(image, formatOf(args)));
      return prim.reshape(
        prim.call('convolutionFilterGradient', operands, { ...kernel, filterShape: filter }),
        numbersOf(filter_sizes),
      );
    },
  });
  return [forward, byInput, byFilter] as never;
}

const planar = {
  strides: positiveInts,
  padding: attr.oneOf('SAME', 'VALID', 'EXPLICIT'),
  explicit_paddings: attr.list(attr.int(0)).or([]),
  data_format: attr.oneOf('NHWC', 'NCHW').or('NHWC'),
  dilations: positiveInts.or([1, 1, 1, 1]),
};

export const [Conv2D, Conv2DBackpropInput, Conv2DBackpropFilter] = defineConvolutions(
  ['Conv2D', 'Conv2DBackpropInput', 'Conv2DBackpropFilter'],
  4,
  { ...planar, use_cudnn_on_gpu: attr.bool().or(true) },
);

export const [DepthwiseConv2dNative, DepthwiseConv2dNativeBackpropInput, DepthwiseConv2dNativeBackpropFilter] =
  defineConvolutions(
    ['DepthwiseConv2dNative', 'DepthwiseConv2dNativeBackpropInput', 'DepthwiseConv2dNativeBackpropFilter'],
    4,
    planar,
    true,
  );

export const [Conv3D, Conv3DBackpropInputV2, Conv3DBackpropFilterV2] = defineConvolutions(
  ['Conv3D', 'Conv3DBackpropInputV2', 'Conv3DBackpropFilterV2'],
  5,
  {
    strides: positiveInts,
    padding: attr.oneOf('SAME', 'VALID'),
    data_format: attr.oneOf('NDHWC', 'NCDHW').or('NDHWC'),
    dilations: positiveInts.or([1, 1, 1, 1, 1]),
  },
);
