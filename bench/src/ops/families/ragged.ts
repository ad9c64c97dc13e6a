import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';

const rowCount = (by: BySize): number => by(4, 20_000);

function rows(by: BySize): Record<'values' | 'splits' | 'picks', tf.Tensor> {
  const { values, rowSplits } = tf.ragged.range(ints([rowCount(by)], 50));
  return { values: floats(values.shape), splits: rowSplits, picks: ints([rowCount(by)], rowCount(by)) };
}

function ofRows(name: string, ours: (x: tf.RaggedTensor, picks: tf.Tensor) => unknown, peer: string): OpCase {
  const made = 'tf.RaggedTensor.from_row_splits(values, splits)';
  return opCase(
    name,
    rows,
    ({ values, splits, picks }) => ours(tf.RaggedTensor.fromRowSplits(values, splits), picks),
    peer.replaceAll('$', made),
  );
}

export default [
  ofRows('toTensor', (x) => x.toTensor(), '$.to_tensor()'),
  ofRows('toSparse', (x) => x.toSparse(), '$.to_sparse()'),
  ofRows('gather', tf.ragged.gather, 'tf.gather($, picks)'),
  ofRows('reduceMean', (x) => tf.ragged.reduceMean(x, { axis: 1 }), 'tf.reduce_mean($, 1)'),
  ofRows('concat', (x) => tf.ragged.concat([x, x], 1), 'tf.concat([$, $], 1)'),
  opCase(
    'range',
    (by) => ({ n: ints([rowCount(by)], 50) }),
    ({ n }) => tf.ragged.range(n),
    'tf.ragged.range(n)',
  ),
];
