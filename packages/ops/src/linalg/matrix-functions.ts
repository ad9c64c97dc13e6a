import { defineOp, isComplex, realDType, type Tensor, type TensorLike } from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { shaped } from '../base/shapes.ts';
import { epsilonOf, identityMatrix, matrixInput, onMatrices, squareShape } from './matrices.ts';
import { solve } from './solvers.ts';

const inputs = { input: matrixInput };
const eachMatrix = { axis: [-2, -1], keepdims: true };

export const MatrixSquareRoot = defineOp('MatrixSquareRoot', {
  inputs,
  infer: ({ input: a }) => shaped(a, squareShape(a, 'input')),
  expand({ input: a }) {
    const [root] = onMatrices('schur', [prim.cast(a, 'complex128')], { result: 'squareRoot' });
    if (isComplex(a.dtype)) return prim.cast(root, a.dtype);
    // An eigenvalue that rounding has put just below zero leaves an imaginary part of about this share.
    const noise = root
      .real()
      .abs()
      .reduceMax(eachMatrix)
      .multiply(4 * Math.sqrt(epsilonOf(a.dtype)));
    return prim.cast(where(root.imag().abs().reduceMax(eachMatrix).greater(noise), NaN, root.real()), a.dtype);
  },
});

/** The principal square root of each matrix. That of a real matrix with a negative eigenvalue is NaN. */
export function sqrtm(matrices: TensorLike): Tensor {
  return MatrixSquareRoot({ input: matrices });
}

/**
 * The degree of the Padé approximant, and the 1-norm up to which it is exact to rounding. From Higham, "The scaling
 * and squaring method for the matrix exponential revisited" (2005).
 */
const PADE = { single: { degree: 7, reach: 3.925724783 }, double: { degree: 13, reach: 5.371920351 } };

function padeExponential(a: Tensor, degree: number): Tensor {
  const coefficients = [1];
  for (let k = 0; k < degree; k++) coefficients.push((coefficients[k] * (degree - k)) / ((2 * degree - k) * (k + 1)));
  const evenPowers = [identityMatrix(a.shape[a.rank - 1], a.dtype), prim.matmul(a, a)];
  while (2 * evenPowers.length < degree) evenPowers.push(prim.matmul(evenPowers[evenPowers.length - 1], evenPowers[1]));
  const series = (parity: number): Tensor =>
    evenPowers.map((power, k) => power.multiply(coefficients[2 * k + parity])).reduce((sum, term) => sum.add(term));
  const [even, odd] = [series(0), prim.matmul(a, series(1))];
  return solve(even.subtract(odd), even.add(odd));
}

function exponential(a: Tensor): Tensor {
  const { degree, reach } = realDType(a.dtype) === 'float64' ? PADE.double : PADE.single;
  const norms = a.stopGradient().abs().reduceSum({ axis: -2, keepdims: true }).reduceMax(eachMatrix);
  const halvings = where(norms.isFinite(), norms.divide(reach).log().divide(Math.LN2).ceil().maximum(0), 0);
  const most = halvings.reduceMax().item();
  let result = padeExponential(a.multiply(prim.apply('pow', 0.5, halvings).cast(a.dtype)), degree);
  for (let done = 0; done < most; done++) result = where(halvings.greater(done), prim.matmul(result, result), result);
  return result;
}

export const MatrixExponential = defineOp('MatrixExponential', {
  inputs,
  infer: ({ input: a }) => shaped(a, squareShape(a, 'input')),
  expand: ({ input: a }) => inFullPrecision([a], exponential),
});

/** The exponential of each matrix. */
export function expm(matrices: TensorLike): Tensor {
  return MatrixExponential({ input: matrices });
}
