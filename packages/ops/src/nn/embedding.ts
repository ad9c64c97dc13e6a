import {
  allAxes,
  checkOptions,
  describeValue,
  invalidArgument,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { gather } from '../array/index.ts';
import { clipByNorm } from '../math/formulas.ts';
import { onesLike } from '../array/creation.ts';
import { unsortedSegmentSum } from '../math/segments.ts';
import { SparseTensor } from '../sparse/sparse-tensor.ts';

/** The rows of `params` at `ids`, each scaled down to `maxNorm` if its norm is greater. The gradient is sparse. */
export function embeddingLookup(params: TensorLike, ids: TensorLike, options?: { readonly maxNorm?: number }): Tensor {
  const { maxNorm } = checkOptions('embeddingLookup', options, ['maxNorm']);
  const table = toTensor(params);
  const rows = gather(table, ids);
  if (maxNorm === undefined) return rows;
  return clipByNorm(rows, maxNorm, { axes: allAxes(table.rank - 1).map((axis) => -1 - axis) });
}

export interface SparseLookupOptions {
  /** A weight for each id, at the same indices. */
  readonly weights?: SparseTensor;
  /** How a row's embeddings are combined: `'mean'` by default. `'sqrtn'` divides their sum by the weights' norm. */
  readonly combiner?: 'sum' | 'mean' | 'sqrtn';
  readonly maxNorm?: number;
}

/** For each row of `ids`, the combination of its embeddings. A row with no ids gives zeros. */
export function embeddingLookupSparse(params: TensorLike, ids: SparseTensor, options?: SparseLookupOptions): Tensor {
  const {
    weights,
    combiner = 'mean',
    maxNorm,
  } = checkOptions('embeddingLookupSparse', options, ['weights', 'combiner', 'maxNorm']);
  if (!(ids instanceof SparseTensor) || !['sum', 'mean', 'sqrtn'].includes(combiner)) {
    const got = `${describeValue(ids)} and '${combiner}'`;
    throw invalidArgument(
      `the ids must be a SparseTensor and the combiner sum, mean or sqrtn, got ${got}.`,
      'embeddingLookupSparse',
    );
  }
  const embeddings = embeddingLookup(params, ids.values, { maxNorm });
  const factors = (weights?.values ?? onesLike(ids.values))
    .cast(embeddings.dtype)
    .reshape([-1, ...embeddings.shape.slice(1).fill(1)]);
  const byRow = (terms: Tensor): Tensor =>
    unsortedSegmentSum(terms, ids.indices.gather(0, { axis: 1 }), ids.denseShape.gather(0));
  const sums = byRow(weights === undefined ? embeddings : embeddings.multiply(factors));
  if (combiner === 'sum') return sums;
  return sums.divideNoNan(combiner === 'mean' ? byRow(factors) : byRow(factors.square()).sqrt());
}
