import { isChecking, type Instruction, type Program } from '../ir.ts';

/** Keeps what the results, the updates and the checks need. */
export function removeDeadCode(program: Program): Program {
  const roots = [...program.results, ...program.updates.flatMap(({ variable, value }) => [variable, value])];
  const live = new Set<Instruction>(roots.map(({ source }) => source));
  for (const instruction of program.instructions.toReversed()) {
    if (isChecking(instruction)) live.add(instruction);
    if (live.has(instruction)) for (const { source } of instruction.inputs) live.add(source);
  }
  return { ...program, instructions: program.instructions.filter((instruction) => live.has(instruction)) };
}
