import type * as tfjs from '@tensorflow/tfjs-core';
import { invalidArgument } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { deferred, type KernelTable } from '../runtime/kernel.ts';
import { asFloat } from './operands.ts';

const response = ({ depthRadius, bias, alpha, beta }: tfjs.LRNAttrs) => ({
  depth_radius: depthRadius,
  bias,
  alpha,
  beta,
});

export const NORMALIZATION: KernelTable = {
  // Unlike TensorFlow's op, it takes statistics of any shape that broadcasts.
  FusedBatchNorm: deferred(({ x, mean, variance, scale, offset }, { varianceEpsilon }: tfjs.FusedBatchNormAttrs) => {
    const spread = ops.Rsqrt({ x: asFloat(variance).add(varianceEpsilon ?? 0.001) });
    const scaled = asFloat(x)
      .subtract(asFloat(mean))
      .multiply(scale ? spread.multiply(asFloat(scale)) : spread);
    return offset ? scaled.add(asFloat(offset)) : scaled;
  }),
  LRN: deferred(({ x }, attrs: tfjs.LRNAttrs) => ops.LRN({ input: asFloat(x), ...response(attrs) })),
  LRNGrad: deferred(({ x, y, dy }, attrs: tfjs.LRNGradAttrs) =>
    ops.LRNGrad({ input_grads: dy, input_image: x, output_image: y, ...response(attrs) }),
  ),
  Softmax: deferred(({ logits }, { dim }: tfjs.SoftmaxAttrs) => {
    if (dim === -1 || dim === logits.rank - 1) return ops.Softmax({ logits: asFloat(logits) });
    throw invalidArgument(`the axis must be the last of ${logits.rank}, got ${dim}.`, 'Softmax');
  }),
};
