import { invalidArgument } from '../errors.ts';
import { attr } from '../registry/attrs.ts';
import { declareOp } from '../registry/declaration.ts';
import { input } from '../registry/inputs.ts';
import { VariableCell, checkAssignable } from '../tensor/variable-cell.ts';

// The compiler turns these two into a plan's inputs and in-place updates. Every other variable op is made of them.

export const readVariableOp = declareOp('ReadVariableOp', {
  inputs: { resource: input.tensor('resource') },
  attrs: { dtype: attr.type() },
  outputs: ['value'],
  stateful: true,
  infer({ resource, dtype }) {
    const content = resource.type.content ?? { dtype, shape: null };
    if (content.dtype !== dtype) throw invalidArgument(`dtype must be the variable's ${content.dtype}, got ${dtype}.`);
    return content;
  },
  host: ({ resource }) => VariableCell.of(resource).current.share(),
});

export const assignVariableOp = declareOp('AssignVariableOp', {
  inputs: { resource: input.tensor('resource'), value: input.tensor('dtype') },
  attrs: { validate_shape: attr.bool().or(false) },
  outputs: [],
  stateful: true,
  infer({ resource, value }) {
    const { content } = resource.type;
    if (content !== undefined) checkAssignable(content, value);
    return [];
  },
  host({ resource, value }) {
    VariableCell.of(resource).assign(value);
    return [];
  },
});
