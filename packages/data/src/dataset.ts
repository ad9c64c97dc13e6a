import {
  CALLABLE,
  COUNT,
  POSITIVE_COUNT,
  Tensor,
  WHOLE,
  checkOptions,
  checked,
  describeValue,
  invalidArgument,
  mapTensors,
  type Rule,
} from '@tensorloom/core';
import { batchOf, padded, stacked, type Batched, type DTypes, type Join } from './batching.ts';
import { Rows, type RowOf } from './rows.ts';
import { drawSeed, flattening, grouping, picking, shuffling } from './stages.ts';
import { elementsOf, interleaved, mapped, prefetched, streamOf, through, zipped, type Stream } from './stream.ts';

export type Elements<Element> = Iterable<Element> | AsyncIterable<Element>;

export interface BatchOptions {
  /** Leave out a last batch that is short. */
  readonly dropRemainder?: boolean;
}

export interface WindowOptions extends BatchOptions {
  /** How far each window starts after the one before. By default, its size. */
  readonly shift?: number;
  /** How far apart its elements are. 1 by default. */
  readonly stride?: number;
}

/** What is known of a dataset without reading it. */
interface Traits {
  readonly cardinality?: number;
  readonly dtypes?: DTypes;
  /** Its elements are these rows, so they can be reordered as numbers and fetched a batch at a time. */
  readonly sliced?: { readonly rows: Rows; readonly positions: Dataset<number> };
}

const ENDLESS_COUNT: Rule = { ...COUNT, holds: (value) => value === Infinity || COUNT.holds(value) };
const ENDLESS_POSITIVE_COUNT: Rule = { ...POSITIVE_COUNT, holds: (value) => value !== 0 && ENDLESS_COUNT.holds(value) };

function streamIn<Element>(caller: string, elements: Elements<Element>): Stream<Element> {
  if (elements instanceof Dataset) return elements.open() as Stream<Element>;
  if (
    typeof elements === 'object' &&
    (Symbol.iterator in Object(elements) || Symbol.asyncIterator in Object(elements))
  ) {
    return streamOf(elements);
  }
  throw invalidArgument(`the elements must be a dataset or an iterable, got ${describeValue(elements)}.`, caller);
}

/** A recipe for a sequence of elements, which may be any values. Each `for await` over it starts a new pass. */
export class Dataset<Element> implements AsyncIterable<Element> {
  /** @internal */
  constructor(
    /** @internal */
    readonly open: () => Stream<Element>,
    private readonly traits: Traits = {},
    /** @internal One for each shuffle on the way here. Training sets them to a backup's, or the chief's. */
    readonly shuffles: readonly { seed: number; passes: number }[] = [],
  ) {}

  /** The elements of an array, or of whatever a function such as a generator gives. It is called again for each pass. */
  static from<Element>(source: Elements<Element> | (() => Elements<Element>)): Dataset<Element> {
    if (typeof source === 'function') return new Dataset(() => streamIn('Dataset.from', source()));
    const cardinality = Array.isArray(source) ? source.length : undefined;
    let passes = 0;
    const open = (): Stream<Element> => {
      if (passes++ === 0 || !('next' in source)) return streamIn('Dataset.from', source);
      throw invalidArgument(
        'an iterator can be read once, got a second pass. Pass the function that makes it.',
        'Dataset.from',
      );
    };
    return new Dataset(open, { cardinality });
  }

  /** The rows of a tensor, or of each of a tuple or an object of them. An array of plain values is one tensor. */
  static fromTensorSlices<const Data>(data: Data): Dataset<RowOf<Data>> {
    const rows = new Rows('fromTensorSlices', data);
    return Dataset.ofRows(rows, Dataset.range(rows.count));
  }

