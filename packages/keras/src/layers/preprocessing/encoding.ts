import { formatShape, invalidArgument, oneOf, type DType, type Rule, type Tensor } from '@tensorloom/core';
import {
  RaggedTensor,
  broadcastTo,
  ensureShape,
  math,
  oneHot,
  onesLike,
  range,
  shape,
  stack,
  where,
} from '@tensorloom/ops';
import { extentOf } from '../axes.ts';
import { inDType } from '../tensors.ts';

/** 'int' gives the ids, 'one_hot' a vector for each, and 'multi_hot' and 'count' one for each row of them. */
export type OutputMode = 'int' | 'one_hot' | 'multi_hot' | 'count';

export const VECTOR_MODES = ['one_hot', 'multi_hot', 'count'] as const;

/** The entry of an option that Keras has for sparse and ragged outputs, which layers here do not give. */
export const DENSE_ONLY: readonly [false, Rule] = [false, oneOf(false)];

export interface Encoding {
  readonly outputMode: OutputMode;
  /** The number of ids. Negative ones count for nothing. */
  readonly depth: number;
  readonly dtype: DType;
  /** What each id adds to its count. */
  readonly weights?: Tensor;
}

function countsByRow(ids: Tensor, rows: Tensor, rowCount: Tensor, { depth, dtype, weights }: Encoding): Tensor {
  const counts = ids.greaterEqual(0);
  const amounts = where(counts, weights ? inDType(weights, dtype) : onesLike(ids, { dtype }), 0);
  const cells = rows.cast('int64').multiply(depth).add(ids.maximum(0).cast('int64'));
  return math.unsortedSegmentSum(amounts, cells, rowCount.cast('int32').multiply(depth)).reshape([-1, depth]);
}

function countsOf(ids: Tensor | RaggedTensor, encoding: Encoding): Tensor {
  const { length: rank } = ids.shape;
  if (rank > 2) throw invalidArgument(`the ids must have rank 2 at most to be counted, got ${formatShape(ids.shape)}.`);
  if (ids instanceof RaggedTensor) return countsByRow(ids.flatValues, ids.valueRowids(), ids.nrows(), encoding);
  if (rank < 2)
    return countsOf(ids.reshape([1, -1]), { ...encoding, weights: encoding.weights?.reshape([1, -1]) }).get(0);
  const rows = broadcastTo(range(extentOf(ids, 0)).expandDims(1), shape(ids));
  return ensureShape(countsByRow(ids, rows, extentOf(ids, 0), encoding), [ids.shape[0], encoding.depth]);
}

/** Ids in the form that an `outputMode` asks for. A vector of them is one row. */
export function encode(ids: Tensor | RaggedTensor, encoding: Encoding): Tensor {
  const { outputMode, depth, dtype } = encoding;
  if (outputMode === 'count') return countsOf(ids, encoding);
  if (outputMode === 'multi_hot') return countsOf(ids, encoding).minimum(1);
  const dense = ids instanceof RaggedTensor ? ids.toTensor({ defaultValue: outputMode === 'int' ? 0 : -1 }) : ids;
  if (outputMode === 'int') return dense;
  const isColumn = dense.rank > 1 && dense.shape.at(-1) === 1;
  return oneHot(isColumn ? dense.squeeze({ axis: -1 }) : dense.rank === 0 ? stack([dense]) : dense, depth, { dtype });
}
