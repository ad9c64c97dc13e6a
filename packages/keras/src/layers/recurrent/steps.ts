import { constant, type Tensor } from '@tensorloom/core';
import { TensorArray, ensureShape, rawOps, shape, whileLoop, zeros } from '@tensorloom/ops';
import { extentOf } from '../axes.ts';

export interface Progress {
  readonly states: readonly Tensor[];
  /** Of one step, or of all steps along a new first axis. */
  readonly outputs: readonly Tensor[];
}

export type Step = (rows: readonly Tensor[], states: readonly Tensor[]) => Progress;

function blankRow(sequence: Tensor): Tensor {
  return ensureShape(zeros(shape(sequence).get('1:'), { dtype: sequence.dtype }), sequence.shape.slice(1));
}

/**
 * Runs `step` on each row of some sequences. It differs from `scan` in telling the compiler the shape of each output
 * even where the trace does not know it, so the loop is always one step of a plan, whose body is compiled once.
 */
export function overSteps(
  sequences: readonly Tensor[],
  initial: readonly Tensor[],
  step: Step,
  direction: 'forwards' | 'backwards' = 'forwards',
): Progress {
  const count = extentOf(sequences[0], 0);
  // Only the shapes of these are used, so the compiler drops their arithmetic.
  const samples = step(sequences.map(blankRow), initial).outputs;
  const readers = sequences.map((sequence) => {
    return new TensorArray(sequence.dtype, { elementShape: sequence.shape.slice(1) }).unstack(sequence);
  });
  const layouts = samples.map((sample) => ({ element_shape: shape(sample), element_dtype: sample.dtype }));
  const blanks = layouts.map((layout) => rawOps.TensorListReserve({ ...layout, num_elements: count }));

  const [, states, lists] = whileLoop(
    (taken) => taken.less(count),
    (taken, current, written) => {
      const index = direction === 'forwards' ? taken : count.subtract(1).subtract(taken);
      const rows = readers.map((reader) => reader.read(index));
      const next = step(rows, current);
      const write = (list: Tensor, position: number): Tensor =>
        rawOps.TensorListSetItem({ input_handle: list, index, item: next.outputs[position] });
      const settled = next.states.map((state, position) => ensureShape(state, initial[position].shape));
      return [taken.add(1), settled, written.map(write)];
    },
    [constant(0, { dtype: 'int32' }), [...initial], blanks],
  );
  const outputs = lists.map((list, position) => {
    const stacked = rawOps.TensorListStack({ input_handle: list, ...layouts[position] });
    return ensureShape(stacked, [sequences[0].shape[0], ...samples[position].shape]);
  });
  return { states, outputs };
}
