import type * as tfjs from '@tensorflow/tfjs-core';
import { backend_util } from '@tensorflow/tfjs-core';
import type { ConvolutionAttrs, Shape, Tensor } from '@tensorloom/core';
import { primitives } from '@tensorloom/ops/internal';
import { deferred, type Kernel, type KernelTable } from '../runtime/kernel.ts';
import { asFloat } from './operands.ts';
import { finishProduct, type Finishing } from './products.ts';
import { Placement, type Shape4, type Shape5 } from './windows.ts';

type Attrs = tfjs.Conv2DAttrs & { inputShape: Shape; filterShape: Shape };

/** One convolution of one shape of input. */
interface Geometry {
  readonly placement: Placement;
  readonly kernel: ConvolutionAttrs;
  /** As the primitives take it. */
  readonly filterShape: Shape;
}

type Place = (image: Shape, filter: Shape, attrs: Attrs) => Geometry;

function geometryOf(placement: Placement, filterShape: Shape, groups = 1): Geometry {
  const { strides, padBefore, padAfter } = placement.pool;
  return { placement, filterShape, kernel: { strides, padBefore, padAfter, dilations: placement.dilations, groups } };
}

function placePlanar(image: Shape, filter: Shape, attrs: Attrs, depthwise: boolean): Placement {
  const { strides, dilations, pad, dimRoundingMode, dataFormat } = attrs;
  const format = dataFormat === 'NCHW' ? 'channelsFirst' : 'channelsLast';
  const shapes = [image, filter] as [Shape4, Shape4];
  return new Placement(
    backend_util.computeConv2DInfo(...shapes, strides, dilations ?? 1, pad, dimRoundingMode, depthwise, format),
  );
}

const planar: Place = (image, filter, attrs) => geometryOf(placePlanar(image, filter, attrs, false), filter);

const depthwise: Place = (image, filter, attrs) => {
  const [height, width, channels, multiplier] = filter;
  return geometryOf(placePlanar(image, filter, attrs, true), [height, width, 1, channels * multiplier], channels);
};

const volumetric: Place = (image, filter, attrs) => {
  const { strides, dilations, pad } = attrs as unknown as tfjs.Conv3DAttrs;
  const info = backend_util.computeConv3DInfo(image as Shape5, filter as Shape5, strides, dilations ?? 1, pad);
  return geometryOf(new Placement(info), filter);
};

function convolve(place: Place, x: Tensor, filter: Tensor, attrs: Attrs): Tensor {
  const { placement, kernel, filterShape } = place(x.shape, filter.shape, attrs);
  const operands = [placement.enter(x), primitives.reshape(filter, filterShape)].map(asFloat);
  return placement.leave(placement.trim(primitives.call('convolution', operands, kernel)));
}

const forward = (place: Place): Kernel => deferred(({ x, filter }, attrs: Attrs) => convolve(place, x, filter, attrs));

const byInput = (place: Place): Kernel =>
  deferred(({ dy, filter }, attrs: Attrs) => {
    const { placement, kernel, filterShape } = place(attrs.inputShape, filter.shape, attrs);
    const operands = [placement.trim(placement.enter(dy)), primitives.reshape(filter, filterShape)].map(asFloat);
    const { inputShape } = placement;
    return placement.leave(primitives.call('convolutionInputGradient', operands, { ...kernel, inputShape }));
  });

const byFilter = (place: Place): Kernel =>
  deferred(({ x, dy }, attrs: Attrs) => {
    const { placement, kernel, filterShape } = place(x.shape, attrs.filterShape, attrs);
    const operands = [x, dy].map((image) => asFloat(placement.enter(image)));
    const gradient = primitives.call('convolutionFilterGradient', operands, { ...kernel, filterShape });
    return primitives.reshape(gradient, attrs.filterShape);
  });

const fused = (place: Place): Kernel =>
  deferred(({ x, filter, bias, preluActivationWeights }, attrs: Attrs & Finishing) => {
    const byChannel = (vector?: Tensor): Tensor | undefined =>
      attrs.dataFormat === 'NCHW' && vector?.rank === 1 ? primitives.reshape(vector, [vector.size, 1, 1]) : vector;
    return finishProduct(convolve(place, x, filter, attrs), byChannel(bias), byChannel(preluActivationWeights), attrs);
  });

export const CONVOLUTIONS: KernelTable = {
  Conv2D: forward(planar),
  Conv2DBackpropInput: byInput(planar),
  Conv2DBackpropFilter: byFilter(planar),
  FusedConv2D: fused(planar),
  DepthwiseConv2dNative: forward(depthwise),
  DepthwiseConv2dNativeBackpropInput: byInput(depthwise),
  DepthwiseConv2dNativeBackpropFilter: byFilter(depthwise),
  FusedDepthwiseConv2D: fused(depthwise),
  Conv3D: forward(volumetric),
  Conv3DBackpropInputV2: byInput(volumetric),
  Conv3DBackpropFilterV2: byFilter(volumetric),
};
