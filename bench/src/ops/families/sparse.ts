import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';

type Parts = Record<'i' | 'v' | 's', tf.Tensor>;

const extent = (by: BySize): number => by(16, 2000);

/** A square matrix with 5% of its places filled. */
function matrix(by: BySize): Parts {
  const shape = [extent(by), extent(by)];
  const { indices, values, denseShape } = tf.sparse.fromDense(
    tf.where(tf.random.uniform(shape).less(0.05), floats(shape), 0),
  );
  return { i: indices, v: values, s: denseShape };
}

const sparseOf = ({ i, v, s }: Parts): tf.SparseTensor => new tf.SparseTensor(i, v, s);
const PEER = 'tf.SparseTensor(i, v, s)';

function ofMatrix(name: string, ours: (x: tf.SparseTensor) => unknown, peer: string): OpCase {
  return opCase(name, matrix, (parts) => ours(sparseOf(parts)), peer.replaceAll('$', PEER));
}

export default [
  ofMatrix('toDense', tf.sparse.toDense, 'tf.sparse.to_dense($)'),
  ofMatrix('transpose', tf.sparse.transpose, 'tf.sparse.transpose($)'),
  ofMatrix('reshape', (x) => tf.sparse.reshape(x, [-1, 8]), 'tf.sparse.reshape($, [-1, 8])'),
  ofMatrix('reduceSum', (x) => tf.sparse.reduceSum(x, { axis: 1 }), 'tf.sparse.reduce_sum($, 1)'),
  ofMatrix('softmax', tf.sparse.softmax, 'tf.sparse.softmax($)'),
  ofMatrix('concat', (x) => tf.sparse.concat([x, x], 1), 'tf.sparse.concat(1, [$, $])'),
  ofMatrix('add', (x) => tf.sparse.add(x, x), 'tf.sparse.add($, $)'),
  opCase(
    'sparseDenseMatmul',
    (by) => ({ ...matrix(by), b: floats([extent(by), 32]) }),
    ({ b, ...parts }) => tf.sparse.sparseDenseMatmul(sparseOf(parts), b),
    `tf.sparse.sparse_dense_matmul(${PEER}, b)`,
  ),
  opCase(
    'segmentMean',
    (by) => ({
      table: floats([by(16, 20_000), 64]),
      rows: ints([by(8, 50_000)], by(16, 20_000)),
      ids: tf.sort(ints([by(8, 50_000)], by(4, 2000))),
    }),
    ({ table, rows, ids }) => tf.sparse.segmentMean(table, rows, ids),
    'tf.sparse.segment_mean(table, rows, ids)',
  ),
];
