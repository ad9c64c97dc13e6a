// Samples that are a function of a seed alone, and equal to TensorFlow's.
import {
  FLOAT,
  INDEX,
  attr,
  checkOptions,
  defineOp,
  input,
  isInteger,
  toTensor,
  type AttrDef,
  type DType,
  type InputDef,
  type InputDefs,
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
import { byKey, bySeed } from './seeding.ts';

const WORDS = [...INDEX, 'uint32', 'uint64'] as const;

interface Seeding<Inputs extends InputDefs> {
  readonly inputs: Inputs;
  check(args: never): void;
  stream(args: never): Stream;
}

type Single<Name extends string> = Record<Name, InputDef<false>>;
type DistributionOp<Inputs extends InputDefs, Result extends DType> = OpFunction<
  Single<'shape'> & Inputs,
  { dtype: AttrDef<Result, true> },
  ['output']
>;
type RangeOp<Inputs extends InputDefs> = OpFunction<
  Single<'shape' | 'minval' | 'maxval'> & Inputs,
  Record<never, never>,
  ['output']
>;

const shapeInput = (name: string): InputDef<false> => input.value(name.endsWith('V2') ? 'Tshape' : 'T');

function defineDistribution<Inputs extends InputDefs, Result extends DType>(
  name: string,
  seeding: Seeding<Inputs>,
  dtype: AttrDef<Result, true>,
  sample: (stream: Stream, shape: Shape, dtype: DType) => Tensor,
): DistributionOp<Inputs, Result> {
  const op: unknown = defineOp<Single<'shape'>, { dtype: AttrDef<DType, true> }>(name, {
    inputs: { shape: shapeInput(name), ...seeding.inputs },
    attrs: { dtype },
    infer(args) {
      seeding.check(args as never);
      return { dtype: args.dtype, shape: shapeFrom(args.shape, 'shape') };
    },
    expand: (args) => sample(seeding.stream(args as never), numbersOf(args.shape), args.dtype),
  });
  return op as DistributionOp<Inputs, Result>;
}

function defineRange<Inputs extends InputDefs>(name: string, seeding: Seeding<Inputs>): RangeOp<Inputs> {
  const limit = input.tensor('dtype', WORDS);
  const op: unknown = defineOp<Single<'shape' | 'minval' | 'maxval'>>(name, {
    inputs: { shape: shapeInput(name), ...seeding.inputs, minval: limit, maxval: limit },
    infer(args) {
      seeding.check(args as never);
      withRank(args.minval, 0, 'minval');
      withRank(args.maxval, 0, 'maxval');
      return shaped(args.minval, shapeFrom(args.shape, 'shape'));
    },
    expand: (args) => uniformIntegers(seeding.stream(args as never), numbersOf(args.shape), args.minval, args.maxval),
  });
  return op as RangeOp<Inputs>;
}

const float = attr.type(FLOAT).or('float32');
const word = attr.type(WORDS).or('uint64');
const anyWord = (stream: Stream, shape: Shape, dtype: DType): Tensor =>
  prim.cast(uniformBits(stream, shape, dtype), dtype);

export const StatelessRandomUniform = defineDistribution('StatelessRandomUniform', bySeed, float, uniformFloats);
export const StatelessRandomUniformV2 = defineDistribution('StatelessRandomUniformV2', byKey, float, uniformFloats);
export const StatelessRandomNormal = defineDistribution('StatelessRandomNormal', bySeed, float, normalFloats);
export const StatelessRandomNormalV2 = defineDistribution('StatelessRandomNormalV2', byKey, float, normalFloats);
export const StatelessTruncatedNormal = defineDistribution(
  'StatelessTruncatedNormal',
  bySeed,
  float,
  truncatedNormalFloats,
);
export const StatelessTruncatedNormalV2 = defineDistribution(
  'StatelessTruncatedNormalV2',
  byKey,
  float,
  truncatedNormalFloats,
);
export const StatelessRandomUniformFullInt = defineDistribution('StatelessRandomUniformFullInt', bySeed, word, anyWord);
export const StatelessRandomUniformFullIntV2 = defineDistribution(
  'StatelessRandomUniformFullIntV2',
  byKey,
  word,
  anyWord,
);
export const StatelessRandomUniformInt = defineRange('StatelessRandomUniformInt', bySeed);
export const StatelessRandomUniformIntV2 = defineRange('StatelessRandomUniformIntV2', byKey);

export const StatelessRandomGetKeyCounter = defineOp('StatelessRandomGetKeyCounter', {
  inputs: bySeed.inputs,
  outputs: ['key', 'counter'],
  infer(args) {
    bySeed.check(args);
    return [
      { dtype: 'uint64', shape: [1] },
      { dtype: 'uint64', shape: [2] },
    ];
  },
  expand(args) {
    const { key, counter } = bySeed.stream(args);
    const asLongs = (words: Tensor): Tensor =>
      prim.call('bitcast', [words], { dtype: 'uint64', shape: [words.size / 2] });
    return [asLongs(key), asLongs(counter)];
  },
});

/** As `uniform`, as a function of `seed`, which is two integers. Integers with no limits span their whole dtype. */
export function statelessUniform(shape: TensorLike, seed: TensorLike, options?: UniformOptions): Tensor {
  const range = checkOptions('statelessUniform', options, UNIFORM_OPTIONS);
  const place = { shape, seed: toTensor(seed, 'int64') };
  if (isInteger(range.dtype) && range.minval === undefined && range.maxval === undefined) {
    const dtype = range.dtype.endsWith('64') ? 'uint64' : 'uint32';
    return StatelessRandomUniformFullInt({ ...place, dtype }).cast(range.dtype);
  }
  return uniformBetween('statelessUniform', range, {
    floats: (dtype) => StatelessRandomUniform({ ...place, dtype }),
    integers: (minval, maxval) => StatelessRandomUniformInt({ ...place, minval, maxval }),
  });
}

type NormalFunction = (shape: TensorLike, seed: TensorLike, options?: NormalOptions) => Tensor;

function normalFunction(name: string, op: DistributionOp<Single<'seed'>, FloatDType>): NormalFunction {
  return (shape, seed, options) =>
    normalWith(checkOptions(name, options, NORMAL_OPTIONS), (dtype) =>
      op({ shape, seed: toTensor(seed, 'int64'), dtype }),
    );
}

/** As `normal`, as a function of `seed`, which is two integers. */
export const statelessNormal = normalFunction('statelessNormal', StatelessRandomNormal);
/** As `truncatedNormal`, as a function of `seed`, which is two integers. */
export const statelessTruncatedNormal = normalFunction('statelessTruncatedNormal', StatelessTruncatedNormal);
