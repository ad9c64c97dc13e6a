// Loops that reduce along rows. A group of threads takes a row, and passes along it once for each level of reduction.
import { denseStrides, sizeOf, type LoopInstruction } from '@tensorloom/core';
import { REDUCTIONS, STORED, laneDType, laneOf, powerOfTwoAbove } from '../program/c-types.ts';
import type { Operand } from '../program/program.ts';
import { BLOCK_THREADS, type StepWriter } from '../program/step-writer.ts';
import { depthsOf, find, keepOnly, sourcesOf, type PlacedLoop } from './analysis.ts';
import { BUSY_BLOCKS } from './by-columns.ts';
import { LoopText, unrolled } from './loop-text.ts';

const WARP = 32;
const MAX_GROUP = 512;
/** A thread keeps up to this many packs of each load in registers, so that later passes read no memory. */
const MAX_KEPT_PACKS = 8;

function chooseGroup(packs: number, isLarge: boolean): number {
  if (!isLarge) return packs <= 8 ? 1 : packs <= 1024 ? WARP : BLOCK_THREADS;
  return packs <= WARP ? powerOfTwoAbove(packs) : Math.min(MAX_GROUP, Math.max(WARP, powerOfTwoAbove(packs / 4)));
}

/** Reduces the parts `[rows, parts]` of each reduction, and does the work that follows for each row. */
function joinParts(writer: StepWriter, { loop, inputs, outputs }: PlacedLoop, partials: readonly Operand[]): void {
  const outer = [...loop.batch, ...loop.rows];
  const parts = partials[0].shape[1];
  const reductions = find(loop, 'reduceColumns').map(([index]) => index);
  const access = { offset: 0, strides: denseStrides([...outer, parts]) };
  const loads = partials.map(({ dtype }, index): LoopInstruction => ({
    op: 'load',
    dtype,
    input: inputs.length + index,
    access,
  }));
  const shifted = loop.instructions.map((each, index): LoopInstruction => {
    if (each.op === 'reduceColumns') return { ...each, arg: reductions.indexOf(index) };
    if (each.op === 'apply') return { ...each, args: each.args.map((arg) => arg + loads.length) };
    if ('access' in each)
      return { ...each, access: { ...each.access, strides: [...each.access.strides.slice(0, outer.length), 0] } };
    return 'arg' in each ? { ...each, arg: each.arg + loads.length } : each;
  });
  const whole = { ...loop, columns: [parts], instructions: [...loads, ...shifted] };
  const roots = find(whole, 'store').flatMap(([index, { per }]) => (per === 'row' ? [index] : []));
  writeByRows(writer, { loop: keepOnly(whole, roots), inputs: [...inputs, ...partials.map(({ at }) => at)], outputs });
}

export function writeByRows(writer: StepWriter, placed: PlacedLoop): void {
  const { loop } = placed;
  const text = new LoopText(writer, placed);
  const depths = depthsOf(loop);
  const reductions = find(loop, 'reduceColumns');
  const stored = find(loop, 'store').filter(([, { per }]) => per === 'element');
  const passes = Math.max(...reductions.map(([index]) => depths[index]), ...stored.map(([index]) => depths[index] + 1));
  const [rows, packs] = [sizeOf([...loop.batch, ...loop.rows]), sizeOf(loop.columns) / text.lanes];
  const group = chooseGroup(packs, text.isLarge);
  const turns = Math.ceil(packs / group);
  const keepsPacks = text.isLarge && turns <= MAX_KEPT_PACKS;
  // A few long rows would leave the card idle, so several blocks share each.
  const isShared = text.isLarge && passes === 1 && turns > 32;
  const parts = isShared ? Math.ceil(Math.min(BUSY_BLOCKS / rows, turns / 8)) : 1;
  const partials = (parts === 1 ? [] : reductions).map(([, { dtype }]) =>
    writer.scratch(laneDType(dtype), [rows, parts]),
  );

  const alongRow = (statements: readonly string[]): string[] => [
    ...(keepsPacks
      ? [`${unrolled('turn', turns)} if (const Index pack = member + turn * ${group}; pack < packs) {`]
      : [
          `#pragma unroll ${text.isLarge ? 4 : 1}`,
          `for (Index pack = part * ${group} + member; pack < packs; pack += parts * ${group}) {`,
        ]),
    `const Index column = pack * ${text.lanes};`,
    ...statements,
    '}',
  ];

  const pass = (depth: number): string[] => {
    const current = reductions.filter(([index]) => depths[index] === depth + 1);
    return [
      ...current.map(
        ([index, { dtype, combine }]) => `auto v${index} = ${REDUCTIONS[combine]}::identity<${laneOf(dtype)}>();`,
      ),
      ...alongRow(
        text.pass({
          roots: current.map(([, { arg }]) => arg),
          statements: current.map(
            ([index, { combine, arg }]) => `v${index} = ${REDUCTIONS[combine]}::apply(v${index}, v${arg});`,
          ),
          stores: depth === passes - 1,
          packIndex: keepsPacks ? '[turn]' : undefined,
        }),
      ),
      ...current.map(([index, { combine }]) => `v${index} = acrossGroup<${group}, ${REDUCTIONS[combine]}>(v${index});`),
      ...(parts === 1 ? text.rowValues((index) => depths[index] === depth + 1) : []),
    ];
  };

  const used = sourcesOf(
    loop,
    [...reductions, ...stored].map(([index]) => index),
  );
  const kept = keepsPacks ? find(loop, 'load').filter(([index]) => text.varies[index] && used.includes(index)) : [];
  const threads = group > WARP ? group : BLOCK_THREADS;
  const statements = [
    `const Index item = Index(blockIdx.x) * ${threads / group} + threadIdx.x / ${group};`,
    `const Index member = threadIdx.x % ${group};`,
    `if (item >= ${text.number(rows * parts)}) return;`,
    `const Index parts = ${parts === 1 ? 1 : text.number(parts)}, packs = ${text.number(packs)};`,
    'const Index row = item / parts, part = item % parts;',
    ...text.rowValues((index) => depths[index] === 0),
    ...kept.map(([index, { dtype }]) => `${text.packType(dtype)} p${index}[${turns}];`),
    ...(kept.length === 0 ? [] : alongRow(kept.map(([index, load]) => text.fetch(load, `p${index}[turn]`)))),
    ...Array.from({ length: passes }, (_, depth) => pass(depth)).flat(),
    ...partials.map(
      ({ at, dtype }, index) =>
        `if (member == 0) ${text.pointer(at, dtype)}[item] = narrow<${STORED[dtype]}>(v${reductions[index][0]});`,
    ),
    ...(parts === 1 ? text.rowStores('member == 0') : []),
  ];
  writer.add(text.finish(statements, Math.ceil((rows * parts * group) / threads), threads));
  if (parts > 1 && stored.length < find(loop, 'store').length) joinParts(writer, placed, partials);
}
