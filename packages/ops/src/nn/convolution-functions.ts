import { checkOptions, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { gather } from '../array/gather.ts';
import { concat } from '../array/joining.ts';
import { Conv2D, Conv2DBackpropInput, Conv3D, Conv3DBackpropInputV2, DepthwiseConv2dNative } from './convolution.ts';
import { Spatial, type DataFormat, type PaddingOption, type PerDimension, type SpatialRank } from './spatial.ts';

export interface ConvolutionOptions {
  /** 1 by default. */
  readonly strides?: PerDimension;
  /** `'VALID'` by default, and `'SAME'` for a transposed convolution. */
  readonly padding?: PaddingOption;
  /** 1 by default. */
  readonly dilations?: PerDimension;
  /** Channels last by default, which is the fast order. */
  readonly dataFormat?: DataFormat;
}

type Attrs = Omit<Parameters<typeof DepthwiseConv2dNative>[0], 'input' | 'filter'>;

function prepare(
  name: string,
  rank: SpatialRank,
  options: ConvolutionOptions | undefined,
  defaultPadding: PaddingOption = 'VALID',
): { spatial: Spatial; attrs: Attrs } {
  const given = checkOptions(name, options, ['strides', 'padding', 'dilations', 'dataFormat']);
  const spatial = new Spatial(name, rank, given.dataFormat);
  const attrs = {
    strides: spatial.list(given.strides ?? 1, 'strides'),
    dilations: spatial.list(given.dilations ?? 1, 'dilations'),
    data_format: spatial.format,
    ...spatial.padding(given.padding ?? defaultPadding),
  };
  return { spatial, attrs };
}

type Convolution = (x: TensorLike, filters: TensorLike, options?: ConvolutionOptions) => Tensor;

function convolutionFunction(name: string, rank: SpatialRank, op: (args: never) => Tensor): Convolution {
  return (x, filters, options) => {
    const { spatial, attrs } = prepare(name, rank, options);
    const image = spatial.image(x);
    return spatial.result(op({ input: image, filter: spatial.filter(filters, image), ...attrs } as never));
  };
}

/** Slides `[width, inputChannels, outputChannels]` filters over a batch of sequences. */
export const conv1d = convolutionFunction('conv1d', 1, Conv2D);
/** Slides `[height, width, inputChannels, outputChannels]` filters over images. Fewer input channels make groups. */
export const conv2d = convolutionFunction('conv2d', 2, Conv2D);
/** Slides `[depth, height, width, inputChannels, outputChannels]` filters over a batch of volumes. */
export const conv3d = convolutionFunction('conv3d', 3, Conv3D);
/** Convolves each channel on its own, with `[height, width, channels, multiplier]` filters. */
export const depthwiseConv2d = convolutionFunction('depthwiseConv2d', 2, DepthwiseConv2dNative);

/** `conv1d`, `conv2d` or `conv3d`, by the rank of `x`. */
export function convolution(x: TensorLike, filters: TensorLike, options?: ConvolutionOptions): Tensor {
  const tensor = toTensor(x);
  return [conv1d, conv2d, conv3d][Spatial.rankOf('convolution', tensor) - 1](tensor, filters, options);
}

/** `depthwiseConv2d`, and then a convolution with `[1, 1, channels * multiplier, outputChannels]` filters. */
export function separableConv2d(
  x: TensorLike,
  depthwiseFilters: TensorLike,
  pointwiseFilters: TensorLike,
  options?: ConvolutionOptions,
): Tensor {
  return conv2d(depthwiseConv2d(x, depthwiseFilters, options), pointwiseFilters, { dataFormat: options?.dataFormat });
}

type Transposed = (x: TensorLike, filters: TensorLike, outputShape: TensorLike, options?: ConvolutionOptions) => Tensor;

function transposedFunction(name: string, rank: SpatialRank, op: (args: never) => Tensor): Transposed {
  return (x, filters, outputShape, options) => {
    const { spatial, attrs } = prepare(name, rank, options, 'SAME');
    const image = spatial.image(x);
    const given = toTensor(outputShape, 'int32').cast('int32');
    const sizes = rank === 1 ? gather(concat([given, [1]], 0), spatial.lift([0, 1, 2], 3)) : given;
    return spatial.result(
      op({ input_sizes: sizes, filter: spatial.filter(filters, image), out_backprop: image, ...attrs } as never),
    );
  };
}

/** The transpose of `conv1d`, with `[width, outputChannels, inputChannels]` filters. */
export const conv1dTranspose = transposedFunction('conv1dTranspose', 1, Conv2DBackpropInput);
/** The transpose of `conv2d`, with `[height, width, outputChannels, inputChannels]` filters. */
export const conv2dTranspose = transposedFunction('conv2dTranspose', 2, Conv2DBackpropInput);
/** The transpose of `conv3d`, with `[depth, height, width, outputChannels, inputChannels]` filters. */
export const conv3dTranspose = transposedFunction('conv3dTranspose', 3, Conv3DBackpropInputV2);
