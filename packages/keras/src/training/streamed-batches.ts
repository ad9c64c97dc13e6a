import { describeValue, invalidArgument } from '@tensorloom/core';
import { Samples, type Batches, type Data, type Feed } from './batches.ts';
import type { ClassWeight } from './class-weight.ts';
import { fromChief } from './replicas.ts';

/** Batches as a `tf.data` dataset or any async iterable gives them: each is `BatchParts`, or the inputs alone. */
export type BatchStream = AsyncIterable<Data> & {
  readonly cardinality?: number;
  readonly shuffles?: readonly { seed: number; passes: number }[];
};

export type BatchParts = readonly [inputs: Data, labels?: Data, sampleWeight?: Data];

export function isBatchParts(value: unknown): boolean {
  return Array.isArray(value) && value.length >= 1 && value.length <= 3;
}

export function isBatchStream(value: unknown): value is BatchStream {
  return Symbol.asyncIterator in Object(value);
}

export function shuffleAsChief({ shuffles = [] }: BatchStream): void {
  fromChief(shuffles).forEach((chiefs, index) => Object.assign(shuffles[index] ?? {}, chiefs));
}

/** Sorts out the arguments after the inputs. A stream brings its labels with it. */
export function labelsAndOptions<Options>(
  inputs: unknown,
  rest: readonly unknown[],
): [Data | undefined, Options | undefined] {
  return (isBatchStream(inputs) ? [undefined, rest[0] ?? rest[1]] : [rest[0], rest[1]]) as never;
}

export interface StreamOptions {
  /** A pass takes so many batches and the next goes on from there. By default, each takes them all. */
  readonly steps?: number;
  readonly classWeight?: ClassWeight;
  /** Is shown the first batch of each pass, before any step runs on it. */
  readonly check?: (feed: Feed) => void;
}

/** The stream was opened when its shuffles had made these passes, and has given so many batches since. */
interface Position {
  readonly passes: readonly number[];
  readonly given: number;
}

export class StreamedBatches implements Batches, AsyncDisposable {
  readonly count: number | undefined;
  private reader: AsyncIterator<Data> | undefined;
  private at: Position = { passes: [], given: 0 };
  private firstStep = 0;

  constructor(
    private readonly op: string,
    private readonly stream: BatchStream,
    private readonly options: StreamOptions,
  ) {
    this.count = options.steps ?? stream.cardinality;
    if (this.count === Infinity) {
      throw invalidArgument('the dataset must end, got an endless one. Give a number of steps, or use take.', op);
    }
  }

  async *feeds(): AsyncGenerator<Feed> {
    const [{ steps, check }, first] = [this.options, this.firstStep];
    this.firstStep = 0;
    for (let step = first; step < (steps ?? Infinity); step++) {
      const batch = await this.read(step === 0 || steps !== undefined);
      if (batch === undefined) return;
      using samples = this.samplesOf(batch);
      if (step === first) check?.(samples.all);
      yield samples.all;
    }
  }

  position(): Position {
    return this.reader === undefined ? { passes: this.passes(), given: 0 } : this.at;
  }

  /** Reads the stream up to there. It reads one batch in any case, so that `check` has seen one. */
  async seek(position: unknown, step: number): Promise<void> {
    const { passes, given } = position as Position;
    const rewind = (): void => this.stream.shuffles?.forEach((shuffle, index) => (shuffle.passes = passes[index]));
    rewind();
    using first = this.samplesOf((await this.read(true)) as Data);
    this.options.check?.(first.all);
    while (this.at.given < given) {
      if ((await this.read(false)) !== undefined) continue;
      const reason = `the dataset must give the ${given} batches that were trained on, got ${this.at.given}.`;
      throw invalidArgument(reason, this.op);
    }
    this.firstStep = step;
    if (given > 0) return;
    await this[Symbol.asyncDispose]();
    rewind();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.reader?.return?.();
    this.reader = undefined;
  }

  private passes(): number[] {
    return this.stream.shuffles?.map(({ passes }) => passes) ?? [];
  }

  /** If a batch is `needed`, a stream that has ended is started again. */
  private async read(needed: boolean): Promise<Data | undefined> {
    let next = await this.reader?.next();
    if (next === undefined || (next.done && needed)) {
      this.at = { passes: this.passes(), given: 0 };
      this.reader = this.stream[Symbol.asyncIterator]();
      next = await this.reader.next();
    }
    if (!next.done) {
      this.at = { ...this.at, given: this.at.given + 1 };
      return next.value;
    }
    this.reader = undefined;
    if (!needed) return undefined;
    const remedy = 'A generator can be read once: pass its function to Dataset.from.';
    throw invalidArgument(`the dataset must give a batch on each pass, got none. ${remedy}`, this.op);
  }

  private samplesOf(batch: Data): Samples {
    const parts = (Array.isArray(batch) ? batch : [batch]) as [Data, Data?, Data?];
    if (!isBatchParts(parts)) {
      const rule = 'each batch must be [inputs, labels] or [inputs, labels, sampleWeight]';
      throw invalidArgument(`${rule}, got ${describeValue(batch)}.`, this.op);
    }
    using samples = new Samples(this.op, ...parts);
    return samples.weightedBy(this.options.classWeight);
  }
}
