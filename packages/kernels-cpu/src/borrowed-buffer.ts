import { TensorloomError, type DeviceBuffer, type DeviceMemory } from '@tensorloom/core';
import { NO_HANDLE } from './buffer.ts';

/** A registry delays the collection of what it watches, which costs nothing here: the memory is not the pool's. */
const forgotten = new FinalizationRegistry<() => void>((release) => release());

/**
 * A buffer over a caller's bytes. JavaScript can free those at any time, by detaching or shrinking them, so they are
 * checked on the way into every native call and never shown to another thread.
 */
export class BorrowedBuffer implements DeviceBuffer {
  readonly borrowed = true;
  readonly byteLength: number;
  nativeHandle = NO_HANDLE;

  constructor(
    readonly memory: DeviceMemory,
    private readonly bytes: Uint8Array,
    private readonly release: () => void,
  ) {
    this.byteLength = bytes.byteLength;
  }

  get handle(): number {
    if (this.bytes.byteLength === this.byteLength) return this.nativeHandle;
    const reason = 'external memory must stay whole while a tensor uses it, got a buffer that was detached or shrunk.';
    throw new TensorloomError('FailedPrecondition', `${reason} Dispose of the tensor first.`);
  }

  open(handle: number): this {
    this.nativeHandle = handle;
    forgotten.register(this, this.release, this);
    return this;
  }

  close(): void {
    this.nativeHandle = NO_HANDLE;
    if (forgotten.unregister(this)) this.release();
  }
}
