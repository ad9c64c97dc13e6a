import { isComplex, isInteger, realDType, type PlainDType, type ScalarFunction, type Tensor } from '@tensorloom/core';
import { complex, rawOps } from '@tensorloom/ops';

/** An op of TensorFlow that takes the operands in order, or a way to choose one by their dtype. */
type Choice = keyof typeof rawOps | ((dtype: PlainDType) => keyof typeof rawOps);

const onBool =
  (logical: keyof typeof rawOps, otherwise: keyof typeof rawOps): Choice =>
  (dtype) =>
    dtype === 'bool' ? logical : otherwise;

const SCALAR_OPS: Readonly<Record<Exclude<ScalarFunction, 'cast' | 'complex'>, Choice>> = {
  negative: 'Neg',
  abs: (dtype) => (isComplex(dtype) ? 'ComplexAbs' : 'Abs'),
  sign: 'Sign',
  floor: 'Floor',
  ceil: 'Ceil',
  round: 'Rint',
  sqrt: 'Sqrt',
  rsqrt: 'Rsqrt',
  exp: 'Exp',
  expm1: 'Expm1',
  log: 'Log',
  log1p: 'Log1p',
  sigmoid: 'Sigmoid',
  sin: 'Sin',
  cos: 'Cos',
  tan: 'Tan',
  asin: 'Asin',
  acos: 'Acos',
  atan: 'Atan',
  sinh: 'Sinh',
  cosh: 'Cosh',
  tanh: 'Tanh',
  asinh: 'Asinh',
  acosh: 'Acosh',
  atanh: 'Atanh',
  erf: 'Erf',
  erfc: 'Erfc',
  erfinv: 'Erfinv',
  ndtri: 'Ndtri',
  lgamma: 'Lgamma',
  digamma: 'Digamma',
  besselI0e: 'BesselI0e',
  besselI1e: 'BesselI1e',
  not: onBool('LogicalNot', 'Invert'),
  populationCount: 'PopulationCount',
  real: 'Real',
  imag: 'Imag',
  add: 'AddV2',
  subtract: 'Sub',
  multiply: 'Mul',
  divide: (dtype) => (isInteger(dtype) ? 'TruncateDiv' : 'RealDiv'),
  floorDivide: 'FloorDiv',
  floorMod: 'FloorMod',
  truncateMod: 'TruncateMod',
  pow: 'Pow',
  atan2: 'Atan2',
  maximum: onBool('LogicalOr', 'Maximum'),
  minimum: onBool('LogicalAnd', 'Minimum'),
  nextAfter: 'NextAfter',
  igamma: 'Igamma',
  igammac: 'Igammac',
  igammaGradA: 'IgammaGradA',
  polygamma: 'Polygamma',
  zeta: 'Zeta',
  equal: 'Equal',
  notEqual: 'NotEqual',
  less: 'Less',
  lessEqual: 'LessEqual',
  and: onBool('LogicalAnd', 'BitwiseAnd'),
  or: onBool('LogicalOr', 'BitwiseOr'),
  xor: onBool('NotEqual', 'BitwiseXor'),
  leftShift: 'LeftShift',
  rightShift: 'RightShift',
  select: 'SelectV2',
  betainc: 'Betainc',
};

/** Applies a scalar function by TensorFlow's op of the same meaning. */
export function applyScalar(fn: ScalarFunction, operands: readonly Tensor[], result?: PlainDType): Tensor {
  if (fn === 'cast') return operands[0].cast(result as PlainDType);
  if (fn === 'complex') return complex(operands[0], operands[1]);
  const [choice, dtype] = [SCALAR_OPS[fn], operands[operands.length - 1].dtype as PlainDType];
  const call = rawOps[typeof choice === 'string' ? choice : choice(dtype)];
  const { signature } = call.op;
  const typed = signature.kindOf('Tout') && { Tout: realDType(dtype) };
  return (call as (args: object) => Tensor)({ ...signature.name(operands, {}), ...typed });
}
