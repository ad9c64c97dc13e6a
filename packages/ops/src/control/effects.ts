import {
  Tensor,
  attr,
  constant,
  decodeText,
  defineOp,
  input,
  invalidArgument,
  type TensorLike,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';

function describe(tensor: Tensor): string {
  if (tensor.rank === 0 && tensor.dtype === 'string') return tensor.item<string>();
  return tensor.toString().replace(/^\S+ \S+\s/, '');
}

export const Assert = defineOp('Assert', {
  inputs: { condition: input.tensor('bool'), data: input.mixedList('T') },
  attrs: { summarize: attr.int().or(3) },
  outputs: [],
  stateful: true,
  infer({ condition }) {
    withRank(condition, 0, 'condition');
    return [];
  },
  host({ condition, data }) {
    if (condition.item<boolean>()) return [];
    throw invalidArgument(`the condition must hold, got false. ${data.map(describe).join(' ')}`);
  },
});

const destination = { output_stream: attr.oneOf('stderr', 'stdout').or('stderr'), end: attr.string().or('\n') };

export const PrintV2 = defineOp('PrintV2', {
  inputs: { input: input.tensor('string') },
  attrs: destination,
  outputs: [],
  stateful: true,
  infer({ input: text }) {
    withRank(text, 0, 'input');
    return [];
  },
  host({ input: text, output_stream, end }) {
    process[output_stream].write(decodeText(text.data('string')[0]) + end);
    return [];
  },
});

export const StringFormat = defineOp('StringFormat', {
  inputs: { inputs: input.mixedList('T') },
  attrs: { template: attr.string().or('%s'), placeholder: attr.string().or('%s'), summarize: attr.int().or(3) },
  infer({ inputs, template, placeholder }) {
    const count = template.split(placeholder).length - 1;
    if (count === inputs.length) return { dtype: 'string', shape: [] };
    throw invalidArgument(`there must be an input for each of ${count} placeholders, got ${inputs.length}.`);
  },
  host: ({ inputs, template, placeholder }) =>
    constant(template.split(placeholder).reduce((text, piece, index) => text + describe(inputs[index - 1]) + piece)),
});

/** Writes a line to standard error each time it runs, which `console.log` in a traced function does not. */
export function print(...values: readonly TensorLike[]): void {
  const inputs = values.map((value) => (value instanceof Tensor ? value : String(value)));
  PrintV2({ input: StringFormat({ inputs, template: inputs.map(() => '%s').join(' ') }) });
}
