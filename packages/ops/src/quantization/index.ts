// Rounds floats to the levels of a quantized type, so that training can see the effect.
import {
  allAxes,
  attr,
  checkOptions,
  constant,
  defineOp,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  type AttrDef,
  type InputDef,
  type OpFunction,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import * as prim from '../base/primitives.ts';
import { withRank, withRankAtLeast } from '../base/shapes.ts';

const floats = input.tensor('float32');
const levels = { num_bits: attr.int(2, 16).or(8), narrow_range: attr.bool().or(false) };
const fixedRange = { ...levels, min: attr.float().or(-6), max: attr.float().or(6) };

interface Levels {
  readonly num_bits: number;
  readonly narrow_range: boolean;
}

/** The range moved so that zero is one of its levels. A range from 0 to 0 is `unset`, and quantizes nothing yet. */
function nudge(
  min: Tensor,
  max: Tensor,
  { num_bits, narrow_range }: Levels,
): Record<'low' | 'high' | 'step' | 'unset', Tensor> {
  const steps = 2 ** num_bits - 1 - Number(narrow_range);
  const step = max.subtract(min).divide(steps);
  const zeroLevel = min.divide(step).negative().clipByValue(0, steps).add(0.5).floor();
  const unset = min.equal(0).logicalAnd(max.equal(0));
  return {
    low: zeroLevel.negative().multiply(step),
    high: zeroLevel.negative().add(steps).multiply(step),
    step,
    unset,
  };
}

function quantize(x: Tensor, min: Tensor, max: Tensor, attrs: Levels): Tensor {
  const { low, high, step, unset } = nudge(min, max, attrs);
  return where(unset, 0, x.clipByValue(low, high).divide(step).add(0.5).floor().multiply(step));
}

/** The straight-through gradient: to the input inside the range, and to the nearer limit outside it. */
function passThrough(dy: Tensor, x: Tensor, min: Tensor, max: Tensor, attrs: Levels): [Tensor, Tensor, Tensor] {
  const { low, high, unset } = nudge(min, max, attrs);
  const toLimit = (outside: Tensor): Tensor => prim.reduce(where(outside, dy, 0), 'sum', allAxes(x.rank - min.rank));
  const inside = x.greaterEqual(low).logicalAnd(x.lessEqual(high)).logicalOr(unset);
  return [where(inside, dy, 0), toLimit(x.less(low)), toLimit(x.greater(high))];
}

function checkRange(min: number, max: number): void {
  if (!(min < max)) throw invalidArgument(`'min' must be less than 'max', got ${min} and ${max}.`);
}

export const FakeQuantWithMinMaxArgs = defineOp('FakeQuantWithMinMaxArgs', {
  inputs: { inputs: floats },
  attrs: fixedRange,
  outputs: ['outputs'],
  infer({ inputs, min, max }) {
    checkRange(min, max);
    return inputs.type;
  },
  expand: ({ inputs, min, max, ...attrs }) => quantize(inputs, constant(min), constant(max), attrs),
});

export const FakeQuantWithMinMaxArgsGradient = defineOp('FakeQuantWithMinMaxArgsGradient', {
  inputs: { gradients: floats, inputs: floats },
  attrs: fixedRange,
  outputs: ['backprops'],
  infer({ gradients, inputs, min, max }) {
    checkRange(min, max);
    return { dtype: 'float32', shape: mergeShapes(gradients.staticShape, inputs.staticShape) };
  },
  expand: ({ gradients, inputs, min, max, ...attrs }) =>
    passThrough(gradients, inputs, constant(min), constant(max), attrs)[0],
});

type Ranged = Record<'inputs' | 'min' | 'max', InputDef<false>>;
type LevelAttrs = Record<'num_bits', AttrDef<number, true>> & Record<'narrow_range', AttrDef<boolean, true>>;
type ForwardOp = OpFunction<Ranged, LevelAttrs, ['outputs']>;
type BackwardOp = OpFunction<
  Ranged & { gradients: InputDef<false> },
  LevelAttrs,
  ['backprops_wrt_input', 'backprop_wrt_min', 'backprop_wrt_max']
>;

/** An op whose limits are tensors of this rank, and its gradient. */
function defineLearned(name: string, rank: 0 | 1): [ForwardOp, BackwardOp] {
  const check = ({ inputs, min, max }: Record<keyof Ranged, Tensor>): void => {
    const limits = mergeShapes(withRank(min, rank, 'min'), withRank(max, rank, 'max'), "the shapes of 'min' and 'max'");
    const channels = withRankAtLeast(inputs, rank, 'inputs')?.at(-1);
    if (rank === 1) mergeDims(limits?.[0] ?? -1, channels ?? -1, 'the numbers of limits and of channels');
  };
  const forward: ForwardOp = defineOp(name, {
    inputs: { inputs: floats, min: floats, max: floats },
    attrs: levels,
    outputs: ['outputs'],
    infer(args) {
      check(args);
      return args.inputs.type;
    },
    expand: ({ inputs, min, max, ...attrs }) => quantize(inputs, min, max, attrs),
  });
  const backward: BackwardOp = defineOp(`${name}Gradient`, {
    inputs: { gradients: floats, inputs: floats, min: floats, max: floats },
    attrs: levels,
    outputs: ['backprops_wrt_input', 'backprop_wrt_min', 'backprop_wrt_max'],
    infer(args) {
      check(args);
      mergeShapes(args.gradients.staticShape, args.inputs.staticShape);
      return [args.inputs.type, args.min.type, args.max.type];
    },
    expand: ({ gradients, inputs, min, max, ...attrs }) => passThrough(gradients, inputs, min, max, attrs),
  });
  return [forward, backward];
}

export const [FakeQuantWithMinMaxVars, FakeQuantWithMinMaxVarsGradient] = defineLearned('FakeQuantWithMinMaxVars', 0);

export const [FakeQuantWithMinMaxVarsPerChannel, FakeQuantWithMinMaxVarsPerChannelGradient] = defineLearned(
  'FakeQuantWithMinMaxVarsPerChannel',
  1,
);

export interface FakeQuantOptions {
  /** From 2 to 16. 8 by default. */
  readonly numBits?: number;
  /** Leave out the lowest level. */
  readonly narrowRange?: boolean;
}

/** Clamps to `[min, max]`, by default `[-6, 6]`, and rounds to evenly spaced levels that include zero. */
export function fakeQuantWithMinMaxArgs(
  x: TensorLike,
  options?: FakeQuantOptions & { readonly min?: number; readonly max?: number },
): Tensor {
  const { min, max, numBits, narrowRange } = checkOptions('fakeQuantWithMinMaxArgs', options, [
    'min',
    'max',
    'numBits',
    'narrowRange',
  ]);
  return FakeQuantWithMinMaxArgs({ inputs: x, min, max, num_bits: numBits, narrow_range: narrowRange });
}

function learnedFunction(
  name: string,
  op: ForwardOp,
): (x: TensorLike, min: TensorLike, max: TensorLike, options?: FakeQuantOptions) => Tensor {
  return (inputs, min, max, options) => {
    const { numBits, narrowRange } = checkOptions(name, options, ['numBits', 'narrowRange']);
    return op({ inputs, min, max, num_bits: numBits, narrow_range: narrowRange });
  };
}

/** As `fakeQuantWithMinMaxArgs`, with scalar limits that can be trained. */
export const fakeQuantWithMinMaxVars = learnedFunction('fakeQuantWithMinMaxVars', FakeQuantWithMinMaxVars);
/** As `fakeQuantWithMinMaxVars`, with limits for each entry of the last axis. */
export const fakeQuantWithMinMaxVarsPerChannel = learnedFunction(
  'fakeQuantWithMinMaxVarsPerChannel',
  FakeQuantWithMinMaxVarsPerChannel,
);
