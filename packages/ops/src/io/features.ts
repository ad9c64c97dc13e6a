import {
  Tensor,
  UNKNOWN_DIM,
  attributeTo,
  checkOptions,
  constant,
  describeValue,
  encodeText,
  freeingTemporaries,
  invalidArgument,
  stringTensor,
  toTensor,
  type Shape,
  type TensorLike,
} from '@tensorloom/core';
import { ensureShape } from '../array/shape.ts';
import { withRank } from '../base/shapes.ts';
import { RaggedTensor } from '../ragged/ragged-tensor.ts';
import { SparseTensor } from '../sparse/sparse-tensor.ts';
import { writeExample, type FeatureDType } from './example-proto.ts';
import { ParseExampleV2 } from './parse-example.ts';

export interface FeatureOptions {
  readonly defaultValue?: TensorLike;
}

/** A feature of one shape, parsed into a dense tensor. Without a default, every example must have it. */
export class FixedLenFeature {
  readonly layout = 'dense';
  readonly defaultValue: TensorLike | undefined;

  constructor(
    readonly shape: Shape,
    readonly dtype: FeatureDType,
    options?: FeatureOptions,
  ) {
    this.defaultValue = checkOptions('FixedLenFeature', options, ['defaultValue']).defaultValue;
  }
}

/** Any number of items of one shape, padded to the longest in the batch with the default: zero or ''. */
export class FixedLenSequenceFeature extends FixedLenFeature {
  constructor(itemShape: Shape, dtype: FeatureDType, options?: FeatureOptions) {
    const zero = dtype === 'string' ? '' : 0;
    const { defaultValue = zero } = checkOptions('FixedLenSequenceFeature', options, ['defaultValue']);
    super([UNKNOWN_DIM, ...itemShape], dtype, { defaultValue });
  }
}

/** A list of any length, parsed into a SparseTensor. */
export class VarLenFeature {
  readonly layout = 'sparse';

  constructor(readonly dtype: FeatureDType) {}
}

/** A list of any length, parsed into a RaggedTensor. From a single example it is a plain vector. */
export class RaggedFeature {
  readonly layout = 'ragged';
  /** The feature's name in the examples, if that is not its name in the result. */
  readonly valueKey: string | undefined;

  constructor(
    readonly dtype: FeatureDType,
    options?: { readonly valueKey?: string },
  ) {
    this.valueKey = checkOptions('RaggedFeature', options, ['valueKey']).valueKey;
  }
}

export type Feature = FixedLenFeature | VarLenFeature | RaggedFeature;
export type Features = Readonly<Record<string, Feature>>;

export type Parsed<Given extends Features, Rows> = {
  [Name in keyof Given]: { dense: Tensor; sparse: SparseTensor; ragged: Rows }[Given[Name]['layout']];
};

function defaultOf(name: string, { dtype, defaultValue = [] }: FixedLenFeature): Tensor {
  const value = toTensor(defaultValue, dtype);
  if (value.dtype === dtype) return value;
  throw invalidArgument(`the default of feature '${name}' must be ${dtype}, got ${value.dtype}.`);
}

function parse(serialized: Tensor, features: Features): Record<string, unknown> {
  const names = Object.keys(features);
  const namesOf = (kind: abstract new (...args: never[]) => Feature): string[] =>
    names.filter((name) => features[name] instanceof kind);
  const [dense, sparse, ragged] = [FixedLenFeature, VarLenFeature, RaggedFeature].map(namesOf);
  if (dense.length + sparse.length + ragged.length < names.length) {
    const name = names.find((each) => ![dense, sparse, ragged].flat().includes(each)) as string;
    const got = describeValue(features[name]);
    throw invalidArgument(`feature '${name}' must be a FixedLenFeature, VarLenFeature or RaggedFeature, got ${got}.`);
  }
  const keys = (list: readonly string[]): Tensor => stringTensor(list.map(encodeText), [list.length]);
  const [indices, values, shapes, denseValues, raggedValues, splits] = ParseExampleV2({
    serialized,
    names: keys([]),
    dense_keys: keys(dense),
    dense_shapes: dense.map((name) => (features[name] as FixedLenFeature).shape),
    dense_defaults: dense.map((name) => defaultOf(name, features[name] as FixedLenFeature)),
    sparse_keys: keys(sparse),
    sparse_types: sparse.map((name) => features[name].dtype),
    num_sparse: sparse.length,
    ragged_keys: keys(ragged.map((name) => (features[name] as RaggedFeature).valueKey ?? name)),
    ragged_value_types: ragged.map((name) => features[name].dtype),
    ragged_split_types: ragged.map(() => 'int64'),
  });
  const parsed = new Map<string, unknown>(names.map((name) => [name, undefined]));
  dense.forEach((name, i) => parsed.set(name, denseValues[i]));
  sparse.forEach((name, i) => parsed.set(name, new SparseTensor(indices[i], values[i], shapes[i])));
  ragged.forEach((name, i) =>
    parsed.set(name, serialized.rank === 0 ? raggedValues[i] : RaggedTensor.fromRowSplits(raggedValues[i], splits[i])),
  );
  return Object.fromEntries(parsed);
}

function parseRank(caller: string, rank: number, serialized: TensorLike, features: Features): unknown {
  try {
    const examples = toTensor(serialized, 'string');
    const shape = withRank(examples, rank, 'serialized');
    return parse(examples.staticShape === null ? ensureShape(examples, shape) : examples, features);
  } catch (error) {
    throw attributeTo(caller, error);
  }
}

/** The features of a vector of serialised Examples, each with a first dimension for the batch. */
export function parseExample<Given extends Features>(
  serialized: TensorLike,
  features: Given,
): Parsed<Given, RaggedTensor> {
  const rank = serialized instanceof Tensor && serialized.staticShape?.length === 0 ? 0 : 1;
  return parseRank('parseExample', rank, serialized, features) as Parsed<Given, RaggedTensor>;
}

/** The features of one serialised Example. */
export function parseSingleExample<Given extends Features>(
  serialized: TensorLike,
  features: Given,
): Parsed<Given, Tensor> {
  return parseRank('parseSingleExample', 0, serialized, features) as Parsed<Given, Tensor>;
}

function featureValues(value: TensorLike): Tensor {
  if (value instanceof Tensor) return value;
  const isBytes = (Array.isArray(value) ? value[0] : value) instanceof Uint8Array;
  return constant(value, { dtype: isBytes ? 'string' : undefined });
}

/**
 * A serialised Example. Numbers are stored as floats; bigints, booleans and integer tensors or typed arrays as int64;
 * and strings as bytes, as is a Uint8Array.
 */
export function encodeExample(features: Readonly<Record<string, TensorLike>>): Uint8Array {
  const encode = (): Uint8Array =>
    writeExample(Object.entries(features).map(([name, value]) => [name, featureValues(value)]));
  try {
    return freeingTemporaries(encode, () => []);
  } catch (error) {
    throw attributeTo('encodeExample', error);
  }
}
