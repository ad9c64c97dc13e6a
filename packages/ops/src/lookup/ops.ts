import {
  INDEX,
  PLAIN,
  UNKNOWN_DIM,
  attr,
  checkShape,
  currentResources,
  defineOp,
  input,
  type DType,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { indexTensor } from '../strings/bytes.ts';
import { Table } from './table.ts';

const KEYS = [...INDEX, 'string'] as const;
const VALUES = [...PLAIN, 'string'] as const;

const tableAttrs = {
  container: attr.string().or(''),
  shared_name: attr.string().or(''),
  use_node_name_sharing: attr.bool().or(false),
  key_dtype: attr.type(KEYS),
  value_dtype: attr.type(VALUES),
};

interface TableAttrs {
  readonly container: string;
  readonly shared_name: string;
  readonly key_dtype: DType;
  readonly value_dtype: DType;
  readonly value_shape?: Shape | null;
}

function tableOp(mutable: boolean) {
  const valueShape = ({ value_shape = [] }: TableAttrs): Shape => checkShape(value_shape);
  return {
    inputs: {},
    outputs: ['table_handle'] as const,
    stateful: true,
    infer: (args: TableAttrs): TensorType => ({
      dtype: 'resource',
      shape: [],
      content: { dtype: args.value_dtype, shape: valueShape(args) },
    }),
    host(args: TableAttrs): Tensor {
      const { container, shared_name, key_dtype, value_dtype } = args;
      const create = () => new Table(key_dtype, value_dtype, valueShape(args), mutable).newHandle();
      const handle = currentResources().obtain(container, shared_name, create);
      return Table.of(handle).checkTypes(key_dtype, value_dtype).newHandle();
    },
  };
}

export const HashTableV2 = defineOp('HashTableV2', { ...tableOp(false), attrs: tableAttrs });

export const MutableHashTableV2 = defineOp('MutableHashTableV2', { ...tableOp(true), attrs: tableAttrs });

export const MutableHashTableOfTensorsV2 = defineOp('MutableHashTableOfTensorsV2', {
  ...tableOp(true),
  attrs: { ...tableAttrs, value_shape: attr.shape().or([]) },
});

const table_handle = input.tensor('resource');
// The table checks the dtype of keys, so that plain strings need not be made a tensor first.
const keys = input.tensor('Tin', VALUES);
const values = input.tensor('Tout', VALUES);

/** The shape of the values for keys of shape `outer`, as far as the handle tells it. */
function valuesShape(handle: Tensor, outer: Shape | null): Shape | null {
  const inner = handle.type.content?.shape;
  return outer && inner ? [...outer, ...inner] : null;
}

export const LookupTableFindV2 = defineOp('LookupTableFindV2', {
  inputs: { table_handle, keys, default_value: values },
  outputs: ['values'],
  stateful: true,
  infer: (args) => ({ dtype: args.default_value.dtype, shape: valuesShape(args.table_handle, args.keys.staticShape) }),
  host: (args) => Table.of(args.table_handle).find(args.keys, args.default_value),
});

export const LookupTableInsertV2 = defineOp('LookupTableInsertV2', {
  inputs: { table_handle, keys, values },
  outputs: [],
  stateful: true,
  infer: () => [],
  host(args) {
    Table.of(args.table_handle).insert(args.keys, args.values);
    return [];
  },
});

export const LookupTableRemoveV2 = defineOp('LookupTableRemoveV2', {
  inputs: { table_handle, keys },
  outputs: [],
  stateful: true,
  infer: () => [],
  host(args) {
    Table.of(args.table_handle).remove(args.keys);
    return [];
  },
});

export const LookupTableImportV2 = defineOp('LookupTableImportV2', {
  inputs: { table_handle, keys, values },
  outputs: [],
  stateful: true,
  infer: () => [],
  host(args) {
    Table.of(args.table_handle).load(args.keys, args.values);
    return [];
  },
});

export const InitializeTableV2 = defineOp('InitializeTableV2', {
  inputs: { table_handle, keys: input.tensor('Tkey', VALUES), values: input.tensor('Tval', VALUES) },
  outputs: [],
  stateful: true,
  infer(args) {
    withRank(args.keys, 1, 'keys');
    return [];
  },
  host(args) {
    Table.of(args.table_handle).load(args.keys, args.values);
    return [];
  },
});

export const LookupTableExportV2 = defineOp('LookupTableExportV2', {
  inputs: { table_handle },
  attrs: { Tkeys: attr.type(KEYS), Tvalues: attr.type(VALUES) },
  outputs: ['keys', 'values'],
  stateful: true,
  infer: ({ table_handle: handle, Tkeys, Tvalues }) => [
    { dtype: Tkeys, shape: [UNKNOWN_DIM] },
    { dtype: Tvalues, shape: valuesShape(handle, [UNKNOWN_DIM]) },
  ],
  host: ({ table_handle: handle, Tkeys, Tvalues }) => Table.of(handle).checkTypes(Tkeys, Tvalues).entries(),
});

export const LookupTableSizeV2 = defineOp('LookupTableSizeV2', {
  inputs: { table_handle },
  outputs: ['size'],
  stateful: true,
  infer: () => ({ dtype: 'int64', shape: [] }),
  host: ({ table_handle: handle }) => indexTensor(Int32Array.of(Table.of(handle).size), 'int64', []),
});
