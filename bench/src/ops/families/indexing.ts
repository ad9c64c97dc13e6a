import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';

const rows = (by: BySize): number => by(8, 20_000);
const side = (by: BySize): number => by(8, 1200);
const picks = (by: BySize): number => by(4, 300_000);

const tableRows = (by: BySize): Record<'x' | 'ids' | 'updates', tf.Tensor> => ({
  x: floats([rows(by), 128]),
  ids: ints([by(4, 8192), 1], rows(by)),
  updates: floats([by(4, 8192), 128]),
});

const matrixElements = (by: BySize): Record<'x' | 'ids' | 'updates', tf.Tensor> => ({
  x: floats([side(by), side(by)]),
  ids: ints([picks(by), 2], side(by)),
  updates: floats([picks(by)]),
});

const columns =
  (shape: (by: BySize) => number[]) =>
  (by: BySize): Record<'x' | 'ids', tf.Tensor> => ({
    x: floats([side(by), side(by)]),
    ids: ints(shape(by), side(by)),
  });

export default [
  opCase('gather rows', tableRows, ({ x, ids }) => tf.gather(x, ids), 'tf.gather(x, ids)'),
  opCase(
    'gather columns',
    columns((by) => [by(4, 600)]),
    ({ x, ids }) => tf.gather(x, ids, { axis: 1 }),
    'tf.gather(x, ids, axis=1)',
  ),
  opCase(
    'gather by batch',
    columns((by) => [side(by), by(4, 400)]),
    ({ x, ids }) => tf.gather(x, ids, { batchDims: 1 }),
    'tf.gather(x, ids, batch_dims=1)',
  ),
  opCase('gatherNd', matrixElements, ({ x, ids }) => tf.gatherNd(x, ids), 'tf.gather_nd(x, ids)'),
  opCase(
    'scatterNd',
    matrixElements,
    ({ x, ids, updates }) => tf.scatterNd(ids, updates, x.shape),
    'tf.scatter_nd(ids, updates, x.shape)',
  ),
  opCase(
    'update rows',
    tableRows,
    ({ x, ids, updates }) => tf.tensorScatterNdUpdate(x, ids, updates),
    'tf.tensor_scatter_nd_update(x, ids, updates)',
  ),
  opCase(
    'add to rows',
    tableRows,
    ({ x, ids, updates }) => tf.tensorScatterNdAdd(x, ids, updates),
    'tf.tensor_scatter_nd_add(x, ids, updates)',
  ),
  opCase(
    'where, coordinates',
    (by) => ({ mask: floats([side(by), side(by)]).greater(1) }),
    ({ mask }) => tf.where(mask),
    'tf.where(mask)',
  ),
  opCase(
    'booleanMask',
    (by) => ({ x: floats([rows(by), 64]), mask: floats([rows(by)]).greater(0) }),
    ({ x, mask }) => tf.booleanMask(x, mask),
    'tf.boolean_mask(x, mask)',
  ),
  opCase(
    'dynamicPartition',
    (by) => ({ x: floats([rows(by), 64]), ids: ints([rows(by)], 4) }),
    ({ x, ids }) => tf.dynamicPartition(x, ids, 4),
    'tf.dynamic_partition(x, ids, 4)',
  ),
] satisfies OpCase[];
