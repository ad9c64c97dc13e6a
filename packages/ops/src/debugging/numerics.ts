import { FLOAT, attr, defineOp, input, type Tensor, type TensorLike } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';

export const CheckNumerics = defineOp('CheckNumerics', {
  inputs: { tensor: input.tensor('T', FLOAT) },
  attrs: { message: attr.string() },
  stateful: true,
  infer: ({ tensor }) => tensor.type,
  expand({ tensor, message }) {
    // The greatest magnitude is NaN if any element is, so one pass answers both questions.
    const greatest = tensor.abs().reduceMax();
    prim.check(greatest.equal(greatest), `${message}: the values must be finite, got NaN.`);
    prim.check(greatest.notEqual(Infinity), `${message}: the values must be finite, got an infinity.`);
    return tensor;
  },
});

/** Gives back `x`, or fails with `message` if it holds NaN or an infinity. Its gradient is checked too. */
export function checkNumerics(x: TensorLike, message: string): Tensor {
  return CheckNumerics({ tensor: x, message });
}

/** Another name for `checkNumerics`. */
export const assertAllFinite = checkNumerics;
