import { TensorloomError, isComplex, isInexact, type ScalarFunction, type Tensor } from '@tensorloom/core';
import { complex, math, rawOps, where, zerosLike } from '@tensorloom/ops';
import { NOT_DIFFERENTIABLE, type Gradient, type GradientRule, type Keeps } from '../registry.ts';
import { sumLike } from './broadcasting.ts';

/** `dz` is the gradient of the result `z`. Each partial is in the broadcast shape. */
type PartialRule = (dz: Tensor, operands: readonly Tensor[], z: Tensor) => Gradient;

interface ScalarRule {
  readonly keeps: Keeps;
  /** One for each operand, or null where it is not differentiable. */
  readonly partials: readonly (PartialRule | null)[];
}

/** TensorFlow's convention for complex numbers: the gradient is multiplied by the conjugate of the derivative. */
export const conjugate = (x: Tensor): Tensor => (isComplex(x.dtype) ? x.conj() : x);

const times = (dz: Tensor, derivative: Tensor): Tensor => dz.multiply(conjugate(derivative));
const over = (dz: Tensor, inverse: Tensor): Tensor => dz.divide(conjugate(inverse));
const oneMinus = (x: Tensor): Tensor => math.subtract(1, x);

function fromInput(rule: (dz: Tensor, x: Tensor) => Tensor): ScalarRule {
  return { keeps: 'inputs', partials: [(dz, [x]) => rule(dz, x)] };
}

function fromOutput(rule: (dz: Tensor, z: Tensor) => Tensor): ScalarRule {
  return { keeps: 'outputs', partials: [(dz, _, z) => rule(dz, z)] };
}

function rule(keeps: Keeps, ...partials: (PartialRule | null)[]): ScalarRule {
  return { keeps, partials };
}

const TWO_OVER_ROOT_PI = 2 / Math.sqrt(Math.PI);
const gaussian = (x: Tensor): Tensor => x.square().negative().exp();

/** The derivative of `igamma` by `x`. */
function gammaDensity(a: Tensor, x: Tensor): Tensor {
  return math.xlogy(a.subtract(1), x).subtract(x).subtract(math.lgamma(a)).exp();
}

function besselI1eSlope(x: Tensor, z: Tensor): Tensor {
  const atZero = x.equal(0);
  const safe = where(atZero, 1, x);
  return where(atZero, 0.5, math.besselI0e(x).subtract(z.multiply(safe.sign().add(safe.reciprocal()))));
}

function powerByBase(dz: Tensor, [x, y]: readonly Tensor[]): Tensor {
  // x ** 0 is flat, even at x = 0, where x ** -1 is infinite.
  return times(dz, y.multiply(x.pow(where(y.equal(0), 1, y.subtract(1)))));
}

function powerByExponent(dz: Tensor, [x]: readonly Tensor[], z: Tensor): Tensor {
  const hasLogarithm = isComplex(x.dtype) ? x.notEqual(0) : x.greater(0);
  return times(dz, z.multiply(where(hasLogarithm, x, 1).log()));
}

function betaDensity(a: Tensor, b: Tensor, x: Tensor): Tensor {
  const logBeta = math
    .lgamma(a)
    .add(math.lgamma(b))
    .subtract(math.lgamma(a.add(b)));
  return math
    .xlog1py(b.subtract(1), x.negative())
    .add(math.xlogy(a.subtract(1), x))
    .subtract(logBeta)
    .exp();
}

