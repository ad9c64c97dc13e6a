import {
  bytesPerElement,
  type ElementwiseSignature,
  type LoopInstruction,
  type Place,
  type Plan,
} from '@tensorloom/core';
import { DEFAULT_TUNING, type Tuning } from '../program/step-writer.ts';

/** Eager arithmetic meets many sizes, so none is written into its kernels. */
export const ELEMENTWISE_TUNING: Tuning = { ...DEFAULT_TUNING, literal: false };

export function elementwisePlan({ label, fn, operands, result }: ElementwiseSignature, size: number): Plan {
  const inputs = operands.map(({ dtype, repeated }, at): Place => ({
    space: 'input',
    at,
    byteLength: (repeated ? 1 : size) * bytesPerElement(dtype),
  }));
  const output: Place = { space: 'output', at: 0, byteLength: size * bytesPerElement(result) };
  const instructions: LoopInstruction[] = [
    ...operands.map(({ dtype, repeated }, input): LoopInstruction => ({
      op: 'load',
      dtype,
      input,
      access: { offset: 0, strides: [repeated ? 0 : 1] },
    })),
    { op: 'apply', fn, dtype: result, args: [...operands.keys()] },
    { op: 'store', per: 'element', dtype: result, arg: operands.length, output: 0 },
  ];
  const loop = { batch: [], rows: [], columns: [size], instructions };
  return {
    inputs: inputs.map(({ byteLength }) => ({ byteLength, mutable: false })),
    outputs: [output.byteLength],
    arenaBytes: 0,
    steps: [{ kind: 'loop', label, loop, inputs, outputs: [output] }],
  };
}
