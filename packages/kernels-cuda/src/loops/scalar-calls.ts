// The C++ for each scalar function.
import { isComplex, isHalf, isInteger, type Loop, type PlainDType, type ScalarFunction } from '@tensorloom/core';
import { STORED, laneOf } from '../program/c-types.ts';
import type { Site } from '../program/program.ts';

export interface ScalarCall {
  readonly fn: ScalarFunction;
  readonly args: readonly string[];
  /** The dtype of the last argument. */
  readonly operand: PlainDType;
  readonly result: PlainDType;
}

/** The result is converted to its lane afterwards. */
type Rule = (call: ScalarCall) => string;

const named =
  (name: string): Rule =>
  ({ args }) =>
    `${name}(${args.join(', ')})`;
const infix =
  (operator: string): Rule =>
  ({ args }) =>
    args.join(` ${operator} `);
const sameName: Rule = (call) => named(call.fn)(call);
const special: Rule = (call) => named(`special::${call.fn}`)(call);
const inexact: Rule = (call) =>
  isComplex(call.operand)
    ? `complex::${call.fn}(${call.args.map((arg) => `c128(${arg})`).join(', ')})`
    : sameName(call);

const RULES: Readonly<Record<ScalarFunction, Rule>> = {
  negative: sameName,
  abs: named('magnitude'),
  sign: named('signum'),
  floor: sameName,
  ceil: sameName,
  round: named('rint'),
  sqrt: inexact,
  rsqrt: inexact,
  exp: inexact,
  expm1: inexact,
  log: inexact,
  log1p: inexact,
  sigmoid: inexact,
  sin: inexact,
  cos: inexact,
  tan: inexact,
  asin: inexact,
  acos: inexact,
  atan: inexact,
  sinh: inexact,
  cosh: inexact,
  tanh: inexact,
  asinh: inexact,
  acosh: inexact,
  atanh: inexact,
  erf: sameName,
  erfc: sameName,
  erfinv: sameName,
  ndtri: ({ args }) => `normcdfinv(double(${args[0]}))`,
  lgamma: ({ args }) => `lgamma(double(${args[0]}))`,
  digamma: special,
  besselI0e: special,
  besselI1e: special,
  not: named('invert'),
  populationCount: sameName,
  real: named('realPart'),
  imag: named('imaginaryPart'),
  cast({ args, result }) {
    const converted = `convert<${laneOf(result)}>(${args[0]})`;
    return isHalf(result) ? `widen(narrow<${STORED[result]}>(${converted}))` : converted;
  },
  add: sameName,
  subtract: sameName,
  multiply: sameName,
  divide: infix('/'),
  floorDivide: ({ args }) => `floor(${args.join(' / ')})`,
  floorMod: sameName,
  truncateMod: named('fmod'),
  pow: inexact,
  atan2: sameName,
  maximum: sameName,
  minimum: sameName,
  nextAfter: (call) => named(`nextAfter<${call.operand === 'float32' ? 'i32' : 'i64'}>`)(call),
  igamma: special,
  igammac: special,
  igammaGradA: special,
  polygamma: special,
  zeta: special,
  equal: infix('=='),
  notEqual: infix('!='),
  less: infix('<'),
  lessEqual: infix('<='),
  and: infix('&'),
  or: infix('|'),
  xor: infix('^'),
  leftShift: sameName,
  rightShift: sameName,
  complex: named('makeComplex'),
  select: ({ args }) => `${args[0]} ? ${args[1]} : ${args[2]}`,
  betainc: special,
};

const byZero = (): string => 'an integer divisor must not be 0, got a division by zero. Cast to a float dtype first.';

const INTEGER_FAILURES: Readonly<Partial<Record<ScalarFunction, Site['describe']>>> = {
  divide: byZero,
  floorDivide: byZero,
  floorMod: byZero,
  truncateMod: byZero,
  pow: (exponent) => `an integer exponent must not be negative, got ${exponent}. Cast to a float dtype first.`,
};

/** The message for a function that can fail. */
export function failureOf(fn: ScalarFunction, result: PlainDType): Site['describe'] | undefined {
  return isInteger(result) ? INTEGER_FAILURES[fn] : undefined;
}

export function canFail({ instructions }: Loop): boolean {
  return instructions.some((each) => each.op === 'apply' && failureOf(each.fn, each.dtype) !== undefined);
}

export function headerFor({ instructions }: Loop): string {
  return instructions.some((each) => each.op === 'apply' && RULES[each.fn] === special) ? 'special.cuh' : 'scalar.cuh';
}

/** `site` is given for a function that can fail. */
export function scalarCall(call: ScalarCall, site?: string): string {
  if (site !== undefined) return `integer::${call.fn}(${[...call.args, site].join(', ')})`;
  return `${laneOf(call.result)}(${RULES[call.fn](call)})`;
}
