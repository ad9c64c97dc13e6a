// Chooses the kernels for a fused loop.
import { bytesPerElement, denseStrides, sizeOf, type LoopInstruction } from '@tensorloom/core';
import { carrierOf, laneDType } from '../program/c-types.ts';
import { BLOCK_THREADS, type StepWriter } from '../program/step-writer.ts';
import { find, keepOnly, mergeAxes, shapeOf, sourcesOf, type PlacedLoop } from './analysis.ts';
import { writeByColumns, writeElementwise } from './by-columns.ts';
import { writeByRows } from './by-rows.ts';

const TILE = 32;

/** A loop that only exchanges the last two axes would waste most of each read, so it goes through tiles. */
function writeTranspose(writer: StepWriter, { loop, inputs, outputs }: PlacedLoop): boolean {
  const [load, store, ...rest] = loop.instructions;
  if (load.op !== 'load' || store?.op !== 'store' || store.per !== 'element' || rest.length > 0) return false;
  const axes = mergeAxes(shapeOf(loop), load.access.strides);
  if (axes.length < 2 || axes.length > 3 || load.dtype !== store.dtype) return false;
  const [rows, columns] = axes.slice(-2);
  const batch = axes.at(-3) ?? { extent: 1, stride: rows.extent * columns.extent };
  const exchanges =
    rows.stride === 1 && columns.stride === rows.extent && batch.stride === rows.extent * columns.extent;
  if (!exchanges || Math.min(rows.extent, columns.extent) < TILE / 2) return false;
  const source = inputs[load.input].plus(load.access.offset * bytesPerElement(load.dtype));
  const tiles = batch.extent * Math.ceil(rows.extent / TILE) * Math.ceil(columns.extent / TILE);
  const args = [source, outputs[store.output], rows.extent, columns.extent];
  writer.inBlocks(tiles, BLOCK_THREADS, 'movement.cuh', `transpose<${carrierOf(load.dtype)}>`, args);
  return true;
}

/**
 * Reductions in both directions want their threads laid out differently, so they get a kernel each. The loop's stores
 * go last, because they may overwrite its inputs.
 */
function writeBothWays(writer: StepWriter, { loop, inputs, outputs }: PlacedLoop): void {
  const outer = [...loop.batch, ...loop.rows];
  const roots = find(loop, 'reduceRows').map(([index]) => index);
  const feeding = sourcesOf(loop, roots).filter((index) => loop.instructions[index].op === 'reduceColumns');
  const totals = feeding.map((index) => writer.scratch(laneDType(loop.instructions[index].dtype), outer));
  const locations = totals.map(({ at }) => at);

  const saves = totals.map(({ dtype }, output): LoopInstruction => ({
    op: 'store',
    per: 'row',
    dtype,
    arg: feeding[output],
    output,
  }));
  const saving = { ...loop, instructions: [...loop.instructions, ...saves] };
  writeLoop(writer, {
    loop: keepOnly(
      saving,
      saves.map((_, index) => loop.instructions.length + index),
    ),
    inputs,
    outputs: locations,
  });

  const access = { offset: 0, strides: [...denseStrides(outer), ...loop.columns.map(() => 0)] };
  const instructions = loop.instructions.map((each, index): LoopInstruction => {
    const saved = feeding.indexOf(index);
    return saved < 0 ? each : { op: 'load', dtype: totals[saved].dtype, input: inputs.length + saved, access };
  });
  const rest = { ...loop, instructions };
  for (const wanted of [roots, find(loop, 'store').map(([index]) => index)]) {
    writeLoop(writer, { loop: keepOnly(rest, wanted), inputs: [...inputs, ...locations], outputs });
  }
}

export function writeLoop(writer: StepWriter, placed: PlacedLoop): void {
  const { loop } = placed;
  if (loop.instructions.length === 0 || sizeOf(shapeOf(loop)) === 0 || writeTranspose(writer, placed)) return;
  const [alongRows, downColumns] = [find(loop, 'reduceColumns').length > 0, find(loop, 'reduceRows').length > 0];
  if (alongRows) (downColumns ? writeBothWays : writeByRows)(writer, placed);
  else (downColumns ? writeByColumns : writeElementwise)(writer, placed);
}
