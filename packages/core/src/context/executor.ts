import type { Backend, CompiledPlan } from '../device/backend.ts';
import type { DeviceBuffer } from '../tensor/memory.ts';
import { checkOptions } from '../tensor/options.ts';

const NO_BYTES = new Uint8Array(0);

/**
 * Runs eager ops in order. A synchronous one returns from each op when its kernel has ended. An asynchronous one only
 * queues the kernel, and returns tensors whose values are not ready yet.
 */
export class Executor {
  readonly async: boolean;
  /** Every queued run writes this buffer, so reading it waits for them all and reports the first failure. */
  private guard: DeviceBuffer | undefined;

  constructor(options?: { readonly async?: boolean }) {
    this.async = checkOptions('Executor', options, ['async']).async === true;
  }

  /** Blocks until every queued op has ended. Throws the error of the first that failed. */
  wait(): void {
    this.guard?.memory.download(this.guard, NO_BYTES);
  }

  /** As `wait`, without blocking. */
  async settled(): Promise<void> {
    while (this.guard?.memory.isSettled(this.guard) === false) await this.guard.memory.settled(this.guard);
    this.wait();
  }

  /** Lets new ops run after a failure. The results of the ops that were dropped stay unusable. */
  clearError(): void {
    try {
      this.wait();
    } catch {
      this.dropGuard();
    }
  }

  /** @internal Throws if an op is already known to have failed. */
  check(): void {
    if (this.guard?.memory.isSettled(this.guard)) this.wait();
  }

  /** @internal */
  enqueue(backend: Backend, plan: CompiledPlan, inputs: readonly DeviceBuffer[]): DeviceBuffer[] {
    if (this.guard?.memory !== backend) {
      // Each device has a queue of its own, so order across devices takes a wait.
      this.wait();
      this.dropGuard();
    }
    return plan.enqueue(inputs, (this.guard ??= backend.upload(NO_BYTES)));
  }

  private dropGuard(): void {
    this.guard?.memory.release(this.guard);
    this.guard = undefined;
  }
}
