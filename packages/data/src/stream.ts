// A stream gives its elements in runs, which are synchronous and may be lazy. So a pipeline pays for a promise only where
// it has to wait, and not for each element at each stage. A run must be used up before the next is asked for.

export type Stream<Element> = AsyncIterable<Iterable<Element>>;

/** A stage as a function from one run to another, which keeps any state in its closure. */
export interface Stage<From, To> {
  step(run: Iterable<From>): Iterable<To>;
  /** What is left once the input has ended. */
  end?(): Iterable<To>;
  /** Whether it wants no more input. */
  done?(): boolean;
}

export async function* through<From, To>(source: Stream<From>, stage: Stage<From, To>): Stream<To> {
  if (stage.done?.()) return;
  for await (const run of source) {
    yield stage.step(run);
    if (stage.done?.()) return;
  }
  if (stage.end !== undefined) yield stage.end();
}

export async function* elementsOf<Element>(source: Stream<Element>): AsyncGenerator<Element, void> {
  for await (const run of source) for (const element of run) yield element;
}

export async function* streamOf<Element>(elements: Iterable<Element> | AsyncIterable<Element>): Stream<Element> {
  if (!(Symbol.asyncIterator in Object(elements))) return yield elements as Iterable<Element>;
  for await (const element of elements) yield [element];
}

/** What `fn` gives, in order, with at most `concurrency` of its promises unsettled at once. */
export async function* mapped<From, To>(
  source: Stream<From>,
  fn: (element: From) => To | Promise<To>,
  concurrency = 1,
): Stream<To> {
  const waiting: Promise<To>[] = [];
  /** Gives results until one has to be waited for. */
  function* untilPromise(inputs: Iterator<From>, state: { exhausted: boolean }): Generator<To> {
    while (waiting.length < concurrency) {
      const next = inputs.next();
      if ((state.exhausted = next.done === true)) return;
      const result = fn(next.value as From);
      if (waiting.length === 0 && !(result instanceof Promise)) yield result;
      else waiting.push(reportedLater(Promise.resolve(result)));
    }
  }
  for await (const run of source) {
    const [inputs, state] = [run[Symbol.iterator](), { exhausted: false }];
    try {
      while (!state.exhausted) {
        yield untilPromise(inputs, state);
        if (waiting.length === concurrency) yield [await (waiting.shift() as Promise<To>)];
      }
    } finally {
      inputs.return?.();
    }
  }
  for (const result of waiting) yield [await result];
}

/** A rejection is reported when its turn comes, and not as unhandled. */
function reportedLater<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => undefined);
  return promise;
}

/** Keeps up to `depth` elements computed ahead of the reader, whenever the thread is otherwise idle. */
export async function* prefetched<Element>(source: Stream<Element>, depth: number): Stream<Element> {
  const elements = elementsOf(source);
  let closed = false;
  let latest: Promise<unknown> = Promise.resolve();
  const fetch = async (): Promise<IteratorResult<Element, void>> => {
    // A macrotask lets the reader start its own work, such as a training step, first.
    await new Promise(setImmediate);
    return closed ? { done: true, value: undefined } : elements.next();
  };
  const request = (): ReturnType<typeof fetch> => (latest = reportedLater(latest.then(fetch))) as never;
  const ahead = Array.from({ length: depth }, request);
  try {
    for (;;) {
      const next = await (ahead.shift() as ReturnType<typeof fetch>);
      if (next.done) return;
      ahead.push(request());
      yield [next.value];
    }
  } finally {
    closed = true;
    // It is not awaited, since a source that is waiting for its next element may do so for ever.
    void reportedLater(elements.return());
  }
}

/** Tuples of the sources' elements, until one ends. */
export async function* zipped(sources: readonly Stream<unknown>[]): Stream<unknown[]> {
  const readers = sources.map(elementsOf);
  try {
    for (;;) {
      const tuple: unknown[] = [];
      for (const reader of readers) {
        const next = await reader.next();
        if (next.done) return;
        tuple.push(next.value);
      }
      yield [tuple];
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.return()));
  }
}

/** Takes `block` elements in turn from each of `cycle` open streams. One that ends gives its place to the next. */
export async function* interleaved<Element>(
  streams: Stream<Stream<Element>>,
  cycle: number,
  block: number,
): Stream<Element> {
  const unopened = elementsOf(streams);
  const places = new Array<AsyncGenerator<Element, void> | undefined>(cycle).fill(undefined);
  try {
    for (let place = 0, more = true; more || places.some(Boolean); place = (place + 1) % cycle) {
      if (more && places[place] === undefined) {
        const next = await unopened.next();
        if (next.done) more = false;
        else places[place] = elementsOf(next.value);
      }
      for (let taken = 0, reader = places[place]; reader !== undefined && taken < block; taken++) {
        const next = await reader.next();
        if (next.done) reader = places[place] = undefined;
        else yield [next.value];
      }
    }
  } finally {
    for (const reader of [unopened, ...places]) await reader?.return();
  }
}
