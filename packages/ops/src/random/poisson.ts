import {
  FLOAT,
  INDEX,
  attr,
  checkOptions,
  defineOp,
  input,
  isHalf,
  toTensor,
  type DType,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { numbersOf, shaped } from '../base/shapes.ts';
import { substream, uniformFloats, type Stream } from './distributions.ts';
import { acceptedAmong, sampledShape } from './rejection.ts';
import { nextStream, seedAttrs, seeds, type SeedOptions } from './state.ts';

const COUNTS = [...FLOAT, ...INDEX] as const;
/** The least rate that rejection works for. */
const LARGE_RATE = 10;
/** A smaller rate gives a greater count than this less than once in 1e10. */
const GREATEST_SMALL_COUNT = 36;
/** Each round accepts 75% or more, so all fail less than once in 1e7. */
const ROUNDS = 12;

/** Counts the tail probabilities that exceed a uniform sample. Summing from the far end keeps small ones exact. */
function byInversion(uniform: Tensor, rate: Tensor): Tensor {
  const chances = [rate.negative().exp()];
  for (let count = 1; count <= GREATEST_SMALL_COUNT; count++)
    chances.push(chances[count - 1].multiply(rate).multiply(1 / count));
  const level = prim.apply('subtract', 1, uniform);
  let [tail, total] = [prim.zero(rate.dtype), prim.zero(rate.dtype)];
  for (const chance of chances.slice(1).reverse()) {
    tail = tail.add(chance);
    total = total.add(prim.cast(level.lessEqual(tail), rate.dtype));
  }
  return total;
}

/** The chance of `count`, by Stirling's series, in a form that keeps its precision when the rate is large. */
function chanceOf(count: Tensor, rate: Tensor): Tensor {
  const gap = count.subtract(rate);
  const inverse = count.reciprocal();
  const square = inverse.square();
  const correction = square
    .multiply(1 / 1260)
    .subtract(1 / 360)
    .multiply(square)
    .add(1 / 12)
    .multiply(inverse);
  const exponent = gap.subtract(count.multiply(gap.multiply(rate.reciprocal()).log1p())).subtract(correction);
  const chance = exponent.exp().multiply(inverse.multiply(0.5 / Math.PI).sqrt());
  return prim.apply('select', count.equal(0), rate.negative().exp(), chance);
}

/** Hörmann, "The transformed rejection method for generating Poisson random variables" (1993), in its symbols. */
function byRejection(uniform: () => Tensor, rate: Tensor): Tensor {
  const b = rate.sqrt().multiply(2.53).add(0.931);
  const a = b.multiply(0.02483).subtract(0.059);
  const inverseAlpha = prim.apply('divide', 1.1328, b.subtract(3.4)).add(1.1239);
  const whole = rate.floor();
  const shift = rate.subtract(whole).add(0.43);
  return acceptedAmong(ROUNDS, whole, () => {
    const u = uniform().subtract(0.5);
    const reach = prim.apply('subtract', 0.5, u.abs()).reciprocal();
    const value = a.multiply(2).multiply(reach).add(b).multiply(u).add(shift).floor().add(whole);
    const ceiling = chanceOf(value, rate).multiply(a.multiply(reach.square()).add(b));
    // A negative proposal has a chance of NaN, and so is refused.
    return { value, accepted: uniform().multiply(inverseAlpha).less(ceiling) };
  });
}

function poissonCounts(stream: Stream, leading: Shape, rates: Tensor, dtype: DType): Tensor {
  const rate = prim.cast(rates, isHalf(rates.dtype) || rates.dtype === 'float32' ? 'float32' : 'float64');
  prim.check(rate.greaterEqual(0), "'rate' must be zero or more, got an entry that is not.");
  let drawn = 0;
  const uniform = (): Tensor =>
    uniformFloats(substream(stream, drawn++, 2 * ROUNDS + 1), [...leading, ...rate.shape], rate.dtype);
  const counts = prim.apply('select', rate.less(LARGE_RATE), byInversion(uniform(), rate), byRejection(uniform, rate));
  return prim.cast(counts, dtype);
}

export const RandomPoisson = defineOp('RandomPoisson', {
  inputs: { shape: input.value('S'), rate: input.tensor('dtype', FLOAT) },
  attrs: seeds,
  stateful: true,
  infer: ({ shape, rate }) => shaped(rate, sampledShape(shape, rate)),
  expand: ({ shape, rate, seed, seed2 }) => poissonCounts(nextStream(seed, seed2), numbersOf(shape), rate, rate.dtype),
});

export const RandomPoissonV2 = defineOp('RandomPoissonV2', {
  inputs: { shape: input.value('S'), rate: input.tensor('R', COUNTS) },
  attrs: { ...seeds, dtype: attr.type(COUNTS).or('int64') },
  stateful: true,
  infer: ({ shape, rate, dtype }) => ({ dtype, shape: sampledShape(shape, rate) }),
  expand: ({ shape, rate, dtype, seed, seed2 }) =>
    poissonCounts(nextStream(seed, seed2), numbersOf(shape), rate, dtype),
});

export interface PoissonOptions extends SeedOptions {
  /** float32 by default. */
  readonly dtype?: (typeof COUNTS)[number];
}

/** `shape` counts for each `rate`, whose shape follows. */
export function poisson(shape: TensorLike, rate: TensorLike, options?: PoissonOptions): Tensor {
  const { dtype = 'float32', seed } = checkOptions('poisson', options, ['dtype', 'seed']);
  const precision = dtype.endsWith('64') ? 'float64' : 'float32';
  return RandomPoissonV2({ shape, rate: toTensor(rate, precision), dtype, ...seedAttrs(seed) });
}
