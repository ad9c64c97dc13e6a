import { bytesPerElement, isInteger, sizeOf } from '@tensorloom/core';
import { copyBytes } from '../loops/copy.ts';
import { REDUCTIONS, STORED, carrierOf, laneOf, unitOf } from '../program/c-types.ts';
import type { SiteNumber } from '../program/kernel-draft.ts';
import type { Operand } from '../program/program.ts';
import { bytesIn, dense, type StepWriter } from '../program/step-writer.ts';
import type { Kernels } from './kernel.ts';
import { ORDERING } from './ordering.ts';

const HEADER = 'movement.cuh';
/** Up to this many updates are applied one after another, which saves sorting them. */
const FEW_UPDATES = 16;

const badIndex = (writer: StepWriter, limit: number): SiteNumber =>
  writer.site((index, position) => `index must be in [0, ${limit}), got ${index} at position ${position}.`);

/** The kernels that follow do nothing if an index is bad. */
function checkIndices(writer: StepWriter, indices: Operand, limit: number, skipNegative = false): void {
  const args = [indices.at, limit, badIndex(writer, limit)];
  writer.each(sizeOf(indices.shape), HEADER, `checkIndex<${STORED[indices.dtype]}, ${skipNegative}>`, args);
  writer.guarded = true;
}

/** Each row of indices in order, and where each index was. */
function sortIndices(writer: StepWriter, indices: Operand): Operand[] {
  const results = [writer.scratch(indices.dtype, indices.shape), writer.scratch('int32', indices.shape)];
  ORDERING.sort(writer, [indices], results, { descending: false, count: indices.shape[1] });
  return results;
}

export const INDEXING: Kernels<'gather' | 'scatter' | 'sparseMatmul'> = {
  gather(writer, [source, indices], [output]) {
    const [, outer, n, inner] = source.shape;
    const rowBytes = inner * bytesPerElement(source.dtype);
    const unit = unitOf(rowBytes);
    const shape = [outer, n, indices.shape[1], rowBytes / bytesPerElement(unit)];
    const args = [source.at, indices.at, output.at, shape, badIndex(writer, n)];
    writer.each(
      bytesIn(output) / bytesPerElement(unit),
      HEADER,
      `gather<${STORED[unit]}, ${STORED[indices.dtype]}>`,
      args,
    );
  },

  scatter(writer, [base, indices, updates], [output], { combine, skipNegative }) {
    const [[, outer, n, inner], [, m]] = [base.shape, indices.shape];
    const [shape, count, index] = [[outer, n, m, inner], sizeOf(updates.shape), STORED[indices.dtype]];
    checkIndices(writer, indices, n, skipNegative);
    copyBytes(writer, base.at, output.at, bytesIn(output));
    if (count === 0) return;
    const element = combine === 'replace' ? carrierOf(base.dtype) : laneOf(base.dtype);
    const types = `${element}, ${index}, ${REDUCTIONS[combine]}`;
    const args = [indices.at, updates.at, output.at, shape];
    if (combine === 'sum' && isInteger(base.dtype) && bytesPerElement(base.dtype) >= 4) {
      return writer.each(count, HEADER, `scatterAtomic<${carrierOf(base.dtype)}, ${index}>`, args);
    }
    if (m <= FEW_UPDATES) return writer.each(count / m, HEADER, `scatterFew<${types}>`, args);
    const [sorted, positions] = sortIndices(writer, indices);
    writer.each(count, HEADER, `scatterSorted<${types}>`, [sorted.at, positions.at, ...args.slice(1)]);
  },

  sparseMatmul(writer, [rows, columns, weights, matrix], [output], { height }) {
    const [[entries], [outer, n, inner]] = [rows.shape, matrix.shape];
    checkIndices(writer, rows, height);
    checkIndices(writer, columns, n);
    const [sorted, positions] = sortIndices(writer, dense(rows.at, rows.dtype, [1, entries]));
    const types = [output, rows, columns].map(({ dtype }) => STORED[dtype]).join(', ');
    const args = [
      sorted.at,
      positions.at,
      columns.at,
      weights.at,
      matrix.at,
      output.at,
      entries,
      [outer, n, height, inner],
    ];
    writer.each(sizeOf(output.shape), 'products.cuh', `sparseMatmul<${types}>`, args);
  },
};
