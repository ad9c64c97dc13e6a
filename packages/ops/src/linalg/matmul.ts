import {
  NUMERIC,
  attr,
  broadcastShapes,
  checkOptions,
  compatibleDims,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  isComplex,
  mergeShapes,
  type PartialShape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import { adjointIf, flag, matrixDims, toTensorPair } from './matrices.ts';

function productShape(a: PartialShape, b: PartialShape, flipA: boolean, flipB: boolean): PartialShape {
  if (a === null || b === null) return null;
  const [rows, innerA] = flipA ? a.slice(-2).reverse() : a.slice(-2);
  const [innerB, columns] = flipB ? b.slice(-2).reverse() : b.slice(-2);
  if (compatibleDims(innerA, innerB)) return [...broadcastShapes(a.slice(0, -2), b.slice(0, -2)), rows, columns];
  const fix = innerA === columns ? 'transposeB' : rows === innerB ? 'transposeA' : undefined;
  const flipped = fix === 'transposeB' ? flipB : flipA;
  const remedy = fix === undefined ? '' : ` Did you mean ${flipped ? 'to leave out ' : ''}${fix}?`;
  throw invalidArgument(`inner dimensions must match, got ${formatShape(a)} and ${formatShape(b)}.${remedy}`);
}

const matrix = input.tensor('T', NUMERIC);

export const MatMul = defineOp('MatMul', {
  inputs: { a: matrix, b: matrix },
  attrs: { transpose_a: flag, transpose_b: flag, grad_a: flag, grad_b: flag },
  outputs: ['product'],
  infer: ({ a, b, transpose_a, transpose_b }) =>
    shaped(a, productShape(withRank(a, 2, 'a'), withRank(b, 2, 'b'), transpose_a, transpose_b)),
  expand: ({ a, b, transpose_a, transpose_b }) =>
    prim.matmul(transpose_a ? prim.transposeMatrices(a) : a, transpose_b ? prim.transposeMatrices(b) : b),
});

const adjoints = { adj_x: flag, adj_y: flag, grad_x: flag, grad_y: flag };

export const BatchMatMul = defineOp('BatchMatMul', {
  inputs: { x: matrix, y: matrix },
  attrs: adjoints,
  infer({ x, y, adj_x, adj_y }) {
    mergeShapes(matrixDims(x, 'x').batch, matrixDims(y, 'y').batch, 'the batch shapes');
    return shaped(x, productShape(x.staticShape, y.staticShape, adj_x, adj_y));
  },
  expand: (args) => BatchMatMulV2(args),
});

export const BatchMatMulV2 = defineOp('BatchMatMulV2', {
  inputs: { x: matrix, y: matrix },
  attrs: adjoints,
  infer: ({ x, y, adj_x, adj_y }) =>
    shaped(x, productShape(withRankAtLeast(x, 2, 'x'), withRankAtLeast(y, 2, 'y'), adj_x, adj_y)),
  expand: ({ x, y, adj_x, adj_y }) => prim.matmul(adjointIf(adj_x, x), adjointIf(adj_y, y)),
});

export const BatchMatMulV3 = defineOp('BatchMatMulV3', {
  inputs: { x: input.tensor('Ta', NUMERIC), y: input.tensor('Tb', NUMERIC) },
  attrs: { ...adjoints, Tout: attr.type(NUMERIC) },
  infer: ({ x, y, adj_x, adj_y, Tout }) => ({
    dtype: Tout,
    shape: productShape(withRankAtLeast(x, 2, 'x'), withRankAtLeast(y, 2, 'y'), adj_x, adj_y),
  }),
  expand: ({ x, y, Tout, ...flags }) => BatchMatMulV2({ x: prim.cast(x, Tout), y: prim.cast(y, Tout), ...flags }),
});

export interface MatmulOptions {
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  /** Transpose and conjugate `a`. */
  readonly adjointA?: boolean;
  readonly adjointB?: boolean;
}

/** The matrix product over the last two axes. Any axes before them are broadcast. */
export function matmul(a: TensorLike, b: TensorLike, options?: MatmulOptions): Tensor {
  const flags = checkOptions('matmul', options, ['transposeA', 'transposeB', 'adjointA', 'adjointB']);
  const { transposeA = false, transposeB = false, adjointA = false, adjointB = false } = flags;
  if ((transposeA && adjointA) || (transposeB && adjointB)) {
    throw invalidArgument('an operand may be transposed or adjointed, got both for one.', 'matmul');
  }
  const [left, right] = toTensorPair(a, b);
  const conjugateIf = (wanted: boolean, x: Tensor): Tensor => (wanted && isComplex(x.dtype) ? x.conj() : x);
  const [flipA, flipB] = [transposeA || adjointA, transposeB || adjointB];
  if (left.staticShape?.length === 2 && right.staticShape?.length === 2) {
    return MatMul({
      a: conjugateIf(adjointA, left),
      b: conjugateIf(adjointB, right),
      transpose_a: flipA,
      transpose_b: flipB,
    });
  }
  return BatchMatMulV2({
    x: conjugateIf(transposeA, left),
    y: conjugateIf(transposeB, right),
    adj_x: flipA,
    adj_y: flipB,
  });
}

/** The product of matrices `[..., m, n]` and vectors `[..., n]`. Batches broadcast. */
export function matvec(a: TensorLike, b: TensorLike, options?: Pick<MatmulOptions, 'transposeA' | 'adjointA'>): Tensor {
  const flags = checkOptions('matvec', options, ['transposeA', 'adjointA']);
  const [matrices, vectors] = toTensorPair(a, b);
  return matmul(matrices, vectors.expandDims(-1), flags).squeeze({ axis: -1 });
}
