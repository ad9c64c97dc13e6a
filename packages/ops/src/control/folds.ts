// Loops over the first axis of some tensors.
import {
  UNKNOWN_DIM,
  attributeTo,
  checkOptions,
  constant,
  executingEagerly,
  invalidArgument,
  mapLeaves,
  mergeDims,
  replaceTensors,
  tensorsIn,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { ensureShape, shape } from '../array/index.ts';
import { withRankAtLeast } from '../base/shapes.ts';
import { assertEqual } from '../debugging/assertions.ts';
import { Closure } from './closures.ts';
import { whileLoop, type AsTensors } from './flow.ts';
import { TensorArray } from './tensor-array.ts';

/** Tensors in nested arrays and plain objects. */
export type Tensors = Tensor | readonly Tensors[] | { readonly [key: string]: Tensors };

const asTensors = (structure: unknown): unknown =>
  mapLeaves(structure, (leaf) => toTensor(leaf as TensorLike).operand());

/** Some tensors, read a row of each at a time. */
class Rows {
  readonly count: Tensor;
  /** -1 if a trace does not know it. */
  readonly staticCount: number;
  private readonly arrays: readonly TensorArray[];

  constructor(
    caller: string,
    private readonly elements: Tensors,
  ) {
    const tensors = tensorsIn(elements);
    try {
      if (tensors.length === 0) throw invalidArgument('the elements must hold a tensor, got none.');
      const lengths = tensors.map((tensor) => withRankAtLeast(tensor, 1, 'elements')?.[0] ?? UNKNOWN_DIM);
      this.staticCount = lengths.reduce((all, each) => mergeDims(all, each, 'the first dimensions of the elements'));
    } catch (error) {
      throw attributeTo(caller, error);
    }
    const [count, ...others] = tensors.map((tensor) => shape(tensor).gather(0));
    for (const other of others) assertEqual(count, other, { message: 'the elements must have one first dimension' });
    this.count = count;
    this.arrays = tensors.map((tensor) => new TensorArray(tensor.dtype).unstack(tensor));
  }

  at(index: TensorLike): unknown {
    return replaceTensors(
      this.elements,
      this.arrays.map((array) => array.read(index)),
    );
  }

  /** The index of the row that step `step` takes. */
  position(step: Tensor, reverse: boolean): Tensor {
    return reverse ? this.count.subtract(1).subtract(step) : step;
  }

  stack(array: TensorArray): Tensor {
    const stacked = array.stack();
    return stacked.staticShape === null ? stacked : ensureShape(stacked, stacked.shape.with(0, this.staticCount));
  }
}

const int = (value: number): Tensor => constant(value, { dtype: 'int32' });

export interface FoldOptions<State> {
  /** The first state. By default it is the first element, and the loop starts from the second. */
  readonly initializer?: State;
}

type Step = (state: never, element: never) => unknown;

function fold(
  caller: string,
  fn: Step,
  elements: Tensors,
  initializer: unknown,
  reverse: boolean,
  keep: boolean,
): unknown {
  const rows = new Rows(caller, elements);
  const first = rows.position(int(0), reverse);
  const start = initializer === undefined ? rows.at(first) : asTensors(initializer);
  const newArray = (value: Tensor): TensorArray => {
    const array = new TensorArray(value.dtype, { size: rows.count, elementShape: value.staticShape });
    return initializer === undefined ? array.write(first, value) : array;
  };
  const [, last, history] = whileLoop(
    (step) => step.less(rows.count),
    (step, state, arrays) => {
      const position = rows.position(step, reverse);
      const next = asTensors(fn(state as never, rows.at(position) as never));
      const values = tensorsIn(next);
      return [step.add(1), next, arrays.map((array, index) => array.write(position, values[index] ?? []))];
    },
    [int(initializer === undefined ? 1 : 0), start as Tensor, keep ? tensorsIn(start).map(newArray) : []],
  );
  return keep
    ? replaceTensors(
        last,
        history.map((array) => rows.stack(array)),
      )
    : last;
}

/** The state after each step of `state = fn(state, element)`, stacked. `reverse` goes from the last element. */
export function scan<Elements extends Tensors, State = Elements>(
  fn: (state: AsTensors<State>, element: AsTensors<Elements>) => unknown,
  elements: Elements,
  options?: FoldOptions<State> & { readonly reverse?: boolean },
): AsTensors<State> {
  const { initializer, reverse = false } = checkOptions('scan', options, ['initializer', 'reverse']);
  return fold('scan', fn as unknown as Step, elements, initializer, reverse, true) as never;
}

type Fold = <Elements extends Tensors, State = Elements>(
  fn: (state: AsTensors<State>, element: AsTensors<Elements>) => unknown,
  elements: Elements,
  options?: FoldOptions<State>,
) => AsTensors<State>;

function foldFunction(name: string, reverse: boolean): Fold {
  return (fn, elements, options) =>
    fold(
      name,
      fn as unknown as Step,
      elements,
      checkOptions(name, options, ['initializer']).initializer,
      reverse,
      false,
    ) as never;
}

/** The last state of `state = fn(state, element)`, from the first element to the last. */
export const foldl = foldFunction('foldl', false);
/** As `foldl`, from the last element to the first. */
export const foldr = foldFunction('foldr', true);

/** `fn` of each slice along the first axis, stacked. Where an op takes the whole batch, that is much faster. */
export function mapFn<Elements extends Tensors, Result>(
  fn: (element: AsTensors<Elements>) => Result,
  elements: Elements,
): AsTensors<Result> {
  const rows = new Rows('mapFn', elements);
  const apply = (index: TensorLike): unknown => asTensors(fn(rows.at(index) as never));
  const newArray = ({ dtype, staticShape }: Tensor): TensorArray =>
    new TensorArray(dtype, { size: rows.count, elementShape: staticShape });
  const write = (arrays: readonly TensorArray[], index: TensorLike, result: unknown): TensorArray[] =>
    tensorsIn(result).map((value, position) => arrays[position].write(index, value));

  // The arrays need the results' types first. Eagerly the first row gives them, and otherwise a trace that is thrown away.
  const runsFirst = executingEagerly() && rows.staticCount > 0;
  let sample: unknown;
  if (runsFirst) sample = apply(0);
  else void new Closure([{ dtype: 'int32', shape: [] }], ([index]) => tensorsIn((sample = apply(index))));
  const blank = tensorsIn(sample).map(newArray);
  const [, arrays] = whileLoop(
    (index) => index.less(rows.count),
    (index, written) => [index.add(1), write(written, index, apply(index))],
    [int(runsFirst ? 1 : 0), runsFirst ? write(blank, 0, sample) : blank],
  );
  return replaceTensors(
    sample,
    arrays.map((array) => rows.stack(array)),
  ) as never;
}
