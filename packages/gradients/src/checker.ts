import {
  Tensor,
  TensorloomError,
  checkOptions,
  constant,
  formatType,
  invalidArgument,
  isComplex,
  isInexact,
  tensorsIn,
  withoutRecording,
} from '@tensorloom/core';
import { identity } from '@tensorloom/ops';
import type { Structure } from './sources.ts';
import { jvp, vjp } from './transforms.ts';

type FlatFunction = (inputs: Tensor[]) => Tensor[];

export interface CheckOptions {
  /** Check derivatives up to this order. 1 by default. */
  readonly order?: number;
  /** Both by default. */
  readonly modes?: readonly ('reverse' | 'forward')[];
  /** The step of the central differences. 1e-5 by default. */
  readonly step?: number;
  /** The error allowed, as a share of the derivative's size or of 1, whichever is more. 1e-6 by default. */
  readonly tolerance?: number;
}

function checkPrecision(inputs: readonly Tensor[], caller: string): void {
  const narrow = inputs.find((input) => !(input instanceof Tensor) || !['float64', 'complex128'].includes(input.dtype));
  if (narrow === undefined) return;
  const got = narrow instanceof Tensor ? formatType(narrow.type) : typeof narrow;
  throw invalidArgument(
    `each input must be float64 or complex128, got ${got}. In less precision, differences are noise.`,
    caller,
  );
}

function partsOf(tensor: Tensor): Float64Array {
  return tensor.cast(isComplex(tensor.dtype) ? 'complex128' : 'float64').data() as Float64Array;
}

function like(tensor: Tensor, parts: Float64Array): Tensor {
  return constant(parts, { dtype: tensor.dtype, shape: tensor.shape });
}

/** Directions in [-1, 1] that are the same in every run, and leave the user's random state alone. */
function directionSource(): (tensor: Tensor) => Tensor {
  let state = 1;
  const next = (): number => (state = (state * 48271) % 0x7fffffff) / 0x40000000 - 1;
  return (tensor) => like(tensor, partsOf(tensor).map(next));
}

function dot(a: readonly Tensor[], b: readonly Tensor[]): number {
  return a.reduce((total, tensor, index) => {
    const other = partsOf(b[index]);
    return partsOf(tensor).reduce((sum, part, position) => sum + part * other[position], total);
  }, 0);
}

function centralDifference(fn: FlatFunction, inputs: Tensor[], directions: readonly Tensor[], step: number): Tensor[] {
  const [ahead, behind] = [step, -step].map((distance) =>
    fn(inputs.map((x, index) => x.add(directions[index].multiply(distance)))),
  );
  return ahead.map((y, index) => y.subtract(behind[index]).divide(2 * step));
}

/** The gradient of the sum of `fn`'s result by central differences, one element at a time. It is slow, and for tests. */
export function numericalGradient(fn: (x: Tensor) => Tensor, x: Tensor): Tensor {
  checkPrecision([x], 'numericalGradient');
  const parts = partsOf(x);
  const totalAt = (index: number, value: number): number =>
    fn(like(x, parts.with(index, value)))
      .reduceSum()
      .real()
      .item();
  const slopes = parts.map((part, index) => {
    const step = 1e-4 * (Math.abs(part) || 1);
    return (totalAt(index, part + step) - totalAt(index, part - step)) / (2 * step);
  });
  return like(x, slopes);
}

/**
 * Compares the derivatives of `fn` at `inputs` with central differences, along a random direction for each input. It
 * throws if they differ, and otherwise gives the greatest relative error.
 */
export function checkGradients(
  fn: (...inputs: Tensor[]) => Structure<Tensor>,
  inputs: readonly Tensor[],
  options?: CheckOptions,
): number {
  const given = checkOptions('checkGradients', options, ['order', 'modes', 'step', 'tolerance']);
  const { order = 1, modes = ['reverse', 'forward'], step = 1e-5, tolerance = 1e-6 } = given;
  checkPrecision(inputs, 'checkGradients');
  if (
    !Number.isInteger(order) ||
    order < 1 ||
    modes.length === 0 ||
    modes.some((mode) => mode !== 'reverse' && mode !== 'forward')
  ) {
    throw invalidArgument(
      `order must be at least 1 and modes 'reverse' or 'forward', got ${order} and [${modes.join()}].`,
      'checkGradients',
    );
  }
  const direction = directionSource();
  let worst = 0;

  const compare = (got: number, expected: number, what: string): void => {
    const error = Math.abs(got - expected) / Math.max(Math.abs(expected), 1);
    worst = Math.max(worst, error);
    if (error <= tolerance) return;
    const reason = `${what} must match its finite difference, got ${got} against ${expected}.`;
    throw new TensorloomError('FailedPrecondition', reason, { op: 'checkGradients' });
  };

  const check = (flat: FlatFunction, at: Tensor[], path: readonly string[]): void => {
    const weights = flat(at).map(direction);
    const pulled = modes.includes('reverse') ? vjp(flat, at).pullBack(weights) : undefined;
    at.forEach((input, moved) => {
      const tangents = at.map((x, index) => (index === moved ? direction(input) : like(x, partsOf(x).fill(0))));
      const expected = dot(centralDifference(flat, at, tangents, step), weights);
      for (const mode of modes) {
        const got =
          mode === 'reverse' ? dot(pulled as Tensor[], tangents) : dot(jvp(flat, at, tangents).tangent, weights);
        compare(got, expected, `the ${[mode, ...path].join('-over-')} derivative by input ${moved}`);
      }
    });
    if (path.length + 1 === order) return;
    // The weights and tangents become inputs too, so that each rule is differentiated by its upstream gradient as well.
    const split = (all: Tensor[]): [Tensor[], Tensor[]] => [all.slice(0, at.length), all.slice(at.length)];
    for (const mode of modes) {
      const derivative: FlatFunction = (all) => {
        const [primals, vectors] = split(all);
        return mode === 'forward'
          ? jvp(flat, primals, vectors).tangent
          : vjp(flat, primals).pullBack(vectors).map(identity);
      };
      check(derivative, [...at, ...(mode === 'forward' ? at.map(direction) : weights)], [mode, ...path]);
    }
  };

  const flat: FlatFunction = (all) => tensorsIn(fn(...all)).filter(({ dtype }) => isInexact(dtype));
  withoutRecording(() => check(flat, inputs.map(identity), []));
  return worst;
}
