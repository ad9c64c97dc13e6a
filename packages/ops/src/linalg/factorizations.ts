import { INDEX, attr, checkOptions, defineOp, isComplex, isHalf, type Tensor, type TensorLike } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped } from '../base/shapes.ts';
import { diagPart } from './diagonals.ts';
import {
  batched,
  diagonalOf,
  flag,
  invertibleLu,
  matrixDims,
  matrixInput,
  onMatrices,
  squareDims,
  squareShape,
} from './matrices.ts';

const inputs = { input: matrixInput };

export const Cholesky = defineOp('Cholesky', {
  inputs,
  infer: ({ input: a }) => shaped(a, squareShape(a, 'input')),
  expand: ({ input: a }) => onMatrices('cholesky', [a], {})[0],
});

/** The lower triangular L of `L L^H`, from each lower triangle. It is NaN unless that is positive definite. */
export function cholesky(matrices: TensorLike): Tensor {
  return Cholesky({ input: matrices });
}

export const Lu = defineOp('Lu', {
  inputs,
  attrs: { output_idx_type: attr.type(INDEX).or('int32') },
  outputs: ['lu', 'p'],
  infer({ input: a, output_idx_type }) {
    const { batch, rows } = squareDims(a, 'input');
    return [shaped(a, batched(batch, rows, rows)), { dtype: output_idx_type, shape: batched(batch, rows) }];
  },
  expand({ input: a, output_idx_type }) {
    const [packed, permutation] = invertibleLu(a);
    return [packed, prim.cast(permutation, output_idx_type)];
  },
});

/** Factors the rows `p` of each matrix as `L U`. `lu` holds U, and under it L without its diagonal of ones. */
export function lu(
  matrices: TensorLike,
  options?: { readonly outputIdxType?: 'int32' | 'int64' },
): { lu: Tensor; p: Tensor } {
  const { outputIdxType } = checkOptions('lu', options, ['outputIdxType']);
  const [packed, p] = Lu({ input: matrices, output_idx_type: outputIdxType });
  return { lu: packed, p };
}

export const Qr = defineOp('Qr', {
  inputs,
  attrs: { full_matrices: flag },
  outputs: ['q', 'r'],
  infer({ input: a, full_matrices }) {
    const { batch, rows, columns } = matrixDims(a, 'input');
    const inner = full_matrices ? rows : Math.min(rows, columns);
    return [shaped(a, batched(batch, rows, inner)), shaped(a, batched(batch, inner, columns))];
  },
  expand: ({ input: a, full_matrices }) => onMatrices('qr', [a], { full: full_matrices }) as [Tensor, Tensor],
});

/** Factors each matrix into orthonormal columns `q`, square with `fullMatrices`, and an upper triangular `r`. */
export function qr(matrices: TensorLike, options?: { readonly fullMatrices?: boolean }): { q: Tensor; r: Tensor } {
  const { fullMatrices } = checkOptions('qr', options, ['fullMatrices']);
  const [q, r] = Qr({ input: matrices, full_matrices: fullMatrices });
  return { q, r };
}

/** Numbers whose product is the determinant: the pivots, and the sign of the permutation. */
function determinantFactors(a: Tensor): [Tensor, Tensor] {
  const [packed, , parity] = onMatrices('lu', [isHalf(a.dtype) ? prim.cast(a, 'float32') : a], {});
  return [diagonalOf(packed), prim.reshape(prim.cast(parity, packed.dtype), a.shape.slice(0, -2))];
}

export const MatrixDeterminant = defineOp('MatrixDeterminant', {
  inputs,
  infer: ({ input: a }) => shaped(a, squareDims(a, 'input').batch),
  expand({ input: a }) {
    const [pivots, parity] = determinantFactors(a);
    // A partial product can leave the range of single precision when the whole does not.
    const wide = prim.cast(pivots, isComplex(a.dtype) ? 'complex128' : 'float64');
    return prim.cast(wide.reduceProd({ axis: -1 }).multiply(prim.cast(parity, wide.dtype)), a.dtype);
  },
});

/** The determinant of each matrix. */
export function det(matrices: TensorLike): Tensor {
  return MatrixDeterminant({ input: matrices });
}

export const LogMatrixDeterminant = defineOp('LogMatrixDeterminant', {
  inputs,
  outputs: ['sign', 'log_abs_determinant'],
  infer({ input: a }) {
    const type = shaped(a, squareDims(a, 'input').batch);
    return [type, type];
  },
  expand({ input: a }) {
    const [pivots, parity] = determinantFactors(a);
    const sign = pivots.sign().reduceProd({ axis: -1 }).multiply(parity);
    return [prim.cast(sign, a.dtype), prim.cast(pivots.abs().log().reduceSum({ axis: -1 }), a.dtype)];
  },
});

/** Each determinant as `sign * exp(logAbsDeterminant)`, which does not overflow. */
export function slogdet(matrices: TensorLike): { sign: Tensor; logAbsDeterminant: Tensor } {
  const [sign, logAbsDeterminant] = LogMatrixDeterminant({ input: matrices });
  return { sign, logAbsDeterminant };
}

/** The logarithm of the determinant of each Hermitian positive definite matrix. */
export function logdet(matrices: TensorLike): Tensor {
  return diagPart(cholesky(matrices)).real().log().reduceSum({ axis: -1 }).multiply(2);
}
