import { compile } from '../compiler/compile.ts';
import type { Program, Value } from '../compiler/ir.ts';
import type { PlannedProgram } from '../compiler/memory-plan.ts';
import { finish } from '../compiler/paced.ts';
import type { Plan } from '../compiler/plan.ts';
import type { Backend, CompiledPlan } from '../device/backend.ts';
import { hostBackend } from '../device/devices.ts';
import type { ValueType } from '../primitives/type-rule.ts';
import { activeRecording } from '../profiler/recording.ts';
import type { DeviceBuffer } from '../tensor/memory.ts';
import { Storage } from '../tensor/storage.ts';
import { EagerTensor } from '../tensor/tensor.ts';
import { VariableCell } from '../tensor/variable-cell.ts';
import { activeSettings } from './settings.ts';

/** Where a program's input comes from at run time. */
export type Binding =
  | { readonly kind: 'argument'; readonly index: number }
  /** The variable whose handle is that argument. */
  | { readonly kind: 'handle'; readonly index: number }
  | { readonly kind: 'variable'; readonly cell: VariableCell }
  | { readonly kind: 'constant'; readonly tensor: EagerTensor };

function cellOf(binding: Binding, args: readonly EagerTensor[]): VariableCell {
  return binding.kind === 'variable' ? binding.cell : VariableCell.of(args[(binding as { index: number }).index]);
}

function fetch(binding: Binding, args: readonly EagerTensor[]): EagerTensor {
  if (binding.kind === 'argument') return args[binding.index];
  return binding.kind === 'constant' ? binding.tensor : cellOf(binding, args).current;
}

/** A program compiled for one backend, which runs on tensors. */
export class CompiledProgram {
  readonly plan: Plan;
  private holders = 1;
  private readonly native: CompiledPlan | undefined;
  private readonly inputs: readonly Binding[];
  /** Each result's type, and the plan output or the binding whose memory it has. */
  private readonly results: readonly (ValueType & { readonly from: number | Binding })[];

  /** `bindings` go by the index of each parameter. */
  constructor(
    program: Program,
    { plan, inputs, results }: PlannedProgram,
    bindings: readonly Binding[],
    private readonly backend: Backend,
  ) {
    const bindingOf = ({ source }: Value): Binding =>
      source.op === 'constant'
        ? { kind: 'constant', tensor: source.attrs.tensor }
        : bindings[(source.attrs as { index: number }).index];
    this.plan = plan;
    this.native = plan.steps.length === 0 ? undefined : backend.compile(plan);
    this.inputs = inputs.map(bindingOf);
    this.results = results.map((result, index) => {
      const { dtype, shape } = program.results[index];
      return { dtype, shape: [...shape], from: typeof result === 'number' ? result : bindingOf(result) };
    });
  }

  /** Runs as the current executor does. */
  run(args: readonly EagerTensor[]): EagerTensor[] {
    const passed = this.passThrough(args);
    return this.wrap(passed, this.native === undefined ? [] : this.launch(this.native, this.buffers(args)));
  }

  /** Runs on the calling thread, unseen by any executor or profile. */
  evaluate(args: readonly EagerTensor[]): EagerTensor[] {
    const passed = this.passThrough(args);
    return this.wrap(passed, this.native?.run(this.buffers(args)) ?? []);
  }

  /** Queues the run off the main thread. Its results, and the variables it updates, can be used at once. */
  start(args: readonly EagerTensor[]): { results: EagerTensor[]; done: Promise<void> } {
    if (activeRecording() !== undefined) return { results: this.run(args), done: Promise.resolve() };
    const passed = this.passThrough(args);
    const { outputs, done } = this.native?.start(this.buffers(args)) ?? { outputs: [], done: Promise.resolve() };
    return { results: this.wrap(passed, outputs), done };
  }

  /** Whether `run` would not wait for an off-thread run. */
  isReady(args: readonly EagerTensor[]): boolean {
    return this.inputs.every((binding) => fetch(binding, args).storage.ready);
  }

  /** Keeps it alive until one more `dispose`. */
  hold(): this {
    this.holders++;
    return this;
  }

  dispose(): void {
    if (--this.holders === 0) this.native?.dispose();
  }

  private launch(native: CompiledPlan, inputs: readonly DeviceBuffer[]): DeviceBuffer[] {
    const recording = activeRecording();
    if (recording !== undefined) return recording.timePlan(this.plan, native, inputs);
    const { executor } = activeSettings();
    return executor.async ? executor.enqueue(this.backend, native, inputs) : native.run(inputs);
  }

  /** Taken before the run, so that returning a variable's old value stops the run from overwriting it. */
  private passThrough(args: readonly EagerTensor[]): (EagerTensor | undefined)[] {
    return this.results.map(({ dtype, shape, from }) =>
      typeof from === 'number' ? undefined : fetch(from, args).share(shape, dtype),
    );
  }

  private buffers(args: readonly EagerTensor[]): DeviceBuffer[] {
    return this.inputs.map((binding, index) =>
      this.plan.inputs[index].mutable
        ? cellOf(binding, args).writableBufferIn(this.backend)
        : fetch(binding, args).storage.bufferIn(this.backend),
    );
  }

  private wrap(passed: readonly (EagerTensor | undefined)[], outputs: readonly DeviceBuffer[]): EagerTensor[] {
    const storages: (Storage | undefined)[] = [];
    return this.results.map(({ dtype, shape, from }, index) => {
      if (typeof from !== 'number') return passed[index] as EagerTensor;
      return new EagerTensor(
        dtype,
        shape,
        storages[from]?.hold() ?? (storages[from] = Storage.ofBuffer(outputs[from])),
      );
    });
  }
}

/** Compiles a program on the host, runs it once and forgets it. */
export function evaluateOnHost(
  program: Program,
  bindings: readonly Binding[] = [],
  args: readonly EagerTensor[] = [],
): EagerTensor[] {
  const compiled = new CompiledProgram(program, finish(compile(program)), bindings, hostBackend());
  try {
    return compiled.evaluate(args);
  } finally {
    compiled.dispose();
  }
}
