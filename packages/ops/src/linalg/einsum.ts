import {
  Tensor,
  UNKNOWN_DIM,
  allAxes,
  attributeTo,
  invalidArgument,
  sizeOf,
  toTensor,
  type TensorLike,
} from '@tensorloom/core';
import { distinctAxes } from '../base/shapes.ts';
import {
  ELLIPSIS,
  extentsOf,
  formatEquation,
  outputShape,
  parseEquation,
  type Equation,
  type Extents,
} from './einsum-equation.ts';
import { Einsum } from './einsum-op.ts';
import { toTensorPair } from './matrices.ts';

/** What an extent that a trace does not know is taken for, when an order is chosen. */
const ASSUMED_EXTENT = 32;

function sizeOfTerm(term: string, { letters, ellipsis }: Extents): number {
  const extents = [...new Set(term)].map((label) => (label === ELLIPSIS ? sizeOf(ellipsis) : letters.get(label)));
  return sizeOf(extents.map((extent = UNKNOWN_DIM) => (extent === UNKNOWN_DIM ? ASSUMED_EXTENT : extent)));
}

interface Step {
  readonly pair: readonly [number, number];
  /** The labels that the pair's product must keep. */
  readonly result: string;
}

/** The pair whose product frees the most memory, and among equals takes the fewest multiplications. */
function bestStep({ terms, output }: Equation, extents: Extents): Step {
  const size = (term: string): number => sizeOfTerm(term, extents);
  const candidates = terms.flatMap((second, j) =>
    terms.slice(0, j).map((first, i) => {
      const needed = ELLIPSIS + output + terms.filter((_, other) => other !== i && other !== j).join('');
      const result = [...new Set(first + second)].filter((label) => needed.includes(label)).join('');
      const growth = size(result) - size(first) - size(second);
      return { pair: [i, j] as const, result, growth, work: size(first + second) };
    }),
  );
  return candidates.sort((a, b) => a.growth - b.growth || a.work - b.work)[0];
}

function contractInPairs(equation: Equation, operands: readonly Tensor[]): Tensor {
  if (operands.length <= 2) return Einsum({ inputs: operands, equation: formatEquation(equation) });
  const extents = extentsOf(
    equation,
    operands.map((x) => x.staticShape),
  );
  outputShape(equation, extents);
  const { pair, result } = bestStep(equation, extents);
  const others = <Item>(items: readonly Item[]): Item[] => items.filter((_, index) => !pair.includes(index));
  const step = { terms: pair.map((index) => equation.terms[index]), output: result };
  const product = contractInPairs(
    step,
    pair.map((index) => operands[index]),
  );
  return contractInPairs({ ...equation, terms: [...others(equation.terms), result] }, [...others(operands), product]);
}

/**
 * A sum of products in Einstein notation, as in `einsum('bij,bjk->bik', a, b)`. It takes any number of operands, '...'
 * for axes that broadcast, and repeated letters for diagonals.
 */
export function einsum(equation: string, ...operands: TensorLike[]): Tensor {
  try {
    const dtype = operands.find((operand) => operand instanceof Tensor)?.dtype;
    return contractInPairs(
      parseEquation(equation, operands.length),
      operands.map((each) => toTensor(each, dtype)),
    );
  } catch (error) {
    throw attributeTo('einsum', error);
  }
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

type Axes = number | readonly number[];

function pairedAxes(axes: number | readonly [Axes, Axes], ranks: readonly number[]): number[][] {
  if (typeof axes === 'number') {
    if (Number.isInteger(axes) && axes >= 0 && axes <= Math.min(...ranks)) {
      return [allAxes(axes).map((axis) => ranks[0] - axes + axis), allAxes(axes)];
    }
    throw invalidArgument(`axes must be a count from 0 to ${Math.min(...ranks)}, got ${axes}.`, 'tensordot');
  }
  const lists = Array.isArray(axes) ? axes.map((each: Axes) => [each].flat()) : [];
  if (lists.length === 2 && lists[0].length === lists[1].length) {
    return lists.map((list, side) => distinctAxes(list, ranks[side]));
  }
  throw invalidArgument(`axes must be two lists of one length, got ${JSON.stringify(axes)}.`, 'tensordot');
}

/** Sums products over the last `axes` axes of `a` and the first of `b`, or over a list of axes for each. */
export function tensordot(a: TensorLike, b: TensorLike, axes: number | readonly [Axes, Axes]): Tensor {
  const [left, right] = toTensorPair(a, b);
  if (left.rank + right.rank > LETTERS.length) {
    throw invalidArgument(`the ranks may sum to ${LETTERS.length}, got ${left.rank} and ${right.rank}.`, 'tensordot');
  }
  const [leftAxes, rightAxes] = pairedAxes(axes, [left.rank, right.rank]);
  const first = LETTERS.slice(0, left.rank);
  const second = allAxes(right.rank).map((axis) => LETTERS[leftAxes[rightAxes.indexOf(axis)] ?? left.rank + axis]);
  return Einsum({
    inputs: [left, right],
    equation: `${first},${second.join('')}->${freeLabels(first, second.join(''))}`,
  });
}

function freeLabels(first: string, second: string): string {
  return [...first, ...second].filter((label) => first.includes(label) !== second.includes(label)).join('');
}
