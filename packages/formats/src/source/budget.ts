import { TensorloomError, describeValue, invalidArgument } from '@tensorloom/core';

const DEFAULT_MAX_BYTES = 2 ** 32;

/** The bytes that one load may read, and those that they may unpack to, since a small file can claim any size. */
export class Budget {
  private read = 0;
  private unpacked = 0;

  constructor(private readonly maxBytes = DEFAULT_MAX_BYTES) {
    if (typeof maxBytes !== 'number' || !(maxBytes >= 0)) {
      throw invalidArgument(`maxBytes must be a number from 0, got ${describeValue(maxBytes)}.`);
    }
  }

  get left(): number {
    return this.maxBytes - this.read;
  }

  /** Counts a file. */
  spend(bytes: number, path: string): void {
    this.check((this.read += bytes), path);
  }

  /** Counts what a file says that it holds, before that is allocated. */
  unpack(bytes: number, path: string): void {
    this.check((this.unpacked += bytes), path);
  }

  private check(total: number, path: string): void {
    if (total <= this.maxBytes) return;
    const reason = `a load may take ${this.maxBytes} bytes, got ${total} or more with '${path}'.`;
    throw new TensorloomError('ResourceExhausted', `${reason} If you trust it, raise maxBytes.`);
  }
}
