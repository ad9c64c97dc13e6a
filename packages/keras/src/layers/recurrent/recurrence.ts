// A loop over time whose steps are elementwise but for products with fixed kernels. Knowing that, its gradient is
// a second loop that repeats no product, and the gradient of each kernel is one large product over all the steps.
import { tensorsIn, type Tensor } from '@tensorloom/core';
import { GradientTape, customGradient, vjp } from '@tensorloom/gradients';
import { where } from '@tensorloom/ops';
import { asOnePlan } from '@tensorloom/ops/internal';
import { withTrailingAxes } from '../axes.ts';
import { overSteps } from './steps.ts';

/** At each step, a row of `input`, plus the product of an operand with `kernel` if there is one. */
export interface Term {
  /** Time is its first axis. */
  readonly input: Tensor;
  readonly kernel?: Tensor;
  /** What the product also reads. It has no gradient. */
  readonly keeps?: readonly Tensor[];
}

/** Gives the value of a term for this step. */
export type TermValue = (index: number, operand?: Tensor) => Tensor;

export interface RecurrenceRule {
  /** The next states. It asks for each term once and in order, and must work with a time axis in front too. */
  advance(states: readonly Tensor[], term: TermValue): Tensor[];
  /** Linear in both the operand and the kernel. The operand may have a time axis in front. */
  multiply?(operand: Tensor, kernel: Tensor, keeps?: readonly Tensor[]): Tensor;
}

export interface RecurrenceInputs {
  readonly terms: readonly Term[];
  readonly initial: readonly Tensor[];
  /** `[steps, batch]`. A step that is false leaves the states as they are. */
  readonly mask?: Tensor;
}

export interface RecurrenceResult {
  readonly states: readonly Tensor[];
  /** The first state after each step, if that was asked for. */
  readonly history?: Tensor;
}

/** The forward loop, with what the backward one reads. */
interface Trajectory extends RecurrenceResult {
  readonly sums: readonly Tensor[];
  readonly earlier: readonly Tensor[];
}

const ZERO = { unconnectedGradients: 'zero' } as const;

function productOf(rule: RecurrenceRule, { kernel, keeps }: Term, operand: Tensor): Tensor {
  return (rule.multiply as NonNullable<RecurrenceRule['multiply']>)(operand, kernel as Tensor, keeps);
}

/** The value of a term at the step whose input is `row`. */
export function termValue(rule: RecurrenceRule, term: Term, row: Tensor, operand: Tensor | undefined): Tensor {
  return operand === undefined ? row : row.add(productOf(rule, term, operand));
}

/** `next` for the samples whose step is real, and `previous` for the others. */
export function heldWhereMasked(
  mask: Tensor | undefined,
  next: readonly Tensor[],
  previous: readonly Tensor[],
): Tensor[] {
  return next.map((state, index) => (mask ? where(withTrailingAxes(mask, state.rank), state, previous[index]) : state));
}

/** The next states from the known values of the terms, and the operand that each term had. */
function replay(rule: RecurrenceRule, states: readonly Tensor[], sums: readonly Tensor[]): [Tensor[], Tensor[]] {
  const operands: Tensor[] = [];
  const next = rule.advance(states, (index, operand) => {
    if (operand !== undefined) operands[index] = operand;
    return sums[index];
  });
  return [next, operands];
}

function forward(rule: RecurrenceRule, { terms, initial, mask }: RecurrenceInputs): Trajectory {
  const sequences = [...terms.map(({ input }) => input), ...tensorsIn(mask)];
  const { states, outputs } = overSteps(sequences, initial, (rows, current) => {
    const sums: Tensor[] = [];
    const term: TermValue = (index, operand) => (sums[index] = termValue(rule, terms[index], rows[index], operand));
    const next = heldWhereMasked(rows[terms.length], rule.advance(current, term), current);
    return { states: next, outputs: [next[0], ...sums, ...current] };
  });
  const [history, ...saved] = outputs;
  const sums = terms.map(({ input, kernel }, index) => (kernel === undefined ? input : saved[index]));
  return { states, history, sums, earlier: saved.slice(terms.length) };
}

