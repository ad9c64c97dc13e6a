import {
  INTEGER,
  PLAIN,
  REAL,
  SCALAR_FUNCTIONS,
  bytesOf,
  decodeData,
  integerRange,
  isFloat,
  isInteger,
} from '@tensorloom/core';
import { describe, expect, it } from 'vitest';
import { cpuBackend } from '../../src/index.ts';
import { Random } from './random-loop.ts';
import { EXACT_FUNCTIONS, firstDifference } from './reference.ts';
import { Sketch, applyTo } from './sketch.ts';

const SPECIAL = [0, -0, 1, -1, 0.5, -0.5, 2, -2, 2.5, 3, -3, 1e-30, -1e-30, 1e30, -1e30, Infinity, -Infinity, NaN];

function edgesOf(dtype) {
  if (dtype === 'bool') return [false, true];
  if (isFloat(dtype))
    return [...SPECIAL, 1.5, 127.9, -128.9, 255.5, 65519, 65520, 6e-8, 2 ** 31, 2 ** 63, -(2 ** 63), 2 ** 64];
  const [least, greatest] = integerRange(dtype);
  return [least, least + 1n, -7n, -1n, 0n, 1n, 2n, 7n, 9n, 33n, 70n, greatest - 1n, greatest].filter((x) => x >= least);
}

/** Every choice of one value from each list, as one list for each operand. */
function combinations(lists) {
  const tuples = lists.reduce((sofar, list) => sofar.flatMap((tuple) => list.map((x) => [...tuple, x])), [[]]);
  return lists.map((_, i) => tuples.map((tuple) => tuple[i]));
}

