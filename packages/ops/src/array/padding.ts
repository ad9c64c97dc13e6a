import {
  NUMERIC,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';
import { marginTotals, marginsOf, withMargin } from './margins.ts';

function paddedType(x: Tensor, paddings: Tensor, sign: 1 | -1 = 1): TensorType {
  const totals = marginTotals(paddings, x.staticShape?.length ?? UNKNOWN_DIM, 'paddings');
  return shaped(x, totals?.map((total, axis) => withMargin(x.staticShape?.[axis] ?? UNKNOWN_DIM, total, sign)) ?? null);
}

const inputs = { input: input.tensor('T'), paddings: input.value('Tpaddings') };

export const Pad = defineOp('Pad', {
  inputs,
  infer: ({ input: x, paddings }) => paddedType(x, paddings),
  expand: ({ input: x, paddings }) => prim.pad(x, ...marginsOf(paddings)),
});

export const PadV2 = defineOp('PadV2', {
  inputs: { ...inputs, constant_values: input.tensor('T') },
  infer({ input: x, paddings, constant_values }) {
    withRank(constant_values, 0, 'constant_values');
    return paddedType(x, paddings);
  },
  expand: ({ input: x, paddings, constant_values }) => prim.pad(x, ...marginsOf(paddings), { filler: constant_values }),
});

type MirrorMode = 'REFLECT' | 'SYMMETRIC';

/** Where the mirror images before and after an axis start in it. Both run backwards from there. */
function mirrorStarts(extent: number, before: number, after: number, mode: MirrorMode): [number, number] {
  const edge = mode === 'REFLECT' ? 1 : 0;
  if (Math.max(before, after) <= extent - edge) return [before - 1 + edge, extent - 1 - edge];
  throw invalidArgument(
    `${mode} padding of ${extent} elements may be at most ${extent - edge}, got [${before},${after}].`,
  );
}

/** Applies `change` along each axis that has padding. */
function alongPaddedAxes(
  x: Tensor,
  paddings: Tensor,
  change: (x: Tensor, axis: number, before: number, after: number) => Tensor,
): Tensor {
  const [before, after] = marginsOf(paddings);
  const step = (result: Tensor, amount: number, axis: number): Tensor =>
    amount + after[axis] === 0 ? result : change(result, axis, amount, after[axis]);
  return before.reduce(step, x);
}

const mirrorAttrs = { mode: attr.oneOf('REFLECT', 'SYMMETRIC') };

export const MirrorPad = defineOp('MirrorPad', {
  inputs,
  attrs: mirrorAttrs,
  infer: ({ input: x, paddings }) => paddedType(x, paddings),
  expand: ({ input: whole, paddings, mode }) =>
    alongPaddedAxes(whole, paddings, (x, axis, before, after) => {
      const [head, tail] = mirrorStarts(x.shape[axis], before, after, mode);
      return prim.concat(
        [prim.sliceAxis(x, axis, head, before, -1), x, prim.sliceAxis(x, axis, tail, after, -1)],
        axis,
      );
    }),
});

export const MirrorPadGrad = defineOp('MirrorPadGrad', {
  inputs: { ...inputs, input: input.tensor('T', NUMERIC) },
  attrs: mirrorAttrs,
  infer: ({ input: x, paddings }) => paddedType(x, paddings, -1),
  expand: ({ input: whole, paddings, mode }) =>
    alongPaddedAxes(whole, paddings, (x, axis, before, after) => {
      const extent = x.shape[axis] - before - after;
      const middle = prim.sliceAxis(x, axis, before, extent);
      const backwards = x.shape.map((_, each) => (each === axis ? -1 : 1));
      const foldedBack = (from: number, count: number, to: number): Tensor => {
        const start = x.shape.map((_, each) => (each === axis ? to : 0));
        return prim.unslice(prim.sliceAxis(x, axis, from, count), start, middle.shape, backwards);
      };
      const [head, tail] = mirrorStarts(extent, before, after, mode);
      return middle.add(foldedBack(0, before, head)).add(foldedBack(before + extent, after, tail));
    }),
});

export interface PadOptions {
  /** REFLECT mirrors around the edge, and SYMMETRIC repeats the edge too. CONSTANT by default. */
  readonly mode?: 'CONSTANT' | MirrorMode;
  /** Zero by default. */
  readonly constantValues?: TensorLike;
}

/** Adds `paddings[axis][0]` elements before each axis, and `paddings[axis][1]` after it. */
export function pad(x: TensorLike, paddings: TensorLike, options?: PadOptions): Tensor {
  const { mode = 'CONSTANT', constantValues } = checkOptions('pad', options, ['mode', 'constantValues']);
  if (mode !== 'CONSTANT') return MirrorPad({ input: x, paddings, mode });
  if (constantValues === undefined) return Pad({ input: x, paddings });
  return PadV2({ input: x, paddings, constant_values: constantValues });
}
