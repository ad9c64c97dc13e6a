// TensorFlow's table with open addressing. It is saved as all its buckets, of which those not in use hold special keys.
import {
  INDEX,
  PLAIN,
  attr,
  checkShape,
  currentResources,
  defineOp,
  input,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { booleanMask } from '@tensorloom/ops';
import { Table } from '@tensorloom/ops/internal';
import { unimplemented } from '../../failures.ts';

class DenseTable extends Table {
  constructor(
    private readonly unused: readonly Tensor[],
    ...types: ConstructorParameters<typeof Table>
  ) {
    super(...types);
  }

  override load(buckets: Tensor, values: Tensor): void {
    const keys = buckets.reshape([-1]);
    const used = keys.notEqual(this.unused[0]).logicalAnd(keys.notEqual(this.unused[1]));
    super.load(booleanMask(keys, used), booleanMask(values.reshape([keys.size, ...this.content.shape]), used));
  }
}

const key = input.tensor('key_dtype', [...INDEX, 'string']);

defineOp('MutableDenseHashTableV2', {
  inputs: { empty_key: key, deleted_key: key },
  attrs: {
    container: attr.string().or(''),
    shared_name: attr.string().or(''),
    use_node_name_sharing: attr.bool().or(false),
    value_dtype: attr.type([...PLAIN, 'string']),
    value_shape: attr.shape().or([]),
    initial_num_buckets: attr.int().or(131072),
    max_load_factor: attr.float().or(0.8),
  },
  outputs: ['table_handle'],
  stateful: true,
  infer({ empty_key, value_dtype, value_shape }) {
    if (empty_key.staticShape?.length) throw unimplemented(`a key must be a scalar, got rank ${empty_key.rank}.`);
    return { dtype: 'resource', shape: [], content: { dtype: value_dtype, shape: checkShape(value_shape) } };
  },
  host({ empty_key, deleted_key, container, shared_name, value_dtype, value_shape }) {
    const unused = [empty_key.retain(), deleted_key.retain()];
    const create = () => new DenseTable(unused, empty_key.dtype, value_dtype, value_shape as Shape, true).newHandle();
    return currentResources().obtain(container, shared_name, create);
  },
});
