// Loops with no reduction along a row. A thread keeps to one pack of columns, and walks down the rows that it reduces.
import { denseStrides, sizeOf, type LoopInstruction } from '@tensorloom/core';
import { REDUCTIONS, STORED, laneDType, laneOf, powerOfTwoAbove } from '../program/c-types.ts';
import type { Operand } from '../program/program.ts';
import { BLOCK_THREADS, type StepWriter } from '../program/step-writer.ts';
import { find, shapeOf, type PlacedLoop } from './analysis.ts';
import { LoopText, unrolled } from './loop-text.ts';

/** Enough blocks for every multiprocessor of a large card to have several. It is fixed, so sums repeat on any card. */
export const BUSY_BLOCKS = 512;

interface Geometry {
  /** A block has `width` lines, which are packs of columns, and `height` threads on each. */
  readonly width: number;
  readonly height: number;
  /** How many blocks share each line. */
  readonly parts: number;
}

function chooseGeometry(lines: number, rows: number, isLarge: boolean): Geometry {
  if (rows <= 8 || lines >= BUSY_BLOCKS * BLOCK_THREADS) return { width: BLOCK_THREADS, height: 1, parts: 1 };
  const width = isLarge ? Math.min(32, powerOfTwoAbove(lines)) : 16;
  const height = BLOCK_THREADS / width;
  const wanted = Math.min(BUSY_BLOCKS / Math.ceil(lines / width), rows / (8 * height));
  return { width, height, parts: isLarge && rows > 32 * height ? Math.ceil(wanted) : 1 };
}

export function writeElementwise(writer: StepWriter, placed: PlacedLoop): void {
  const text = new LoopText(writer, placed);
  const [size, columns] = [sizeOf(shapeOf(placed.loop)), sizeOf(placed.loop.columns)];
  const statements = [
    `const Index at = (Index(blockIdx.x) * ${BLOCK_THREADS} + threadIdx.x) * ${text.lanes};`,
    `if (at >= ${text.number(size)}) return;`,
    size === columns
      ? 'const Index row = 0, column = at;'
      : `const Index row = at / ${text.number(columns)}, column = at % ${text.number(columns)};`,
    ...text.rowValues(),
    ...text.pass({ roots: [], statements: [], stores: true }),
    ...text.rowStores('column == 0'),
  ];
  writer.add(text.finish(statements, Math.ceil(size / text.lanes / BLOCK_THREADS), BLOCK_THREADS));
}

/** Reduces the parts `[batch, parts, columns]` of each reduction. */
function joinParts(writer: StepWriter, { loop, outputs }: PlacedLoop, partials: readonly Operand[]): void {
  const { shape } = partials[0];
  const access = { offset: 0, strides: denseStrides(shape) };
  const instructions = find(loop, 'reduceRows').flatMap(([, reduction], input): LoopInstruction[] => [
    { op: 'load', dtype: partials[input].dtype, input, access },
    { ...reduction, arg: 2 * input },
  ]);
  const joining = { batch: [shape[0]], rows: [shape[1]], columns: [shape[2]], instructions };
  writeByColumns(writer, { loop: joining, inputs: partials.map(({ at }) => at), outputs });
}

export function writeByColumns(writer: StepWriter, placed: PlacedLoop): void {
  const { loop, outputs } = placed;
  const text = new LoopText(writer, placed);
  const { lanes } = text;
  const reductions = find(loop, 'reduceRows').map(([, reduction]) => reduction);
  const [batches, rows, columns] = [loop.batch, loop.rows, loop.columns].map(sizeOf);
  const lines = (batches * columns) / lanes;
  const { width, height, parts } = chooseGeometry(lines, rows, text.isLarge);
  const partials = (parts === 1 ? [] : reductions).map(({ dtype }) =>
    writer.scratch(laneDType(dtype), [batches, parts, columns]),
  );

  const statements = [
    `const Index parts = ${text.number(parts)}, rows = ${text.number(rows)}, columns = ${text.number(columns)};`,
    `const Index part = blockIdx.x % parts, line = blockIdx.x / parts * ${width} + threadIdx.x % ${width};`,
    `const Index batch = line * ${lanes} / columns, column = line * ${lanes} % columns;`,
    `const bool isInside = line < ${text.number(lines)};`,
    ...reductions.flatMap(({ dtype, combine }, index) => [
      `${laneOf(dtype)} total${index}[${lanes}];`,
      `${unrolled('lane', lanes)} total${index}[lane] = ${REDUCTIONS[combine]}::identity<${laneOf(dtype)}>();`,
    ]),
    `const Index first = isInside ? part * ${height} + threadIdx.x / ${width} : rows;`,
    `#pragma unroll ${text.isLarge ? 4 : 1}`,
    `for (Index next = first; next < rows; next += parts * ${height}) {`,
    'const Index row = batch * rows + next;',
    ...text.rowValues(),
    ...text.pass({
      roots: reductions.map(({ arg }) => arg),
      statements: reductions.map(
        ({ combine, arg }, index) =>
          `total${index}[lane] = ${REDUCTIONS[combine]}::apply(total${index}[lane], v${arg});`,
      ),
      stores: true,
    }),
    ...text.rowStores('column == 0'),
    '}',
    ...reductions.flatMap(({ combine, output, ...reduction }, index) => {
      const { at, dtype } = partials[index] ?? { at: outputs[output], dtype: reduction.dtype };
      const target = `${text.pointer(at, dtype)}[(batch * parts + part) * columns + column + lane]`;
      return [
        `${unrolled('lane', lanes)} {`,
        `const auto total = downBlock<${width}, ${height}, ${REDUCTIONS[combine]}>(total${index}[lane]);`,
        `if (isInside && threadIdx.x < ${width}) ${target} = narrow<${STORED[dtype]}>(total);`,
        '}',
      ];
    }),
  ];
  writer.add(text.finish(statements, Math.ceil(lines / width) * parts, BLOCK_THREADS));
  if (parts > 1) joinParts(writer, placed, partials);
}
