import {
  FLOAT,
  INEXACT,
  NUMERIC,
  REAL,
  isComplex,
  isInteger,
  realDType,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { defineElementwise, defineScalarOp, unaryFunction } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { ComplexAbs } from './complex.ts';

export const Neg = defineScalarOp('Neg', 'negative', ['x']);
/** `-x` */
export const negative = unaryFunction(Neg);

export const Abs = defineScalarOp('Abs', 'abs', ['x'], REAL);
/** The magnitude, which is real for a complex `x`. */
export function abs(x: TensorLike): Tensor {
  const tensor = toTensor(x);
  return isComplex(tensor.dtype)
    ? ComplexAbs({ x: tensor, Tout: realDType(tensor.dtype) as 'float32' })
    : Abs({ x: tensor });
}

export const Sign = defineElementwise('Sign', {
  inputs: ['x'],
  dtypes: NUMERIC,
  expand: (x) => (isComplex(x.dtype) ? x.divideNoNan(x.abs().cast(x.dtype)) : prim.apply('sign', x)),
});
/** -1, 0 or 1; for a complex `x`, `x / |x|`. */
export const sign = unaryFunction(Sign);

export const Floor = defineScalarOp('Floor', 'floor', ['x']);
/** Rounds toward negative infinity. */
export const floor = unaryFunction(Floor);

export const Ceil = defineScalarOp('Ceil', 'ceil', ['x']);
/** Rounds toward positive infinity. */
export const ceil = unaryFunction(Ceil);

export const Rint = defineScalarOp('Rint', 'round', ['x']);
/** Rounds a float to the nearest integer, with halves to the even one. */
export const rint = unaryFunction(Rint);

export const Round = defineElementwise('Round', {
  inputs: ['x'],
  dtypes: REAL,
  expand: (x) => (isInteger(x.dtype) ? x : rint(x)),
});
/** Rounds to the nearest integer, with halves to the even one. */
export const round = unaryFunction(Round);

export const Square = defineElementwise('Square', { inputs: ['x'], dtypes: NUMERIC, expand: (x) => x.multiply(x) });
/** `x * x` */
export const square = unaryFunction(Square);

export const Reciprocal = defineElementwise('Reciprocal', {
  inputs: ['x'],
  dtypes: INEXACT,
  expand: (x) => prim.apply('divide', 1, x),
});
/** `1 / x` */
export const reciprocal = unaryFunction(Reciprocal);

export const Sqrt = defineScalarOp('Sqrt', 'sqrt', ['x']);
/** The square root. */
export const sqrt = unaryFunction(Sqrt);

export const Rsqrt = defineScalarOp('Rsqrt', 'rsqrt', ['x']);
/** `1 / sqrt(x)` */
export const rsqrt = unaryFunction(Rsqrt);

export const Exp = defineScalarOp('Exp', 'exp', ['x']);
/** `e ** x` */
export const exp = unaryFunction(Exp);

export const Expm1 = defineScalarOp('Expm1', 'expm1', ['x']);
/** `exp(x) - 1`, accurate near 0. */
export const expm1 = unaryFunction(Expm1);

export const Log = defineScalarOp('Log', 'log', ['x']);
/** The natural logarithm. */
export const log = unaryFunction(Log);

export const Log1p = defineScalarOp('Log1p', 'log1p', ['x']);
/** `log(1 + x)`, accurate near 0. */
export const log1p = unaryFunction(Log1p);

export const Sigmoid = defineScalarOp('Sigmoid', 'sigmoid', ['x']);
/** `1 / (1 + exp(-x))` */
export const sigmoid = unaryFunction(Sigmoid);

const predicate = { inputs: ['x'], dtypes: FLOAT, result: (): 'bool' => 'bool' } as const;

export const IsNan = defineElementwise('IsNan', { ...predicate, expand: (x) => x.notEqual(x) });
/** Whether each element is NaN. */
export const isNan = unaryFunction(IsNan);

export const IsInf = defineElementwise('IsInf', { ...predicate, expand: (x) => x.abs().equal(Infinity) });
/** Whether each element is an infinity of either sign. */
export const isInf = unaryFunction(IsInf);

export const IsFinite = defineElementwise('IsFinite', { ...predicate, expand: (x) => x.abs().less(Infinity) });
/** Whether each element is neither NaN nor infinite. */
export const isFinite = unaryFunction(IsFinite);
