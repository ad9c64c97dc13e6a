import { TensorloomError } from '../errors.ts';
import { primitiveTypes } from '../primitives/primitives.ts';
import { byteLengthOf, requires, type ValueType } from '../primitives/type-rule.ts';
import { formatType } from '../tensor/tensor.ts';
import { isKernel, type Instruction, type Program, type Value } from './ir.ts';
import { reachOf } from './layout.ts';
import { formatProgram } from './listing.ts';

function expectedTypes(instruction: Instruction): readonly ValueType[] {
  const { inputs, outputs } = instruction;
  if (isKernel(instruction) && 'narrow' in instruction.attrs) {
    const wide = inputs.map(({ shape }) => ({ dtype: 'float32', shape }) as const);
    return [{ ...primitiveTypes(instruction.op, wide, instruction.attrs)[0], dtype: outputs[0].dtype }];
  }
  if (isKernel(instruction)) return primitiveTypes(instruction.op, inputs, instruction.attrs);
  switch (instruction.op) {
    case 'apply':
      return primitiveTypes('apply', inputs, { fn: instruction.attrs.fn, dtype: outputs[0].dtype });
    case 'view': {
      const [least, most] = reachOf(instruction.attrs);
      requires(least >= 0 && most < inputs[0].size);
      return [{ dtype: inputs[0].dtype, shape: instruction.attrs.shape }];
    }
    case 'reduce':
      requires(instruction.attrs.extent > 1 && outputs[0].size % instruction.attrs.inner === 0);
      return [{ dtype: inputs[0].dtype, shape: [inputs[0].size / instruction.attrs.extent] }];
    case 'constant':
      return [instruction.attrs.tensor as ValueType];
    case 'bitcast':
    case 'copy':
      requires(byteLengthOf(inputs[0]) === byteLengthOf(outputs[0]));
      return outputs;
    case 'parameter':
    case 'iota':
    case 'control':
      return outputs;
  }
}

/** Throws unless each value is defined before it is used and has the type that its instruction gives. */
export function verify(program: Program): void {
  const defined = new Set<Value>();
  const describe = (types: readonly ValueType[]): string => types.map(formatType).join();
  try {
    for (const instruction of program.instructions) {
      requires(instruction.inputs.every((input) => defined.has(input)));
      requires(describe(instruction.outputs) === describe(expectedTypes(instruction)));
      for (const output of instruction.outputs) defined.add(output);
    }
    requires(program.results.every((result) => defined.has(result)));
    for (const { variable, value } of program.updates) {
      requires(variable.source.op === 'parameter' && defined.has(variable) && defined.has(value));
      requires(describe([variable]) === describe([value]));
    }
  } catch (cause) {
    const reason = `a program must be well formed, got a fault at or after %${defined.size} of\n${formatProgram(program)}`;
    throw new TensorloomError('Internal', reason, { cause });
  }
}
