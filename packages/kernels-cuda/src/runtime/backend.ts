import { LruCache, invalidArgument } from '@tensorloom/core';
import type {
  Backend,
  CompiledPlan,
  DeviceBuffer,
  ElementwiseKernel,
  ElementwiseSignature,
  MemoryCounters,
  Plan,
} from '@tensorloom/core';
import { ELEMENTWISE_TUNING, elementwisePlan } from '../loops/elementwise-plan.ts';
import type { Card, Installation } from '../nvidia/installation.ts';
import { DEFAULT_TUNING, type Tuning } from '../program/step-writer.ts';
import { ownBuffer } from './buffers.ts';
import { GpuPlan } from './compiled-plan.ts';
import { Gpu } from './gpu.ts';
import { Run } from './run-queue.ts';
import type { Settings } from './settings.ts';

export const EXTRAS = ['epilogues', 'bfloat16'] as const;

/** How many sizes an elementwise kernel remembers its launch for. */
const MAX_ELEMENTWISE_SIZES = 64;

export interface GpuStatistics {
  /** Kernels that NVRTC compiled, because they were not in the disk cache. */
  readonly compilations: number;
  readonly graphLaunches: number;
  /** Products and convolutions that got a slower kernel of ours, because their library had no algorithm. */
  readonly fallbacks: number;
}

export class CudaBackend implements Backend {
  readonly priority = 1;
  readonly extras = EXTRAS;
  #gpu: Gpu | undefined;

  constructor(
    readonly device: string,
    private readonly installation: Installation,
    private readonly card: Card,
    private readonly settings: Settings,
  ) {}

  upload(bytes: Uint8Array): DeviceBuffer {
    const { buffers, transfers, timeline } = this.#enter();
    const buffer = buffers.create(this, bytes.byteLength);
    transfers.upload(bytes, buffer.address);
    buffer.lastWriter = new Run();
    buffer.lastWriter.end = timeline.now();
    return buffer;
  }

  download(given: DeviceBuffer, target: Uint8Array): void {
    const { address, byteLength, origin, lastWriter } = ownBuffer(given, this);
    if (target.length !== byteLength)
      throw invalidArgument(`the target must hold the buffer's ${byteLength} bytes, got ${target.length}.`);
    const { queue, transfers } = this.#enter();
    for (const run of [lastWriter, origin]) if (run !== undefined) queue.finish(run);
    if (origin?.error !== undefined) throw origin.error;
    transfers.download(address, target);
  }

  async settled(buffer: DeviceBuffer): Promise<void> {
    if (!this.isSettled(buffer)) await this.#enter().queue.ended(ownBuffer(buffer, this).lastWriter as Run);
  }

  isSettled(buffer: DeviceBuffer): boolean {
    const { lastWriter } = ownBuffer(buffer, this);
    return lastWriter === undefined || this.#enter().queue.hasEnded(lastWriter);
  }

  copy(given: DeviceBuffer): DeviceBuffer {
    const { address, byteLength, origin } = ownBuffer(given, this);
    const { buffers, queue, driver, stream } = this.#enter();
    const copy = buffers.create(this, byteLength);
    const target = copy.address;
    copy.origin = copy.lastWriter = new Run([], origin?.isSuspect ? [origin] : [], [given, copy]);
    queue.start(copy.origin, () => {
      if (byteLength > 0) driver.call('cuMemcpyDtoDAsync_v2', target, address, byteLength, stream);
      return [];
    });
    return copy;
  }

  release(buffer: DeviceBuffer): void {
    this.#gpu?.buffers.release(ownBuffer(buffer, this));
  }

  collect(): void {
    if (this.#gpu === undefined) return;
    const gpu = this.#enter();
    gpu.reclaim();
    gpu.allocator.trim();
  }

  counters(): MemoryCounters {
    const { buffers, allocator } = this.#gpu ?? {};
    const liveBytes = buffers?.bytes ?? 0;
    return {
      liveBuffers: buffers?.count ?? 0,
      liveBytes,
      pooledBytes: allocator === undefined ? 0 : allocator.usedBytes + allocator.pooledBytes - liveBytes,
      peakBytes: buffers?.peakBytes ?? 0,
      minorCollections: buffers?.minorCollections ?? 0,
      fullCollections: buffers?.fullCollections ?? 0,
    };
  }

  resetPeak(): void {
    if (this.#gpu !== undefined) this.#gpu.buffers.peakBytes = this.#gpu.buffers.bytes;
  }

  statistics(): GpuStatistics {
    const { kernels, graphLaunches = 0, fallbacks = 0 } = this.#gpu ?? {};
    return { compilations: kernels?.compilations ?? 0, graphLaunches, fallbacks };
  }

  compile(plan: Plan, tuning: Tuning = DEFAULT_TUNING): CompiledPlan {
    return new GpuPlan(this, this.#enter(), plan, tuning);
  }

  compileElementwise(signature: ElementwiseSignature): ElementwiseKernel {
    const plans = new LruCache<CompiledPlan>(MAX_ELEMENTWISE_SIZES, (plan) => plan.dispose());
    return (size, ...operands) => {
      let plan = plans.get(String(size));
      if (plan === undefined) {
        plan = this.compile(elementwisePlan(signature, size), ELEMENTWISE_TUNING);
        plans.set(String(size), plan);
      }
      return plan.run(operands.slice(0, signature.operands.length) as DeviceBuffer[])[0];
    };
  }

  /** A context takes a while and some hundred megabytes of the card, so it is made at first use. */
  #enter(): Gpu {
    this.#gpu ??= new Gpu(this.device, this.installation, this.card, this.settings);
    this.#gpu.enter();
    return this.#gpu;
  }
}
