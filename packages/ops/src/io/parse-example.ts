import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  compatibleDims,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  isFullyKnown,
  sizeOf,
  stringsOf,
  type DType,
  type PartialShape,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { withRankAtMost } from '../base/shapes.ts';
import { indexTensor } from '../strings/bytes.ts';
import { anyVector, longestRow, sparseLayout, splitsType } from '../strings/row-splits.ts';
import { FEATURE_DTYPES, FeatureColumn, readExamples, type FeatureDType } from './example-proto.ts';

const text = input.tensor('string');
const featureTypes = attr.list(attr.type(FEATURE_DTYPES));

function checkCounts(what: string, ...counts: number[]): void {
  if (counts.every((count) => compatibleDims(count, counts[0]))) return;
  throw invalidArgument(`there must be as many ${what}, got ${counts.join(', ')}.`);
}

function checkDense(shape: PartialShape, { size }: Tensor): Shape {
  if (shape === null || !isFullyKnown(shape.slice(1))) {
    throw invalidArgument(`only the first dimension of a feature may be unknown, got ${formatShape(shape)}.`);
  }
  const allowed = shape[0] === UNKNOWN_DIM ? [1] : [sizeOf(shape), 0];
  if (size === UNKNOWN_DIM || allowed.includes(size)) return shape;
  throw invalidArgument(`the default of a ${formatShape(shape)} feature must have ${allowed[0]} values, got ${size}.`);
}

function denseValues(column: FeatureColumn, batch: Shape, shape: Shape, defaults: Tensor): Tensor {
  const { splits, present } = column;
  const varies = shape[0] === UNKNOWN_DIM;
  const size = sizeOf(varies ? shape.slice(1) : shape);
  const required = defaults.size === 0 && size > 0;
  for (let example = 0; example < present.length; example++) {
    const count = splits[example + 1] - splits[example];
    if (present[example] === 0) {
      if (required) column.refuse('be present', 'nothing', example, ' Give it a default.');
    } else if (count !== size && !(varies && (count === 0 || count % size === 0))) {
      column.refuse(`have ${varies ? 'a multiple of ' : ''}${size} values`, String(count), example);
    }
  }
  const rowSize = varies ? longestRow(splits) : size;
  return column.padded(
    [...batch, ...(varies ? [rowSize && rowSize / size, ...shape.slice(1)] : shape)],
    rowSize,
    defaults,
  );
}

function layoutOf({ splits }: FeatureColumn, batched: boolean): { indices: Tensor; shape: Tensor } {
  if (batched) return sparseLayout(splits);
  const [, count] = splits;
  const positions = new Int32Array(count).map((_, i) => i);
  return { indices: indexTensor(positions, 'int64', [count, 1]), shape: indexTensor(Int32Array.of(count), 'int64') };
}

export const ParseExampleV2 = defineOp('ParseExampleV2', {
  inputs: {
    serialized: text,
    names: text,
    sparse_keys: text,
    dense_keys: text,
    ragged_keys: text,
    dense_defaults: input.mixedList('Tdense', FEATURE_DTYPES),
  },
  attrs: {
    num_sparse: attr.int(0),
    sparse_types: featureTypes,
    ragged_value_types: featureTypes,
    ragged_split_types: attr.list(attr.type(INDEX)),
    dense_shapes: attr.list(attr.shape()),
  },
  outputs: [
    'sparse_indices[]',
    'sparse_values[]',
    'sparse_shapes[]',
    'dense_values[]',
    'ragged_values[]',
    'ragged_row_splits[]',
  ],
  infer(args) {
    const { sparse_types, dense_defaults, dense_shapes, ragged_value_types, ragged_split_types } = args;
    checkCounts('sparse types as keys', args.num_sparse, sparse_types.length, args.sparse_keys.size);
    checkCounts('dense shapes and defaults as keys', dense_shapes.length, dense_defaults.length, args.dense_keys.size);
    checkCounts('ragged types as keys', ragged_value_types.length, ragged_split_types.length, args.ragged_keys.size);
    const batch = withRankAtMost(args.serialized, 1, 'serialized');
    const rank = batch === null ? UNKNOWN_DIM : batch.length + 1;
    return [
      sparse_types.map(() => ({ dtype: 'int64' as const, shape: [UNKNOWN_DIM, rank] })),
      sparse_types.map(anyVector),
      sparse_types.map(() => ({ dtype: 'int64' as const, shape: [rank] })),
      dense_defaults.map((defaults, i) => {
        const shape = checkDense(dense_shapes[i], defaults);
        return { dtype: defaults.dtype, shape: batch && [...batch, ...shape] };
      }),
      ragged_value_types.map(anyVector),
      ragged_split_types.map((dtype) => (batch?.length === 1 ? splitsType(dtype, batch[0]) : anyVector(dtype))),
    ];
  },
  host({ serialized, dense_defaults, dense_shapes, ragged_split_types, ...args }) {
    const columnsOf = (keys: Tensor, dtypes: readonly DType[], counts: readonly number[] = []): FeatureColumn[] =>
      stringsOf(keys)
        .toArray()
        .map((key, i) => new FeatureColumn(key, dtypes[i] as FeatureDType, serialized.size, counts[i]));
    const denseTypes = dense_defaults.map(({ dtype }) => dtype);
    const denseCounts = dense_shapes.map((shape) => Math.max(sizeOf(shape), 1));
    const sparse = columnsOf(args.sparse_keys, args.sparse_types);
    const dense = columnsOf(args.dense_keys, denseTypes, denseCounts);
    const ragged = columnsOf(args.ragged_keys, args.ragged_value_types);
    readExamples(stringsOf(serialized), [...sparse, ...dense, ...ragged]);
    const batched = serialized.rank === 1;
    const layouts = sparse.map((column) => layoutOf(column, batched));
    return [
      layouts.map(({ indices }) => indices),
      sparse.map((column) => column.values()),
      layouts.map(({ shape }) => shape),
      dense.map((column, i) => denseValues(column, serialized.shape, dense_shapes[i] as Shape, dense_defaults[i])),
      ragged.map((column) => column.values()),
      ragged.map(({ splits }, i) => indexTensor(batched ? splits : new Int32Array(0), ragged_split_types[i])),
    ];
  },
});
