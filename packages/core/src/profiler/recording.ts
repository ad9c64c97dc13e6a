import type { Plan, Step } from '../compiler/plan.ts';
import type { CompiledPlan } from '../device/backend.ts';
import { bytesPerElement, isPlain } from '../tensor/dtype.ts';
import type { DeviceBuffer } from '../tensor/memory.ts';
import type { Tensor } from '../tensor/tensor.ts';

/** One op that ran on its own, or one step of a plan. Times are in milliseconds since the recording began. */
export interface TimedEvent {
  readonly start: number;
  readonly duration: number;
  /** The op itself, or the one that a step is attributed to. */
  readonly op: string;
  /** The size of what it wrote. */
  readonly bytes: number;
  readonly step?: Step;
  /** It is part of another event. */
  readonly nested: boolean;
}

/** Beyond this many, events are still counted, but are left out of the trace. */
const MAX_TRACED_EVENTS = 1_000_000;

function bytesOf(tensors: readonly Tensor[]): number {
  return tensors.reduce((sum, { dtype, size }) => sum + (isPlain(dtype) ? size * bytesPerElement(dtype) : 0), 0);
}

export interface Totals {
  calls: number;
  milliseconds: number;
  bytes: number;
}

function addTo<Key>(totals: Map<Key, Totals>, key: Key, { duration, bytes }: TimedEvent): void {
  const sum = totals.get(key) ?? { calls: 0, milliseconds: 0, bytes: 0 };
  totals.set(key, { calls: sum.calls + 1, milliseconds: sum.milliseconds + duration, bytes: sum.bytes + bytes });
}

/** Gathers events while a profile is taken. */
export class Recording {
  readonly events: TimedEvent[] = [];
  readonly byOp = new Map<string, Totals>();
  readonly byStep = new Map<Step, Totals>();
  private readonly origin = performance.now();
  private depth = 0;

  now(): number {
    return performance.now() - this.origin;
  }

  timeOp<Outputs extends Tensor[]>(op: string, run: () => Outputs): Outputs {
    const start = this.now();
    let outputs: Outputs;
    this.depth++;
    try {
      outputs = run();
    } finally {
      this.depth--;
    }
    this.add({ start, duration: this.now() - start, op, bytes: bytesOf(outputs), nested: this.depth > 0 });
    return outputs;
  }

  timePlan({ steps }: Plan, compiled: CompiledPlan, inputs: readonly DeviceBuffer[]): DeviceBuffer[] {
    const durations = new Float64Array(steps.length);
    const outputs = compiled.run(inputs, durations);
    let start = durations.reduce((end, duration) => end - duration, this.now());
    steps.forEach((step, index) => {
      const bytes = step.outputs.reduce((sum, { byteLength }) => sum + byteLength, 0);
      this.add({ start, duration: durations[index], op: step.label, bytes, step, nested: this.depth > 0 });
      start += durations[index];
    });
    return outputs;
  }

  private add(event: TimedEvent): void {
    if (this.events.length < MAX_TRACED_EVENTS) this.events.push(event);
    if (!event.nested) addTo(this.byOp, event.op, event);
    if (event.step !== undefined) addTo(this.byStep, event.step, event);
  }
}

let active: Recording | undefined;

export function activeRecording(): Recording | undefined {
  return active;
}

export function setActiveRecording(recording: Recording | undefined): void {
  active = recording;
}
