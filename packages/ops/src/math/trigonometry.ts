import { binaryFunction, defineScalarOp, unaryFunction } from '../base/elementwise.ts';

export const Sin = defineScalarOp('Sin', 'sin', ['x']);
/** The sine of an angle in radians. */
export const sin = unaryFunction(Sin);

export const Cos = defineScalarOp('Cos', 'cos', ['x']);
/** The cosine of an angle in radians. */
export const cos = unaryFunction(Cos);

export const Tan = defineScalarOp('Tan', 'tan', ['x']);
/** The tangent of an angle in radians. */
export const tan = unaryFunction(Tan);

export const Asin = defineScalarOp('Asin', 'asin', ['x']);
/** The inverse sine, in radians. */
export const asin = unaryFunction(Asin);

export const Acos = defineScalarOp('Acos', 'acos', ['x']);
/** The inverse cosine, in radians. */
export const acos = unaryFunction(Acos);

export const Atan = defineScalarOp('Atan', 'atan', ['x']);
/** The inverse tangent, in radians. */
export const atan = unaryFunction(Atan);

export const Sinh = defineScalarOp('Sinh', 'sinh', ['x']);
/** The hyperbolic sine. */
export const sinh = unaryFunction(Sinh);

export const Cosh = defineScalarOp('Cosh', 'cosh', ['x']);
/** The hyperbolic cosine. */
export const cosh = unaryFunction(Cosh);

export const Tanh = defineScalarOp('Tanh', 'tanh', ['x']);
/** The hyperbolic tangent. */
export const tanh = unaryFunction(Tanh);

export const Asinh = defineScalarOp('Asinh', 'asinh', ['x']);
/** The inverse hyperbolic sine. */
export const asinh = unaryFunction(Asinh);

export const Acosh = defineScalarOp('Acosh', 'acosh', ['x']);
/** The inverse hyperbolic cosine. */
export const acosh = unaryFunction(Acosh);

export const Atanh = defineScalarOp('Atanh', 'atanh', ['x']);
/** The inverse hyperbolic tangent. */
export const atanh = unaryFunction(Atanh);

export const Atan2 = defineScalarOp('Atan2', 'atan2', ['y', 'x']);
/** `atan2(y, x)`: the angle of the point (x, y), in (-π, π]. */
export const atan2 = binaryFunction(Atan2);
