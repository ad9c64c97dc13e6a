import { attributeTo, invalidArgument } from '../errors.ts';
import { bytesPerElement, isPlain, type DType } from '../tensor/dtype.ts';
import { describeValue } from '../tensor/elements.ts';
import { checkOptions } from '../tensor/options.ts';
import { checkShape, formatShape, sizeOf, type Shape } from '../tensor/shape.ts';
import { Storage } from '../tensor/storage.ts';
import { EagerTensor, type Tensor } from '../tensor/tensor.ts';
import { currentBackend, findBackend } from './devices.ts';

export type ExternalMemory = ArrayBufferView | ArrayBufferLike;

export interface ExternalOptions<Memory extends ExternalMemory = ExternalMemory> {
  readonly dtype: DType;
  readonly shape: Shape;
  /** The current device by default. */
  readonly device?: string;
  /** Called once, when no tensor needs the memory any more, even if the wrapping fails. */
  readonly release?: (memory: Memory) => void;
}

function leadingBytes(memory: ExternalMemory, dtype: DType, shape: Shape): Uint8Array {
  if (!isPlain(dtype)) throw invalidArgument(`dtype must be numeric or bool, got ${describeValue(dtype)}.`);
  const view = ArrayBuffer.isView(memory) ? memory : { buffer: memory, byteOffset: 0, byteLength: memory?.byteLength };
  if (!(view.buffer instanceof ArrayBuffer || view.buffer instanceof SharedArrayBuffer)) {
    throw invalidArgument(`the memory must be an ArrayBuffer or a view of one, got ${describeValue(memory)}.`);
  }
  const needed = sizeOf(checkShape(shape)) * bytesPerElement(dtype);
  if (view.byteLength < needed) {
    throw invalidArgument(`${dtype}${formatShape(shape)} takes ${needed} bytes, got ${view.byteLength}.`);
  }
  return needed === 0 ? new Uint8Array(0) : new Uint8Array(view.buffer, view.byteOffset, needed);
}

/**
 * A tensor over the caller's little-endian, row-major bytes, with no copy. Kernels never write to them, and the caller
 * must not until `release` is called. Bytes that the device cannot use in place are copied and released at once.
 */
export function fromExternal<Memory extends ExternalMemory>(memory: Memory, options: ExternalOptions<Memory>): Tensor {
  const given: unknown = (options as Partial<typeof options> | undefined)?.release;
  const release = (): void => void (typeof given === 'function' && (given as (memory: Memory) => void)(memory));
  let isBorrowed = false;
  try {
    const { dtype, shape, device } = checkOptions('fromExternal', options, ['dtype', 'shape', 'device', 'release']);
    if (given !== undefined && typeof given !== 'function') {
      throw invalidArgument(`'release' must be a function, got ${describeValue(given)}.`);
    }
    const backend = device === undefined ? currentBackend() : findBackend(device);
    const bytes = leadingBytes(memory, dtype as DType, shape as Shape);
    // Kernels take a bool to be 0 or 1.
    const usable = dtype === 'bool' && bytes.some((byte) => byte > 1) ? bytes.map(Math.sign) : bytes;
    const buffer = usable === bytes ? backend.borrow?.(bytes, bytesPerElement(dtype as 'bool'), release) : undefined;
    isBorrowed = buffer !== undefined;
    const storage = buffer === undefined ? Storage.ofBytes(usable, backend) : Storage.ofBuffer(buffer);
    return new EagerTensor(dtype as DType, [...(shape as Shape)], storage);
  } catch (error) {
    throw attributeTo('fromExternal', error);
  } finally {
    if (!isBorrowed) release();
  }
}
