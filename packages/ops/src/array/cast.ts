import {
  PLAIN,
  attr,
  defineOp,
  input,
  isInteger,
  toTensor,
  type DType,
  type PlainDType,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { identity } from './shape.ts';

export const Cast = defineOp('Cast', {
  inputs: { x: input.tensor('SrcT', PLAIN) },
  attrs: { DstT: attr.type(PLAIN), Truncate: attr.bool().or(false) },
  outputs: ['y'],
  scalar: 'cast',
  infer: ({ x, DstT }) => ({ dtype: DstT, shape: x.staticShape }),
  knownValues: ({ x, DstT }) => {
    const values = isInteger(x.dtype) && (DstT === 'int32' || DstT === 'int64') ? x.knownValues() : undefined;
    return values?.map((value) => (value !== null && Math.abs(value) < 2 ** 31 ? value : null));
  },
  expand: ({ x, DstT }) => prim.call('apply', [x], { fn: 'cast', dtype: DstT }),
});

/** Converts to another dtype. Floats become integers by rounding toward zero. */
export function cast(x: TensorLike, dtype: DType): Tensor {
  // Plain numbers are doubles, and must not pass through float32 on their way.
  const tensor = toTensor(x, typeof [x].flat(Infinity as 1)[0] === 'number' ? 'float64' : undefined);
  return tensor.dtype === dtype ? identity(tensor) : Cast({ x: tensor, DstT: dtype as PlainDType });
}
