import {
  TensorloomError,
  bytesPerElement,
  invalidArgument,
  type Backend,
  type CompiledPlan,
  type DeviceBuffer,
  type ElementwiseKernel,
  type ElementwiseSignature,
  type Extra,
  type MemoryCounters,
  type Plan,
  type ThreadControl,
} from '@tensorloom/core';
import type { Addon, NativeDevice } from './addon.ts';
import { BorrowedBuffer } from './borrowed-buffer.ts';
import { CpuBuffer, NO_HANDLE, handleOf } from './buffer.ts';
import { collectGarbage } from './collector.ts';
import { CpuPlan } from './compiled-plan.ts';
import { maxInstructionSet, memoryLimit, usableCpus } from './machine.ts';
import { PendingRuns } from './pending-runs.ts';

export class CpuBackend implements Backend {
  readonly priority = 0;
  readonly #pending = new PendingRuns();
  readonly #addon: Addon;
  readonly #native: NativeDevice;
  #cancelsAtExit = false;

  readonly threads: ThreadControl = {
    get: () => this.#native.threads(),
    set: (count) => {
      if (count !== (count | 0)) throw invalidArgument(`the number of threads must be a small integer, got ${count}.`);
      this.#native.threads(count);
    },
  };

  constructor(
    addon: Addon,
    readonly device = 'CPU:0',
  ) {
    this.#addon = addon;
    this.#native = addon.open({
      memoryLimit: memoryLimit(),
      threads: usableCpus(),
      maxInstructionSet: maxInstructionSet(),
      createError: (code, reason, op) => new TensorloomError(code, reason, { op }),
      collectGarbage,
      onProgress: (ticket, error) => this.#pending.advance(ticket, error),
    });
  }

  describe(): Record<string, string | number> {
    const { simd, oneDnnSimd, oneDnnVersion } = this.#native;
    const oneDNN = oneDnnVersion === '' ? 'none (the portable build)' : `${oneDnnVersion} on ${oneDnnSimd}`;
    return { simd, oneDNN, threads: this.threads.get() };
  }

  createLogical(device: string): Backend {
    return new CpuBackend(this.#addon, device);
  }

  upload(bytes: Uint8Array): DeviceBuffer {
    const buffer = new CpuBuffer(this, bytes.byteLength);
    buffer.handle = this.#native.upload(bytes, buffer);
    return buffer;
  }

  borrow(bytes: Uint8Array, alignment: number, release: () => void): DeviceBuffer | undefined {
    const buffer = new BorrowedBuffer(this, bytes, release);
    const handle = this.#native.borrow(bytes, buffer, alignment);
    return handle === NO_HANDLE ? undefined : buffer.open(handle);
  }

  download(buffer: DeviceBuffer, target: Uint8Array): void {
    this.#native.download(handleOf(buffer, this), target);
  }

  async settled(buffer: DeviceBuffer): Promise<void> {
    const ticket = this.#native.pendingWrite(handleOf(buffer, this));
    if (ticket !== 0) await this.#pending.end(ticket);
  }

  isSettled(buffer: DeviceBuffer): boolean {
    return this.#native.pendingWrite(handleOf(buffer, this)) === 0;
  }

  copy(buffer: DeviceBuffer): DeviceBuffer {
    const copy = new CpuBuffer(this, buffer.byteLength);
    copy.handle = this.#native.copy(handleOf(buffer, this), copy);
    return copy;
  }

  release(buffer: DeviceBuffer): void {
    if (buffer instanceof BorrowedBuffer) {
      if (buffer.nativeHandle !== NO_HANDLE) this.#native.release(buffer.nativeHandle);
      return buffer.close();
    }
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

  get extras(): readonly Extra[] {
    return ['epilogues', 'attention', 'trees', ...(this.#native.hasBfloat16 ? (['bfloat16'] as const) : [])];
  }

  compile(plan: Plan): CompiledPlan {
    const cancelAtExit = (): void => this.#cancelAtExit();
    return new CpuPlan({ memory: this, native: this.#native, pending: this.#pending, cancelAtExit }, plan);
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

  #cancelAtExit(): void {
    if (this.#cancelsAtExit) return;
    // `process.exit` destroys the libraries that a kernel in flight is using.
    process.once('exit', () => this.#native.cancel());
    this.#cancelsAtExit = true;
  }
}
