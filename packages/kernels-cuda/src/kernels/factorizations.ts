// One block works on each matrix, which suits many small ones. Large ones go to cuSOLVER, one after another.
import { isComplex, sizeOf, type PlainDType } from '@tensorloom/core';
import { asDense, copy, copyOf } from '../loops/copy.ts';
import { STORED } from '../program/c-types.ts';
import type { KernelArgument } from '../program/kernel-draft.ts';
import { NULL, type Operand } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';
import type { Kernels } from './kernel.ts';
import { LARGE_FACTORIZATIONS, divergence } from './large-factorizations.ts';

/** `kMatrixThreads` */
const MATRIX_THREADS = 64;

function isLarge({ shape: [batch, rows, columns] }: Operand): boolean {
  const order = Math.sqrt(rows * columns);
  return order > 256 || (order > 48 && batch < order / 4);
}

const widest = (dtype: PlainDType): PlainDType => (isComplex(dtype) ? 'complex128' : 'float64');

function perMatrix(writer: StepWriter, a: Operand, header: string, fn: string, args: readonly KernelArgument[]): void {
  writer.inBlocks(a.shape[0], MATRIX_THREADS, header, fn, args);
}

/** Has `write` give its results in double precision, and rounds them into `outputs`. */
function inDoublePrecision(writer: StepWriter, outputs: readonly Operand[], write: (results: Operand[]) => void): void {
  const results = outputs.map((output) =>
    output.dtype === widest(output.dtype) ? output : writer.scratch(widest(output.dtype), output.shape),
  );
  write(results);
  results.forEach((result, index) => result !== outputs[index] && copy(writer, result, outputs[index]));
}

const SMALL: Kernels<'cholesky' | 'lu' | 'qr' | 'svd' | 'eigh'> = {
  cholesky(writer, [a], [lower]) {
    copy(writer, a, lower);
    perMatrix(writer, a, 'elimination.cuh', `cholesky<${STORED[a.dtype]}>`, [lower.at, a.shape[1]]);
  },

  lu(writer, [a], outputs) {
    copy(writer, a, outputs[0]);
    perMatrix(writer, a, 'elimination.cuh', `lu<${STORED[a.dtype]}>`, [...outputs.map(({ at }) => at), a.shape[1]]);
  },

  qr(writer, [a], outputs) {
    const [[batch, m, n], dtype] = [a.shape, widest(a.dtype)];
    inDoublePrecision(writer, outputs, ([q, r]) => {
      const args = [copyOf(writer, a, dtype).at, q.at, r.at, writer.scratch(dtype, [batch, n]).at, m, n, q.shape[2]];
      perMatrix(writer, a, 'orthogonal.cuh', `qr<${STORED[dtype]}>`, args);
    });
  },

  svd(writer, [a], outputs) {
    const [[batch, m, n], dtype] = [a.shape, widest(a.dtype)];
    inDoublePrecision(writer, outputs, ([values, u, v]) => {
      const scratch = [
        writer.scratch(dtype, a.shape),
        writer.scratch(dtype, [batch, n, n]),
        writer.scratch(dtype, [batch, n]),
        writer.scratch('int32', [batch, n]),
      ];
      const operands = [copyOf(writer, a, dtype), values, u, v, ...scratch].map(
        (operand?: Operand) => operand?.at ?? NULL,
      );
      const width = outputs.length > 1 ? u.shape[2] : 0;
      perMatrix(writer, a, 'orthogonal.cuh', `svd<${STORED[dtype]}>`, [...operands, m, n, width, divergence(writer)]);
    });
  },

  eigh(writer, [a], outputs) {
    const [[batch, n], dtype] = [a.shape, widest(a.dtype)];
    inDoublePrecision(writer, outputs, ([values, vectors = writer.scratch(dtype, a.shape)]) => {
      const scratch = [
        writer.scratch(dtype, a.shape),
        writer.scratch(dtype, [batch, n, 2]),
        writer.scratch('int32', [batch, n]),
      ];
      const operands = [copyOf(writer, a, dtype), values, vectors, ...scratch].map(({ at }) => at);
      perMatrix(writer, a, 'orthogonal.cuh', `eigh<${STORED[dtype]}>`, [...operands, n, divergence(writer)]);
    });
  },
};

const chosenFor = (a: Operand): typeof SMALL => (isLarge(a) ? LARGE_FACTORIZATIONS : SMALL);

export const FACTORIZATIONS: Kernels<keyof typeof SMALL | 'schur' | 'structuredSolve'> = {
  cholesky: (writer, inputs, ...rest) => chosenFor(inputs[0]).cholesky(writer, inputs, ...rest),
  lu: (writer, inputs, ...rest) => chosenFor(inputs[0]).lu(writer, inputs, ...rest),
  qr: (writer, inputs, ...rest) => chosenFor(inputs[0]).qr(writer, inputs, ...rest),
  svd: (writer, inputs, ...rest) => chosenFor(inputs[0]).svd(writer, inputs, ...rest),
  eigh: (writer, inputs, ...rest) => chosenFor(inputs[0]).eigh(writer, inputs, ...rest),

  schur(writer, [a], [first, vectors], { result }) {
    const [batch, n] = a.shape;
    const matrices = [copyOf(writer, a), writer.scratch(a.dtype, a.shape), writer.scratch(a.dtype, a.shape), first].map(
      ({ at }) => at,
    );
    if (result === 'squareRoot')
      return perMatrix(writer, a, 'schur.cuh', 'squareRoot', [...matrices, n, divergence(writer)]);
    const rest = [result === 'eigenvectors' ? vectors.at : NULL, writer.scratch('int32', [batch, n]).at];
    perMatrix(writer, a, 'schur.cuh', 'eig', [...matrices, ...rest, n, divergence(writer)]);
  },

  structuredSolve(writer, [matrix, sides], [solution], { structure, unitDiagonal, perturbSingular }) {
    const [[batch, n, columns], type] = [sides.shape, STORED[sides.dtype]];
    const a = asDense(writer, matrix);
    copy(writer, sides, solution);
    if (structure === 'tridiagonal') {
      const bands = writer.scratch(a.dtype, [sizeOf(sides.shape), 3]);
      const args = [a.at, solution.at, bands.at, n, columns];
      return writer.each(batch * columns, 'elimination.cuh', `solveTridiagonal<${type}, ${perturbSingular}>`, args);
    }
    const fn = `solveTriangular<${type}, ${structure === 'lower'}, ${unitDiagonal}>`;
    writer.inBlocks(batch * columns, MATRIX_THREADS, 'elimination.cuh', fn, [a.at, solution.at, n, columns]);
  },
};
