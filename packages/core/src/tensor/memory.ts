/** The device that every process has, and where strings, resources and variants are. */
export const HOST_DEVICE = 'CPU:0';

/**
 * A block of a device's memory. The block lives until it is released or this object is collected, so it must never be
 * given to a `WeakRef` or a `FinalizationRegistry`, which would delay that.
 */
export interface DeviceBuffer {
  readonly memory: DeviceMemory;
  readonly byteLength: number;
  /** The memory is a caller's, so nothing may write to it. */
  readonly borrowed?: boolean;
}

/** What a device holds. Buffers that are unreachable count as live until a collection finds them. */
export interface MemoryCounters {
  readonly liveBuffers: number;
  /** Held by tensors, variables and runs in flight. */
  readonly liveBytes: number;
  /** Free, and kept for reuse. */
  readonly pooledBytes: number;
  /** The most that `liveBytes` has been since the last reset. */
  readonly peakBytes: number;
  readonly minorCollections: number;
  readonly fullCollections: number;
}

/** The memory half of a backend. Reading a buffer that an off-thread run is writing waits for that run. */
export interface DeviceMemory {
  /** Such as `CPU:0`. */
  readonly device: string;
  /** A new buffer holding a copy of `bytes`. Throws ResourceExhausted if it cannot be had even after a collection. */
  upload(bytes: Uint8Array): DeviceBuffer;
  /** Copies the whole buffer into `target`. Throws the error of a run that failed to produce it. */
  download(buffer: DeviceBuffer, target: Uint8Array): void;
  /** Resolves once `download` would not wait. */
  settled(buffer: DeviceBuffer): Promise<void>;
  isSettled(buffer: DeviceBuffer): boolean;
  copy(buffer: DeviceBuffer): DeviceBuffer;
  /** Frees the buffer now, or when the last run that uses it ends. */
  release(buffer: DeviceBuffer): void;
  /** Finds every unreachable buffer now, and returns pooled memory to the system. */
  collect(): void;
  counters(): MemoryCounters;
  resetPeak(): void;
}
