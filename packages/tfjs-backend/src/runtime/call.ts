import type { EagerTensor, GraphFunction, Shape } from '@tensorloom/core';
import { Value, type Producer } from './value.ts';

/** A kernel, traced for one set of attrs and input types. */
export interface Step {
  readonly id: number;
  readonly fn: GraphFunction;
}

/** Runs a traced function on computed values, each in the shape of its parameter. */
export function runOn(fn: GraphFunction, values: readonly Value[]): EagerTensor[] {
  const args: EagerTensor[] = [];
  try {
    values.forEach((value, index) => args.push(value.view(fn.parameters[index].staticShape as Shape)));
    return fn.run(args);
  } finally {
    for (const arg of args) arg.dispose();
  }
}

/** Ending a call may end those before it, in a chain too long for recursion. */
const ending: Call[] = [];

/** A step that has yet to run. It holds its inputs until it has, or until nobody wants its results. */
export class Call implements Producer {
  readonly results: readonly Value[];
  isOver = false;

  constructor(
    readonly step: Step,
    readonly inputs: readonly Value[],
  ) {
    for (const input of inputs) input.holders++;
    this.results = step.fn.results.map(({ dtype }) => new Value(dtype, { producer: this }));
  }

  /** A failure is kept in the results, and thrown at whoever reads them. */
  run(): void {
    try {
      runOn(this.step.fn, this.inputs).forEach((tensor, index) => this.results[index].settle(tensor));
    } catch (failure) {
      for (const result of this.results) result.settle(undefined, failure);
    }
    this.end();
  }

  resultDropped(): void {
    if (this.results.every(({ holders }) => holders === 0)) this.end();
  }

  end(): void {
    if (this.isOver) return;
    this.isOver = true;
    if (ending.push(this) > 1) return;
    for (const call of ending) for (const input of call.inputs) input.release();
    ending.length = 0;
  }
}
