import { TensorloomError } from '../errors.ts';
import type { DeviceBuffer, DeviceMemory } from './memory.ts';

/** Axes, shapes and scalars stay in JavaScript, where shape rules read them, until a kernel needs them. */
const MAX_HOST_BYTES = 512;

let hostMemory: DeviceMemory | undefined;

/** Names the memory that large tensors made from JavaScript data go to. */
export function setHostMemory(memory: DeviceMemory): void {
  hostMemory = memory;
}

export function allocateBytes(byteLength: number): Uint8Array {
  try {
    return new Uint8Array(byteLength);
  } catch (cause) {
    const reason = `the values must fit in one JavaScript array, got ${byteLength} bytes. Work on them in slices.`;
    throw new TensorloomError('ResourceExhausted', reason, { cause });
  }
}

/**
 * The elements behind one or more tensors. The count of holders is an upper bound, since a tensor that is never
 * disposed never gives its count back; the collector frees what the count does not.
 */
export class Storage {
  private holders = 1;

  private constructor(
    private buffer: DeviceBuffer | undefined,
    private bytes: Uint8Array | undefined,
    /** Strings, resources and variants, which only JavaScript can hold. */
    readonly objects: readonly object[] | undefined,
  ) {}

  static ofBuffer(buffer: DeviceBuffer): Storage {
    return new Storage(buffer, undefined, undefined);
  }

  /** Copies `bytes`. */
  static ofBytes(bytes: Uint8Array): Storage {
    if (hostMemory !== undefined && bytes.length > MAX_HOST_BYTES) return Storage.ofBuffer(hostMemory.upload(bytes));
    return new Storage(undefined, new Uint8Array(bytes), undefined);
  }

  static ofObjects(objects: readonly object[]): Storage {
    return new Storage(undefined, undefined, objects);
  }

  get memory(): DeviceMemory | undefined {
    return this.buffer?.memory;
  }

  get shared(): boolean {
    return this.holders > 1;
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.buffer?.memory.release(this.buffer);
    this.buffer = undefined;
  }

  /** A copy of the bytes, in an ArrayBuffer of its own. */
  read(): Uint8Array {
    if (this.bytes !== undefined) return this.bytes.slice();
    const buffer = this.buffer as DeviceBuffer;
    const bytes = allocateBytes(buffer.byteLength);
    buffer.memory.download(buffer, bytes);
    return bytes;
  }

  /** Text that is equal for equal bytes. */
  fingerprint(): string {
    return (this.bytes ?? this.read()).join();
  }

  async settled(): Promise<void> {
    await this.buffer?.memory.settled(this.buffer);
  }

  /** The elements in `memory`, moved there if they are elsewhere. */
  bufferIn(memory: DeviceMemory): DeviceBuffer {
    const current = this.buffer;
    if (current?.memory === memory) return current;
    this.buffer = memory.upload(this.bytes ?? this.read());
    current?.memory.release(current);
    return this.buffer;
  }

  /** As `bufferIn`, for a sole holder that is about to overwrite the elements. */
  writableBufferIn(memory: DeviceMemory): DeviceBuffer {
    const buffer = this.bufferIn(memory);
    this.bytes = undefined;
    return buffer;
  }
}
