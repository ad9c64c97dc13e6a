import { isHalf } from '../../tensor/dtype.ts';
import { sameShape } from '../../tensor/shape.ts';
import { createInstruction, rewrite, uniformValue, type Instruction, type Program, type Value } from '../ir.ts';
import { compose, isWhole, type Layout } from '../layout.ts';

function isAll(value: Value, expected: number): boolean {
  return Object.is(uniformValue(value), expected);
}

/** Identities that hold for every value, NaN, infinities and -0 included, which rules out x * 0, x - x and x + 0. */
function simplerOperand({
  attrs: { fn },
  inputs: [x, y, z],
  outputs: [result],
}: Instruction<'apply'>): Value | undefined {
  // x * 1 = x / 1 = x
  if ((fn === 'multiply' || fn === 'divide') && isAll(y, 1)) return x;
  // 1 * y = y
  if (fn === 'multiply' && isAll(x, 1)) return y;
  // x - 0 = x
  if (fn === 'subtract' && isAll(y, 0)) return x;
  // -(-x) = x
  if (fn === 'negative' && x.source.op === 'apply' && x.source.attrs.fn === 'negative') return x.source.inputs[0];
  // cast(x) = x in its own dtype, unless that is a half type, where the cast rounds
  if (fn === 'cast' && x.dtype === result.dtype && !isHalf(x.dtype)) return x;
  // select(true, y, z) = y and select(false, y, z) = z
  if (fn === 'select' && (isAll(x, 1) || isAll(x, 0))) return isAll(x, 1) ? y : z;
  return undefined;
}

/** view(view(x)) = view(x), as far as the layouts compose. */
function flattenViews(layout: Layout, input: Value): [Layout, Value] {
  while (input.source.op === 'view') {
    const composed = compose(layout, input.source.attrs);
    if (composed === undefined) break;
    [layout, input] = [composed, input.source.inputs[0]];
  }
  return [layout, input];
}

export function simplify(program: Program): Program {
  return rewrite(program, (instruction, emit) => {
    if (instruction.op === 'apply') {
      const operand = simplerOperand(instruction);
      return operand && [operand];
    }
    if (instruction.op !== 'view') return undefined;
    const [layout, input] = flattenViews(instruction.attrs, instruction.inputs[0]);
    // view(x) = x when it changes nothing
    if (sameShape(layout.shape, input.shape) && isWhole(layout, input.size)) return [input];
    if (input === instruction.inputs[0]) return undefined;
    return emit(createInstruction('view', layout, [input], instruction.outputs, instruction.label));
  });
}
