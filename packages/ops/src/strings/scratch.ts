import { allocateBytes } from '@tensorloom/core';

const MAX_KEPT_BYTES = 1 << 23;
let kept = new ArrayBuffer(0);

/**
 * Zeroed room for a result on its way into `Tensor.fromBytes`, valid until the next call. Touching fresh memory
 * costs more than most copies into it, so the same is used again.
 */
export function scratchBytes(length: number): Uint8Array {
  if (length <= kept.byteLength) return new Uint8Array(kept, 0, length).fill(0);
  const bytes = allocateBytes(length);
  if (length <= MAX_KEPT_BYTES) kept = bytes.buffer as ArrayBuffer;
  return bytes;
}

export const scratchWords = (length: number): Int32Array => new Int32Array(scratchBytes(4 * length).buffer, 0, length);
