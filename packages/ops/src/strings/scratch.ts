import { allocateBytes, bytesPerElement, type EagerTensor, type PlainDType, type Tensor } from '@tensorloom/core';

const MAX_KEPT_BYTES = 1 << 23;

/**
 * Room that is valid until it is next asked for, and holds whatever was last left in it. Touching fresh memory costs
 * more than most copies into it, so the same is used again.
 */
export class Scratch {
  private kept = new ArrayBuffer(0);

  bytes(length: number): Uint8Array {
    return new Uint8Array(this.buffer(length), 0, length);
  }

  words(length: number): Int32Array {
    return new Int32Array(this.buffer(4 * length), 0, length);
  }

  /** The bytes of a numeric tensor. */
  read(tensor: Tensor): Uint8Array {
    const bytes = this.bytes(tensor.size * bytesPerElement(tensor.dtype as PlainDType));
    (tensor as EagerTensor).storage.readInto(bytes);
    return bytes;
  }

  /** As `read`, for a dtype of four bytes or more. */
  readWords(tensor: Tensor): Int32Array {
    const { buffer, length } = this.read(tensor);
    return new Int32Array(buffer, 0, length / 4);
  }

  private buffer(length: number): ArrayBuffer {
    if (length <= this.kept.byteLength) return this.kept;
    const buffer = allocateBytes(length).buffer as ArrayBuffer;
    if (length <= MAX_KEPT_BYTES) this.kept = buffer;
    return buffer;
  }
}

/** For a result on its way into `Tensor.fromBytes`. */
export const results = new Scratch();
