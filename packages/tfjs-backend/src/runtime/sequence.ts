import { GraphFunction, type Shape, type Tensor, type TensorType } from '@tensorloom/core';
import { primitives } from '@tensorloom/ops/internal';
import { runOn, type Call } from './call.ts';
import type { Value } from './value.ts';

/** Waiting calls, seen as one function from the values that exist to those that the program still holds. */
export class Sequence {
  /** Equal for sequences that are the same function. */
  readonly key: string;
  private readonly inputs: Value[] = [];
  private readonly inputTypes: TensorType[] = [];
  private readonly outputs: Value[] = [];

  constructor(private readonly calls: readonly Call[]) {
    const slots = new Map<Value, number>();
    const reads: number[] = [];
    const parts: number[] = [];
    for (const { step, inputs, results } of calls) {
      parts.push(step.id);
      inputs.forEach((input, index) => {
        let slot = slots.get(input);
        if (slot === undefined) {
          slots.set(input, (slot = reads.push(0) - 1));
          this.inputs.push(input);
          this.inputTypes.push(step.fn.parameters[index].type);
        }
        reads[slot]++;
        parts.push(slot);
      });
      for (const result of results) slots.set(result, reads.push(0) - 1);
    }
    for (const [value, slot] of slots) {
      if (!value.isWaiting || value.holders === reads[slot]) continue;
      this.outputs.push(value);
      parts.push(~slot);
    }
    this.key = parts.join();
  }

  trace(): GraphFunction {
    return GraphFunction.trace(this.inputTypes, (parameters) => {
      const traced = new Map<Value, Tensor>(this.inputs.map((input, index) => [input, parameters[index]]));
      for (const { step, inputs, results } of this.calls) {
        const args = inputs.map((input, index) =>
          primitives.reshape(traced.get(input) as Tensor, step.fn.parameters[index].staticShape as Shape),
        );
        step.fn.call(args).forEach((result, index) => traced.set(results[index], result));
      }
      return this.outputs.map((output) => traced.get(output) as Tensor);
    });
  }

  /** `fn` is the trace of a sequence with the same key. If it throws, the calls are still waiting. */
  runAs(fn: GraphFunction): void {
    runOn(fn, this.inputs).forEach((tensor, index) => this.outputs[index].settle(tensor));
    for (const call of this.calls) call.end();
  }
}
