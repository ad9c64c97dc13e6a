import { invalidArgument } from '../errors.ts';
import { attr } from '../registry/attrs.ts';
import { declareOp } from '../registry/declaration.ts';
import { input } from '../registry/inputs.ts';
import { mergeShapes } from '../tensor/shape.ts';
import { formatType } from '../tensor/tensor.ts';

export const constOp = declareOp('Const', {
  inputs: {},
  attrs: { value: attr.tensor(), dtype: attr.type() },
  infer({ value, dtype }) {
    if (value.dtype === dtype) return value.type;
    throw invalidArgument(`the value must be ${dtype} as 'dtype' says, got ${value.dtype}.`);
  },
  expand: ({ value }) => value,
  host: ({ value }) => value,
});

export const placeholderOp = declareOp('Placeholder', {
  inputs: {},
  attrs: { dtype: attr.type(), shape: attr.shape().or(null) },
  infer: ({ dtype, shape }) => ({ dtype, shape }),
  host(args) {
    throw invalidArgument(`a placeholder must be fed, got no value for ${formatType(args)}.`);
  },
});

export const placeholderWithDefaultOp = declareOp('PlaceholderWithDefault', {
  inputs: { input: input.tensor('dtype') },
  attrs: { shape: attr.shape() },
  infer({ input: fallback, shape }) {
    mergeShapes(fallback.staticShape, shape, "the shape of the default and 'shape'");
    return { dtype: fallback.dtype, shape };
  },
  expand: ({ input: fallback }) => fallback,
});

export const noOp = declareOp('NoOp', { inputs: {}, outputs: [], infer: () => [], expand: () => [] });
