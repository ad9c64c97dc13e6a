import { TensorloomError } from '../errors.ts';
import type { DeviceBuffer, DeviceMemory } from './memory.ts';
import type { PackedStrings } from './strings.ts';

/** Axes, shapes and scalars stay in JavaScript, where shape rules read them, until a kernel needs them. */
const MAX_HOST_BYTES = 512;

let currentMemory: DeviceMemory | undefined;

/** Names the memory that tensors made from JavaScript data go to. */
export function setCurrentMemory(memory: DeviceMemory | undefined): void {
  currentMemory = memory;
}

export function isCurrentMemory(memory: DeviceMemory | undefined): boolean {
  return memory === currentMemory;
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
  /** A copy on the last other device whose plan read these elements. */
  private mirror: DeviceBuffer | undefined;

  private constructor(
    private home: DeviceMemory | undefined,
    private buffer: DeviceBuffer | undefined,
    private bytes: Uint8Array | undefined,
    /** Resources and variants, which only JavaScript can hold. */
    private readonly items: readonly object[] | undefined,
    /** @internal The elements of a string tensor, which stay in JavaScript too. */
    readonly strings?: PackedStrings,
  ) {}

  static ofBuffer(buffer: DeviceBuffer): Storage {
    return new Storage(buffer.memory, buffer, undefined, undefined);
  }

  /** Copies `bytes`. */
  static ofBytes(bytes: Uint8Array, memory: DeviceMemory | undefined = currentMemory): Storage {
    if (memory !== undefined && bytes.length > MAX_HOST_BYTES) return Storage.ofBuffer(memory.upload(bytes));
    return new Storage(memory, undefined, new Uint8Array(bytes), undefined);
  }

  static ofObjects(objects: readonly object[]): Storage {
    return new Storage(undefined, undefined, undefined, objects);
  }

  /** @internal */
  static ofStrings(strings: PackedStrings): Storage {
    return new Storage(undefined, undefined, undefined, undefined, strings);
  }

  /** The elements that are not numbers, borrowed. For strings it makes a view of each, which `strings` spares. */
  get objects(): readonly object[] | undefined {
    return this.items ?? this.strings?.toArray();
  }

  get memory(): DeviceMemory | undefined {
    return this.home;
  }

  get ready(): boolean {
    return this.buffer?.memory.isSettled(this.buffer) ?? true;
  }

  get shared(): boolean {
    return this.holders > 1 || this.buffer?.borrowed === true;
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    const { buffer } = this;
    this.buffer = undefined;
    this.dropMirror();
    buffer?.memory.release(buffer);
  }

  /** A copy of the bytes, in an ArrayBuffer of its own. */
  read(): Uint8Array {
    if (this.bytes !== undefined) return this.bytes.slice();
    const buffer = this.buffer as DeviceBuffer;
    const bytes = allocateBytes(buffer.byteLength);
    buffer.memory.download(buffer, bytes);
    return bytes;
  }

  /** Copies the bytes into `target`, which must have their length. */
  readInto(target: Uint8Array): void {
    if (this.bytes !== undefined) target.set(this.bytes);
    else this.buffer?.memory.download(this.buffer, target);
  }

  /** Text that is equal for equal bytes. */
  fingerprint(): string {
    return (this.bytes ?? this.read()).join();
  }

  async settled(): Promise<void> {
    await this.buffer?.memory.settled(this.buffer);
  }

  copyTo(memory: DeviceMemory): Storage {
    return Storage.ofBytes(this.bytes ?? this.read(), memory);
  }

  /** The elements in `memory`, copied there if they are elsewhere. */
  bufferIn(memory: DeviceMemory): DeviceBuffer {
    if (this.buffer?.memory === memory) return this.buffer;
    if (this.mirror?.memory === memory) return this.mirror;
    const copy = memory.upload(this.bytes ?? this.read());
    if ((this.home ??= memory) === memory) return (this.buffer = copy);
    this.dropMirror();
    return (this.mirror = copy);
  }

  /** Moves the elements to `memory`, for a sole holder that is about to overwrite them. */
  writableBufferIn(memory: DeviceMemory): DeviceBuffer {
    const buffer = this.bufferIn(memory);
    if (buffer === this.mirror) [this.home, this.buffer, this.mirror] = [memory, buffer, this.buffer];
    this.dropMirror();
    this.bytes = undefined;
    return buffer;
  }

  private dropMirror(): void {
    this.mirror?.memory.release(this.mirror);
    this.mirror = undefined;
  }
}
