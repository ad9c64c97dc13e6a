// Eigenvalues and singular values, and what is computed from them.
import {
  COMPLEX,
  attr,
  checkOptions,
  complexDType,
  defineOp,
  input,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { dimOf } from '../array/dimensions.ts';
import { where } from '../array/selection.ts';
import * as prim from '../base/primitives.ts';
import { checkResultDType, shaped } from '../base/shapes.ts';
import { maximum } from '../math/comparison.ts';
import { matmul } from './matmul.ts';
import { adjointIf, batched, epsilonOf, flag, matrixDims, matrixInput, onMatrices, squareDims } from './matrices.ts';

const inputs = { input: matrixInput };
const wanted = attr.bool().or(true);

/** What stands in the place of vectors that were not asked for. */
const NO_VECTORS = [0];

export const SelfAdjointEigV2 = defineOp('SelfAdjointEigV2', {
  inputs,
  attrs: { compute_v: wanted },
  outputs: ['e', 'v'],
  infer({ input: a, compute_v }) {
    const { batch, rows } = squareDims(a, 'input');
    return [shaped(a, batched(batch, rows)), shaped(a, compute_v ? batched(batch, rows, rows) : NO_VECTORS)];
  },
  expand({ input: a, compute_v }) {
    const [values, vectors = prim.zeros(NO_VECTORS, a.dtype)] = onMatrices('eigh', [a], { vectors: compute_v });
    prim.check(values.equal(values), 'the matrix must be finite, got NaN or an infinity.');
    return [prim.cast(values, a.dtype), vectors];
  },
});

/** Eigenvalues `e`, and the matching eigenvectors as the columns of `v`. */
export interface Eigensystem {
  readonly e: Tensor;
  readonly v: Tensor;
}

/** The ascending eigenvalues and the eigenvectors of Hermitian matrices, from each lower triangle. */
export function eigh(matrices: TensorLike): Eigensystem {
  const [e, v] = SelfAdjointEigV2({ input: matrices });
  return { e, v };
}

/** The ascending eigenvalues of Hermitian matrices, from each lower triangle. */
export function eigvalsh(matrices: TensorLike): Tensor {
  return SelfAdjointEigV2({ input: matrices, compute_v: false })[0];
}

export const Eig = defineOp('Eig', {
  inputs: { input: input.tensor('T', ['float32', 'float64', ...COMPLEX]) },
  attrs: { compute_v: wanted, Tout: attr.type(COMPLEX) },
  outputs: ['e', 'v'],
  infer({ input: a, compute_v, Tout: dtype }) {
    const { batch, rows } = squareDims(a, 'input');
    checkResultDType('Tout', dtype, complexDType(a.dtype));
    return [
      { dtype, shape: batched(batch, rows) },
      { dtype, shape: compute_v ? batched(batch, rows, rows) : NO_VECTORS },
    ];
  },
  expand({ input: a, compute_v, Tout }) {
    const result = compute_v ? 'eigenvectors' : 'eigenvalues';
    const [values, vectors = prim.zeros(NO_VECTORS, Tout)] = onMatrices('schur', [a.cast('complex128')], { result });
    return [prim.cast(values, Tout), prim.cast(vectors, Tout)];
  },
});

/** The complex eigenvalues of any square matrices, by ascending magnitude, and their unit eigenvectors. */
export function eig(matrices: TensorLike): Eigensystem {
  const a = toTensor(matrices);
  const [e, v] = Eig({ input: a, Tout: complexDType(a.dtype) });
  return { e, v };
}

/** The complex eigenvalues of any square matrices, by ascending magnitude. */
export function eigvals(matrices: TensorLike): Tensor {
  const a = toTensor(matrices);
  return Eig({ input: a, compute_v: false, Tout: complexDType(a.dtype) })[0];
}

export const Svd = defineOp('Svd', {
  inputs,
  attrs: { compute_uv: wanted, full_matrices: flag },
  outputs: ['s', 'u', 'v'],
  infer({ input: a, compute_uv, full_matrices }) {
    const { batch, rows, columns } = matrixDims(a, 'input');
    const count = Math.min(rows, columns);
    const [u, v] = [rows, columns].map((length) =>
      shaped(a, compute_uv ? batched(batch, length, full_matrices ? length : count) : NO_VECTORS),
    );
    return [shaped(a, batched(batch, count)), u, v];
  },
  expand({ input: a, compute_uv, full_matrices }) {
    const { rows, columns } = matrixDims(a, 'input');
    const wide = rows < columns;
    const none = prim.zeros(NO_VECTORS, a.dtype);
    const vectors = !compute_uv ? 'none' : full_matrices ? 'full' : 'thin';
    const [values, left = none, right = none] = onMatrices('svd', [adjointIf(wide, a)], { vectors });
    return [prim.cast(values, a.dtype), wide ? right : left, wide ? left : right];
  },
});

export interface SvdOptions {
  /** Make `u` and `v` square. */
  readonly fullMatrices?: boolean;
  /** With false, only the singular values are computed and returned. */
  readonly computeUv?: boolean;
}

/** Each matrix is `u diag(s) v^H`. */
export interface SingularSystem {
  readonly s: Tensor;
  readonly u: Tensor;
  readonly v: Tensor;
}

/** The singular value decomposition. The values are real and descend. */
export function svd(matrices: TensorLike, options: SvdOptions & { readonly computeUv: false }): Tensor;
export function svd(matrices: TensorLike, options?: SvdOptions & { readonly computeUv?: true }): SingularSystem;
export function svd(matrices: TensorLike, options?: SvdOptions): Tensor | SingularSystem {
  const { fullMatrices, computeUv = true } = checkOptions('svd', options, ['fullMatrices', 'computeUv']);
  const [values, u, v] = Svd({ input: matrices, compute_uv: computeUv, full_matrices: fullMatrices });
  return computeUv ? { s: values.real(), u, v } : values.real();
}

/** The share of the largest singular value that rounding alone may give to another. */
function roundingLevel(a: Tensor, values: Tensor): Tensor {
  const longer = maximum(toTensor(dimOf(a, -2), 'int32'), dimOf(a, -1));
  return longer.cast(values.dtype).multiply(epsilonOf(a.dtype));
}

/** How many singular values pass `tol`, which by default is the level of rounding errors. */
export function matrixRank(matrices: TensorLike, options?: { readonly tol?: TensorLike }): Tensor {
  const { tol } = checkOptions('matrixRank', options, ['tol']);
  const a = toTensor(matrices);
  const s = svd(a, { computeUv: false });
  const least = tol ?? s.reduceMax({ axis: -1, keepdims: true }).multiply(roundingLevel(a, s));
  return s.greater(least).cast('int32').reduceSum({ axis: -1 });
}

/**
 * The Moore-Penrose pseudo-inverse. Singular values up to `rcond` times the largest count as zero: by default, ten
 * times the level of rounding errors.
 */
export function pinv(matrices: TensorLike, options?: { readonly rcond?: TensorLike }): Tensor {
  const { rcond } = checkOptions('pinv', options, ['rcond']);
  const a = toTensor(matrices);
  const { s, u, v } = svd(a);
  const cutoff = s.reduceMax({ axis: -1 }).multiply(rcond ?? roundingLevel(a, s).multiply(10));
  const inverses = where(s.lessEqual(cutoff.expandDims(-1)), Infinity, s).reciprocal();
  return matmul(v.multiply(inverses.expandDims(-2).cast(a.dtype)), u, { adjointB: true });
}
