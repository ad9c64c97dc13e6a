import { describeValue, invalidArgument } from '@tensorloom/core';
import { Samples, type Batches, type Data, type Feed } from './batches.ts';

/** Batches as a `tf.data` dataset or any async iterable gives them: each is `[inputs, labels]`, or the inputs alone. */
export type BatchStream = AsyncIterable<Data> & { readonly cardinality?: number };

export function isBatchStream(value: unknown): value is BatchStream {
  return Symbol.asyncIterator in Object(value);
}

/** Sorts out the arguments after the inputs. A stream brings its labels with it. */
export function labelsAndOptions<Options>(
  inputs: unknown,
  rest: readonly unknown[],
): [Data | undefined, Options | undefined] {
  return (isBatchStream(inputs) ? [undefined, rest[0] ?? rest[1]] : [rest[0], rest[1]]) as never;
}

/** A pass takes `steps` batches and the next goes on from there, or else each takes them all. */
export class StreamedBatches implements Batches, AsyncDisposable {
  readonly count: number | undefined;
  private reader: AsyncIterator<Data> | undefined;

  /** `check` is shown the first batch of each pass, before any step runs on it. */
  constructor(
    private readonly op: string,
    private readonly stream: BatchStream,
    private readonly steps: number | undefined,
    private readonly check?: (feed: Feed) => void,
  ) {
    this.count = steps ?? stream.cardinality;
    if (this.count === Infinity) {
      throw invalidArgument('the dataset must end, got an endless one. Give a number of steps, or use take.', op);
    }
  }

  async *feeds(): AsyncGenerator<Feed> {
    for (let step = 0; step < (this.steps ?? Infinity); step++) {
      const next = await this.read(step === 0 || this.steps !== undefined);
      if (next.done) return;
      using samples = this.samplesOf(next.value);
      if (step === 0) this.check?.(samples.all);
      yield samples.all;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.reader?.return?.();
  }

  /** If a batch is `needed`, a stream that has ended is started again. */
  private async read(needed: boolean): Promise<IteratorResult<Data>> {
    let next = await this.reader?.next();
    if (next !== undefined && !(next.done && needed)) return next;
    this.reader = this.stream[Symbol.asyncIterator]();
    next = await this.reader.next();
    if (!next.done) return next;
    const remedy = 'A generator can be read once: pass its function to Dataset.from.';
    throw invalidArgument(`the dataset must give a batch on each pass, got none. ${remedy}`, this.op);
  }

  private samplesOf(batch: Data): Samples {
    if (!Array.isArray(batch)) return new Samples(this.op, batch);
    if (batch.length === 1 || batch.length === 2) return new Samples(this.op, ...(batch as [Data, Data?]));
    throw invalidArgument(`each batch must be [inputs, labels], got ${describeValue(batch)}.`, this.op);
  }
}
