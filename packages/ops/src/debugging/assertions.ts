// Each assertion fails with InvalidArgument: at once, or in a traced function whenever that runs.
import {
  Tensor,
  checkOptions,
  invalidArgument,
  realDType,
  toTensor,
  type DType,
  type TensorLike,
} from '@tensorloom/core';
import { rank } from '../array/shape.ts';
import { equal, greater, greaterEqual, less, lessEqual, notEqual } from '../math/comparison.ts';
import { requireAll } from './require.ts';

export interface AssertOptions {
  /** Opens the error's reason. */
  readonly message?: string;
}

function explain(rule: string, { message }: AssertOptions): string {
  return message === undefined ? rule : `${message}: ${rule}`;
}

type Comparison = (x: TensorLike, y: TensorLike) => Tensor;
type Assertion = (x: TensorLike, y: TensorLike, options?: AssertOptions) => void;

function comparing(name: string, compare: Comparison, relation: string, other = "'y'"): Assertion {
  return (x, y, options) => {
    const rule = `each element of 'x' must be ${relation} ${other}, got one that is not.`;
    requireAll(compare(x, y), explain(rule, checkOptions(name, options, ['message'])), name);
  };
}

function signed(name: string, compare: Comparison, relation: string): (x: TensorLike, options?: AssertOptions) => void {
  const assertion = comparing(name, compare, relation, '0');
  return (x, options) => assertion(x, 0, options);
}

/** Fails unless `x == y` everywhere. Here and in the other comparisons, the two are broadcast. */
export const assertEqual = comparing('assertEqual', equal, 'equal to');
/** Fails unless `x != y` everywhere. */
export const assertNoneEqual = comparing('assertNoneEqual', notEqual, 'different from');
/** Fails unless `x < y` everywhere. */
export const assertLess = comparing('assertLess', less, 'less than');
/** Fails unless `x <= y` everywhere. */
export const assertLessEqual = comparing('assertLessEqual', lessEqual, 'at most');
/** Fails unless `x > y` everywhere. */
export const assertGreater = comparing('assertGreater', greater, 'greater than');
/** Fails unless `x >= y` everywhere. */
export const assertGreaterEqual = comparing('assertGreaterEqual', greaterEqual, 'at least');
/** Fails unless `x > 0` everywhere. */
export const assertPositive = signed('assertPositive', greater, 'greater than');
/** Fails unless `x < 0` everywhere. */
export const assertNegative = signed('assertNegative', less, 'less than');
/** Fails unless `x >= 0` everywhere. */
export const assertNonNegative = signed('assertNonNegative', greaterEqual, 'at least');
/** Fails unless `x <= 0` everywhere. */
export const assertNonPositive = signed('assertNonPositive', lessEqual, 'at most');

export interface AssertNearOptions extends AssertOptions {
  /** Each is ten times the dtype's precision by default. */
  readonly rtol?: number;
  readonly atol?: number;
}

const PRECISION: Partial<Record<DType, number>> = {
  float16: 2 ** -10,
  bfloat16: 2 ** -7,
  float32: 2 ** -23,
  float64: 2 ** -52,
};

/** Fails unless `abs(x - y) <= atol + rtol * abs(y)` everywhere. */
export function assertNear(x: TensorLike, y: TensorLike, options?: AssertNearOptions): void {
  const given = checkOptions('assertNear', options, ['message', 'rtol', 'atol']);
  const expected = toTensor(y, x instanceof Tensor ? x.dtype : undefined);
  const slack = 10 * (PRECISION[realDType(expected.dtype)] ?? 0);
  const { rtol = slack, atol = slack } = given;
  const near = expected.subtract(x).abs().lessEqual(expected.abs().multiply(rtol).add(atol));
  const rule = `'x' must be within ${atol} + ${rtol} * |y| of 'y', got an element that is not.`;
  requireAll(near, explain(rule, given), 'assertNear');
}

/** Fails unless `x` has this many dimensions. */
export function assertRank(x: TensorLike, expected: number, options?: AssertOptions): void {
  const tensor = toTensor(x);
  const found = tensor.staticShape?.length;
  const rule = `the rank must be ${expected}, got ${found ?? 'another'}.`;
  const reason = explain(rule, checkOptions('assertRank', options, ['message']));
  if (found === undefined) requireAll(rank(tensor).equal(expected), reason, 'assertRank');
  else if (found !== expected) throw invalidArgument(reason, 'assertRank');
}
