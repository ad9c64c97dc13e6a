import {
  TensorloomError,
  bytesPerElement,
  invalidArgument,
  type Backend,
  type CompiledPlan,
  type DeviceBuffer,
  type ElementwiseKernel,
  type ElementwiseSignature,
  type MemoryCounters,
  type Plan,
  type ThreadControl,
} from '@tensorloom/core';
import type { Addon, NativeDevice } from './addon.ts';
import { CpuBuffer, NO_HANDLE, handleOf } from './buffer.ts';
import { collectGarbage } from './collector.ts';
import { CpuPlan } from './compiled-plan.ts';
import { maxInstructionSet, memoryLimit, usableCpus } from './machine.ts';
import { PendingRuns } from './pending-runs.ts';

export class CpuBackend implements Backend {
  readonly device = 'CPU:0';
  readonly priority = 0;
  readonly #pending = new PendingRuns();
  readonly #native: NativeDevice;
  #cancelsAtExit = false;

  readonly threads: ThreadControl = {
    get: () => this.#native.threads(),
    set: (count) => {
      if (count !== (count | 0)) throw invalidArgument(`the number of threads must be a small integer, got ${count}.`);
      this.#native.threads(count);
    },
  };

  constructor(addon: Addon) {
    this.#native = addon.open({
      memoryLimit: memoryLimit(),
      threads: usableCpus(),
      maxInstructionSet: maxInstructionSet(),
      createError: (code, reason, op) => new TensorloomError(code, reason, { op }),
      collectGarbage,
      onProgress: (ticket, error) => this.#pending.advance(ticket, error),
    });
  }

  upload(bytes: Uint8Array): DeviceBuffer {
    const buffer = new CpuBuffer(this, bytes.byteLength);
    buffer.handle = this.#native.upload(bytes, buffer);
    return buffer;
  }

  download(buffer: DeviceBuffer, target: Uint8Array): void {
    this.#native.download(handleOf(buffer, this), target);
  }

  async settled(buffer: DeviceBuffer): Promise<void> {
    const ticket = this.#native.pendingWrite(handleOf(buffer, this));
    if (ticket !== 0) await this.#pending.end(ticket);
  }

  copy(buffer: DeviceBuffer): DeviceBuffer {
    const copy = new CpuBuffer(this, buffer.byteLength);
    copy.handle = this.#native.copy(handleOf(buffer, this), copy);
    return copy;
  }

  release(buffer: DeviceBuffer): void {
    const handle = handleOf(buffer, this);
    if (handle === NO_HANDLE) return;
    (buffer as CpuBuffer).handle = NO_HANDLE;
    this.#native.release(handle);
  }

  collect(): void {
    this.#native.collect();
  }

  counters(): MemoryCounters {
    return this.#native.counters(false);
  }

  resetPeak(): void {
    this.#native.counters(true);
  }

  compile(plan: Plan): CompiledPlan {
    return new CpuPlan({ memory: this, native: this.#native, track: (ticket) => this.#track(ticket) }, plan);
  }

  compileElementwise(signature: ElementwiseSignature): ElementwiseKernel {
    const native = this.#native;
    const kernel = native.compileElementwise(signature);
    const elementBytes = bytesPerElement(signature.result);
    const optional = (buffer?: DeviceBuffer): number => (buffer === undefined ? NO_HANDLE : handleOf(buffer, this));
    return (size, a, b, c) => {
      const result = new CpuBuffer(this, size * elementBytes);
      result.handle = native.apply(kernel, size, result, handleOf(a, this), optional(b), optional(c));
      return result;
    };
  }

  #track(ticket: number): Promise<void> {
    if (!this.#cancelsAtExit) {
      // `process.exit` destroys the libraries that a kernel in flight is using.
      process.once('exit', () => this.#native.cancel());
      this.#cancelsAtExit = true;
    }
    return this.#pending.outcome(ticket);
  }
}
