import {
  attr,
  checkOptions,
  compatibleDims,
  defineOp,
  formatShape,
  invalidArgument,
  mergeShapes,
  Tensor,
  toTensor,
  type TensorLike,
} from '@tensorloom/core';
import { stack } from '../array/joining.ts';
import { split } from '../array/splitting.ts';
import * as prim from '../base/primitives.ts';
import { shaped } from '../base/shapes.ts';
import { diagPart } from './diagonals.ts';
import { flag, matrixDims, matrixInput, onMatrices, solutionShape, toTensorPair, type MatrixDims } from './matrices.ts';

/** The square matrices of which `bands` holds `count` diagonals as rows. */
function bandedDims(bands: Tensor, count: number, name: string): MatrixDims {
  const { batch, rows, columns } = matrixDims(bands, name);
  if (compatibleDims(rows, count)) return { batch, rows: columns, columns };
  throw invalidArgument(`'${name}' must have shape [...,${count},n], got ${formatShape(bands.staticShape)}.`);
}

export const TridiagonalSolve = defineOp('TridiagonalSolve', {
  inputs: { diagonals: matrixInput, rhs: matrixInput },
  attrs: { partial_pivoting: attr.bool().or(true), perturb_singular: flag },
  infer({ diagonals, rhs, partial_pivoting, perturb_singular }) {
    if (perturb_singular && !partial_pivoting) throw invalidArgument('perturbing needs partial pivoting, got none.');
    return shaped(rhs, solutionShape(bandedDims(diagonals, 3, 'diagonals'), rhs));
  },
  expand({ diagonals, rhs, perturb_singular: perturbSingular }) {
    const attrs = { structure: 'tridiagonal', unitDiagonal: false, perturbSingular } as const;
    return onMatrices('structuredSolve', [diagonals, rhs], attrs)[0];
  },
});

export const TridiagonalMatMul = defineOp('TridiagonalMatMul', {
  inputs: { superdiag: matrixInput, maindiag: matrixInput, subdiag: matrixInput, rhs: matrixInput },
  infer({ rhs, ...bands }) {
    const shapes = Object.entries(bands).map(([name, band]) => solutionShape(bandedDims(band, 1, name), rhs));
    return shaped(
      rhs,
      shapes.reduce((all, shape) => mergeShapes(all, shape), rhs.staticShape),
    );
  },
  expand({ superdiag, maindiag, subdiag, rhs }) {
    if (rhs.size === 0) return rhs.multiply(prim.transposeMatrices(maindiag));
    const axis = rhs.rank - 2;
    const only = (amount: number): number[] => rhs.shape.map((_, each) => (each === axis ? amount : 0));
    const rowsFrom = (x: Tensor, start: number): Tensor => prim.sliceAxis(x, axis, start, rhs.shape[axis] - 1);
    const [above, main, below] = [superdiag, maindiag, subdiag].map(prim.transposeMatrices);
    const fromNext = prim.pad(rowsFrom(above, 0).multiply(rowsFrom(rhs, 1)), only(0), only(1));
    const fromPrevious = prim.pad(rowsFrom(below, 1).multiply(rowsFrom(rhs, 0)), only(1), only(0));
    return main.multiply(rhs).add(fromNext).add(fromPrevious);
  },
});

export interface TridiagonalOptions {
  /**
   * 'compact', the default, is `[..., 3, n]`: the superdiagonal, whose last element is ignored, the main diagonal, and
   * the subdiagonal, whose first is. 'sequence' is a list of those three, and 'matrix' is `[..., n, n]`.
   */
  readonly diagonalsFormat?: 'compact' | 'sequence' | 'matrix';
}

type Diagonals = TensorLike | readonly TensorLike[];

function compactSystem(caller: string, diagonals: Diagonals, rhs: TensorLike, format = 'compact'): [Tensor, Tensor] {
  if (format === 'sequence' && Array.isArray(diagonals) && diagonals.length === 3) {
    const dtype = [rhs, ...(diagonals as TensorLike[])].find((each) => each instanceof Tensor)?.dtype;
    return toTensorPair(
      stack(
        diagonals.map((each: TensorLike) => toTensor(each, dtype)),
        { axis: -2 },
      ),
      rhs,
    );
  }
  if (format !== 'compact' && format !== 'matrix') {
    const rule = "diagonalsFormat must be 'compact', 'matrix', or 'sequence' with a list of three";
    throw invalidArgument(`${rule}, got '${format}'.`, caller);
  }
  const [given, right] = toTensorPair(diagonals as TensorLike, rhs);
  return [format === 'compact' ? given : diagPart(given, { k: [-1, 1], align: 'LEFT_RIGHT' }), right];
}

export interface TridiagonalSolveOptions extends TridiagonalOptions {
  /** Replace pivots that are nearly zero, so that a singular matrix gives a large solution and not NaN. */
  readonly perturbSingular?: boolean;
  /** Rows are always pivoted, so false changes nothing. */
  readonly partialPivoting?: boolean;
}

/** Solves tridiagonal systems in linear time. `rhs` holds matrices or vectors. A singular system gives NaN. */
export function tridiagonalSolve(diagonals: Diagonals, rhs: TensorLike, options?: TridiagonalSolveOptions): Tensor {
  const given = checkOptions('tridiagonalSolve', options, ['diagonalsFormat', 'perturbSingular', 'partialPivoting']);
  const [bands, right] = compactSystem('tridiagonalSolve', diagonals, rhs, given.diagonalsFormat);
  const attrs = { partial_pivoting: given.partialPivoting, perturb_singular: given.perturbSingular };
  const areVectors = right.staticShape !== null && right.rank + 1 === bands.staticShape?.length;
  const solution = TridiagonalSolve({ diagonals: bands, rhs: areVectors ? right.expandDims(-1) : right, ...attrs });
  return areVectors ? solution.squeeze({ axis: -1 }) : solution;
}

/** Multiplies tridiagonal matrices by `rhs` in linear time. */
export function tridiagonalMatmul(diagonals: Diagonals, rhs: TensorLike, options?: TridiagonalOptions): Tensor {
  const { diagonalsFormat } = checkOptions('tridiagonalMatmul', options, ['diagonalsFormat']);
  const [bands, right] = compactSystem('tridiagonalMatmul', diagonals, rhs, diagonalsFormat);
  const [superdiag, maindiag, subdiag] = split(bands, 3, { axis: -2 });
  return TridiagonalMatMul({ superdiag, maindiag, subdiag, rhs: right });
}
