import { fingerprint } from '../../registry/attrs.ts';
import { rewrite, type Instruction, type Program, type Value } from '../ir.ts';

const MAX_COMPARED_ELEMENTS = 16;

function describeAttrs({ op, attrs }: Instruction): string {
  const comparable = op === 'constant' && attrs.tensor.size <= MAX_COMPARED_ELEMENTS;
  return comparable ? attrs.tensor.bytes().join() : fingerprint(attrs);
}

/** Computes equal instructions once. This is what merges a derived gradient with the forward pass. */
export function mergeCommonSubexpressions(program: Program): Program {
  const numbers = new Map<Value, number>();
  const seen = new Map<string, Instruction>();
  return rewrite(program, (instruction) => {
    const { op, inputs, outputs } = instruction;
    let key = `${op} ${describeAttrs(instruction)}`;
    for (const input of inputs) key += ` ${numbers.get(input)}`;
    for (const { dtype, shape } of outputs) key += ` ${dtype}[${shape.join()}]`;
    const earlier = seen.get(key);
    if (earlier !== undefined) return earlier.outputs;
    seen.set(key, instruction);
    for (const output of outputs) numbers.set(output, numbers.size);
    return undefined;
  });
}
