import { INTEGER } from '@tensorloom/core';
import { binaryFunction, defineScalarOp, unaryFunction } from '../base/elementwise.ts';

export const BitwiseAnd = defineScalarOp('BitwiseAnd', 'and', ['x', 'y'], INTEGER);
/** `x & y` */
export const bitwiseAnd = binaryFunction(BitwiseAnd);

export const BitwiseOr = defineScalarOp('BitwiseOr', 'or', ['x', 'y'], INTEGER);
/** `x | y` */
export const bitwiseOr = binaryFunction(BitwiseOr);

export const BitwiseXor = defineScalarOp('BitwiseXor', 'xor', ['x', 'y'], INTEGER);
/** `x ^ y` */
export const bitwiseXor = binaryFunction(BitwiseXor);

export const Invert = defineScalarOp('Invert', 'not', ['x'], INTEGER);
/** `~x` */
export const invert = unaryFunction(Invert);

export const LeftShift = defineScalarOp('LeftShift', 'leftShift', ['x', 'y']);
/** `x << y` */
export const leftShift = binaryFunction(LeftShift);

export const RightShift = defineScalarOp('RightShift', 'rightShift', ['x', 'y']);
/** `x >> y`, which keeps the sign of a signed dtype. */
export const rightShift = binaryFunction(RightShift);

export const PopulationCount = defineScalarOp('PopulationCount', 'populationCount', ['x']);
/** How many bits are set, as uint8. */
export const populationCount = unaryFunction(PopulationCount);