  /** The numbers from `start` up to `stop`, or from 0 up to the only argument. They batch as int32. */
  static range(start: number, stop?: number, step = 1): Dataset<number> {
    const [first, end] = stop === undefined ? [0, start] : [start, stop];
    for (const [name, value] of Object.entries({ start: first, stop: end, step })) checked('range', name, value, WHOLE);
    if (step === 0) throw invalidArgument('step must not be 0, got 0.', 'range');
    const cardinality = Math.max(Math.ceil((end - first) / step), 0);
    function* numbers(): Generator<number> {
      for (let index = 0; index < cardinality; index++) yield first + index * step;
    }
    return new Dataset(() => streamOf(numbers()), { cardinality, dtypes: 'int32' });
  }

  /** Tuples of one element from each dataset, until one ends. */
  static zip<Tuple extends unknown[]>(...datasets: { [Index in keyof Tuple]: Dataset<Tuple[Index]> }): Dataset<Tuple> {
    if (datasets.length === 0 || !datasets.every((each) => each instanceof Dataset)) {
      throw invalidArgument('the arguments must be datasets, got none or others.', 'zip');
    }
    const counts = datasets.map(({ cardinality }) => cardinality);
    return new Dataset(
      () => zipped(datasets.map((each) => each.open())) as Stream<Tuple>,
      {
        cardinality: counts.includes(undefined) ? undefined : Math.min(...(counts as number[])),
        dtypes: datasets.map(({ traits }) => traits.dtypes),
      },
      datasets.flatMap(({ shuffles }) => shuffles),
    );
  }

  private static ofRows<Row>(rows: Rows, positions: Dataset<number>): Dataset<Row> {
    const open = (): Stream<Row> => mapped(positions.open(), (position) => rows.at(position) as Row);
    return new Dataset(open, { cardinality: positions.cardinality, sliced: { rows, positions } });
  }

  /** How many elements a pass has: Infinity if it never ends, and undefined if only reading it would tell. */
  get cardinality(): number | undefined {
    return this.traits.cardinality;
  }

  [Symbol.asyncIterator](): AsyncIterator<Element> {
    return elementsOf(this.open());
  }

  async toArray(): Promise<Element[]> {
    if (this.cardinality === Infinity)
      throw invalidArgument('the dataset must end, got an endless one. Use take.', 'toArray');
    const all: Element[] = [];
    for await (const run of this.open()) for (const element of run) all.push(element);
    return all;
  }

  /** `fn` of each element, in order. If it is async, `concurrency` calls may be under way at once. */
  map<Result>(
    fn: (element: Element) => Result | Promise<Result>,
    options?: { readonly concurrency?: number },
  ): Dataset<Result> {
    const { concurrency = 1 } = checkOptions('map', options, ['concurrency']);
    checked('map', 'fn', fn, CALLABLE);
    checked('map', 'concurrency', concurrency, POSITIVE_COUNT);
    return this.derived(() => mapped(this.open(), fn, concurrency), { cardinality: this.cardinality });
  }

  filter(predicate: (element: Element) => boolean | Tensor | Promise<boolean | Tensor>): Dataset<Element> {
    checked('filter', 'the predicate', predicate, CALLABLE);
    const keptIf = (verdict: boolean | Tensor, element: Element): Element[] =>
      (verdict instanceof Tensor ? verdict.item<boolean>() : verdict) ? [element] : [];
    const judge = (element: Element): Element[] | Promise<Element[]> => {
      const verdict = predicate(element);
      return verdict instanceof Promise ? verdict.then((known) => keptIf(known, element)) : keptIf(verdict, element);
    };
    return this.derived(() => through(mapped(this.open(), judge), flattening()), { dtypes: this.traits.dtypes });
  }

  /** All the elements that `fn` gives for each element, one after another. */
  flatMap<Result>(fn: (element: Element) => Elements<Result>): Dataset<Result> {
    checked('flatMap', 'fn', fn, CALLABLE);
    async function* join(source: Stream<Element>): Stream<Result> {
      for await (const run of source) for (const element of run) yield* streamIn('flatMap', fn(element));
    }
    return this.derived(() => join(this.open()));
  }

