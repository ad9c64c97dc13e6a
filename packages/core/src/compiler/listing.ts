import { decodeData, elementAt } from '../tensor/elements.ts';
import { formatShape } from '../tensor/shape.ts';
import { formatType } from '../tensor/tensor.ts';
import type { Program, Value } from './ir.ts';
import type { LoopInstruction, Place, Plan, Step } from './plan.ts';

function formatAttrs(attrs: object): string {
  const entries = Object.entries(attrs).filter(([name]) => name !== 'tensor' && name !== 'bodies');
  return entries.map(([name, value]) => ` ${name}=${JSON.stringify(value)}`).join('');
}

export function formatProgram({ instructions, results, updates }: Program): string {
  const numbers = new Map(instructions.flatMap(({ outputs }) => outputs).map((value, index) => [value, index]));
  const nameOf = (value: Value): string => `%${numbers.get(value) ?? '?'}`;
  const lines = instructions.map(({ op, attrs, inputs, outputs }) => {
    const defined = outputs.map((output) => `${nameOf(output)}: ${formatType(output)}`).join(', ');
    return `${defined}${defined && ' = '}${op}(${inputs.map(nameOf).join(', ')})${formatAttrs(attrs)}`;
  });
  const assignments = updates.map(({ variable, value }) => `${nameOf(variable)} <- ${nameOf(value)}`);
  return [...lines, ...assignments, `return ${results.map(nameOf).join(', ')}`].join('\n');
}

function formatPlaces(places: readonly Place[]): string {
  return places.map(({ space, at }) => (space === 'arena' ? `arena+${at}` : `${space}${at}`)).join(', ');
}

function formatLoopInstruction(instruction: LoopInstruction): string {
  switch (instruction.op) {
    case 'load':
      return `load ${instruction.input}${formatAttrs(instruction.access)}`;
    case 'index':
      return `index${formatAttrs(instruction.access)}`;
    case 'constant': {
      const element = elementAt(decodeData(instruction.bytes, instruction.dtype), instruction.dtype, 0);
      return typeof element === 'object' ? JSON.stringify(element) : String(element);
    }
    case 'apply':
      return `${instruction.fn}(${instruction.args.map((arg) => `r${arg}`).join(', ')})`;
    case 'reduceColumns':
      return `${instruction.combine} of columns(r${instruction.arg})`;
    case 'reduceRows':
      return `store ${instruction.output} <- ${instruction.combine} of rows(r${instruction.arg})`;
    case 'store':
      return `store ${instruction.output} <- r${instruction.arg} per ${instruction.per}`;
  }
}

function formatStep(step: Step): string {
  const flow = `(${formatPlaces(step.inputs)}) -> (${formatPlaces(step.outputs)})  // ${step.label}`;
  if (step.kind === 'kernel') return `${step.kernel} ${step.inputs.map(formatType).join(' ')} ${flow}`;
  if (step.kind !== 'loop') {
    return [`${step.kind} ${flow}`, ...step.bodies.map(({ plan }) => formatPlan(plan).replace(/^/gm, '    '))].join(
      '\n',
    );
  }
  const { batch, rows, columns, instructions } = step.loop;
  const body = instructions.map((each, index) => `\n  r${index}: ${each.dtype} = ${formatLoopInstruction(each)}`);
  return `loop ${[batch, rows, columns].map(formatShape).join('x')} ${flow}${body.join('')}`;
}

export function formatPlan({ inputs, outputs, arenaBytes, steps }: Plan): string {
  const heading = `plan: ${steps.length} steps, ${inputs.length} inputs, ${outputs.length} outputs, arena of ${arenaBytes} bytes`;
  return [heading, ...steps.map(formatStep)].join('\n');
}
