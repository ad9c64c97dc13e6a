import { invalidArgument, type DeviceBuffer, type DeviceMemory } from '@tensorloom/core';
import { collectGarbage } from '@tensorloom/kernels-cpu';
import { addon } from '../addon.ts';
import type { Allocator, Block } from './allocator.ts';
import type { Run, RunQueue } from './run-queue.ts';

/** Small buffers weigh something too, so that their number stays bounded. */
const BUFFER_WEIGHT = 32 << 10;
const MIN_INTERVAL = 256 << 20;

export class GpuBuffer implements DeviceBuffer {
  /** The run that made its contents, and whose failure it carries. */
  origin: Run | undefined;
  /** The run that a reader must wait for. */
  lastWriter: Run | undefined;

  constructor(
    readonly memory: DeviceMemory,
    readonly byteLength: number,
    /** Absent once it has been released. */
    public block: Block | undefined,
  ) {}

  get address(): number {
    if (this.block === undefined) throw invalidArgument('a buffer must be alive, got one that was released.');
    return this.block.address;
  }
}

export function ownBuffer(buffer: DeviceBuffer, memory: DeviceMemory): GpuBuffer {
  if (buffer.memory === memory) return buffer as GpuBuffer;
  throw invalidArgument(`a buffer must be on ${memory.device}, got one on ${buffer.memory.device}. Copy it first.`);
}

/** The addon watches the buffers of every GPU in one table, by address. */
const watched = new Map<number, { readonly owner: Buffers; readonly block: Block }>();

/** The buffers of one GPU. It asks V8 for collections, because V8 does not see what the small objects hold. */
export class Buffers {
  count = 0;
  bytes = 0;
  peakBytes = 0;
  minorCollections = 0;
  fullCollections = 0;
  #nextMinor = MIN_INTERVAL;
  #nextFull = 2 * MIN_INTERVAL;

  constructor(
    private readonly allocator: Allocator,
    private readonly queue: RunQueue,
  ) {}

  create(memory: DeviceMemory, byteLength: number): GpuBuffer {
    if (this.#weight >= this.#nextMinor) this.collect(false);
    const block = this.allocator.allocate(byteLength);
    const buffer = new GpuBuffer(memory, byteLength, block);
    watched.set(block.address, { owner: this, block });
    addon().watch(block.address, buffer);
    this.count++;
    this.bytes += block.bytes;
    this.peakBytes = Math.max(this.peakBytes, this.bytes);
    return buffer;
  }

  release(buffer: GpuBuffer): void {
    const { block } = buffer;
    if (block === undefined) return;
    buffer.block = undefined;
    addon().forget(block.address);
    this.#retire(block);
    this.queue.later(() => this.allocator.free(block));
  }

  /** An owner that survives two minor collections is promoted, so a full one follows when what is held has doubled. */
  collect(full: boolean): void {
    collectGarbage(full);
    for (const address of addon().sweep()) {
      const entry = watched.get(address);
      if (entry === undefined) continue;
      entry.owner.#retire(entry.block);
      entry.owner.allocator.free(entry.block);
    }
    this.#nextMinor = this.#weight + Math.max(MIN_INTERVAL, this.#weight / 2);
    if (full) {
      this.fullCollections++;
      this.#nextFull = 2 * Math.max(MIN_INTERVAL, this.#weight);
    } else {
      this.minorCollections++;
      if (this.#weight > this.#nextFull) this.collect(true);
    }
  }

  get #weight(): number {
    return this.bytes + this.count * BUFFER_WEIGHT;
  }

  #retire(block: Block): void {
    watched.delete(block.address);
    this.count--;
    this.bytes -= block.bytes;
  }
}