  /** As `flatMap`, taking `blockLength` elements in turn from each of `cycleLength` results. Those are 1 and 4 by default. */
  interleave<Result>(
    fn: (element: Element) => Elements<Result>,
    options?: { readonly cycleLength?: number; readonly blockLength?: number },
  ): Dataset<Result> {
    const { cycleLength = 4, blockLength = 1 } = checkOptions('interleave', options, ['cycleLength', 'blockLength']);
    for (const [name, value] of Object.entries({ cycleLength, blockLength }))
      checked('interleave', name, value, POSITIVE_COUNT);
    const streams = this.map((element) => streamIn('interleave', fn(element)));
    return this.derived(() => interleaved(streams.open(), cycleLength, blockLength));
  }

  concatenate(other: Dataset<Element>): Dataset<Element> {
    const [own, added] = [this.cardinality, other.cardinality];
    const { open } = Dataset.from([this, other]).flatMap((each) => each);
    return new Dataset(
      open,
      {
        cardinality: own === undefined || added === undefined ? undefined : own + added,
        dtypes: this.traits.dtypes,
      },
      [...this.shuffles, ...other.shuffles],
    );
  }

  take(count: number): Dataset<Element> {
    checked('take', 'the count', count, ENDLESS_COUNT);
    return this.reordered(
      (open) =>
        through(
          open(),
          picking(() => true, count),
        ),
      (all) => Math.min(all, count),
    );
  }

  skip(count: number): Dataset<Element> {
    checked('skip', 'the count', count, COUNT);
    return this.reordered(
      (open) =>
        through(
          open(),
          picking((position) => position >= count),
        ),
      (all) => Math.max(all - count, 0),
    );
  }

  /** Every `count`th element, from the one at `index`. */
  shard(count: number, index: number): Dataset<Element> {
    checked('shard', 'the count', count, POSITIVE_COUNT);
    checked('shard', 'the index', index, {
      wording: `an integer in [0, ${count})`,
      holds: () => COUNT.holds(index) && index < count,
    });
    return this.reordered(
      (open) =>
        through(
          open(),
          picking((position) => position % count === index),
        ),
      (all) => Math.max(Math.ceil((all - index) / count), 0),
    );
  }

  /** Some passes one after another, and by default for ever. */
  repeat(count = Infinity): Dataset<Element> {
    checked('repeat', 'the count', count, ENDLESS_COUNT);
    async function* passes<Item>(open: () => Stream<Item>): Stream<Item> {
      const state = { isEmpty: false };
      for (let pass = 0; pass < count && !state.isEmpty; pass++) {
        state.isEmpty = true;
        yield* through(
          open(),
          picking(() => !(state.isEmpty = false)),
        );
      }
    }
    return this.reordered(passes, (all) => (all === 0 || count === 0 ? 0 : all * count));
  }

  /**
   * Draws each element from among the next `bufferSize`, which may be Infinity. Each pass has a new order, unless
   * `reshuffleEachIteration` is false. The orders follow from `seed`, or else from `random.setSeed`.
   */
  shuffle(
    bufferSize: number,
    options?: { readonly seed?: number; readonly reshuffleEachIteration?: boolean },
  ): Dataset<Element> {
    const { seed = drawSeed(), reshuffleEachIteration = true } = checkOptions('shuffle', options, [
      'seed',
      'reshuffleEachIteration',
    ]);
    checked(
      'shuffle',
      'the buffer size',
      bufferSize,
      this.cardinality === Infinity ? POSITIVE_COUNT : ENDLESS_POSITIVE_COUNT,
    );
    checked('shuffle', 'seed', seed, WHOLE);
    const counter = { seed, passes: 0 };
    const { open, traits } = this.reordered(
      (open) => through(open(), shuffling(bufferSize, counter.seed, reshuffleEachIteration ? counter.passes++ : 0)),
      (all) => all,
    );
    return new Dataset(open, traits, [...this.shuffles, counter]);
  }

