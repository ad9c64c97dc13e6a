import {
  attr,
  broadcastShapes,
  checkOptions,
  defineOp,
  input,
  toTensor,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { gather } from '../array/gather.ts';
import { broadcastDynamicShape } from '../array/indices.ts';
import { concat } from '../array/joining.ts';
import { broadcastTo, shape } from '../array/shape.ts';
import { slice } from '../array/slicing.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';
import { onesLike } from '../array/creation.ts';
import { diagPart, setDiag } from './diagonals.ts';
import {
  adjointIf,
  diagonalOf,
  epsilonOf,
  flag,
  identityMatrix,
  invertibleLu,
  matrixDims,
  matrixInput,
  onMatrices,
  solutionShape,
  squareDims,
  squareShape,
  substitute,
  toTensorPair,
} from './matrices.ts';
import { pinv } from './spectral.ts';

const system = { matrix: matrixInput, rhs: matrixInput };

export interface SolveOptions {
  /** Use the conjugate transpose of the matrix. */
  readonly adjoint?: boolean;
}

export const MatrixTriangularSolve = defineOp('MatrixTriangularSolve', {
  inputs: system,
  attrs: { lower: attr.bool().or(true), adjoint: flag },
  infer: ({ matrix, rhs }) => shaped(rhs, solutionShape(squareDims(matrix, 'matrix'), rhs, broadcastShapes)),
  expand({ matrix, rhs, lower, adjoint }) {
    const batch = broadcastShapes(matrix.shape.slice(0, -2), rhs.shape.slice(0, -2));
    const [a, b] = [adjointIf(adjoint, matrix), rhs].map((x) => prim.broadcast(x, [...batch, ...x.shape.slice(-2)]));
    return substitute(a, b, lower === adjoint ? 'upper' : 'lower');
  },
});

/** Solves `matrix x = rhs`, reading only the lower triangle, or with `lower: false` the upper. Batches broadcast. */
export function triangularSolve(
  matrix: TensorLike,
  rhs: TensorLike,
  options?: SolveOptions & { readonly lower?: boolean },
): Tensor {
  return MatrixTriangularSolve({ matrix, rhs, ...checkOptions('triangularSolve', options, ['lower', 'adjoint']) });
}

/** Solves `a x = rhs`, given `cholesky(a)`. */
export function choleskySolve(factor: TensorLike, rhs: TensorLike): Tensor {
  return triangularSolve(factor, triangularSolve(factor, rhs), { adjoint: true });
}

/** Solves `a x = rhs`, given the results of `lu(a)`. Batches broadcast. */
export function luSolve(lowerUpper: TensorLike, permutation: TensorLike, rhs: TensorLike): Tensor {
  const [packed, right] = toTensorPair(lowerUpper, rhs);
  const order = toTensor(permutation, 'int32');
  const rowsShape = broadcastDynamicShape(slice(shape(right), [0], [right.rank - 1]), shape(order));
  const spread = broadcastTo(right, concat([rowsShape, slice(shape(right), [right.rank - 1], [1])], 0));
  const permuted = gather(spread, broadcastTo(order, rowsShape), {
    batchDims: Math.max(right.rank - 2, order.rank - 1),
  });
  const halfway = triangularSolve(setDiag(packed, onesLike(diagPart(packed))), permuted);
  return triangularSolve(packed, halfway, { lower: false });
}

function substituteBoth(packed: Tensor, permuted: Tensor): Tensor {
  return substitute(packed, substitute(packed, permuted, 'lower', true), 'upper');
}

export const MatrixSolve = defineOp('MatrixSolve', {
  inputs: system,
  attrs: { adjoint: flag },
  infer: ({ matrix, rhs }) => shaped(rhs, solutionShape(squareDims(matrix, 'matrix'), rhs)),
  expand: ({ matrix, rhs, adjoint }) =>
    inFullPrecision([matrix, rhs], (a, b) => {
      const [packed, permutation] = invertibleLu(adjointIf(adjoint, a));
      return substituteBoth(packed, prim.gather(b, permutation, b.rank - 2, b.rank - 2));
    }),
});

/** Solves `matrix x = rhs`. A singular matrix is InvalidArgument. */
export function solve(matrix: TensorLike, rhs: TensorLike, options?: SolveOptions): Tensor {
  return MatrixSolve({ matrix, rhs, ...checkOptions('solve', options, ['adjoint']) });
}

export const MatrixInverse = defineOp('MatrixInverse', {
  inputs: { input: matrixInput },
  attrs: { adjoint: flag },
  infer: ({ input: a }) => shaped(a, squareShape(a, 'input')),
  expand: ({ input: matrix, adjoint }) =>
    inFullPrecision([matrix], (a) => {
      const [packed, permutation] = invertibleLu(adjointIf(adjoint, a));
      const permutedIdentity = permutation.expandDims(-1).equal(prim.iota(a.shape, a.rank - 1));
      return substituteBoth(packed, prim.cast(permutedIdentity, a.dtype));
    }),
});

/** The inverse of each matrix. A singular matrix is InvalidArgument. */
export function inv(matrices: TensorLike, options?: SolveOptions): Tensor {
  return MatrixInverse({ input: matrices, ...checkOptions('inv', options, ['adjoint']) });
}

/** Least squares through the normal equations, in whichever of their two forms is smaller. */
function solveNormalEquations(a: Tensor, b: Tensor, regularizer: Tensor): Tensor {
  const [rows, columns]: Shape = a.shape.slice(-2);
  const adjoint = adjointIf(true, a);
  const ridge = identityMatrix(Math.min(rows, columns), a.dtype).multiply(prim.cast(regularizer, a.dtype));
  const gram = (rows >= columns ? prim.matmul(adjoint, a) : prim.matmul(a, adjoint)).add(ridge);
  const [factor] = onMatrices('cholesky', [gram], {});
  const [pivots, total] = [diagonalOf(factor), diagonalOf(gram).reduceSum({ axis: -1, keepdims: true })];
  prim.check(
    pivots.equal(pivots).logicalOr(total.notEqual(total)),
    'the matrix must have full rank, got one that is singular or ill-conditioned. Use fast: false, or a regularizer.',
  );
  return rows >= columns
    ? choleskySolve(factor, prim.matmul(adjoint, b))
    : prim.matmul(adjoint, choleskySolve(factor, b));
}

export const MatrixSolveLs = defineOp('MatrixSolveLs', {
  inputs: { ...system, l2_regularizer: input.tensor('float64') },
  attrs: { fast: attr.bool().or(true) },
  infer({ matrix, rhs, l2_regularizer }) {
    withRank(l2_regularizer, 0, 'l2_regularizer');
    return shaped(rhs, solutionShape(matrixDims(matrix, 'matrix'), rhs));
  },
  expand: ({ matrix, rhs, l2_regularizer, fast }) =>
    inFullPrecision([matrix, rhs], (a, b) => {
      if (fast) return solveNormalEquations(a, b, l2_regularizer);
      return prim.matmul(pinv(a, { rcond: epsilonOf(a.dtype) * Math.min(...a.shape.slice(-2)) }), b);
    }),
});

export interface LstsqOptions {
  /** The weight of `|x|^2` in the sum to minimise, with `fast` only. 0 by default. */
  readonly l2Regularizer?: TensorLike;
  /** True, the default, needs a well-conditioned matrix. False takes any, and gives the x of least norm. */
  readonly fast?: boolean;
}

/** The x that minimises `|matrix x - rhs|`. */
export function lstsq(matrix: TensorLike, rhs: TensorLike, options?: LstsqOptions): Tensor {
  const { l2Regularizer = 0, fast } = checkOptions('lstsq', options, ['l2Regularizer', 'fast']);
  return MatrixSolveLs({ matrix, rhs, l2_regularizer: toTensor(l2Regularizer, 'float64').cast('float64'), fast });
}
