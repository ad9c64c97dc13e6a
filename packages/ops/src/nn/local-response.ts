import {
  FLOAT,
  attr,
  checkOptions,
  defineOp,
  input,
  mergeShapes,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';

const image = input.tensor('T', FLOAT);
const attrs = {
  depth_radius: attr.int(0).or(5),
  bias: attr.float().or(1),
  alpha: attr.float().or(1),
  beta: attr.float().or(0.5),
};

/** Shifting rows this short costs more than a product with a band of ones. */
const MAX_BANDED_CHANNELS = 128;

/** For each channel, the sum over those within `radius` of it. */
function neighbourSum(x: Tensor, radius: number): Tensor {
  const channels = x.shape[3];
  const reach = Math.max(Math.min(radius, channels - 1), 0);
  if (channels <= MAX_BANDED_CHANNELS) {
    const distances = prim.iota([channels, channels], 0).subtract(prim.iota([channels, channels], 1));
    return prim.matmul(x, prim.cast(distances.abs().lessEqual(reach), x.dtype));
  }
  const padded = prim.pad(x, [0, 0, 0, reach], [0, 0, 0, reach]);
  const shifted = Array.from({ length: 2 * reach + 1 }, (_, start) => prim.sliceAxis(padded, 3, start, channels));
  return shifted.reduce((sum, each) => sum.add(each));
}

/** `x ** -beta`. The usual exponents need only square roots. */
function inversePower(x: Tensor, beta: number): Tensor {
  if (beta === 0.5) return x.rsqrt();
  return beta === 0.75 ? x.rsqrt().multiply(x.rsqrt().sqrt()) : x.pow(-beta);
}

function denominator(
  x: Tensor,
  { depth_radius, bias, alpha }: Record<'depth_radius' | 'bias' | 'alpha', number>,
): Tensor {
  return neighbourSum(x.square(), depth_radius).multiply(alpha).add(bias);
}

export const LRN = defineOp('LRN', {
  inputs: { input: image },
  attrs,
  infer: ({ input: x }) => shaped(x, withRank(x, 4, 'input')),
  expand: ({ input: x, ...given }) =>
    inFullPrecision([x], (wide) => wide.multiply(inversePower(denominator(wide, given), given.beta))),
});

export const LRNGrad = defineOp('LRNGrad', {
  inputs: { input_grads: image, input_image: image, output_image: image },
  attrs,
  infer: ({ input_grads, input_image, output_image }) =>
    shaped(
      input_image,
      mergeShapes(
        withRank(input_image, 4, 'input_image'),
        mergeShapes(input_grads.staticShape, output_image.staticShape),
      ),
    ),
  expand: ({ input_grads, input_image, output_image, ...given }) =>
    inFullPrecision([input_grads, input_image, output_image], (dy, x, y) => {
      const norm = denominator(x, given);
      const throughNorm = neighbourSum(dy.multiply(y).divide(norm), given.depth_radius).multiply(x);
      return dy.multiply(inversePower(norm, given.beta)).subtract(throughNorm.multiply(2 * given.alpha * given.beta));
    }),
});

export interface LocalResponseOptions {
  /** 5 by default. */
  readonly depthRadius?: number;
  /** 1 by default. */
  readonly bias?: number;
  /** 1 by default. */
  readonly alpha?: number;
  /** 0.5 by default. */
  readonly beta?: number;
}

/** `x / (bias + alpha * s) ** beta`, where `s` sums the squares of the channels within `depthRadius`. */
export function localResponseNormalization(x: TensorLike, options?: LocalResponseOptions): Tensor {
  const { depthRadius, ...rest } = checkOptions('localResponseNormalization', options, [
    'depthRadius',
    'bias',
    'alpha',
    'beta',
  ]);
  return LRN({ input: x, depth_radius: depthRadius, ...rest });
}
