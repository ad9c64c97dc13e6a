import { rawOps, shape, slice } from '@tensorloom/ops';
import { defineAdjoint } from './adjoint.ts';

const CONVOLUTIONS = [
  [rawOps.Conv2D, rawOps.Conv2DBackpropInput, rawOps.Conv2DBackpropFilter],
  [rawOps.DepthwiseConv2dNative, rawOps.DepthwiseConv2dNativeBackpropInput, rawOps.DepthwiseConv2dNativeBackpropFilter],
  [rawOps.Conv3D, rawOps.Conv3DBackpropInputV2, rawOps.Conv3DBackpropFilterV2],
] as unknown as [typeof rawOps.Conv2D, typeof rawOps.Conv2DBackpropInput, typeof rawOps.Conv2DBackpropFilter][];

// A convolution and its two gradients are the three partial derivatives of one trilinear form.
for (const [forward, byInput, byFilter] of CONVOLUTIONS) {
  defineAdjoint(forward, ({ input, filter, ...attrs }, dy) => ({
    input: () => byInput({ ...attrs, input_sizes: shape(input), filter, out_backprop: dy }),
    filter: () => byFilter({ ...attrs, input, filter_sizes: shape(filter), out_backprop: dy }),
  }));
  defineAdjoint(byInput, ({ input_sizes: _, filter, out_backprop, ...attrs }, dy) => ({
    filter: () => byFilter({ ...attrs, input: dy, filter_sizes: shape(filter), out_backprop }),
    out_backprop: () => forward({ ...attrs, input: dy, filter }),
  }));
  defineAdjoint(byFilter, ({ input, filter_sizes: _, out_backprop, ...attrs }, dy) => ({
    input: () => byInput({ ...attrs, input_sizes: shape(input), filter: dy, out_backprop }),
    out_backprop: () => forward({ ...attrs, input, filter: dy }),
  }));
}

defineAdjoint(rawOps.MaxPool, ({ input, ...attrs }, grad) => ({
  input: () =>
    rawOps.MaxPoolGrad({ ...attrs, orig_input: input, orig_output: rawOps.MaxPool({ ...attrs, input }), grad }),
}));

defineAdjoint(rawOps.MaxPoolV2, ({ input, ...rest }, grad) => ({
  input: () =>
    rawOps.MaxPoolGradV2({ ...rest, orig_input: input, orig_output: rawOps.MaxPoolV2({ ...rest, input }), grad }),
}));

defineAdjoint(rawOps.MaxPool3D, ({ input, ...attrs }, grad) => ({
  input: () =>
    rawOps.MaxPool3DGrad({ ...attrs, orig_input: input, orig_output: rawOps.MaxPool3D({ ...attrs, input }), grad }),
}));

defineAdjoint(rawOps.AvgPool, ({ value, ...attrs }, grad) => ({
  value: () => rawOps.AvgPoolGrad({ ...attrs, orig_input_shape: shape(value), grad }),
}));

defineAdjoint(rawOps.AvgPool3D, ({ input, ...attrs }, grad) => ({
  input: () => rawOps.AvgPool3DGrad({ ...attrs, orig_input_shape: shape(input), grad }),
}));

defineAdjoint(rawOps.LRN, ({ input, ...attrs }, dy) => ({
  input: () =>
    rawOps.LRNGrad({ ...attrs, input_grads: dy, input_image: input, output_image: rawOps.LRN({ ...attrs, input }) }),
}));

for (const op of [rawOps.FusedBatchNorm, rawOps.FusedBatchNormV3] as (typeof rawOps.FusedBatchNormV3)[]) {
  defineAdjoint(op, (args, dy, [, ...ofStatistics]) => {
    const { x, scale, mean, variance, epsilon, data_format, is_training } = args;
    if (ofStatistics.some(Boolean) || scale.dtype !== 'float32') return undefined;
    const [, , , batchMean, batchVariance, reserve_space_3] = rawOps.FusedBatchNormV3(args);
    const [reserve_space_1, reserve_space_2] = is_training ? [batchMean, batchVariance] : [mean, variance];
    const reserved = { reserve_space_1, reserve_space_2, reserve_space_3 };
    const attrs = { epsilon, data_format, is_training };
    const [ofX, ofScale, ofOffset] = rawOps.FusedBatchNormGradV3({ y_backprop: dy, x, scale, ...reserved, ...attrs });
    return { x: () => ofX, scale: () => ofScale, offset: () => ofOffset };
  });
}

defineAdjoint(rawOps.AvgPoolGrad, ({ orig_input_shape: _, grad: __, ...attrs }, dy) => ({
  grad: () => rawOps.AvgPool({ ...attrs, value: dy }),
}));

defineAdjoint(rawOps.AvgPool3DGrad, ({ orig_input_shape: _, grad: __, ...attrs }, dy) => ({
  grad: () => rawOps.AvgPool3D({ ...attrs, input: dy }),
}));

defineAdjoint(rawOps.ResizeBilinear, ({ images, size: _, ...attrs }, grads) => ({
  images: () => rawOps.ResizeBilinearGrad({ ...attrs, grads, original_image: images }),
}));

defineAdjoint(rawOps.ResizeBicubic, ({ images, size: _, ...attrs }, grads) => ({
  images: () => rawOps.ResizeBicubicGrad({ ...attrs, grads, original_image: images }),
}));

defineAdjoint(rawOps.ResizeNearestNeighbor, ({ images, ...attrs }, grads) => ({
  images: () => rawOps.ResizeNearestNeighborGrad({ ...attrs, grads, size: slice(shape(images), [1], [2]) }),
}));
