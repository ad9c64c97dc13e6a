// What the factorisations and solvers share: their shape rules, and their primitives for any batch shape.
import {
  INEXACT,
  UNKNOWN_DIM,
  attr,
  compatibleDims,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  primitive,
  realDType,
  sizeOf,
  toTensor,
  Tensor,
  type DType,
  type PartialShape,
  type PrimitiveAttrs,
  type Shape,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { withRankAtLeast } from '../base/shapes.ts';

export const matrixInput = input.tensor('T', INEXACT);
export const flag = attr.bool().or(false);

/** The batch is null where the rank is unknown. */
export interface MatrixDims {
  readonly batch: PartialShape;
  readonly rows: number;
  readonly columns: number;
}

export function matrixDims(x: Tensor, name: string): MatrixDims {
  const shape = withRankAtLeast(x, 2, name);
  const [rows, columns] = shape?.slice(-2) ?? [UNKNOWN_DIM, UNKNOWN_DIM];
  return { batch: shape && shape.slice(0, -2), rows, columns };
}

export function squareDims(x: Tensor, name: string): MatrixDims {
  const { batch, rows, columns } = matrixDims(x, name);
  const order = Math.max(rows, columns);
  if (compatibleDims(rows, columns)) return { batch, rows: order, columns: order };
  throw invalidArgument(`'${name}' must hold square matrices, got shape ${formatShape(x.staticShape)}.`);
}

export function batched(batch: PartialShape, ...dims: number[]): PartialShape {
  return batch && [...batch, ...dims];
}

export function squareShape(x: Tensor, name: string): PartialShape {
  const { batch, rows } = squareDims(x, name);
  return batched(batch, rows, rows);
}

const sameBatch = (a: PartialShape, b: PartialShape): PartialShape => mergeShapes(a, b, 'the batch shapes');

/** The shape of the x in `matrix x = rhs`. */
export function solutionShape(matrix: MatrixDims, rhs: Tensor, joinBatches = sameBatch): PartialShape {
  const right = matrixDims(rhs, 'rhs');
  mergeDims(matrix.rows, right.rows, "the rows of the matrix and of 'rhs'");
  return batched(joinBatches(matrix.batch, right.batch), matrix.columns, right.columns);
}

/** Two tensors, of which a plain value takes the other's dtype. */
export function toTensorPair(a: TensorLike, b: TensorLike): [Tensor, Tensor] {
  const first = toTensor(a, b instanceof Tensor ? b.dtype : undefined);
  return [first, toTensor(b, first.dtype)];
}

export function adjointIf(wanted: boolean, x: Tensor): Tensor {
  return wanted ? prim.transposeMatrices(x.conj()) : x;
}

/** The gap between 1 and the next number. */
export function epsilonOf(dtype: DType): number {
  const fractionBits: Partial<Record<DType, number>> = { bfloat16: 7, float16: 10, float32: 23 };
  return 2 ** -(fractionBits[realDType(dtype)] ?? 52);
}

export function identityMatrix(order: number, dtype: DType): Tensor {
  return prim.cast(prim.iota([order, order], 0).equal(prim.iota([order, order], 1)), dtype);
}

type MatrixPrimitive = 'cholesky' | 'lu' | 'qr' | 'svd' | 'eigh' | 'schur' | 'structuredSolve';

/** Calls a primitive on operands that share a batch shape of any rank. */
export function onMatrices<Name extends MatrixPrimitive>(
  name: Name,
  operands: readonly Tensor[],
  attrs: PrimitiveAttrs[Name],
): Tensor[] {
  const batch: Shape = operands[0].shape.slice(0, -2);
  const flat = operands.map((x) => prim.reshape(x, [sizeOf(batch), ...x.shape.slice(-2)]));
  return primitive(name, flat, attrs).map((result) => prim.reshape(result, [...batch, ...result.shape.slice(1)]));
}

export function substitute(matrix: Tensor, rhs: Tensor, structure: 'lower' | 'upper', unitDiagonal = false): Tensor {
  return onMatrices('structuredSolve', [matrix, rhs], { structure, unitDiagonal, perturbSingular: false })[0];
}

export function diagonalOf(square: Tensor): Tensor {
  const [batch, order] = [square.shape.slice(0, -2), square.shape[square.rank - 1]];
  return prim.sliceAxis(prim.reshape(square, [...batch, order * order]), batch.length, 0, order, order + 1);
}

/** The packed LU factors and the row permutation of matrices that must not be singular. */
export function invertibleLu(matrix: Tensor): [Tensor, Tensor] {
  const [packed, permutation] = onMatrices('lu', [matrix], {});
  prim.check(diagonalOf(packed).notEqual(0), 'the matrix must be invertible, got a singular one. Use pinv or lstsq.');
  return [packed, permutation];
}
