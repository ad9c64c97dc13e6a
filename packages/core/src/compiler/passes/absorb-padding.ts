import { createInstruction, rewrite, uniformValue, type Program } from '../ir.ts';

/** convolution(pad(x, 0), w) = convolution(x, w) with more padding of its own, which copies nothing. */
export function absorbPadding(program: Program): Program {
  if (!program.instructions.some(({ op }) => op === 'pad')) return program;
  return rewrite(program, (instruction, emit) => {
    const { op, attrs, inputs, outputs, label } = instruction;
    if (op !== 'convolution' || inputs[0].source.op !== 'pad') return undefined;
    const { before, after, interior } = inputs[0].source.attrs;
    const [image, filler] = inputs[0].source.inputs;
    const elsewhere = [before[0], after[0], before.at(-1), after.at(-1), ...interior].some((amount) => amount !== 0);
    if (elsewhere || uniformValue(filler) !== 0 || image.size === 0) return undefined;
    const padBefore = attrs.padBefore.map((amount, axis) => amount + before[axis + 1]);
    const padAfter = attrs.padAfter.map((amount, axis) => amount + after[axis + 1]);
    return emit(createInstruction(op, { ...attrs, padBefore, padAfter }, [image, inputs[1]], outputs, label));
  });
}
