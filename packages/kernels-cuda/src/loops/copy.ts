// The small loops that go around other kernels.
import { bytesPerElement, sizeOf, type LoopInstruction, type PlainDType } from '@tensorloom/core';
import { unitOf } from '../program/c-types.ts';
import type { Location, Operand } from '../program/program.ts';
import { dense, type StepWriter } from '../program/step-writer.ts';
import { mergeAxes } from './analysis.ts';
import { writeLoop } from './write-loop.ts';

export function isDense({ shape, offset, strides }: Operand): boolean {
  const axes = mergeAxes(shape, strides);
  return offset === 0 && axes.length <= 1 && (axes[0]?.stride ?? 1) === 1;
}

/** The operand with its last two axes exchanged. */
export function transposed(operand: Operand): Operand {
  const exchange = (list: readonly number[]): number[] => [...list.slice(0, -2), ...list.slice(-2).reverse()];
  return { ...operand, shape: exchange(operand.shape), strides: exchange(operand.strides) };
}

/** Writes `source` densely over `target`, in that one's dtype. */
export function copy(writer: StepWriter, source: Operand, target: Operand): void {
  const axes = mergeAxes(source.shape, source.strides);
  const access = { offset: source.offset, strides: axes.map(({ stride }) => stride) };
  const instructions: LoopInstruction[] = [{ op: 'load', dtype: source.dtype, input: 0, access }];
  if (source.dtype !== target.dtype) instructions.push({ op: 'apply', fn: 'cast', dtype: target.dtype, args: [0] });
  instructions.push({ op: 'store', per: 'element', dtype: target.dtype, arg: instructions.length - 1, output: 0 });
  const loop = { batch: [], rows: [], columns: axes.map(({ extent }) => extent), instructions };
  writeLoop(writer, { loop, inputs: [source.at], outputs: [target.at] });
}

/** A dense copy in scratch memory. */
export function copyOf(writer: StepWriter, source: Operand, dtype: PlainDType = source.dtype): Operand {
  const target = writer.scratch(dtype, source.shape);
  copy(writer, source, target);
  return target;
}

/** The operand itself if it is dense and has the dtype, or else a copy. */
export function asDense(writer: StepWriter, source: Operand, dtype: PlainDType = source.dtype): Operand {
  return source.dtype === dtype && isDense(source) ? source : copyOf(writer, source, dtype);
}

export function copyBytes(writer: StepWriter, from: Location, to: Location, byteLength: number): void {
  if (from.equals(to)) return;
  const unit = unitOf(byteLength);
  const shape = [byteLength / bytesPerElement(unit)];
  copy(writer, dense(from, unit, shape), dense(to, unit, shape));
}

export function fillWithZeros(writer: StepWriter, { at, dtype, shape }: Operand): void {
  const instructions: LoopInstruction[] = [
    { op: 'constant', dtype, bytes: new Uint8Array(bytesPerElement(dtype)) },
    { op: 'store', per: 'element', dtype, arg: 0, output: 0 },
  ];
  writeLoop(writer, {
    loop: { batch: [], rows: [], columns: [sizeOf(shape)], instructions },
    inputs: [],
    outputs: [at],
  });
}
