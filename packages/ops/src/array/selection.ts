import { broadcastShapes, defineOp, input, type Tensor, type TensorLike } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped } from '../base/shapes.ts';

export const SelectV2 = defineOp('SelectV2', {
  inputs: { condition: input.tensor('bool'), t: input.tensor('T'), e: input.tensor('T') },
  scalar: 'select',
  infer: ({ condition, t, e }) =>
    shaped(t, broadcastShapes(condition.staticShape, broadcastShapes(t.staticShape, e.staticShape))),
  expand: ({ condition, t, e }) => prim.apply('select', condition, t, e),
});

/** `x` where the condition holds and `y` elsewhere. All three are broadcast. */
export function where(condition: TensorLike, x: TensorLike, y: TensorLike): Tensor {
  return SelectV2({ condition, t: x, e: y });
}
