import {
  FLOAT,
  INDEX,
  attr,
  checkOptions,
  defineOp,
  input,
  primitive,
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
import {
  NORMAL_OPTIONS,
  UNIFORM_OPTIONS,
  normalWith,
  uniformBetween,
  type FloatDType,
  type NormalOptions,
  type UniformOptions,
} from './parameters.ts';
import { nextStream, seedAttrs, seeds, type SeedOptions } from './state.ts';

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

/** Samples that are equally likely anywhere in `[minval, maxval)`. */
export function uniform(shape: TensorLike, options?: UniformOptions & SeedOptions): Tensor {
  const { seed, ...range } = checkOptions('uniform', options, [...UNIFORM_OPTIONS, 'seed']);
  return uniformBetween('uniform', range, {
    floats: (dtype) => RandomUniform({ shape, dtype, ...seedAttrs(seed) }),
    integers: (minval, maxval) => RandomUniformInt({ shape, minval, maxval, ...seedAttrs(seed) }),
  });
}

type NormalFunction = (shape: TensorLike, options?: NormalOptions & SeedOptions) => Tensor;

function normalFunction(name: string, op: DistributionOp): NormalFunction {
  return (shape, options) => {
    const { seed, ...moments } = checkOptions(name, options, [...NORMAL_OPTIONS, 'seed']);
    return normalWith(moments, (dtype) => op({ shape, dtype, ...seedAttrs(seed) }));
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
export function shuffle(value: TensorLike, options?: SeedOptions): Tensor {
  return RandomShuffle({ value, ...seedAttrs(checkOptions('shuffle', options, ['seed']).seed) });
}
