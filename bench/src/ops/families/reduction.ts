import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';

const matrix = (by: BySize): { x: tf.Tensor } => ({ x: floats(by([4, 8], [1500, 1100])) });
const images = (by: BySize): { x: tf.Tensor } => ({ x: floats(by([1, 4, 4, 4], [16, 56, 56, 32])) });
const pixels = (by: BySize): { x: tf.Tensor } => ({ x: floats([by(8, 500_000), 3]) });

const labelled = (by: BySize): Record<'x' | 'ids' | 'sorted', tf.Tensor> => {
  const ids = ints([by(8, 25_000)], by(4, 1000));
  return { x: floats([ids.size, 64]), ids, sorted: tf.sort(ids) };
};

export default [
  opCase('sum of all', matrix, ({ x }) => tf.reduceSum(x), 'tf.reduce_sum(x)'),
  opCase('sum of columns', matrix, ({ x }) => tf.reduceSum(x, { axis: 0 }), 'tf.reduce_sum(x, 0)'),
  opCase('sum of short rows', pixels, ({ x }) => tf.reduceSum(x, { axis: 1 }), 'tf.reduce_sum(x, 1)'),
  opCase('max of rows', matrix, ({ x }) => tf.reduceMax(x, { axis: 1 }), 'tf.reduce_max(x, 1)'),
  opCase('mean of images', images, ({ x }) => tf.reduceMean(x, { axis: [1, 2] }), 'tf.reduce_mean(x, [1, 2])'),
  opCase('logsumexp', matrix, ({ x }) => tf.reduceLogsumexp(x, { axis: 1 }), 'tf.reduce_logsumexp(x, 1)'),
  opCase('argmax', matrix, ({ x }) => tf.argmax(x, { axis: 1 }), 'tf.argmax(x, 1)'),
  opCase('cumsum', matrix, ({ x }) => tf.cumsum(x, { axis: 1 }), 'tf.cumsum(x, 1)'),
  opCase('topK', matrix, ({ x }) => tf.math.topK(x, 5), 'tf.math.top_k(x, 5)'),
  opCase('sort', matrix, ({ x }) => tf.sort(x), 'tf.sort(x)'),
  opCase('segmentSum', labelled, ({ x, sorted }) => tf.math.segmentSum(x, sorted), 'tf.math.segment_sum(x, sorted)'),
  opCase(
    'unsortedSegmentSum',
    labelled,
    ({ x, ids }, by) => tf.math.unsortedSegmentSum(x, ids, by(4, 1000)),
    'tf.math.unsorted_segment_sum(x, ids, by(4, 1000))',
  ),
  opCase(
    'bincount',
    (by) => ({ ids: ints([by(32, 1_000_000)], 256) }),
    ({ ids }) => tf.math.bincount(ids),
    'tf.math.bincount(ids)',
  ),
  opCase(
    'searchsorted',
    (by) => ({ table: tf.sort(floats([by(8, 4096)])), x: floats([by(8, 300_000)]) }),
    ({ table, x }) => tf.searchsorted(table, x),
    'tf.searchsorted(table, x)',
  ),
] satisfies OpCase[];
