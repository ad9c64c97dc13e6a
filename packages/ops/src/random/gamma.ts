import {
  FLOAT,
  checkOptions,
  defineOp,
  input,
  sizeOf,
  toTensor,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { broadcastTo, shape as shapeOf } from '../array/shape.ts';
import { broadcastDynamicShape } from '../array/indices.ts';
import { defineElementwise } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { numbersOf, shaped } from '../base/shapes.ts';
import { boxMuller, substream, uniformFloats, workingDType, type Stream } from './distributions.ts';
import type { FloatDType } from './parameters.ts';
import { acceptedAmong, sampledShape } from './rejection.ts';
import { nextStream, seedAttrs, seeds, type SeedOptions } from './state.ts';

/** Each round accepts more than 95%, so all fail about once in 1e8 at worst. */
const ROUNDS = 6;

const LEAST_NORMAL = { float16: 2 ** -14, bfloat16: 2 ** -126, float32: 2 ** -126, float64: 2 ** -1022 };

/** Marsaglia and Tsang, "A simple method for generating gamma variables" (2000). */
function gammaFloats(stream: Stream, shape: Shape, alpha: Tensor): Tensor {
  let drawn = 0;
  const uniform = (): Tensor => uniformFloats(substream(stream, drawn++, 2 * ROUNDS + 1), shape, alpha.dtype);
  const logUniform = (): Tensor => prim.apply('subtract', 1, uniform()).log();
  const normals = Array.from({ length: ROUNDS / 2 }, () => boxMuller(uniform(), uniform())).flat();
  // The method needs an alpha of at least 1. A sample for alpha + 1 is scaled back to one for alpha.
  const small = alpha.less(1);
  const centre = prim.apply('select', small, alpha.add(1), alpha).subtract(1 / 3);
  const spread = centre.multiply(9).rsqrt();
  const factor = acceptedAmong(ROUNDS, toTensor(1, alpha.dtype), (round) => {
    const step = normals[round].multiply(spread);
    // (1 + step)^3 - 1, in a form that keeps its precision when alpha is large.
    const excess = step.add(3).multiply(step).add(3).multiply(step);
    const logRatio = step.log1p().multiply(3).subtract(excess).multiply(centre);
    return {
      value: step.add(1).square().multiply(step.add(1)),
      accepted: logUniform().less(normals[round].square().multiply(0.5).add(logRatio)),
    };
  });
  const shrink = logUniform()
    .multiply(prim.apply('select', small, alpha.reciprocal(), 0))
    .exp();
  return factor.multiply(centre).multiply(shrink);
}

export const RandomGamma = defineOp('RandomGamma', {
  inputs: { shape: input.value('S'), alpha: input.tensor('T', FLOAT) },
  attrs: seeds,
  stateful: true,
  infer: ({ shape, alpha }) => shaped(alpha, sampledShape(shape, alpha)),
  expand({ shape, alpha, seed, seed2 }) {
    const dims = [...numbersOf(shape), ...alpha.shape];
    if (sizeOf(dims) === 0) return prim.zeros(dims, alpha.dtype);
    prim.check(alpha.greater(0), "'alpha' must be positive, got an entry that is not.");
    return prim.cast(
      gammaFloats(nextStream(seed, seed2), dims, prim.cast(alpha, workingDType(alpha.dtype))),
      alpha.dtype,
    );
  },
});

/** How a sample moves with alpha while its quantile stays put. */
export const RandomGammaGrad = defineElementwise('RandomGammaGrad', {
  inputs: ['alpha', 'sample'],
  dtypes: FLOAT,
  expand(alpha, sample) {
    const [a, x] = [alpha, sample].map((each) => prim.cast(each, 'float64'));
    const density = a.subtract(1).multiply(x.log()).subtract(x).subtract(prim.apply('lgamma', a)).exp();
    const slope = prim.apply('igammaGradA', a, x).negative().divide(density);
    return prim.cast(prim.apply('select', x.equal(0), 0, slope), alpha.dtype);
  },
});

export interface GammaOptions extends SeedOptions {
  /** The rate, or inverse scale. 1 by default. */
  readonly beta?: TensorLike;
  readonly dtype?: FloatDType;
}

/** `shape` samples for each `alpha` and `beta`, whose shape follows. They are positive, and differentiable by both. */
export function gamma(shape: TensorLike, alpha: TensorLike, options?: GammaOptions): Tensor {
  const { beta, dtype = 'float32', seed } = checkOptions('gamma', options, ['beta', 'dtype', 'seed']);
  const concentration = toTensor(alpha, dtype);
  const draw = (each: Tensor): Tensor => RandomGamma({ shape, alpha: each, ...seedAttrs(seed) });
  const least = LEAST_NORMAL[concentration.dtype as FloatDType];
  if (beta === undefined) return draw(concentration).maximum(least);
  const rate = toTensor(beta, concentration.dtype);
  const both = broadcastDynamicShape(shapeOf(concentration), shapeOf(rate));
  return draw(broadcastTo(concentration, both)).divide(rate).maximum(least);
}
