import {
  FLOAT,
  INDEX,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  isInteger,
  primitive,
  toTensor,
  type AttrDef,
  type DType,
  type InputDef,
  type OpFunction,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { numbersOf, shapeFrom, shaped, withRank } from '../base/shapes.ts';
import {
  normalFloats,
  truncatedNormalFloats,
  uniformBits,
  uniformFloats,
  uniformIntegers,
  type Stream,
} from './distributions.ts';
import { nextStream } from './state.ts';

type FloatDType = (typeof FLOAT)[number];

const seeds = { seed: attr.int().or(0), seed2: attr.int().or(0) };

/** `seed2` is set whenever a seed is given, so that a seed of 0 counts as one. */
function seedAttrs(seed: number | undefined): { seed?: number; seed2?: number } {
  return seed === undefined ? {} : { seed, seed2: 1 };
}

type DistributionOp = OpFunction<
  { shape: InputDef<false> },
  typeof seeds & { dtype: AttrDef<FloatDType, false> },
  ['output']
>;

function defineDistribution(
  name: string,
  sample: (stream: Stream, shape: Shape, dtype: DType) => Tensor,
): DistributionOp {
  return defineOp(name, {
    inputs: { shape: input.value('T') },
    attrs: { ...seeds, dtype: attr.type(FLOAT) },
    stateful: true,
    infer: ({ shape, dtype }) => ({ dtype, shape: shapeFrom(shape, 'shape') }),
    expand: ({ shape, dtype, seed, seed2 }) => sample(nextStream(seed, seed2), numbersOf(shape), dtype),
  });
}

export const RandomUniform = defineDistribution('RandomUniform', uniformFloats);
export const RandomStandardNormal = defineDistribution('RandomStandardNormal', normalFloats);
export const TruncatedNormal = defineDistribution('TruncatedNormal', truncatedNormalFloats);

export const RandomUniformInt = defineOp('RandomUniformInt', {
  inputs: { shape: input.value('T'), minval: input.tensor('Tout', INDEX), maxval: input.tensor('Tout', INDEX) },
  attrs: seeds,
  stateful: true,
  infer({ shape, minval, maxval }) {
    withRank(minval, 0, 'minval');
    withRank(maxval, 0, 'maxval');
    return shaped(minval, shapeFrom(shape, 'shape'));
  },
  expand: ({ shape, minval, maxval, seed, seed2 }) =>
    uniformIntegers(nextStream(seed, seed2), numbersOf(shape), minval, maxval),
});

export interface UniformOptions {
  /** 0 by default. */
  readonly minval?: TensorLike;
  /** Never reached. 1 by default for floats, and required for integers. */
  readonly maxval?: TensorLike;
  readonly dtype?: DType;
  /** Draws from a sequence of its own, which is the same in every run of the program. */
  readonly seed?: number;
}

/** Samples that are equally likely anywhere in `[minval, maxval)`. */
export function uniform(shape: TensorLike, options?: UniformOptions): Tensor {
  const {
    minval,
    maxval,
    dtype = 'float32',
    seed,
  } = checkOptions('uniform', options, ['minval', 'maxval', 'dtype', 'seed']);
  const [low, high] = [toTensor(minval ?? 0, dtype), toTensor(maxval ?? 1, dtype)];
  if (isInteger(dtype)) {
    if (maxval === undefined) throw invalidArgument(`'maxval' is required for ${dtype}, got undefined.`, 'uniform');
    return RandomUniformInt({ shape, minval: low, maxval: high, ...seedAttrs(seed) });
  }
  const samples = RandomUniform({ shape, dtype: dtype as FloatDType, ...seedAttrs(seed) });
  return minval === undefined && maxval === undefined ? samples : samples.multiply(high.subtract(low)).add(low);
}

export interface NormalOptions {
  /** 0 by default. */
  readonly mean?: TensorLike;
  /** 1 by default. */
  readonly stddev?: TensorLike;
  readonly dtype?: FloatDType;
  /** Draws from a sequence of its own, which is the same in every run of the program. */
  readonly seed?: number;
}

function normalFunction(name: string, op: DistributionOp): (shape: TensorLike, options?: NormalOptions) => Tensor {
  return (shape, options) => {
    const { mean, stddev, dtype = 'float32', seed } = checkOptions(name, options, ['mean', 'stddev', 'dtype', 'seed']);
    const samples = op({ shape, dtype, ...seedAttrs(seed) });
    const spread = stddev === undefined ? samples : samples.multiply(stddev);
    return mean === undefined ? spread : spread.add(mean);
  };
}

/** Samples of a normal distribution. */
export const normal = normalFunction('normal', RandomStandardNormal);
/** Samples of a normal distribution, none of them more than two standard deviations from its mean. */
export const truncatedNormal = normalFunction('truncatedNormal', TruncatedNormal);

export const RandomShuffle = defineOp('RandomShuffle', {
  inputs: { value: input.tensor('T') },
  attrs: seeds,
  stateful: true,
  infer: ({ value }) => value.type,
  expand({ value, seed, seed2 }) {
    if (value.rank === 0) return value;
    const [count] = value.shape;
    const keys = uniformBits(nextStream(seed, seed2), [1, count], 'uint64');
    const [, order] = primitive('sort', [keys], { descending: false, count });
    return prim.gather(value, prim.reshape(order, [count]));
  },
});

/** The slices along the first axis, in a random order. */
export function shuffle(value: TensorLike, options?: { readonly seed?: number }): Tensor {
  return RandomShuffle({ value, ...seedAttrs(checkOptions('shuffle', options, ['seed']).seed) });
}
