import { bytesPerElement, sizeOf } from '@tensorloom/core';
import { STORED, carrierOf, unitOf } from '../program/c-types.ts';
import type { Location, Operand } from '../program/program.ts';
import { bytesIn, type StepWriter } from '../program/step-writer.ts';
import type { Kernels } from './kernel.ts';
import { ORDERING } from './ordering.ts';

const HEADER = 'movement.cuh';
/** How many elements of a mask one thread lists. */
const MASK_CHUNK = 32;

/** A null `filler` is zero. */
export function writePad(
  writer: StepWriter,
  input: Operand,
  filler: Location,
  output: Operand,
  before: readonly number[],
  interior: readonly number[] = [],
): void {
  const axes = output.shape.map((extent, axis) => [extent, input.shape[axis], before[axis], (interior[axis] ?? 0) + 1]);
  if (axes.length === 0) axes.push([1, 1, 0, 1]);
  writer.each(sizeOf(output.shape), HEADER, `pad<${carrierOf(input.dtype)}, ${axes.length}>`, [
    input.at,
    filler,
    output.at,
    axes,
  ]);
}

export const MOVEMENT: Kernels<'pad' | 'concat' | 'gatherRuns' | 'nonzero' | 'check'> = {
  pad: (writer, [input, filler], [output], { before, interior }) =>
    writePad(writer, input, filler.at, output, before, interior),

  concat(writer, inputs, [output], { axis }) {
    const rows = sizeOf(output.shape.slice(0, axis));
    const outputWidth = bytesIn(output) / rows;
    let start = 0;
    for (const input of inputs) {
      const width = bytesIn(input) / rows;
      const unit = unitOf(start, width, outputWidth);
      const size = bytesPerElement(unit);
      const args = [input.at, output.at.plus(start), width / size, outputWidth / size];
      writer.each((rows * width) / size, HEADER, `copyRows<${STORED[unit]}>`, args);
      start += width;
    }
  },

  gatherRuns(writer, [source, starts, advances, splits], [output], { count }) {
    const [[runs], [rows, inner]] = [starts.shape, source.shape];
    const badSplits = writer.site(() => `row splits must rise from 0 to the ${count} values, got others.`);
    const badRun = writer.site(
      (length, start) => `a run must lie in [0, ${rows}), got one of ${length} from ${start}.`,
    );
    writer.each(runs + 1, HEADER, 'checkSplits', [splits.at, runs, count, badSplits]);
    writer.each(runs, HEADER, 'checkRun', [starts.at, advances.at, splits.at, rows, badRun]);
    writer.guarded = true;
    const args = [source.at, starts.at, advances.at, splits.at, output.at, runs, inner];
    writer.each(count * inner, HEADER, `gatherRuns<${carrierOf(source.dtype)}>`, args);
  },

  nonzero(writer, [mask], [output], { count }) {
    const size = sizeOf(mask.shape);
    const chunks = Math.max(1, Math.ceil(size / MASK_CHUNK));
    const [counts, ends] = [writer.scratch('int64', [1, chunks, 1]), writer.scratch('int64', [1, chunks, 1])];
    writer.each(chunks, HEADER, 'countTrue', [mask.at, counts.at, size, MASK_CHUNK]);
    ORDERING.scan(writer, [counts], [ends], { combine: 'sum', reverse: false, exclusive: false });
    const site = writer.site((found) => `the mask must have ${count} true elements, got ${found}.`);
    const args = [mask.at, ends.at, output.at, size, MASK_CHUNK, count, mask.shape, site];
    writer.each(chunks, HEADER, `listTrue<${mask.shape.length}>`, args);
  },

  check(writer, [conditions], _, { message }) {
    writer.each(sizeOf(conditions.shape), HEADER, 'checkTrue', [conditions.at, writer.site(() => message)]);
  },
};
