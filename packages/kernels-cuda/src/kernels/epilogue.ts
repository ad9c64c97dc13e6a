// The work that the compiler moves into a product: `min(max(sum * scale + shift + addend, least), most)`.
import {
  encodeElements,
  sizeOf,
  type EpilogueAttrs,
  type LoopInstruction,
  type PlainDType,
  type ScalarFunction,
} from '@tensorloom/core';
import { writeLoop } from '../loops/write-loop.ts';
import type { Operand } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';

export interface Epilogue {
  readonly scale?: Operand;
  readonly shift?: Operand;
  readonly addend?: Operand;
  readonly least: number;
  readonly most: number;
}

/** `operands` are those that follow the two factors. */
export function epilogueOf(attrs: object, operands: readonly Operand[]): Epilogue {
  const { scaled, shifted, added, least = -Infinity, most = Infinity } = attrs as Partial<EpilogueAttrs>;
  const rest = [...operands];
  const [scale, shift, addend] = [scaled, shifted, added].map((isGiven) => (isGiven ? rest.shift() : undefined));
  return { scale, shift, addend, least, most };
}

function isEmpty({ scale, shift, addend, least, most }: Epilogue): boolean {
  return (scale ?? shift ?? addend) === undefined && least === -Infinity && most === Infinity;
}

/** Has `product` write sums of `dtype`, and turns those into `output` in one loop, if anything is left to do. */
export function withEpilogue(
  writer: StepWriter,
  epilogue: Epilogue,
  output: Operand,
  dtype: PlainDType,
  product: (sums: Operand) => void,
): void {
  const { scale, shift, addend, least, most } = epilogue;
  const sums = dtype === output.dtype && !addend?.at.equals(output.at) ? output : writer.scratch(dtype, output.shape);
  product(sums);
  if (sums === output && isEmpty(epilogue)) return;

  const channels = output.shape[output.shape.length - 1];
  const inputs: Operand[] = [];
  const instructions: LoopInstruction[] = [];
  const add = (instruction: LoopInstruction): number => instructions.push(instruction) - 1;
  const load = (operand: Operand, rowStride: number): number =>
    add({
      op: 'load',
      dtype: operand.dtype,
      input: inputs.push(operand) - 1,
      access: { offset: operand.offset, strides: [rowStride, 1] },
    });
  const constant = (bound: number): number =>
    add({ op: 'constant', dtype: 'float32', bytes: encodeElements([bound], 'float32') });
  let value = load(sums, channels);
  const apply = (fn: ScalarFunction, operand: number): void => {
    value = add({ op: 'apply', fn, dtype: 'float32', args: [value, operand] });
  };
  if (scale !== undefined) apply('multiply', load(scale, 0));
  if (shift !== undefined) apply('add', load(shift, 0));
  if (addend !== undefined) apply('add', load(addend, channels));
  if (least !== -Infinity) apply('maximum', constant(least));
  if (most !== Infinity) apply('minimum', constant(most));
  add({ op: 'store', per: 'element', dtype: output.dtype, arg: value, output: 0 });
  const loop = { batch: [], rows: [], columns: [sizeOf(output.shape) / channels, channels], instructions };
  writeLoop(writer, { loop, inputs: inputs.map(({ at }) => at), outputs: [output.at] });
}
