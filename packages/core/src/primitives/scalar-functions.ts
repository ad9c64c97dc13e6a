import {
  BOOL,
  COMPLEX,
  FLOAT,
  INEXACT,
  INTEGER,
  NUMERIC,
  PLAIN,
  REAL,
  complexDType,
  realDType,
  type PlainDType,
} from '../tensor/dtype.ts';

export interface ScalarSignature {
  readonly arity: number;
  /** The dtypes of the operands, which all match, except that the first operand of `select` is bool. */
  readonly dtypes: readonly PlainDType[];
  /** Absent where the caller names the result's dtype. */
  readonly result?: (operand: PlainDType) => PlainDType;
}

const closed = (arity: number, dtypes: readonly PlainDType[]): ScalarSignature => ({
  arity,
  dtypes,
  result: (operand) => operand,
});

const predicate = (arity: number, dtypes: readonly PlainDType[]): ScalarSignature => ({
  arity,
  dtypes,
  result: () => 'bool',
});

const ORDERED = [...REAL, ...BOOL];
const BITS = [...INTEGER, ...BOOL];

/**
 * The functions that a fused loop can apply to each element. Every backend implements all of them, with the results
 * of TensorFlow's op of the same meaning. Integer arithmetic wraps.
 */
export const SCALAR_FUNCTIONS = {
  negative: closed(1, NUMERIC),
  abs: { arity: 1, dtypes: NUMERIC, result: realDType },
  /** NaN stays NaN. */
  sign: closed(1, REAL),
  floor: closed(1, FLOAT),
  ceil: closed(1, FLOAT),
  /** Halves go to the even neighbour. */
  round: closed(1, FLOAT),
  sqrt: closed(1, INEXACT),
  rsqrt: closed(1, INEXACT),
  exp: closed(1, INEXACT),
  expm1: closed(1, INEXACT),
  log: closed(1, INEXACT),
  log1p: closed(1, INEXACT),
  sigmoid: closed(1, INEXACT),
  sin: closed(1, INEXACT),
  cos: closed(1, INEXACT),
  tan: closed(1, INEXACT),
  asin: closed(1, INEXACT),
  acos: closed(1, INEXACT),
  atan: closed(1, INEXACT),
  sinh: closed(1, INEXACT),
  cosh: closed(1, INEXACT),
  tanh: closed(1, INEXACT),
  asinh: closed(1, INEXACT),
  acosh: closed(1, INEXACT),
  atanh: closed(1, INEXACT),
  erf: closed(1, FLOAT),
  erfc: closed(1, FLOAT),
  erfinv: closed(1, FLOAT),
  ndtri: closed(1, FLOAT),
  lgamma: closed(1, FLOAT),
  digamma: closed(1, FLOAT),
  besselI0e: closed(1, FLOAT),
  besselI1e: closed(1, FLOAT),
  /** Bitwise on integers and logical on bool, as are `and`, `or` and `xor`. */
  not: closed(1, BITS),
  populationCount: { arity: 1, dtypes: INTEGER, result: () => 'uint8' },
  real: { arity: 1, dtypes: COMPLEX, result: realDType },
  imag: { arity: 1, dtypes: COMPLEX, result: realDType },
  /** Rounds to a half type at once. Float to integer truncates and saturates, with NaN as 0. Drops an imaginary part. */
  cast: { arity: 1, dtypes: PLAIN },

  add: closed(2, NUMERIC),
  subtract: closed(2, NUMERIC),
  multiply: closed(2, NUMERIC),
  /** Truncates on integers. Here and in the next three, an integer divisor of 0 is InvalidArgument. */
  divide: closed(2, NUMERIC),
  floorDivide: closed(2, REAL),
  floorMod: closed(2, REAL),
  truncateMod: closed(2, REAL),
  /** A negative integer exponent is InvalidArgument. */
  pow: closed(2, NUMERIC),
  atan2: closed(2, FLOAT),
  /** NaN if either operand is, as is `minimum`. */
  maximum: closed(2, ORDERED),
  minimum: closed(2, ORDERED),
  nextAfter: closed(2, ['float32', 'float64']),
  igamma: closed(2, FLOAT),
  igammac: closed(2, FLOAT),
  igammaGradA: closed(2, FLOAT),
  polygamma: closed(2, FLOAT),
  zeta: closed(2, FLOAT),
  equal: predicate(2, PLAIN),
  notEqual: predicate(2, PLAIN),
  less: predicate(2, REAL),
  lessEqual: predicate(2, REAL),
  and: closed(2, BITS),
  or: closed(2, BITS),
  xor: closed(2, BITS),
  /** The distance is clamped to [0, bits - 1], as in `rightShift`. */
  leftShift: closed(2, INTEGER),
  rightShift: closed(2, INTEGER),
  complex: { arity: 2, dtypes: ['float32', 'float64'], result: complexDType },

  select: closed(3, PLAIN),
  betainc: closed(3, FLOAT),
} as const satisfies Record<string, ScalarSignature>;

export type ScalarFunction = keyof typeof SCALAR_FUNCTIONS;

/** `max` and `min` keep NaN, serve as any and all on bool, and give the dtype's extreme (or infinity) of nothing. */
export type Reduction = 'sum' | 'product' | 'max' | 'min';
