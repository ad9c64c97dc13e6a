import { isFloat, type Tensor } from '@tensorloom/core';
import * as prim from './primitives.ts';

/** The entries of a sparse matrix with `height` rows, as three vectors. They may come in any order, and repeat. */
export interface SparseMatrix {
  readonly rows: Tensor;
  readonly columns: Tensor;
  readonly weights: Tensor;
  readonly height: number;
}

/** In an expansion: applies a sparse matrix along one axis of `dense`. The result has the dtype of the weights. */
export function sparseProduct(matrix: SparseMatrix, dense: Tensor, axis = 0): Tensor {
  const { rows, columns, weights, height } = matrix;
  const [outer, width, inner] = prim.around(dense.shape, axis);
  const shape = dense.shape.with(axis, height);
  const picked = (): Tensor => prim.cast(prim.gather(dense, columns, axis), weights.dtype);
  // The kernel takes only floats, and does not run for an empty result, whose rows must be refused all the same.
  if (!isFloat(weights.dtype) || height === 0) {
    const terms = prim
      .reshape(picked(), [outer, weights.size, inner])
      .multiply(prim.reshape(weights, [weights.size, 1]));
    const sums = prim.scatter(prim.zeros([outer, height, inner], weights.dtype), rows, terms, 'sum', { axis: 1 });
    return prim.reshape(sums, shape);
  }
  // What is not read need not be converted.
  if (dense.dtype !== weights.dtype && weights.size < width) {
    return sparseProduct({ ...matrix, columns: prim.iota([weights.size]) }, picked(), axis);
  }
  const indices = [rows, columns].map((each) => prim.cast(each, rows.dtype === columns.dtype ? each.dtype : 'int64'));
  const slices = prim.reshape(prim.cast(dense, weights.dtype), [outer, width, inner]);
  return prim.reshape(prim.call('sparseMatmul', [...indices, weights, slices], { height }), shape);
}

/** In an expansion: row `i` is the sum of the rows of `data` at those `picks` whose id is `i`. */
export function sumPickedRows(data: Tensor, picks: Tensor, ids: Tensor, count: number): Tensor {
  return sparseProduct(
    { rows: ids, columns: picks, weights: prim.full(ids.shape, 1, data.dtype), height: count },
    data,
  );
}
