// Facts about a loop's instructions and accesses.
import { bytesPerElement, sizeOf, type Access, type Loop, type LoopInstruction, type Shape } from '@tensorloom/core';
import type { Location } from '../program/program.ts';

export interface PlacedLoop {
  readonly loop: Loop;
  readonly inputs: readonly Location[];
  readonly outputs: readonly Location[];
}

export type InstructionOf<Op extends LoopInstruction['op']> = Extract<LoopInstruction, { op: Op }>;

export interface Axis {
  readonly extent: number;
  readonly stride: number;
}

/** The same walk over the fewest axes. */
export function mergeAxes(shape: Shape, strides: readonly number[]): Axis[] {
  const axes: Axis[] = [];
  shape.forEach((extent, index) => {
    if (extent === 1) return;
    const stride = strides[index];
    const outer = axes.at(-1)?.stride === stride * extent ? (axes.pop() as Axis).extent : 1;
    axes.push({ extent: outer * extent, stride });
  });
  return axes;
}

export const shapeOf = ({ batch, rows, columns }: Loop): Shape => [...batch, ...rows, ...columns];

/** The axes of an access that a row's number walks, and those that a column's does. */
export function splitAccess(loop: Loop, { strides }: Access): { rows: Axis[]; columns: Axis[] } {
  const outer = [...loop.batch, ...loop.rows];
  return { rows: mergeAxes(outer, strides), columns: mergeAxes(loop.columns, strides.slice(outer.length)) };
}

export function argumentsOf(instruction: LoopInstruction): readonly number[] {
  if (instruction.op === 'apply') return instruction.args;
  return 'arg' in instruction ? [instruction.arg] : [];
}

/** Each instruction of one kind, with its index. */
export function find<Op extends LoopInstruction['op']>(loop: Loop, op: Op): [number, InstructionOf<Op>][] {
  return [...loop.instructions.entries()].filter((entry): entry is [number, InstructionOf<Op>] => entry[1].op === op);
}

/** For each instruction, whether its value changes along a row. */
export function variesAlongRow(loop: Loop): boolean[] {
  const varies: boolean[] = [];
  for (const each of loop.instructions) {
    if ('access' in each) varies.push(splitAccess(loop, each.access).columns.some(({ stride }) => stride !== 0));
    else varies.push(each.op !== 'reduceColumns' && argumentsOf(each).some((arg) => varies[arg]));
  }
  return varies;
}

/** For each instruction, how many passes along the row must end before its value is known. */
export function depthsOf(loop: Loop): number[] {
  const depths: number[] = [];
  for (const each of loop.instructions) {
    const deepest = Math.max(0, ...argumentsOf(each).map((arg) => depths[arg]));
    depths.push(each.op === 'reduceColumns' ? deepest + 1 : deepest);
  }
  return depths;
}

/** The roots and what they are computed from, in order, looking only at instructions that `follows` accepts. */
export function sourcesOf(
  loop: Loop,
  roots: readonly number[],
  follows: (index: number) => boolean = () => true,
): number[] {
  const needed = new Set(roots.filter(follows));
  for (let index = loop.instructions.length - 1; index >= 0; index--) {
    if (!needed.has(index)) continue;
    for (const arg of argumentsOf(loop.instructions[index])) if (follows(arg)) needed.add(arg);
  }
  return [...needed].sort((a, b) => a - b);
}

/** The loop with only the roots and what they need. */
export function keepOnly(loop: Loop, roots: readonly number[]): Loop {
  const kept = sourcesOf(loop, roots);
  const renumbered = new Map(kept.map((old, index) => [old, index]));
  const renumber = (old: number): number => renumbered.get(old) as number;
  const instructions = kept.map((index): LoopInstruction => {
    const each = loop.instructions[index];
    if (each.op === 'apply') return { ...each, args: each.args.map(renumber) };
    return 'arg' in each ? { ...each, arg: renumber(each.arg) } : each;
  });
  return { ...loop, instructions };
}

/** How many neighbouring columns a thread takes: 16 bytes of the narrowest dtype that streams, and at most 8. */
export function lanesOf(loop: Loop): number {
  const varies = variesAlongRow(loop);
  const streams = loop.instructions.filter(
    (each, index) => varies[index] && (each.op === 'load' || each.op === 'store'),
  );
  let lanes = Math.min(8, 16 / Math.min(16, ...streams.map(({ dtype }) => bytesPerElement(dtype))));
  const innermost = loop.columns.findLast((extent) => extent > 1) ?? 1;
  while (innermost % lanes !== 0) lanes /= 2;
  return lanes;
}

/** Whether positions and offsets stay well inside 32 bits, in which division is several times cheaper. */
export function fits32Bits(loop: Loop): boolean {
  const shape = shapeOf(loop);
  const reach = ({ offset, strides }: Access): number =>
    shape.reduce((most, extent, axis) => most + (extent - 1) * Math.max(strides[axis], 0), offset);
  return sizeOf(shape) < 2 ** 31 && find(loop, 'load').every(([, { access }]) => reach(access) < 2 ** 31);
}
