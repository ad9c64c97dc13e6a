import {
  invalidArgument,
  type CompiledPlan,
  type DeviceBuffer,
  type DeviceMemory,
  type Plan,
  type StartedRun,
} from '@tensorloom/core';
import type { NativeDevice, NativePlan } from './addon.ts';
import { CpuBuffer, NO_HANDLE, handleOf } from './buffer.ts';
import type { PendingRuns } from './pending-runs.ts';

export interface PlanContext {
  readonly memory: DeviceMemory;
  readonly native: NativeDevice;
  readonly pending: PendingRuns;
  cancelAtExit(): void;
}

export class CpuPlan implements CompiledPlan {
  readonly #context: PlanContext;
  readonly #plan: NativePlan;
  readonly #inputCount: number;
  readonly #outputBytes: readonly number[];
  readonly #handles: Int32Array;

  constructor(context: PlanContext, plan: Plan) {
    this.#context = context;
    this.#plan = context.native.compile(plan);
    this.#inputCount = plan.inputs.length;
    this.#outputBytes = plan.outputs;
    this.#handles = new Int32Array(plan.inputs.length + plan.outputs.length);
  }

  run(inputs: readonly DeviceBuffer[], durations?: Float64Array): DeviceBuffer[] {
    const outputs = this.#bind(inputs);
    this.#context.native.run(this.#plan, this.#handles, outputs, durations);
    return this.#adopt(outputs);
  }

  start(inputs: readonly DeviceBuffer[]): StartedRun {
    const { outputs, ticket } = this.#queue(inputs, NO_HANDLE);
    return { outputs, done: this.#context.pending.outcome(ticket) };
  }

  enqueue(inputs: readonly DeviceBuffer[], guard: DeviceBuffer): DeviceBuffer[] {
    return this.#queue(inputs, handleOf(guard, this.#context.memory)).outputs;
  }

  dispose(): void {
    this.#context.native.dispose(this.#plan);
  }

  #queue(inputs: readonly DeviceBuffer[], guard: number): { outputs: DeviceBuffer[]; ticket: number } {
    const { memory, native } = this.#context;
    this.#context.cancelAtExit();
    const owned = inputs.map((input) => (input.borrowed ? memory.copy(input) : input));
    try {
      const outputs = this.#bind(owned);
      const ticket = native.start(this.#plan, this.#handles, outputs, guard);
      return { outputs: this.#adopt(outputs), ticket };
    } finally {
      owned.forEach((input, index) => input !== inputs[index] && memory.release(input));
    }
  }

  /** Writes down the inputs' handles, and makes an owner for each output. */
  #bind(inputs: readonly DeviceBuffer[]): CpuBuffer[] {
    const { memory } = this.#context;
    const count = this.#inputCount;
    if (inputs.length !== count) throw invalidArgument(`the plan takes ${count} inputs, got ${inputs.length}.`);
    for (let i = 0; i < count; i++) this.#handles[i] = handleOf(inputs[i], memory);
    return this.#outputBytes.map((byteLength) => new CpuBuffer(memory, byteLength));
  }

  #adopt(outputs: CpuBuffer[]): CpuBuffer[] {
    for (let i = 0; i < outputs.length; i++) outputs[i].handle = this.#handles[this.#inputCount + i];
    return outputs;
  }
}
