import { attr, attributeTo, defineOp, input, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';

const requireOp = defineOp('_Require', {
  inputs: { condition: input.tensor('bool') },
  attrs: { message: attr.string() },
  outputs: [],
  stateful: true,
  infer: () => [],
  expand({ condition, message }) {
    prim.check(condition, message);
    return [];
  },
});

/** Fails with InvalidArgument unless every element is true: at once, or whenever the traced function runs. */
export function requireAll(condition: Tensor, message: string, caller: string): void {
  try {
    requireOp({ condition, message });
  } catch (error) {
    throw attributeTo(caller, error);
  }
}