/** From the gradients of the states after a step, those of the states before it and of its terms. */
function stepBack(
  rule: RecurrenceRule,
  terms: readonly Term[],
  { sums, earlier, mask }: { sums: readonly Tensor[]; earlier: readonly Tensor[]; mask: Tensor | undefined },
  upstream: readonly Tensor[],
): [Tensor[], Tensor[]] {
  const tape = new GradientTape({ persistent: true });
  const [targets, operands] = tape.record(() => {
    tape.watch([...earlier, ...sums]);
    const [next, used] = replay(rule, earlier, sums);
    return [heldWhereMasked(mask, next, earlier), used];
  });
  const outputGradients = [...upstream];
  const bySum: Tensor[] = [];
  for (let index = terms.length - 1; index >= 0; index--) {
    bySum[index] = tape.gradient(targets, sums[index], { outputGradients, ...ZERO });
    if (operands[index] === undefined) continue;
    const product = vjp((operand: Tensor) => productOf(rule, terms[index], operand), operands[index]);
    targets.push(operands[index]);
    outputGradients.push(product.pullBack(bySum[index]));
  }
  return [tape.gradient(targets, [...earlier], { outputGradients, ...ZERO }), bySum];
}

/** The gradients of the terms' inputs, of their kernels, and of the initial states. */
function backward(
  rule: RecurrenceRule,
  { terms, mask }: RecurrenceInputs,
  { sums, earlier }: Trajectory,
  upstream: RecurrenceResult,
): Tensor[][] {
  const sequences = [...sums, ...earlier, ...tensorsIn(upstream.history), ...tensorsIn(mask)];
  // Laid out once for the products of the loop, which would otherwise each rearrange it.
  const transposed = terms.map(({ kernel }) => (kernel?.rank === 2 ? kernel.transpose() : undefined));
  const step = (
    rows: readonly Tensor[],
    [first, ...others]: readonly Tensor[],
  ): RecurrenceResult & { outputs: Tensor[] } => {
    const rest = [...rows];
    const saved = {
      sums: rest.splice(0, sums.length),
      earlier: rest.splice(0, earlier.length),
      mask: mask && rest.pop(),
    };
    const laidOut = terms.map((term, index) => ({ ...term, kernel: transposed[index]?.transpose() ?? term.kernel }));
    const [states, outputs] = stepBack(rule, laidOut, saved, [
      upstream.history ? first.add(rest[0]) : first,
      ...others,
    ]);
    return { states, outputs };
  };
  const { states, outputs: byInput } = overSteps(sequences, upstream.states, step, 'backwards');
  const [, operands] = replay(rule, earlier, sums);
  const byKernel = terms.flatMap((term, index) => {
    const product = (kernel: Tensor): Tensor => productOf(rule, { ...term, kernel }, operands[index]);
    return term.kernel === undefined ? [] : [vjp(product, term.kernel).pullBack(byInput[index])];
  });
  return [[...byInput], byKernel, [...states]];
}

/** Makes the function that runs a rule over time. An eager call of it is one plan too. */
export function recurrence(rule: RecurrenceRule): (inputs: RecurrenceInputs, keepHistory: boolean) => RecurrenceResult {
  return asOnePlan((inputs: RecurrenceInputs, keepHistory: boolean) => {
    const run = customGradient((_sources: readonly Tensor[]) => {
      const trajectory = forward(rule, inputs);
      const value = { states: [...trajectory.states], ...(keepHistory && { history: trajectory.history as Tensor }) };
      return { value, gradient: (upstream: typeof value) => backward(rule, inputs, trajectory, upstream) };
    });
    const { terms, initial } = inputs;
    return run([...terms.map(({ input }) => input), ...terms.flatMap(({ kernel }) => tensorsIn(kernel)), ...initial]);
  });
}