const SCALAR_RULES: Readonly<Record<ScalarFunction, ScalarRule | null>> = {
  negative: rule('nothing', (dz) => dz.negative()),
  abs: fromInput((dz, x) => (isComplex(x.dtype) ? dz.cast(x.dtype) : dz).multiply(x.sign())),
  sign: rule('nothing', (dz) => zerosLike(dz)),
  floor: null,
  ceil: null,
  round: null,
  sqrt: fromOutput((dz, z) => over(dz.multiply(0.5), z)),
  rsqrt: fromOutput((dz, z) => times(dz.multiply(-0.5), z.square().multiply(z))),
  exp: fromOutput(times),
  expm1: fromInput((dz, x) => times(dz, x.exp())),
  log: fromInput(over),
  log1p: fromInput((dz, x) => over(dz, x.add(1))),
  sigmoid: fromOutput((dz, z) => times(dz, z.multiply(oneMinus(z)))),
  sin: fromInput((dz, x) => times(dz, x.cos())),
  cos: fromInput((dz, x) => times(dz, x.sin()).negative()),
  tan: fromOutput((dz, z) => times(dz, z.square().add(1))),
  asin: fromInput((dz, x) => over(dz, oneMinus(x.square()).sqrt())),
  acos: fromInput((dz, x) => over(dz, oneMinus(x.square()).sqrt()).negative()),
  atan: fromInput((dz, x) => over(dz, x.square().add(1))),
  sinh: fromInput((dz, x) => times(dz, math.cosh(x))),
  cosh: fromInput((dz, x) => times(dz, math.sinh(x))),
  tanh: fromOutput((dz, z) => times(dz, oneMinus(z.square()))),
  asinh: fromOutput((dz, z) => over(dz, math.cosh(z))),
  acosh: fromOutput((dz, z) => over(dz, math.sinh(z))),
  atanh: fromInput((dz, x) => over(dz, oneMinus(x.square()))),
  erf: fromInput((dz, x) => dz.multiply(gaussian(x).multiply(TWO_OVER_ROOT_PI))),
  erfc: fromInput((dz, x) => dz.multiply(gaussian(x).multiply(-TWO_OVER_ROOT_PI))),
  erfinv: fromOutput((dz, z) => dz.multiply(z.square().exp().divide(TWO_OVER_ROOT_PI))),
  ndtri: fromOutput((dz, z) =>
    dz.multiply(
      z
        .square()
        .multiply(0.5)
        .exp()
        .multiply(Math.sqrt(2 * Math.PI)),
    ),
  ),
  lgamma: fromInput((dz, x) => dz.multiply(math.digamma(x))),
  digamma: fromInput((dz, x) => dz.multiply(math.polygamma(1, x))),
  besselI0e: rule('both', (dz, [x], z) => dz.multiply(math.besselI1e(x).subtract(x.sign().multiply(z)))),
  besselI1e: rule('both', (dz, [x], z) => dz.multiply(besselI1eSlope(x, z))),
  not: null,
  populationCount: null,
  real: rule('nothing', (dz) => complex(dz, 0)),
  imag: rule('nothing', (dz) => complex(0, dz)),
  cast: rule('nothing', (dz, [x]) => (isInexact(x.dtype) ? dz.cast(x.dtype) : null)),

  add: rule(
    'nothing',
    (dz) => dz,
    (dz) => dz,
  ),
  subtract: rule(
    'nothing',
    (dz) => dz,
    (dz) => dz.negative(),
  ),
  multiply: rule(
    'inputs',
    (dz, [, y]) => times(dz, y),
    (dz, [x]) => times(dz, x),
  ),
  divide: rule(
    'both',
    (dz, [, y]) => over(dz, y),
    (dz, [, y], z) => times(dz, z.divide(y)).negative(),
  ),
  floorDivide: null,
  floorMod: rule(
    'inputs',
    (dz) => dz,
    (dz, [x, y]) => dz.multiply(x.floordiv(y)).negative(),
  ),
  truncateMod: rule(
    'both',
    (dz) => dz,
    (dz, [x, y], z) => dz.multiply(z.subtract(x).divide(y).round()),
  ),
  pow: rule('both', powerByBase, powerByExponent),
  atan2: rule(
    'inputs',
    (dz, [y, x]) => dz.multiply(x.divide(x.square().add(y.square()))),
    (dz, [y, x]) => dz.multiply(y.divide(x.square().add(y.square()))).negative(),
  ),
  maximum: rule(
    'inputs',
    (dz, [x, y]) => where(x.greaterEqual(y), dz, 0),
    (dz, [x, y]) => where(x.greaterEqual(y), 0, dz),
  ),
  minimum: rule(
    'inputs',
    (dz, [x, y]) => where(x.lessEqual(y), dz, 0),
    (dz, [x, y]) => where(x.lessEqual(y), 0, dz),
  ),
  nextAfter: rule(
    'nothing',
    (dz) => dz,
    (dz) => zerosLike(dz),
  ),
  igamma: rule(
    'inputs',
    (dz, [a, x]) => dz.multiply(rawOps.IgammaGradA({ a, x })),
    (dz, [a, x]) => dz.multiply(gammaDensity(a, x)),
  ),
  igammac: rule(
    'inputs',
    (dz, [a, x]) => dz.multiply(rawOps.IgammaGradA({ a, x })).negative(),
    (dz, [a, x]) => dz.multiply(gammaDensity(a, x)).negative(),
  ),
  igammaGradA: rule('inputs', noClosedForm, (dz, [a, x]) =>
    dz.multiply(gammaDensity(a, x)).multiply(x.log().subtract(math.digamma(a))),
  ),
  polygamma: rule('inputs', null, (dz, [n, x]) => dz.multiply(math.polygamma(n.add(1), x))),
  zeta: rule('inputs', null, (dz, [x, q]) => dz.multiply(x.multiply(math.zeta(x.add(1), q))).negative()),
  equal: null,
  notEqual: null,
  less: null,
  lessEqual: null,
  and: null,
  or: null,
  xor: null,
  leftShift: null,
  rightShift: null,
  complex: rule(
    'nothing',
    (dz) => dz.real(),
    (dz) => dz.imag(),
  ),

  select: rule(
    'inputs',
    null,
    (dz, [condition]) => where(condition, dz, 0),
    (dz, [condition]) => where(condition, 0, dz),
  ),
  betainc: rule('inputs', null, null, (dz, [a, b, x]) => dz.multiply(betaDensity(a, b, x))),
};

function noClosedForm(): never {
  throw new TensorloomError(
    'Unimplemented',
    "a second derivative of igamma by 'a' has no closed form. Use stopGradient on 'a'.",
  );
}

/** The rule of an op that applies one scalar function to its broadcast inputs. */
export function scalarRule(fn: ScalarFunction): GradientRule {
  const entry = SCALAR_RULES[fn];
  if (entry === null) return NOT_DIFFERENTIABLE;
  return {
    keeps: entry.keeps,
    backward: ({ inputs, outputs: [z], gradients: [dz], wanted }) =>
      inputs.map((input, index) => {
        const partial = wanted[index] ? entry.partials[index]?.(dz as Tensor, inputs, z) : null;
        return partial && inputs.length > 1 ? sumLike(partial, input) : (partial ?? null);
      }),
  };
}
