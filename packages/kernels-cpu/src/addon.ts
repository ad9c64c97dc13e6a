import {
  loadNativeAddon,
  type ElementwiseSignature,
  type MemoryCounters,
  type Plan,
  type StatusCode,
} from '@tensorloom/core';

declare const brand: unique symbol;
export interface NativePlan {
  readonly [brand]: 'plan';
}
export interface NativeElementwise {
  readonly [brand]: 'elementwise';
}

export interface DeviceOptions {
  readonly memoryLimit: number;
  /** Holds for the whole process, so only the first device's counts. The same goes for `maxInstructionSet`. */
  readonly threads: number;
  readonly maxInstructionSet: 'avx2' | 'baseline' | undefined;
  createError(code: StatusCode, reason: string, op: string | undefined): Error;
  collectGarbage(full: boolean): void;
  /** Every off-thread run up to `ticket` has ended. `error` is that run's own. */
  onProgress(ticket: number, error: Error | undefined): void;
}

/** A buffer is a numbered handle. It is freed when it is released, or when its owner is collected. */
export interface NativeDevice {
  /** The instruction set that our own kernels use. */
  readonly simd: string;
  /** Empty in the portable build, as is `oneDnnVersion`. */
  readonly oneDnnSimd: string;
  readonly oneDnnVersion: string;
  readonly hasBfloat16: boolean;
  upload(bytes: Uint8Array, owner: object): number;
  /** Keeps `bytes` from being collected, and uses them in place. Gives -1 if they are empty or misaligned. */
  borrow(bytes: Uint8Array, owner: object, alignment: number): number;
  download(handle: number, target: Uint8Array): void;
  copy(handle: number, owner: object): number;
  release(handle: number): void;
  /** The ticket of the run that a reader would wait for, or 0. */
  pendingWrite(handle: number): number;
  collect(): void;
  counters(resetPeak: boolean): MemoryCounters;
  threads(count?: number): number;
  compileElementwise(signature: ElementwiseSignature): NativeElementwise;
  apply(kernel: NativeElementwise, size: number, owner: object, a: number, b: number, c: number): number;
  compile(plan: Plan): NativePlan;
  dispose(plan: NativePlan): void;
  /** `handles` holds those of the inputs, and then receives those of the outputs. */
  run(plan: NativePlan, handles: Int32Array, outputOwners: readonly object[], durations?: Float64Array): void;
  /** As `run`, off the thread. It returns the run's ticket. `guard` is a handle, or -1. */
  start(plan: NativePlan, handles: Int32Array, outputOwners: readonly object[], guard: number): number;
  /** Stops the off-thread runs at their next step, and waits for them. */
  cancel(): void;
}

export interface Addon {
  open(options: DeviceOptions): NativeDevice;
}

export function loadAddon(): Addon {
  return loadNativeAddon({
    package: '@tensorloom/kernels-cpu',
    file: 'tensorloom.node',
    origin: import.meta.url,
    folder: process.env.TENSORLOOM_NATIVE_DIR || undefined,
  });
}
