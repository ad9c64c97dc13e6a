// A cross has, for each row, every way of taking one feature from each column: joined as text, or hashed.
import {
  Tensor,
  UNKNOWN_DIM,
  attr,
  constant,
  defineOp,
  input,
  invalidArgument,
  type DType,
  type TensorType,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { hashStrings } from '@tensorloom/ops/internal';

const MULTIPLIER = 0xc6a4a7935bd1e995n;
const MAX_INT64 = 2n ** 63n - 1n;
const MAX_CROSSES = 2 ** 25;

const columns = {
  indices: input.list('int64'),
  values: input.mixedList('sparse_types', ['int64', 'string']),
  shapes: input.list('int64'),
  dense_inputs: input.mixedList('dense_types', ['int64', 'string']),
};
type Columns = Readonly<Record<keyof typeof columns, readonly Tensor[]>>;

const outputs = ['output_indices', 'output_values', 'output_shape'] as const;

const crossType = (dtype: DType): [TensorType, TensorType, TensorType] => [
  { dtype: 'int64', shape: [UNKNOWN_DIM, 2] },
  { dtype, shape: [UNKNOWN_DIM] },
  { dtype: 'int64', shape: [2] },
];

/** The features of each column, by row. */
function featuresOf<Feature>(
  { indices, values, shapes, dense_inputs }: Columns,
  read: (x: Tensor) => ArrayLike<Feature>,
) {
  const heights = [...shapes.map((shape) => Number(shape.data()[0])), ...dense_inputs.map(({ shape }) => shape[0])];
  const [height = 0] = heights;
  if (heights.some((each) => each !== height) || !(height >= 0 && height <= MAX_CROSSES)) {
    throw invalidArgument(`the columns must have one batch size, got ${heights.join(', ')}.`);
  }
  const byRow = (x: Tensor, rowOf: (position: number) => number): Feature[][] => {
    const rows = Array.from({ length: height }, (): Feature[] => []);
    Array.from(read(x)).forEach((feature, position) => rows[rowOf(position)]?.push(feature));
    return rows;
  };
  const sparse = values.map((x, column) => {
    const places = indices[column].data('int64');
    return byRow(x, (position) => Number(places[2 * position]));
  });
  return {
    height,
    all: [...sparse, ...dense_inputs.map((x) => byRow(x, (position) => Math.floor(position / x.shape[1])))],
  };
}

function cross<Feature>(
  given: Columns,
  read: (x: Tensor) => ArrayLike<Feature>,
  combine: (features: readonly Feature[]) => bigint | Uint8Array,
  dtype: DType,
): [Tensor, Tensor, Tensor] {
  const { height, all } = featuresOf(given, read);
  const [places, results] = [[] as number[], [] as (bigint | Uint8Array)[]];
  let widest = 0;
  for (let row = 0; row < height; row++) {
    const count = all.reduce((product, column) => product * column[row].length, 1);
    if (results.length + count > MAX_CROSSES) throw invalidArgument(`there may be ${MAX_CROSSES} crosses, got more.`);
    const extend = (picks: Feature[][], column: Feature[][]): Feature[][] =>
      picks.flatMap((picked) => column[row].map((feature) => [...picked, feature]));
    (count === 0 ? [] : all.reduce(extend, [[]])).forEach((features, index) => {
      places.push(row, index);
      results.push(combine(features));
    });
    widest = Math.max(widest, count);
  }
  return [
    constant(places, { dtype: 'int64', shape: [results.length, 2] }),
    constant(results as bigint[], { dtype, shape: [results.length] }),
    constant([height, widest], { dtype: 'int64' }),
  ];
}

function joinedCross(given: Columns, separator: Uint8Array): [Tensor, Tensor, Tensor] {
  const read = (x: Tensor): Uint8Array[] => (x.dtype === 'string' ? x : rawOps.AsString({ input: x })).data('string');
  const join = (parts: readonly Uint8Array[]): Uint8Array =>
    Buffer.concat(parts.flatMap((part) => [separator, part]).slice(1));
  return cross(given, read, join, 'string');
}

const times = (value: bigint): bigint => BigInt.asUintN(64, value * MULTIPLIER);
const mixed = (value: bigint): bigint => value ^ (value >> 47n);

/** TensorFlow's FingerprintCat64. */
function catenate(hash: bigint, feature: bigint): bigint {
  return mixed(times(mixed(times(hash ^ MULTIPLIER ^ times(mixed(times(feature)))))));
}

defineOp('SparseCross', {
  inputs: columns,
  attrs: {
    hashed_output: attr.bool(),
    num_buckets: attr.bigint(),
    hash_key: attr.bigint(),
    out_type: attr.type(['int64', 'string']),
    internal_type: attr.type(['int64', 'string']),
  },
  outputs,
  infer: ({ out_type }) => crossType(out_type),
  host({ hashed_output, num_buckets, hash_key, ...given }) {
    if (!hashed_output) return joinedCross(given, Buffer.from('_X_'));
    const read = (x: Tensor): BigInt64Array =>
      (x.dtype === 'string' ? hashStrings(x, 0, { algorithm: 'fingerprint64' }) : x).data('int64');
    const buckets = num_buckets > 0n ? num_buckets : MAX_INT64;
    return cross(given, read, (features) => features.reduce(catenate, BigInt.asUintN(64, hash_key)) % buckets, 'int64');
  },
});

defineOp('SparseCrossV2', {
  inputs: { ...columns, sep: input.tensor('string') },
  outputs,
  infer: () => crossType('string'),
  host: ({ sep, ...given }) => joinedCross(given, sep.data('string')[0]),
});
