import {
  invalidArgument,
  type CompiledPlan,
  type DeviceBuffer,
  type DeviceMemory,
  type Plan,
  type StartedRun,
} from '@tensorloom/core';
import type { NativeDevice, NativePlan } from './addon.ts';
import { CpuBuffer, handleOf } from './buffer.ts';

export interface PlanContext {
  readonly memory: DeviceMemory;
  readonly native: NativeDevice;
  /** Settles as the off-thread run with this ticket does. */
  track(ticket: number): Promise<void>;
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

  run(inputs: readonly DeviceBuffer[]): DeviceBuffer[] {
    const outputs = this.#newOutputs();
    this.#invoke(inputs, outputs, false);
    return outputs;
  }

  start(inputs: readonly DeviceBuffer[]): StartedRun {
    const outputs = this.#newOutputs();
    return { outputs, done: this.#context.track(this.#invoke(inputs, outputs, true)) };
  }

  dispose(): void {
    this.#context.native.dispose(this.#plan);
  }

  #newOutputs(): CpuBuffer[] {
    return this.#outputBytes.map((byteLength) => new CpuBuffer(this.#context.memory, byteLength));
  }

  #invoke(inputs: readonly DeviceBuffer[], outputs: readonly CpuBuffer[], queued: boolean): number {
    const { memory, native } = this.#context;
    const handles = this.#handles;
    const count = this.#inputCount;
    if (inputs.length !== count) throw invalidArgument(`the plan takes ${count} inputs, got ${inputs.length}.`);
    for (let i = 0; i < count; i++) handles[i] = handleOf(inputs[i], memory);
    const ticket = native.run(this.#plan, handles, outputs, queued);
    for (let i = 0; i < outputs.length; i++) outputs[i].handle = handles[count + i];
    return ticket;
  }
}
