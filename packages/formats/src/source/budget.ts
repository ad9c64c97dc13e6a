import { TensorloomError, describeValue, invalidArgument } from '@tensorloom/core';

const DEFAULT_MAX_BYTES = 2 ** 32;

/** The bytes that one load may read and unpack, since a small file can claim any size. */
export class Budget {
  private spent = 0;

  constructor(private readonly maxBytes = DEFAULT_MAX_BYTES) {
    if (typeof maxBytes !== 'number' || !(maxBytes >= 0)) {
      throw invalidArgument(`maxBytes must be a number from 0, got ${describeValue(maxBytes)}.`);
    }
  }

  get left(): number {
    return this.maxBytes - this.spent;
  }

  /** Call it before the bytes are allocated. */
  spend(bytes: number, path: string): void {
    if (bytes <= this.left) return void (this.spent += bytes);
    const reason = `a load may take ${this.maxBytes} bytes, got ${this.spent + bytes} or more with '${path}'.`;
    throw new TensorloomError('ResourceExhausted', `${reason} If you trust it, raise maxBytes.`);
  }
}
