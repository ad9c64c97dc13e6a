import { allAxes, checkOptions, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { gather } from '../array/index.ts';
import { clipByNorm } from '../math/formulas.ts';

/** The rows of `params` at `ids`, each scaled down to `maxNorm` if its norm is greater. The gradient is sparse. */
export function embeddingLookup(params: TensorLike, ids: TensorLike, options?: { readonly maxNorm?: number }): Tensor {
  const { maxNorm } = checkOptions('embeddingLookup', options, ['maxNorm']);
  const table = toTensor(params);
  const rows = gather(table, ids);
  if (maxNorm === undefined) return rows;
  return clipByNorm(rows, maxNorm, { axes: allAxes(table.rank - 1).map((axis) => -1 - axis) });
}
