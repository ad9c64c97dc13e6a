// Factorisations by cuSOLVER. It is column-major, so its operands are the transposes of ours.
import { sizeOf } from '@tensorloom/core';
import { copy, copyOf, fillWithZeros, transposed } from '../loops/copy.ts';
import { basisCall, solverCall } from '../nvidia/cusolver.ts';
import { dataTypeOf } from '../nvidia/data-types.ts';
import { ENUMS } from '../nvidia/declarations.ts';
import { STORED } from '../program/c-types.ts';
import type { KernelArgument, SiteNumber } from '../program/kernel-draft.ts';
import { NULL, type Operand } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';
import type { Kernels } from './kernel.ts';
import { writePad } from './movement.ts';

const HEADER = 'solver.cuh';
const JOBS = { none: 'N', thin: 'S', full: 'A' };

export const divergence = (writer: StepWriter): SiteNumber =>
  writer.site(() => 'the iteration must converge, got a matrix on which it does not.');

const statusesFor = (writer: StepWriter, a: Operand): Operand => writer.scratch('int32', [a.shape[0]]);

function eachElement(writer: StepWriter, operand: Operand, fn: string, args: readonly KernelArgument[]): void {
  writer.each(sizeOf(operand.shape), HEADER, `${fn}<${STORED[operand.dtype]}>`, args);
}

/** Runs an iteration on a finite copy of `a`. Every output is NaN for a matrix that was not finite. */
function iterate(
  writer: StepWriter,
  a: Operand,
  outputs: readonly Operand[],
  lowerOnly: boolean,
  write: (columns: Operand, statuses: Operand) => void,
): void {
  const [batch, m, n] = a.shape;
  const [columns, statuses, flags] = [copyOf(writer, transposed(a)), statusesFor(writer, a), statusesFor(writer, a)];
  fillWithZeros(writer, flags);
  writer.each(batch * m * n, HEADER, `screen<${STORED[a.dtype]}, ${lowerOnly}>`, [columns.at, flags.at, m, n]);
  write(columns, statuses);
  writer.each(batch, HEADER, 'checkConverged', [statuses.at, divergence(writer)]);
  for (const output of outputs)
    eachElement(writer, output, 'spoilFlagged', [output.at, flags.at, sizeOf(output.shape) / batch]);
}

export const LARGE_FACTORIZATIONS: Kernels<'cholesky' | 'lu' | 'qr' | 'svd' | 'eigh'> = {
  cholesky(writer, [a], [lower]) {
    const [n, type] = [a.shape[1], dataTypeOf(a.dtype)];
    const [columns, statuses] = [copyOf(writer, transposed(a)), statusesFor(writer, a)];
    writer.add(solverCall('potrf', statuses, [ENUMS.CUBLAS_FILL_MODE_LOWER, n, type, columns, n, type]));
    eachElement(writer, lower, 'takeLower', [columns.at, statuses.at, lower.at, n]);
  },

  lu(writer, [a], [factors, permutation, sign]) {
    const [[batch, n], type] = [a.shape, dataTypeOf(a.dtype)];
    const [columns, pivots] = [copyOf(writer, transposed(a)), writer.scratch('int64', [batch, n])];
    const matrix = [n, n, type, columns, n];
    writer.add(solverCall('getrf', statusesFor(writer, a), [...matrix, pivots, type], [...matrix, type]));
    copy(writer, transposed(columns), factors);
    writer.each(batch, HEADER, 'applyPivots', [pivots.at, permutation.at, sign.at, n]);
  },

  qr(writer, [a], [q, r]) {
    const [[batch, m, n], inner, type] = [a.shape, q.shape[2], dataTypeOf(a.dtype)];
    const [steps, stored] = [Math.min(m, n), Math.max(n, inner)];
    const [columns, taus, statuses] = [
      writer.scratch(a.dtype, [batch, stored, m]),
      writer.scratch(a.dtype, [batch, steps]),
      statusesFor(writer, a),
    ];
    // Q takes the place of the matrix, and may be wider.
    writePad(writer, copyOf(writer, transposed(a)), NULL, columns, [0, 0, 0]);
    writer.add(solverCall('geqrf', statuses, [m, n, type, columns, m, type, taus, type]));
    eachElement(writer, r, 'takeUpper', [columns.at, r.at, m, stored, inner, n]);
    writer.add(basisCall(a.dtype, statuses, [m, inner, steps, columns, m, taus]));
    copy(writer, transposed({ ...columns, shape: [batch, inner, m] }), q);
  },

  svd(writer, [a], outputs, { vectors }) {
    const [[batch, m, n], [values, u, v], type] = [a.shape, outputs, dataTypeOf(a.dtype)];
    const job = JOBS[vectors].charCodeAt(0);
    iterate(writer, a, outputs, false, (columns, statuses) => {
      const left = writer.scratch(a.dtype, [batch, vectors === 'none' ? 1 : u.shape[2], m]);
      const right = writer.scratch(a.dtype, [batch, n, n]);
      const results = [dataTypeOf(values.dtype), values, type, left, m, type, right, n];
      writer.add(solverCall('gesvd', statuses, [job, job, m, n, type, columns, m, ...results, type]));
      if (vectors === 'none') return;
      copy(writer, transposed(left), u);
      eachElement(writer, v, 'conjugateAll', [right.at, v.at]);
    });
  },

  eigh(writer, [a], outputs, { vectors }) {
    const [n, type] = [a.shape[1], dataTypeOf(a.dtype)];
    const mode = vectors ? ENUMS.CUSOLVER_EIG_MODE_VECTOR : ENUMS.CUSOLVER_EIG_MODE_NOVECTOR;
    iterate(writer, a, outputs, true, (columns, statuses) => {
      const results = [dataTypeOf(outputs[0].dtype), outputs[0]];
      writer.add(
        solverCall('syevd', statuses, [mode, ENUMS.CUBLAS_FILL_MODE_LOWER, n, type, columns, n, ...results, type]),
      );
      if (vectors) copy(writer, transposed(columns), outputs[1]);
    });
  },
};
