import {
  FLOAT,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  type ConvolutionAttrs,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';
import {
  channelsLastOrder,
  formatOrder,
  fromChannelsLast,
  paddingAttrs,
  perDimension,
  placeWindow,
  positiveInts,
  toChannelsLast,
  type PaddingOption,
  type WindowAttrs,
} from '../base/windows.ts';

/** Checks an input's shape, in the op's format, against a filter's. Gives the kernel's attrs and the output's shape. */
function convolve(image: Shape, filter: Shape, attrs: WindowAttrs): { kernel: ConvolutionAttrs; output: Shape } {
  const dims = channelsLastOrder(image, attrs.data_format);
  const [channels, [perGroup, filters]] = [dims[dims.length - 1], filter.slice(-2)];
  const groups = channels === UNKNOWN_DIM || perGroup === UNKNOWN_DIM ? 1 : channels / perGroup;
  if (!Number.isInteger(groups) || groups < 1) {
    const got = `${channels} in ${formatShape(image)} and ${perGroup} in ${formatShape(filter)}`;
    throw invalidArgument(`the input's channels must be a multiple of the filter's, got ${got}.`);
  }
  if (filters !== UNKNOWN_DIM && filters % groups !== 0) {
    throw invalidArgument(`the number of filters must be a multiple of the ${groups} groups, got ${filters}.`);
  }
  const { counts, ...placement } = placeWindow(dims, filter.slice(0, -2), attrs);
  return { kernel: { ...placement, groups }, output: formatOrder([dims[0], ...counts, filters], attrs.data_format) };
}

const image = input.tensor('T', FLOAT);
const attrs2d = {
  strides: positiveInts,
  padding: attr.oneOf('SAME', 'VALID', 'EXPLICIT'),
  explicit_paddings: attr.list(attr.int(0)).or([]),
  data_format: attr.oneOf('NHWC', 'NCHW').or('NHWC'),
  dilations: positiveInts.or([1, 1, 1, 1]),
  use_cudnn_on_gpu: attr.bool().or(true),
};

export const Conv2D = defineOp('Conv2D', {
  inputs: { input: image, filter: image },
  attrs: attrs2d,
  infer: ({ input: x, filter, ...attrs }) =>
    shaped(x, convolve(withRank(x, 4, 'input'), withRank(filter, 4, 'filter'), attrs).output),
  expand({ input: x, filter, ...attrs }) {
    const { kernel } = convolve(x.shape, filter.shape, attrs);
    const output = prim.call('convolution', [toChannelsLast(x, attrs.data_format), filter], kernel);
    return fromChannelsLast(output, attrs.data_format);
  },
});

export interface ConvolutionOptions {
  /** One number, or one for each spatial dimension. 1 by default. */
  readonly strides?: number | readonly number[];
  /** `'VALID'` by default. */
  readonly padding?: PaddingOption;
  readonly dilations?: number | readonly number[];
  readonly dataFormat?: 'NHWC' | 'NCHW';
}

/** Slides `[height, width, inputChannels, outputChannels]` filters over a batch of images. */
export function conv2d(x: TensorLike, filters: TensorLike, options?: ConvolutionOptions): Tensor {
  const given = checkOptions('conv2d', options, ['strides', 'padding', 'dilations', 'dataFormat']);
  const { strides = 1, padding = 'VALID', dilations = 1, dataFormat = 'NHWC' } = given;
  return Conv2D({
    input: x,
    filter: filters,
    strides: perDimension(strides, 4, dataFormat),
    dilations: perDimension(dilations, 4, dataFormat),
    data_format: dataFormat,
    ...paddingAttrs(padding),
  });
}