function erfSeries(x) {
  let sum = -0;
  for (let n = 0, term = x; n < 200; term *= (2 * x * x) / (2 * ++n + 1)) sum += term;
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

function erfc(x) {
  if (x < -2) return 2 - erfc(-x);
  if (x < 2) return 1 - erfSeries(x);
  let fraction = x;
  for (let n = 200; n > 0; n--) fraction = x + n / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

const named = (names) => Object.fromEntries(names.map((name) => [name, Math[name]]));

const UNARY = {
  ...named(['exp', 'expm1', 'log', 'log1p', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan']),
  ...named(['sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh']),
  rsqrt: (x) => 1 / Math.sqrt(x),
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
};
const FLOAT32_UNARY = { ...UNARY, erf: (x) => (Math.abs(x) < 2 ? erfSeries(x) : 1 - erfc(x)), erfc };

const FORMATS = {
  float32: { round: Math.fround, mantissa: 23, exponent: 127 },
  float64: { round: (x) => x, mantissa: 52, exponent: 1023 },
};

function samples(dtype) {
  const { round, exponent } = FORMATS[dtype];
  const random = new Random(7);
  const draw = (at) => Array.from({ length: 3000 }, () => at(2 * random.next() - 1) * random.pick([1, -1]));
  const overflow = (exponent + 1) * Math.LN2;
  return [
    ...SPECIAL,
    ...[1, 4, 12, overflow, 2e6].flatMap((scale) => draw((u) => u * scale)),
    ...draw((u) => 2 ** (u * (exponent - 2))),
    ...draw((u) => overflow + 2 * u),
    ...draw((u) => 1 + u / 100),
    ...draw((u) => (Math.round(u * 1e5) * Math.PI) / 2),
  ].map(round);
}

/** In units in the last place. Zeros must have the right sign, and results too small to be normal may be flushed. */
function errorOf(actual, exact, dtype) {
  const { round, mantissa, exponent } = FORMATS[dtype];
  if (Object.is(actual, round(exact))) return 0;
  if (exact !== 0 && actual === 0 && Math.abs(exact) < 1.001 * 2 ** (1 - exponent)) return 0;
  if (exact === 0 || !Number.isFinite(actual - exact)) return Infinity;
  return Math.abs(actual - exact) / 2 ** (Math.floor(Math.log2(Math.abs(exact))) - mantissa);
}

function expectWithin(ulps, fn, dtype, reference, ...operands) {
  const errors = applyTo(fn, dtype, ...operands).map((actual, i) => {
    const args = operands.map((values) => values[i]);
    return { args, actual, error: errorOf(actual, reference(...args), dtype) };
  });
  const worst = errors.reduce((a, b) => (b.error > a.error ? b : a));
  expect(worst.error, `${fn}(${worst.args}) gave ${worst.actual}`).toBeLessThanOrEqual(ulps);
}

// C and TensorFlow make these 1, where JavaScript has NaN.
const pow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

const EULER = 0.5772156649015329;

// Closed forms, and for Bessel functions and the gradient the values of Abramowitz and Stegun.
const KNOWN_VALUES = [
  ['erf', [1], erfSeries(1)],
  ['erfc', [5], erfc(5)],
  ['erfinv', [erfSeries(0.75)], 0.75],
  ['erfinv', [1e-20], (1e-20 * Math.sqrt(Math.PI)) / 2],
  ['erfinv', [-1], -Infinity],
  ['erfinv', [2], NaN],
  ['ndtri', [erfc(Math.SQRT1_2) / 2], -1],
  ['ndtri', [1], Infinity],
  ['lgamma', [6], Math.log(120)],
  ['lgamma', [-1], Infinity],
  ['digamma', [1], -EULER],
  ['digamma', [0], NaN],
  ['besselI0e', [1], 0.4657596075936404],
  ['besselI1e', [-1], -0.2079104153497084],
  ['igamma', [1, 2], 1 - Math.exp(-2)],
  ['igamma', [-1, 2], NaN],
  ['igammac', [2, 3], 4 * Math.exp(-3)],
  ['igammaGradA', [1, 1], -EULER / Math.E - 0.2193839343955203],
  ['polygamma', [1, 1], Math.PI ** 2 / 6],
  ['zeta', [4, 1], Math.PI ** 4 / 90],
  ['zeta', [1, 1], Infinity],
  ['zeta', [2, Infinity], 0],
  ['polygamma', [1, Infinity], 0],
  ['ndtri', [-1], NaN],
  ['betainc', [2, 1, 0.25], 0.0625],
  ['betainc', [2, 1, 1.5], NaN],
  ['atan2', [-1, -1], -0.75 * Math.PI],
];

const complex = (real, imag) => ({ real, imag });
const times = (a, b) => complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real);

function expectNear(actual, expected, tolerance) {
  const distance = Math.hypot(actual.real - expected.real, actual.imag - expected.imag);
  expect(distance).toBeLessThanOrEqual(tolerance * Math.hypot(expected.real, expected.imag));
}

export function describeFunctions() {
  describe('scalar functions', () => {
    it.each(Object.entries(SCALAR_FUNCTIONS))('%s exists for each of its dtypes', (fn, { arity, dtypes, result }) => {
      for (const dtype of dtypes) {
        const operands = Array.from({ length: arity }, (_, i) => ({
          dtype: fn === 'select' && i === 0 ? 'bool' : dtype,
          repeated: false,
        }));
        for (const to of result ? [result(dtype)] : PLAIN) {
          expect(cpuBackend.compileElementwise({ label: fn, fn, operands, result: to })).toBeTypeOf('function');
        }
      }
    });

    it.each([...Object.keys(EXACT_FUNCTIONS), 'pow'])('%s is exact at the edges of each dtype', (fn) => {
      const { arity, dtypes } = SCALAR_FUNCTIONS[fn];
      for (const dtype of fn === 'pow' ? INTEGER : dtypes.filter((name) => !name.startsWith('complex'))) {
        const types = Array.from({ length: arity }, (_, i) => (fn === 'select' && i === 0 ? 'bool' : dtype));
        const lists = types.map(edgesOf);
        if (isInteger(dtype) && /divide|mod/i.test(fn)) lists[1] = lists[1].filter((x) => x !== 0n);
        if (fn === 'pow') lists[1] = lists[1].filter((x) => x >= 0n);
        const operands = combinations(lists);
        const sketch = new Sketch({ columns: [operands[0].length] });
        sketch.store(sketch.apply(fn, ...operands.map((values, i) => sketch.load(values, types[i]))));
        expect(firstDifference(sketch), dtype).toBeUndefined();
      }
    });

    it.each([...REAL, 'bool'])('casts the edges of %s to every real dtype', (from) => {
      const sketch = new Sketch({ columns: [edgesOf(from).length] });
      const x = sketch.load(edgesOf(from), from);
      for (const to of [...REAL, 'bool']) sketch.store(sketch.cast(x, to));
      expect(firstDifference(sketch)).toBeUndefined();
    });

    it.each(['float16', 'bfloat16'])('widens every %s, and rounds to the nearest or the even one', (half) => {
      const every = decodeData(bytesOf(Uint16Array.from({ length: 65536 }, (_, i) => i)), half);
      const normal = Array.from(every).filter((x) => !(Math.abs(x) < 2 ** -126));
      const sketch = new Sketch({ columns: [normal.length] });
      sketch.store(sketch.cast(sketch.load(normal, half), 'float32'));
      for (const share of [0.49, 0.5, 0.51]) {
        sketch.store(sketch.cast(sketch.load(normal.map((x, i) => x + share * (normal[i + 1] - x))), half));
      }
      expect(firstDifference(sketch)).toBeUndefined();
    });

    it.each(Object.entries(FLOAT32_UNARY))('%s of float32 is within a few units in the last place', (fn, reference) => {
      expectWithin(fn === 'erfc' ? 6 : 3, fn, 'float32', reference, samples('float32'));
    });

    // One more than for float32, since the reference is itself rounded.
    it.each(Object.entries(UNARY))('%s of float64 is within a few units in the last place', (fn, reference) => {
      expectWithin(4, fn, 'float64', reference, samples('float64'));
    });

    it.each(['float32', 'float64'])('pow of %s is within one unit in the last place', (dtype) => {
      const { round } = FORMATS[dtype];
      const bases = [...SPECIAL, ...samples('float32').filter((_, i) => i % 100 === 99)].map(round);
      const exponents = [...SPECIAL, 1 / 3, 7, -5, 20.25, 1001, 8000.5, 2 ** 24].map(round);
      expectWithin(dtype === 'float32' ? 1 : 2, 'pow', dtype, pow, ...combinations([bases, exponents]));
    });

    it('atan2 of float32 is within a few units in the last place', () => {
      const some = samples('float32').filter((_, i) => i < SPECIAL.length || i % 150 === 0);
      expectWithin(3, 'atan2', 'float32', Math.atan2, ...combinations([some, some]));
    });

    it.each(['lgamma', 'digamma'])('%s of float32 is that of float64, rounded', (fn) => {
      const values = [...samples('float32'), 1 + 2 ** -23, 2 - 2 ** -23, Math.fround(1.4616321)];
      const wide = new Map(applyTo(fn, 'float64', values).map((result, i) => [values[i], result]));
      const nonzero = values.filter((x) => x !== 0);
      expectWithin(2, fn, 'float32', (x) => wide.get(x), nonzero);
    });

    it.each(['floorMod', 'truncateMod', 'floorDivide', 'divide'])('%s is exact for operands of any size', (fn) => {
      const random = new Random(3);
      const draw = (bits) => Array.from({ length: 5000 }, () => 2 ** (random.next() * bits) * random.pick([1, -1]));
      for (const [dtype, bits, convert] of [
        ['float32', 30, (x) => Math.fround(x / 1000)],
        ['int32', 31, (x) => BigInt(Math.trunc(x))],
        ['int64', 56, (x) => BigInt(Math.trunc(x))],
      ]) {
        const sketch = new Sketch({ columns: [5000] });
        sketch.store(sketch.apply(fn, ...[0, 1].map(() => sketch.load(draw(bits).map(convert), dtype))));
        expect(firstDifference(sketch), dtype).toBeUndefined();
      }
    });

    it.each(KNOWN_VALUES)('%s%j is %d', (fn, args, expected) => {
      for (const [dtype, tolerance] of [
        ['float32', 1e-6],
        ['float64', 1e-13],
      ]) {
        const [actual] = applyTo(fn, dtype, ...args.map((x) => [x]));
        if (Number.isFinite(expected) && expected !== 0)
          expect(Math.abs(actual / expected - 1)).toBeLessThan(tolerance);
        else expect(actual).toBe(expected);
      }
    });

    it('steps to the next float', () => {
      expect(applyTo('nextAfter', 'float32', [1, 1, 1], [2, 0, NaN])).toEqual([1 + 2 ** -23, 1 - 2 ** -24, NaN]);
      expect(applyTo('nextAfter', 'float64', [1], [2])).toEqual([1 + 2 ** -52]);
    });

    it.each([
      ['complex64', 1e-6],
      ['complex128', 1e-14],
    ])('of %s obey their identities', (dtype, tolerance) => {
      const of = (fn, ...args) => applyTo(fn, dtype, ...args.map((x) => [x]))[0];
      const [z, w, one] = [complex(0.25, -0.375), complex(-2, 1.5), complex(1, 0)];
      expectNear(of('exp', z), complex(Math.exp(0.25) * Math.cos(0.375), -Math.exp(0.25) * Math.sin(0.375)), tolerance);
      for (const name of ['sin', 'cos', 'tan', 'sinh', 'cosh', 'tanh'])
        expectNear(of(name, of(`a${name}`, z)), z, tolerance);
      expectNear(of('log', of('exp', z)), z, tolerance);
      for (const x of [z, w, complex(1e-12, 2e-12)]) expectNear(of('log1p', of('expm1', x)), x, tolerance);
      expectNear(times(of('rsqrt', w), w), of('sqrt', w), tolerance);
      expectNear(of('pow', z, complex(2, 0)), times(z, z), tolerance);
      expectNear(times(of('divide', z, w), w), z, tolerance);
      expectNear(of('add', of('sigmoid', w), of('sigmoid', of('negative', w))), one, tolerance);
      expect([of('multiply', z, w), of('subtract', w, one)]).toEqual([times(z, w), complex(-3, 1.5)]);
      expect([of('abs', w), of('real', w), of('imag', w)]).toEqual([2.5, -2, 1.5]);
      expect([of('equal', z, z), of('notEqual', z, z), of('select', false, z, w)]).toEqual([true, false, w]);
    });

    it('makes and casts complex numbers', () => {
      const sketch = new Sketch({});
      const z = sketch.apply('complex', sketch.constant(-2.5), sketch.constant(4));
      for (const dtype of ['complex128', 'float64', 'int8']) sketch.store(sketch.cast(z, dtype));
      sketch.store(sketch.cast(sketch.constant(3, 'uint8'), 'complex64'));
      expect(sketch.run()).toEqual([[complex(-2.5, 4)], [-2.5], [-2], [complex(3, 0)]]);
    });

    it.each(['divide', 'floorDivide', 'floorMod', 'truncateMod'])('%s refuses an integer divisor of 0', (fn) => {
      expect(() => applyTo(fn, 'int32', [1, 1], [1, 0])).toThrow(
        expect.objectContaining({
          code: 'InvalidArgument',
          message: expect.stringMatching(/^Sketch: .*division by zero/),
        }),
      );
    });

    it('refuses a negative integer exponent', () => {
      expect(() => applyTo('pow', 'int8', [2], [-3])).toThrow('an integer exponent must not be negative, got -3.');
    });
  });
}
