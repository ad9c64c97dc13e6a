import {
  Tensor,
  attributeTo,
  constant,
  currentStrategy,
  dispose,
  invalidArgument,
  isRecord,
  mapTensors,
} from '@tensorloom/core';
import { tensorsIn, type TensorValue } from '@tensorloom/core';
import { gather, random } from '@tensorloom/ops';
import type { Tensors } from '../layers/tensors.ts';
import { weightsOfClasses, type ClassWeight } from './class-weight.ts';

/** Samples along the first axis: a tensor or plain values, or a list or an object of tensors for several. */
export type Data = Tensor | TensorValue | readonly Data[] | { readonly [name: string]: Data };

/** What one step works on. */
export interface Batch<Inputs extends Tensors = Tensor> {
  readonly inputs: Inputs;
  readonly labels: Tensors | undefined;
  /** How much each sample counts: one tensor for all outputs, or one for each. */
  readonly sampleWeight?: Tensors;
}

/** What a step is called with: a batch as it is, or all the data and the rows to take. */
export interface Feed extends Batch<Tensors> {
  readonly rows?: Tensor;
  /** What fraction of the batch a replica has, where they have unequal parts. */
  readonly share?: Tensor;
}

/** Runs inside the step, so that picking the rows is part of its plan. */
export function takeBatch({ rows, ...batch }: Feed): Batch<Tensors> {
  return mapTensors(batch, (all) => (rows === undefined ? all : gather(all, rows)));
}

/** The batches of one pass over some data. A feed is valid until the next is asked for. */
export interface Batches {
  /** Undefined if only a pass would tell. */
  readonly count: number | undefined;
  feeds(): Iterable<Feed> | AsyncIterable<Feed>;
  /** Where it stands after the last feed, as plain data. */
  position(): unknown;
  /** Makes the next pass go on from a `position`, after the `step` feeds of it that were used. */
  seek(position: unknown, step: number): void | Promise<void>;
}

/** Handles of our own, so that the caller may dispose of or assign to the data while it is in use. */
function hold(data: Data): Tensors {
  if (data instanceof Tensor) return data.retain();
  if (isRecord(data)) return Object.fromEntries(Object.entries(data).map(([name, item]) => [name, hold(item as Data)]));
  if (Array.isArray(data) && data.some((item) => item instanceof Tensor)) return data.map(hold);
  return constant(data as TensorValue);
}

function countSamples({ inputs, labels, sampleWeight }: Batch<Tensors>): number {
  const counts = (tensors: Tensors | undefined): number[] => tensorsIn(tensors).map(({ shape }) => shape[0] ?? 0);
  const [count = 0, ...others] = counts([inputs, labels ?? [], sampleWeight ?? []]);
  if (count === 0)
    throw invalidArgument('the inputs must hold samples along their first axis, got none. A dataset must be batched.');
  if (others.every((other) => other === count)) return count;
  const ofLabels = Object.entries({ labels, 'sample weights': sampleWeight })
    .map(([what, part]) => (part === undefined ? '' : ` and ${counts(part).join(', ')} in the ${what}`))
    .join('');
  throw invalidArgument(
    `all data must have the same number of samples, got ${counts(inputs).join(', ')} in the inputs${ofLabels}. ` +
      'Samples go along the first axis.',
  );
}

/** Inputs and labels in memory. */
export class Samples implements Disposable {
  readonly all: Batch<Tensors>;
  readonly count: number;

  constructor(op: string, inputs: Data, labels?: Data, sampleWeight?: Data) {
    try {
      const weights = sampleWeight === undefined ? {} : { sampleWeight: hold(sampleWeight) };
      this.all = { inputs: hold(inputs), labels: labels === undefined ? undefined : hold(labels), ...weights };
      this.count = countSamples(this.all);
    } catch (error) {
      throw attributeTo(op, error);
    }
  }

  /** The same samples, each weighted by its class. */
  weightedBy(classWeight: ClassWeight | undefined): Samples {
    const { inputs, labels, sampleWeight } = this.all;
    if (classWeight === undefined) return new Samples('fit', inputs, labels, sampleWeight);
    using weights = weightsOfClasses(this.all, classWeight);
    return new Samples('fit', inputs, labels, weights);
  }

  /** Batches of the samples from `start` up to `end`. With `shuffle`, each pass has a new order. */
  batches(
    batchSize: number,
    { start = 0, end = this.count, shuffle = false } = {},
  ): { feeds(): Iterable<Feed> } & Batches {
    const { all } = this;
    const inOrder = new Int32Array(end - start).map((_, index) => start + index);
    let order: Int32Array = inOrder;
    let used = 0;
    return {
      count: Math.ceil(inOrder.length / batchSize),
      position: () => order,
      seek(position, step) {
        if (step > 0) [order, used] = [position as Int32Array, step * batchSize];
      },
      *feeds() {
        const resumeAt = used;
        used = 0;
        if (shuffle && resumeAt === 0) order = shuffled(inOrder);
        for (let first = resumeAt; first < order.length; first += batchSize) {
          using rows = constant(order.subarray(first, first + batchSize));
          yield { ...all, rows };
        }
      },
    };
  }

  [Symbol.dispose](): void {
    dispose(this.all);
  }
}

function shuffled(rows: Int32Array): Int32Array {
  using before = constant(rows);
  using after = random.shuffle(before);
  const order = after.data('int32');
  return currentStrategy()?.fromChief(order) ?? order;
}