  /** Stacks each `size` elements into tensors. */
  batch(size: number, options?: BatchOptions): Dataset<Batched<Element>> {
    return this.joined('batch', size, checkOptions('batch', options, ['dropRemainder']), stacked);
  }

  /** As `batch`, with each axis padded to the longest in the batch: by `paddingValue`, or else zeros or empty strings. */
  paddedBatch(
    size: number,
    options?: BatchOptions & { readonly paddingValue?: number | bigint | string },
  ): Dataset<Batched<Element>> {
    const given = checkOptions('paddedBatch', options, ['dropRemainder', 'paddingValue']);
    return this.joined('paddedBatch', size, given, padded(given.paddingValue));
  }

  /** As `batch`, for windows that may overlap or leave gaps. */
  window(size: number, options?: WindowOptions): Dataset<Batched<Element>> {
    return this.joined('window', size, checkOptions('window', options, ['shift', 'stride', 'dropRemainder']), stacked);
  }

  /** The rows of each element. */
  unbatch(): Dataset<Element> {
    return this.flatMap((element) => new Rows('unbatch', element) as Iterable<Element>);
  }

  /** Keeps the elements of the first whole pass in memory, and gives them on every later one. */
  cache(): Dataset<Element> {
    let cached: Element[] | undefined;
    // The reader may dispose of what it is given, so the cache has handles of its own.
    const retained = (element: Element): Element => mapTensors(element, (tensor) => tensor.retain());
    async function* filling(source: Stream<Element>): Stream<Element> {
      const seen: Element[] = [];
      yield* mapped(source, (element) => (seen.push(retained(element)), element));
      cached = seen;
    }
    const open = (): Stream<Element> =>
      cached === undefined ? filling(this.open()) : mapped(streamOf(cached), retained);
    return this.derived(open, { ...this.traits, sliced: undefined });
  }

  /** Computes up to `count` elements ahead, while the reader waits for something else, such as a training step. */
  prefetch(count = 2): Dataset<Element> {
    checked('prefetch', 'the count', count, POSITIVE_COUNT);
    return this.derived(() => prefetched(this.open(), count), { ...this.traits, sliced: undefined });
  }

  private derived<Result>(open: () => Stream<Result>, traits?: Traits): Dataset<Result> {
    return new Dataset(open, traits, this.shuffles);
  }

  private reordered(
    reorder: <Item>(open: () => Stream<Item>) => Stream<Item>,
    recount: (count: number) => number,
  ): Dataset<Element> {
    const { cardinality, dtypes, sliced } = this.traits;
    if (sliced !== undefined) {
      const { open, traits } = Dataset.ofRows<Element>(sliced.rows, sliced.positions.reordered(reorder, recount));
      return this.derived(open, traits);
    }
    return this.derived(() => reorder(this.open), {
      cardinality: cardinality === undefined ? undefined : recount(cardinality),
      dtypes,
    });
  }

  private joined(caller: string, size: number, options: WindowOptions, join: Join): Dataset<Batched<Element>> {
    const { shift = size, stride = 1, dropRemainder = false } = options;
    for (const [name, value] of Object.entries({ size, shift, stride })) checked(caller, name, value, POSITIVE_COUNT);
    const { cardinality: count, dtypes, sliced } = this.traits;
    const groupsOf = <Item>({ open }: Dataset<Item>): Stream<Item[]> =>
      through(open(), grouping({ size, shift, stride, dropRemainder }));
    const open = (): Stream<Batched<Element>> =>
      sliced === undefined
        ? mapped(groupsOf(this), (group) => batchOf(group, dtypes, join))
        : mapped(groupsOf(sliced.positions), (positions) => sliced.rows.at(positions) as Batched<Element>);
    const unfinished = dropRemainder ? (size - 1) * stride : 0;
    return this.derived(open, { cardinality: count && Math.ceil(Math.max(count - unfinished, 0) / shift) });
  }
}
