// The result types of the factorisations and the Fourier transform.
import { complexDType, isComplex, isInexact, realDType } from '../tensor/dtype.ts';
import { sameShape, type Shape } from '../tensor/shape.ts';
import type { KernelAttrs } from './kernel-attrs.ts';
import { requires, type TypeRule, type ValueType } from './type-rule.ts';

type Name = 'cholesky' | 'lu' | 'qr' | 'svd' | 'eigh' | 'schur' | 'structuredSolve' | 'fft';

function dimsOf({ dtype, shape }: ValueType): Shape {
  requires(shape.length === 3 && isInexact(dtype));
  return shape;
}

/** The shape of one number for each row of square matrices. */
function perRow(a: ValueType): Shape {
  const [batch, rows, columns] = dimsOf(a);
  requires(rows === columns);
  return [batch, rows];
}

export const MATRIX_RULES: { readonly [Each in Name]: TypeRule<KernelAttrs[Each]> } = {
  cholesky([a]) {
    perRow(a);
    return [a];
  },
  lu: ([a]) => [a, { dtype: 'int32', shape: perRow(a) }, { dtype: 'int32', shape: [a.shape[0], 1] }],
  qr([a], { full }) {
    const [batch, rows, columns] = dimsOf(a);
    const inner = full ? rows : Math.min(rows, columns);
    return [
      { dtype: a.dtype, shape: [batch, rows, inner] },
      { dtype: a.dtype, shape: [batch, inner, columns] },
    ];
  },
  svd([a], { vectors }) {
    const [batch, rows, columns] = dimsOf(a);
    requires(rows >= columns);
    const values = { dtype: realDType(a.dtype), shape: [batch, columns] };
    const u = { dtype: a.dtype, shape: [batch, rows, vectors === 'full' ? rows : columns] };
    return vectors === 'none' ? [values] : [values, u, { dtype: a.dtype, shape: [batch, columns, columns] }];
  },
  eigh: ([a], { vectors }) => [{ dtype: realDType(a.dtype), shape: perRow(a) }, ...(vectors ? [a] : [])],
  schur([a], { result }) {
    requires(a.dtype === 'complex128');
    const values = { dtype: a.dtype, shape: perRow(a) };
    return { eigenvalues: [values], eigenvectors: [values, a], squareRoot: [a] }[result];
  },
  structuredSolve([a, b], { structure }) {
    const [batch, order] = dimsOf(b);
    requires(a.dtype === b.dtype && sameShape(a.shape, [batch, structure === 'tridiagonal' ? 3 : order, order]));
    return [b];
  },
  fft([x], { real, inverse, length }) {
    const [outer, extent, inner] = dimsOf(x);
    const bins = real ? Math.floor(length / 2) + 1 : length;
    requires(extent === (inverse ? bins : length) && isComplex(x.dtype) === (inverse || !real));
    if (!real) return [x];
    requires(inner === 1 && length > 0);
    return [{ dtype: (inverse ? realDType : complexDType)(x.dtype), shape: [outer, inverse ? length : bins, 1] }];
  },
};
