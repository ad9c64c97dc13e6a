// The two ops that ParseExampleV2 has superseded. They have list outputs, which only a declared op can name.
import {
  UNKNOWN_DIM,
  attr,
  constant,
  defineOp,
  input,
  type DType,
  type PartialShape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';

const FEATURES = ['float32', 'int64', 'string'] as const;
const text = input.tensor('string');
const dense_defaults = input.mixedList('Tdense', FEATURES);
const features = { sparse_types: attr.list(attr.type(FEATURES)), dense_shapes: attr.list(attr.shape()) };
const outputs = ['sparse_indices[]', 'sparse_values[]', 'sparse_shapes[]', 'dense_values[]'] as const;

interface Request {
  readonly serialized: Tensor;
  readonly dense_defaults: readonly Tensor[];
  readonly sparse_types: readonly DType[];
  readonly dense_shapes: readonly PartialShape[];
}

type Four<Item> = [Item[], Item[], Item[], Item[]];

function parsedTypes(
  { dense_defaults: defaults, sparse_types, dense_shapes }: Request,
  batch: number[],
): Four<TensorType> {
  const rank = batch.length + 1;
  return [
    sparse_types.map(() => ({ dtype: 'int64', shape: [UNKNOWN_DIM, rank] })),
    sparse_types.map((dtype) => ({ dtype, shape: [UNKNOWN_DIM] })),
    sparse_types.map(() => ({ dtype: 'int64', shape: [rank] })),
    defaults.map(({ dtype }, index) => ({ dtype, shape: dense_shapes[index] && [...batch, ...dense_shapes[index]] })),
  ];
}

function parse(
  request: Request,
  sparse: readonly (string | Uint8Array)[],
  dense: readonly (string | Uint8Array)[],
): Four<Tensor> {
  const vector = (keys: typeof sparse): Tensor => constant(keys as string[], { dtype: 'string', shape: [keys.length] });
  const { serialized, dense_defaults: defaults, sparse_types, dense_shapes } = request;
  const parsed = rawOps.ParseExampleV2({
    ...{
      serialized,
      names: vector([]),
      sparse_keys: vector(sparse),
      dense_keys: vector(dense),
      ragged_keys: vector([]),
    },
    ...{ dense_defaults: defaults, dense_shapes, sparse_types, num_sparse: sparse.length },
    ...{ ragged_value_types: [], ragged_split_types: [] },
  } as never);
  return parsed.slice(0, outputs.length) as Four<Tensor>;
}

const keysIn = (scalars: readonly Tensor[]): Uint8Array[] => scalars.map((key) => key.data('string')[0]);

defineOp('ParseExample', {
  inputs: {
    serialized: text,
    names: text,
    sparse_keys: input.list('string', undefined, 'Nsparse'),
    dense_keys: input.list('string', undefined, 'Ndense'),
    dense_defaults,
  },
  attrs: features,
  outputs,
  infer: (args) => parsedTypes(args, [args.serialized.staticShape?.[0] ?? UNKNOWN_DIM]),
  host: (args) => parse(args, keysIn(args.sparse_keys), keysIn(args.dense_keys)),
});

defineOp('ParseSingleExample', {
  inputs: { serialized: text, dense_defaults },
  attrs: {
    ...features,
    num_sparse: attr.int(0),
    sparse_keys: attr.list(attr.string()),
    dense_keys: attr.list(attr.string()),
  },
  outputs,
  infer: (args) => parsedTypes(args, []),
  host: (args) => parse(args, args.sparse_keys, args.dense_keys),
});
