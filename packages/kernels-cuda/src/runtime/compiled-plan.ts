import {
  invalidArgument,
  type CompiledPlan,
  type DeviceBuffer,
  type DeviceMemory,
  type Plan,
  type StartedRun,
} from '@tensorloom/core';
import type { Site } from '../program/program.ts';
import type { Tuning } from '../program/step-writer.ts';
import { translate } from '../program/translate.ts';
import { Binder } from './binder.ts';
import { ownBuffer, type GpuBuffer } from './buffers.ts';
import type { Gpu } from './gpu.ts';
import { LoadedProgram } from './loaded-program.ts';
import { Run, type Issuing, type Work } from './run-queue.ts';

/** Frees a program after the runs that are ahead of it in the queue. */
function unload(gpu: Gpu, program: LoadedProgram): void {
  gpu.enter();
  gpu.queue.later(() => program.dispose());
}

const unreachable = new FinalizationRegistry<[Gpu, LoadedProgram]>((held) => {
  try {
    unload(...held);
  } catch {
    // The GPU has faulted, and its next user hears of that.
  }
});

interface Call {
  readonly run: Run;
  readonly work: Work;
  readonly outputs: GpuBuffer[];
}

export class GpuPlan implements CompiledPlan {
  readonly #program: LoadedProgram;
  readonly #sites: readonly Site[];
  readonly #binder: Binder;
  #isDisposed = false;

  constructor(
    private readonly memory: DeviceMemory,
    private readonly gpu: Gpu,
    private readonly plan: Plan,
    tuning: Tuning,
  ) {
    const program = translate(plan, tuning);
    this.#sites = program.sites;
    this.#program = new LoadedProgram(gpu, program);
    this.#binder = new Binder(gpu, plan, program.workspaceBytes, this.#program.actionCount);
    unreachable.register(this, [gpu, this.#program], this);
  }

  /** It waits for the GPU only if the run can fail, because the error must then come from this call. */
  run(inputs: readonly DeviceBuffer[], durations?: Float64Array): DeviceBuffer[] {
    const { run, work, outputs } = this.#call(inputs, undefined, durations);
    this.gpu.queue.issue(run, work);
    if (run.report !== undefined) this.gpu.queue.finish(run);
    if (run.error === undefined) return outputs;
    for (const output of outputs) this.gpu.buffers.release(output);
    throw run.error;
  }

  start(inputs: readonly DeviceBuffer[]): StartedRun {
    const { run, work, outputs } = this.#call(inputs);
    this.gpu.queue.start(run, work);
    const done = this.gpu.queue.ended(run).then(() => {
      if (run.error !== undefined) throw run.error;
    });
    return { outputs, done };
  }

  enqueue(inputs: readonly DeviceBuffer[], guard: DeviceBuffer): DeviceBuffer[] {
    const { run, work, outputs } = this.#call(inputs, ownBuffer(guard, this.memory));
    this.gpu.queue.start(run, work);
    return outputs;
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    unreachable.unregister(this);
    unload(this.gpu, this.#program);
  }

  #call(given: readonly DeviceBuffer[], guard?: GpuBuffer, durations?: Float64Array): Call {
    this.gpu.enter();
    const inputs = this.#check(given);
    const addresses = inputs.map(({ address }) => address);
    const outputs = this.#allocateOutputs();
    const causes = new Set<Run>();
    for (const { origin } of guard === undefined ? inputs : [guard, ...inputs])
      if (origin?.isSuspect) causes.add(origin);
    const run = new Run(this.#sites, [...causes], [inputs, outputs]);
    for (const made of guard === undefined ? outputs : [guard, ...outputs]) made.origin = made.lastWriter = run;
    inputs.forEach((input, index) => this.plan.inputs[index].mutable && (input.lastWriter = run));
    for (const { address } of outputs) addresses.push(address);
    return { run, outputs, work: () => this.#work(addresses, durations) };
  }

  *#work(addresses: readonly number[], durations?: Float64Array): Issuing {
    this.#binder.open(addresses);
    yield* durations === undefined
      ? this.#program.issue(this.#binder)
      : this.#program.issueTimed(this.#binder, durations);
    this.#binder.close();
  }

  #check(given: readonly DeviceBuffer[]): GpuBuffer[] {
    const { inputs } = this.plan;
    if (this.#isDisposed) throw invalidArgument('a plan must be alive, got one that was disposed.');
    if (given.length !== inputs.length)
      throw invalidArgument(`the plan takes ${inputs.length} inputs, got ${given.length}.`);
    return given.map((buffer, index) => {
      const { byteLength } = inputs[index];
      if (buffer.byteLength === byteLength) return ownBuffer(buffer, this.memory);
      throw invalidArgument(`a buffer must have ${byteLength} bytes, got ${buffer.byteLength}.`);
    });
  }

  #allocateOutputs(): GpuBuffer[] {
    const outputs: GpuBuffer[] = [];
    try {
      for (const byteLength of this.plan.outputs) outputs.push(this.gpu.buffers.create(this.memory, byteLength));
      return outputs;
    } catch (error) {
      for (const output of outputs) this.gpu.buffers.release(output);
      throw error;
    }
  }
}
