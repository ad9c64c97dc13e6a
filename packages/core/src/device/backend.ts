import type { Extra, Plan } from '../compiler/plan.ts';
import type { ScalarFunction } from '../primitives/scalar-functions.ts';
import type { PlainDType } from '../tensor/dtype.ts';
import type { DeviceBuffer, DeviceMemory } from '../tensor/memory.ts';

/** One device. It runs plans over buffers, and knows nothing of tensors, ops or gradients. */
export interface Backend extends DeviceMemory {
  /** The usable device with the highest priority is the default. */
  readonly priority: number;
  /** What its plans may hold beyond what every backend runs. By default, nothing. */
  readonly extras?: readonly Extra[];
  compile(plan: Plan): CompiledPlan;
  /** One scalar function over any number of elements, so that plain eager arithmetic needs no plan for each shape. */
  compileElementwise(signature: ElementwiseSignature): ElementwiseKernel;
  /** A buffer over `bytes` themselves, if their address is a multiple of `alignment`. Its end calls `release`. */
  borrow?(bytes: Uint8Array, alignment: number, release: () => void): DeviceBuffer | undefined;
  /** Another device on the same hardware, with memory and a queue of its own. */
  createLogical?(device: string): Backend;
  /** Present on a device that runs on the host's threads. */
  readonly threads?: ThreadControl;
}

export interface ThreadControl {
  get(): number;
  set(count: number): void;
}

/** Runs take effect in the order they were asked for, whichever thread they are on. */
export interface CompiledPlan {
  /**
   * Runs on the calling thread, after any off-thread run that writes its inputs or uses its mutable ones. `durations`
   * receives the milliseconds that each step took.
   */
  run(inputs: readonly DeviceBuffer[], durations?: Float64Array): DeviceBuffer[];
  /** Queues an off-thread run, which pins its buffers. The outputs can be used at once: readers wait for them. */
  start(inputs: readonly DeviceBuffer[]): StartedRun;
  /** As `start`, for a run that counts as writing `guard`: it is dropped if that has failed, and fails it in turn. */
  enqueue(inputs: readonly DeviceBuffer[], guard: DeviceBuffer): DeviceBuffer[];
  /** Frees the plan once its runs have ended. A plan that becomes unreachable is freed too. */
  dispose(): void;
}

export interface StartedRun {
  readonly outputs: DeviceBuffer[];
  /** Rejects if a step fails. The outputs then carry that error to whatever reads them. */
  readonly done: Promise<void>;
}

export interface ElementwiseSignature {
  /** The op that an error is attributed to. */
  readonly label: string;
  readonly fn: ScalarFunction;
  /** An operand is dense, or else one element that is repeated. */
  readonly operands: readonly { readonly dtype: PlainDType; readonly repeated: boolean }[];
  readonly result: PlainDType;
}

/** `size` is at least 1. */
export type ElementwiseKernel = (size: number, a: DeviceBuffer, b?: DeviceBuffer, c?: DeviceBuffer) => DeviceBuffer;
