import {
  BOOL,
  NUMERIC,
  PLAIN,
  REAL,
  attr,
  broadcastShapes,
  compatibleDims,
  constant,
  defineOp,
  input,
  isFullyKnown,
  mergeShapes,
  type AttrDef,
  type InputDef,
  type OpFunction,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { binaryFunction, defineElementwise, defineScalarOp, unaryFunction } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';

function broadcastable(a: Shape, b: Shape): boolean {
  return a
    .toReversed()
    .every(
      (dim, back) =>
        dim === 1 || [1, undefined].includes(b.at(-1 - back)) || compatibleDims(dim, b.at(-1 - back) as number),
    );
}

type EqualityOp = OpFunction<
  Record<'x' | 'y', InputDef<false>>,
  { incompatible_shape_error: AttrDef<boolean, true> },
  ['output']
>;

function defineEquality(name: string, fn: 'equal' | 'notEqual'): EqualityOp {
  const comparable = input.tensor('T', [...PLAIN, 'string']);
  return defineOp(name, {
    inputs: { x: comparable, y: comparable },
    attrs: { incompatible_shape_error: attr.bool().or(true) },
    outputs: ['z'] as string[] as ['output'],
    scalar: fn,
    infer({ x, y, incompatible_shape_error: strict }) {
      if (!strict && !(isFullyKnown(x.staticShape) && isFullyKnown(y.staticShape)))
        return { dtype: 'bool', shape: null };
      const lenient = !strict && !broadcastable(x.shape, y.shape);
      return { dtype: 'bool', shape: lenient ? [] : broadcastShapes(x.staticShape, y.staticShape) };
    },
    expand: ({ x, y }) => (broadcastable(x.shape, y.shape) ? prim.apply(fn, x, y) : constant(fn === 'notEqual')),
  });
}

export const Equal = defineEquality('Equal', 'equal');

/** `x === y`, for each pair of elements. */
export function equal(x: TensorLike, y: TensorLike): Tensor {
  return Equal({ x, y });
}

export const NotEqual = defineEquality('NotEqual', 'notEqual');

/** `x !== y`, for each pair of elements. */
export function notEqual(x: TensorLike, y: TensorLike): Tensor {
  return NotEqual({ x, y });
}

export const ApproximateEqual = defineOp('ApproximateEqual', {
  inputs: { x: input.tensor('T', NUMERIC), y: input.tensor('T', NUMERIC) },
  attrs: { tolerance: attr.float().or(1e-5) },
  outputs: ['z'],
  infer: ({ x, y }) => ({ dtype: 'bool', shape: mergeShapes(x.staticShape, y.staticShape) }),
  expand({ x, y, tolerance }) {
    const distance = x.subtract(y).abs();
    return less(distance, prim.cast(constant(tolerance), distance.dtype));
  },
});

export const Less = defineScalarOp('Less', 'less', ['x', 'y']);
/** `x < y` */
export const less = binaryFunction(Less);

export const LessEqual = defineScalarOp('LessEqual', 'lessEqual', ['x', 'y']);
/** `x <= y` */
export const lessEqual = binaryFunction(LessEqual);

const ordering = { inputs: ['x', 'y'], dtypes: REAL, result: (): 'bool' => 'bool' } as const;

export const Greater = defineElementwise('Greater', { ...ordering, expand: (x, y) => less(y, x) });
/** `x > y` */
export const greater = binaryFunction(Greater);

export const GreaterEqual = defineElementwise('GreaterEqual', { ...ordering, expand: (x, y) => lessEqual(y, x) });
/** `x >= y` */
export const greaterEqual = binaryFunction(GreaterEqual);

export const Maximum = defineScalarOp('Maximum', 'maximum', ['x', 'y'], REAL);
/** The greater of each pair, or NaN if either is. */
export const maximum = binaryFunction(Maximum);

export const Minimum = defineScalarOp('Minimum', 'minimum', ['x', 'y'], REAL);
/** The lesser of each pair, or NaN if either is. */
export const minimum = binaryFunction(Minimum);

/** Broadcasts, as ClipByValue does not. As one op, it is one trip through memory when run eagerly. */
const clip = defineElementwise('_Clip', {
  inputs: ['x', 'min', 'max'],
  dtypes: REAL,
  expand: (x, min, max) => maximum(minimum(x, max), min),
});

export const ClipByValue = defineOp('ClipByValue', {
  inputs: {
    t: input.tensor('T', REAL),
    clip_value_min: input.tensor('T', REAL),
    clip_value_max: input.tensor('T', REAL),
  },
  infer({ t, clip_value_min, clip_value_max }) {
    for (const { staticShape } of [clip_value_min, clip_value_max]) {
      if (staticShape?.length !== 0)
        mergeShapes(t.staticShape, staticShape, "the shapes of 't' and of a limit that is not scalar");
    }
    return t.type;
  },
  expand: ({ t, clip_value_min, clip_value_max }) => clipByValue(t, clip_value_min, clip_value_max),
});

/** Limits each element to `[min, max]`. NaN stays NaN. */
export function clipByValue(x: TensorLike, min: TensorLike, max: TensorLike): Tensor {
  return clip({ x, min, max });
}

export const LogicalNot = defineScalarOp('LogicalNot', 'not', ['x'], BOOL);
/** `!x` */
export const logicalNot = unaryFunction(LogicalNot);

export const LogicalAnd = defineScalarOp('LogicalAnd', 'and', ['x', 'y'], BOOL);
/** `x && y` */
export const logicalAnd = binaryFunction(LogicalAnd);

export const LogicalOr = defineScalarOp('LogicalOr', 'or', ['x', 'y'], BOOL);
/** `x || y` */
export const logicalOr = binaryFunction(LogicalOr);

/** Whether exactly one of each pair is true. */
export function logicalXor(x: TensorLike, y: TensorLike): Tensor {
  return logicalAnd(logicalOr(x, y), logicalNot(logicalAnd(x, y)));
}
