import {
  POSITIVE_COUNT,
  Tensor,
  attributeTo,
  checkOptions,
  checked,
  describeValue,
  eagerly,
  invalidArgument,
  toTensor,
} from '@tensorloom/core';
import type { TensorLike } from '@tensorloom/core';
import { Configured } from '../configured.ts';

/** Gathers what a layer learns. The layer does not change until `finish`, so a failed `adapt` leaves it as it was. */
export interface Learner {
  update(batch: Tensor): void;
  finish(): void;
}

export interface AdaptOptions {
  /** Takes only so many batches. */
  readonly steps?: number;
}

function inputsOf(element: unknown): Tensor {
  const inputs = Array.isArray(element) ? element[0] : element;
  if (inputs instanceof Tensor) return inputs;
  const rule = 'each batch must be a tensor or [inputs, labels]';
  throw invalidArgument(`${rule}, got ${describeValue(element)}. Map the dataset to the one feature.`);
}

/** A layer that learns from data before training, and not from gradients. */
export abstract class Adaptable<Settings extends object> extends Configured<Settings> {
  /** Learns from all of a tensor, or from a dataset of batches, in place of what it knew. */
  adapt(data: TensorLike): void;
  adapt(data: AsyncIterable<unknown>, options?: AdaptOptions): Promise<void>;
  adapt(data: TensorLike | AsyncIterable<unknown>, options?: AdaptOptions): void | Promise<void> {
    if (Symbol.asyncIterator in Object(data)) return this.adaptToBatches(data as AsyncIterable<unknown>, options);
    this.learning(() => {
      const learner = this.learner();
      const whole = toTensor(data as TensorLike);
      if (whole.size === 0) throw invalidArgument('adapt must have data, got an empty tensor.');
      learner.update(whole);
      learner.finish();
    });
  }

  protected abstract learner(): Learner;

  private async adaptToBatches(batches: AsyncIterable<unknown>, options: AdaptOptions | undefined): Promise<void> {
    const { steps } = checkOptions(this.label, options, ['steps']);
    if (steps !== undefined) checked(this.label, 'steps', steps, POSITIVE_COUNT);
    const learner = this.learning(() => this.learner());
    let taken = 0;
    for await (const batch of batches) {
      this.learning(() => learner.update(inputsOf(batch)));
      if (++taken === steps) break;
    }
    if (taken === 0) throw invalidArgument('adapt must have data, got an empty dataset.', this.label);
    this.learning(() => learner.finish());
  }

  private learning<Result>(body: () => Result): Result {
    try {
      return eagerly(body);
    } catch (error) {
      throw attributeTo(this.label, error);
    }
  }
}

/** One NaN would spoil all that a layer learns. */
export function requireFinite(batch: Tensor): Tensor {
  if (batch.isFinite().reduceAll().item<boolean>()) return batch;
  throw invalidArgument('the data must be finite, got a NaN or an infinity. Fill in or drop those values.');
}
