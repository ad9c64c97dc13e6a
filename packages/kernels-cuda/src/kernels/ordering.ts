import { isComplex, isFloat, sizeOf } from '@tensorloom/core';
import { REDUCTIONS, laneOf, powerOfTwoAbove } from '../program/c-types.ts';
import { NULL } from '../program/program.ts';
import { BLOCK_THREADS } from '../program/step-writer.ts';
import type { Kernels } from './kernel.ts';

const HEADER = 'ordering.cuh';
const ENTRY_BYTES = 16;
const [SMALL_TILE, LARGE_TILE] = [64, 2048];
const SCAN_CHUNK = 64;
/** With this many lines, a thread for each keeps a card busy. */
const MANY_LINES = 2 ** 15;

export const ORDERING: Kernels<'sort' | 'searchSorted' | 'argExtreme' | 'scan'> = {
  /** A bitonic network. Comparisons that span less than a tile run in shared memory. */
  sort(writer, [values], [sorted, positions], { descending, count }) {
    const [rows, n] = values.shape;
    const [type, width] = [laneOf(values.dtype), powerOfTwoAbove(n)];
    const [total, tile] = [rows * width, width <= SMALL_TILE ? SMALL_TILE : LARGE_TILE];
    const entries = writer.scratch('uint8', [total, ENTRY_BYTES]).at;
    const inTiles = (firstRun: number, lastRun: number): void =>
      writer.inBlocks(Math.ceil(total / tile), tile / 2, HEADER, `orderTile<${tile}>`, [
        entries,
        total,
        width,
        firstRun,
        lastRun,
      ]);
    writer.each(total, HEADER, `makeEntries<${type}, ${descending}>`, [values.at, entries, n, width]);
    inTiles(2, Math.min(width, tile));
    for (let run = 2 * tile; run <= width; run *= 2) {
      for (let distance = run / 2; distance >= tile; distance /= 2) {
        writer.inBlocks(total / 2 / BLOCK_THREADS, BLOCK_THREADS, HEADER, 'orderAcrossTiles', [
          entries,
          width,
          run,
          distance,
        ]);
      }
      inTiles(run, run);
    }
    writer.each(rows * count, HEADER, `takeSorted<${type}>`, [
      values.at,
      entries,
      sorted.at,
      positions.at,
      n,
      width,
      count,
    ]);
  },

  searchSorted(writer, [sorted, values], [places], { side }) {
    const args = [sorted.at, values.at, places.at, sorted.shape[1], values.shape[1]];
    writer.each(sizeOf(values.shape), HEADER, `searchSorted<${laneOf(values.dtype)}, ${side === 'right'}>`, args);
  },

  argExtreme(writer, [values], [positions], { kind }) {
    const [outer, n, inner] = values.shape;
    const isThreadEnough = n <= 32 || (inner > 1 && outer * inner >= MANY_LINES);
    const group = isThreadEnough ? 1 : n <= 2048 ? 32 : BLOCK_THREADS;
    const fn = `argExtreme<${laneOf(values.dtype)}, ${REDUCTIONS[kind]}, ${group}>`;
    writer.each(outer * inner * group, HEADER, fn, [values.at, positions.at, n, inner]);
  },

  /** Long lines are cut into chunks, whose totals are scanned in turn. Totals are float64, as on the CPU. */
  scan(writer, [input], [output], { combine, reverse, exclusive }) {
    const [outer, n, inner] = input.shape;
    const total = isComplex(input.dtype) ? 'complex128' : isFloat(input.dtype) ? 'float64' : input.dtype;
    const length = outer * inner >= MANY_LINES ? n : SCAN_CHUNK;
    const chunks = Math.ceil(n / length);
    const [count, shape] = [outer * chunks * inner, [n, inner, chunks, length, Number(reverse)]];
    const types = `${laneOf(input.dtype)}, ${laneOf(total)}, ${REDUCTIONS[combine]}`;
    let carried = NULL;
    if (chunks > 1) {
      const [totals, running] = [
        writer.scratch(total, [outer, chunks, inner]),
        writer.scratch(total, [outer, chunks, inner]),
      ];
      writer.each(count, HEADER, `totalChunk<${types}>`, [input.at, totals.at, shape]);
      ORDERING.scan(writer, [totals], [running], { combine, reverse: false, exclusive: false });
      carried = running.at;
    }
    writer.each(count, HEADER, `scanChunk<${types}, ${exclusive}>`, [input.at, carried, output.at, shape]);
  },
};
