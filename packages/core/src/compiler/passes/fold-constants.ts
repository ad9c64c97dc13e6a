import type { EagerTensor } from '../../tensor/tensor.ts';
import { constantInstruction, programOf, rewrite, type Instruction, type Program, type Value } from '../ir.ts';

/** Runs a program that has no parameters. Folding borrows the kernels, so that it cannot disagree with them. */
export type Evaluator = (program: Program) => EagerTensor[];

/** A larger constant would cost a cached plan more memory than it saves time. */
const MAX_FOLDED_ELEMENTS = 4096;

/** These cost nothing at run time, so folding them alone gains nothing. */
const FREE: readonly Instruction['op'][] = ['constant', 'view', 'iota', 'bitcast'];

/** Replaces the small computations that depend only on constants with their results, found in one run. */
export function foldConstants(program: Program, evaluate: Evaluator): Program {
  const fixed = new Set<Instruction>();
  const needed = new Set<Value>();
  const need = (value: Value): void => {
    while (FREE.includes(value.source.op) && value.source.inputs.length > 0) [value] = value.source.inputs;
    if (fixed.has(value.source) && !FREE.includes(value.source.op)) {
      for (const output of value.source.outputs) needed.add(output);
    }
  };
  for (const instruction of program.instructions) {
    const { op, inputs, outputs } = instruction;
    const affordable = FREE.includes(op) || [...inputs, ...outputs].every(({ size }) => size <= MAX_FOLDED_ELEMENTS);
    const foldable = op !== 'parameter' && op !== 'check' && op !== 'control' && affordable;
    if (foldable && inputs.every(({ source }) => fixed.has(source))) fixed.add(instruction);
    else inputs.forEach(need);
  }
  [...program.results, ...program.updates.map(({ value }) => value)].forEach(need);
  if (needed.size === 0) return program;

  const tensors = evaluate(programOf([...needed]));
  const folded = new Map([...needed].map((value, index) => [value, tensors[index]]));
  return rewrite(program, (_, emit, { outputs, label }) => {
    if (!folded.has(outputs[0])) return undefined;
    return outputs.map((output) => emit(constantInstruction(folded.get(output) as EagerTensor, label))[0]);
  });
}
