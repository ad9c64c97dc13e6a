// Gives a product its bfloat16 operands as they are, where the builder had widened them.
import type { NarrowAttrs } from '../../primitives/kernel-attrs.ts';
import { unwrap } from '../fusion/expression.ts';
import { createInstruction, isGiven, rewrite, type Instruction, type Program, type Value } from '../ir.ts';

/** A smaller product takes less time in float32 than a library takes to start. */
const MIN_MULTIPLY_ADDS = 1 << 20;
const NARROW: NarrowAttrs = { narrow: true };

function beforeCast({ source }: Value, dtype: 'bfloat16' | 'float32'): Value | undefined {
  const isCast = source.op === 'apply' && source.attrs.fn === 'cast';
  return isCast && source.inputs[0].dtype === dtype ? source.inputs[0] : undefined;
}

/** Whether its rows or its columns are contiguous, and do not overlap. */
function isPlainMatrix({ source, shape }: Value): boolean {
  if (source.op !== 'view') return true;
  const [[rows, columns], [down, across]] = [shape, source.attrs.strides];
  return (across === 1 && down >= columns) || (down === 1 && across >= rows);
}

function isWorthwhile({ op, attrs, inputs: [a, b], outputs: [result] }: Instruction, operands: Value[]): boolean {
  if (op === 'matmul') {
    return a.shape.length === 2 && a.size * b.shape[1] >= MIN_MULTIPLY_ADDS && operands.every(isPlainMatrix);
  }
  if (op !== 'convolution' && op !== 'convolutionInputGradient' && op !== 'convolutionFilterGradient') return false;
  const [filter, output] = op === 'convolutionFilterGradient' ? [result, b] : [b, op === 'convolution' ? result : a];
  const channels = output.shape[output.shape.length - 1];
  return attrs.groups === 1 && (filter.size / channels) * output.size >= MIN_MULTIPLY_ADDS;
}

export function narrowProducts(program: Program): Program {
  if (!program.instructions.some(({ outputs }) => outputs[0]?.dtype === 'bfloat16')) return program;
  return rewrite(program, (instruction, emit) => {
    const { op, attrs, inputs, outputs, label } = instruction;
    const [a, b] = inputs.map((input) => beforeCast(input, 'bfloat16'));
    if (a === undefined || b === undefined || !isWorthwhile(instruction, [a, b])) return undefined;
    // The kernel rounds a float32 weight as it packs it, which it does once and not in every run.
    const view = b.source.op === 'view' ? b.source : undefined;
    let weight = op === 'convolutionFilterGradient' ? undefined : beforeCast(view?.inputs[0] ?? b, 'float32');
    if (weight !== undefined && !isGiven(unwrap(weight))) weight = undefined;
    if (weight !== undefined && view !== undefined) {
      [weight] = emit(createInstruction('view', view.attrs, [unwrap(weight)], [{ ...b, dtype: 'float32' }], label));
    }
    return emit(createInstruction(op, { ...attrs, ...NARROW } as never, [a, weight ?? b], outputs, label));
  });
}
