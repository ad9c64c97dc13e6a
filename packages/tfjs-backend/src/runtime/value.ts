import type { DType, EagerTensor } from '@tensorloom/core';

/** The call that a value is waiting for. */
export interface Producer {
  /** Told when one of its results is no longer wanted. */
  resultDropped(): void;
}

/** The elements behind a TensorFlow.js data id. It has no shape, since tensors of several shapes may share one id. */
export class Value {
  /** Its data id, and each waiting call that reads it. */
  holders = 1;
  tensor: EagerTensor | undefined;
  producer: Producer | undefined;
  /** What the run that should have computed it threw. */
  failure: unknown;

  constructor(
    readonly dtype: DType,
    source: { tensor?: EagerTensor; producer?: Producer },
  ) {
    this.tensor = source.tensor;
    this.producer = source.producer;
  }

  /** Takes over `tensor`. */
  static of(tensor: EagerTensor): Value {
    return new Value(tensor.dtype, { tensor });
  }

  get isWaiting(): boolean {
    return this.producer !== undefined;
  }

  /** A new handle on the elements, which must have been computed. */
  view(shape: readonly number[]): EagerTensor {
    if (this.tensor === undefined) throw this.failure;
    return this.tensor.share(shape);
  }

  settle(tensor: EagerTensor | undefined, failure?: unknown): void {
    this.producer = undefined;
    this.failure = failure;
    if (this.holders > 0) this.tensor = tensor;
    else tensor?.dispose();
  }

  release(): void {
    if (--this.holders > 0) return;
    this.tensor?.dispose();
    this.tensor = undefined;
    this.producer?.resultDropped();
  }
}
