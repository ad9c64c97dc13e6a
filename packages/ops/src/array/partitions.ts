import {
  UNKNOWN_DIM,
  attr,
  constant,
  defineOp,
  input,
  invalidArgument,
  mergeShapes,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { itemShape, rowsFor } from '../base/rows.ts';
import { scalarOf, shaped } from '../base/shapes.ts';

const partitionAttrs = { num_partitions: attr.int(1, 2 ** 20) };

/** For each partition, the positions that belong to it. */
const partitionMembers = defineOp('_PartitionMembers', {
  inputs: { partitions: input.tensor('int32') },
  attrs: partitionAttrs,
  outputs: ['members[]'],
  infer: ({ partitions, num_partitions }) => [new Array<TensorType>(num_partitions).fill(shaped(partitions, [-1]))],
  host({ partitions, num_partitions }) {
    const ids = partitions.data('int32');
    const counts = new Int32Array(num_partitions);
    for (let i = 0; i < ids.length; i++) {
      if (ids[i] < 0 || ids[i] >= num_partitions) {
        throw invalidArgument(`each partition must be in [0, ${num_partitions}), got ${ids[i]}.`);
      }
      counts[ids[i]]++;
    }
    let total = 0;
    const next = counts.map((count) => (total += count) - count);
    const order = new Int32Array(ids.length);
    for (let i = 0; i < ids.length; i++) order[next[ids[i]]++] = i;
    return [Array.from(next, (end, id) => constant(order.subarray(end - counts[id], end)))];
  },
});

export const DynamicPartition = defineOp('DynamicPartition', {
  inputs: { data: input.tensor('T'), partitions: input.tensor('int32') },
  attrs: partitionAttrs,
  outputs: ['outputs[]'],
  infer({ data, partitions, num_partitions }) {
    const item = itemShape(data, partitions, 'partitions');
    return [new Array<TensorType>(num_partitions).fill(shaped(data, item && [UNKNOWN_DIM, ...item]))];
  },
  expand({ data, partitions, num_partitions }) {
    const [members] = partitionMembers({ partitions, num_partitions });
    const rows = rowsFor(data, partitions);
    return [members.map((positions) => prim.gather(rows, positions))];
  },
});

/** Sorts the slices of `x` into `count` tensors, by the number that `partitions` gives each. Order is kept. */
export function dynamicPartition(x: TensorLike, partitions: TensorLike, count: number): Tensor[] {
  return DynamicPartition({ data: x, partitions, num_partitions: count })[0];
}

/** One more than the greatest index. As a host op, it keeps a plan from being compiled for each set of indices. */
const stitchedLength = defineOp('_StitchedLength', {
  inputs: { indices: input.tensor('int32') },
  infer: () => ({ dtype: 'int64', shape: [] }),
  host: ({ indices }) => constant(Math.max(indices.reduceMax().item() + 1, 0), { dtype: 'int64' }),
});

export const DynamicStitch = defineOp('DynamicStitch', {
  inputs: { indices: input.list('int32'), data: input.list('T') },
  outputs: ['merged'],
  infer({ indices, data }) {
    if (data.length === 0) throw invalidArgument("'data' must hold at least one tensor, got an empty list.");
    const item = data
      .map((part, i) => itemShape(part, indices[i], 'indices'))
      .reduce((all, each) => mergeShapes(all, each, 'the shapes of the slices'));
    return shaped(data[0], item && [UNKNOWN_DIM, ...item]);
  },
  expand({ indices, data }) {
    const [positions, rows] = [indices, data].map((parts) =>
      prim.concat(
        parts.map((part, i) => rowsFor(part, indices[i])),
        0,
      ),
    );
    const shape = rows.shape.with(0, scalarOf(stitchedLength({ indices: positions })));
    return prim.scatter(prim.zeros(shape, rows.dtype), positions, rows, 'replace');
  },
});

/** Interleaves the slices of `data` at the places in `indices`. The last at a place wins, and gaps are zeros. */
export function dynamicStitch(indices: readonly TensorLike[], data: readonly TensorLike[]): Tensor {
  return DynamicStitch({ indices, data });
}
