// Shares the JavaScript thread and the backends' queues among served calls, so that none of them holds up the event loop.
import type { Paced } from '../compiler/paced.ts';
import type { Backend } from '../device/backend.ts';
import { withBackend } from '../device/devices.ts';
import { TensorloomError, invalidArgument } from '../errors.ts';
import { describeValue } from '../tensor/elements.ts';

/** How long all served calls together may work in one turn of the event loop. */
const SLICE_MS = 1;

let sliceEnd: number | undefined;
const waitingForSlice: (() => void)[] = [];

function endSlice(): void {
  sliceEnd = undefined;
  for (const resume of waitingForSlice.splice(0)) resume();
}

function hasTime(): boolean {
  if (sliceEnd !== undefined) return performance.now() < sliceEnd;
  sliceEnd = performance.now() + SLICE_MS;
  setImmediate(endSlice);
  return true;
}

async function nextSlice(): Promise<void> {
  // Those that got no time in this slice line up first.
  await undefined;
  do await new Promise<void>((resume) => waitingForSlice.push(resume));
  while (!hasTime());
}

/** Lets a number of holders in at once, in the order that they came. */
export class Gate {
  private readonly waiting: (() => void)[] = [];

  constructor(private free: number) {}

  /** Does `work` once there is room. */
  *through<Result>(work: Paced<Result>): Paced<Result> {
    let admit: (() => void) | undefined;
    try {
      if (this.free > 0) this.free--;
      else yield new Promise<void>((resolve) => this.waiting.push((admit = () => ((admit = undefined), resolve()))));
      return yield* work;
    } finally {
      if (admit !== undefined) this.waiting.splice(this.waiting.indexOf(admit), 1);
      else if (this.waiting.length > 0) this.waiting.shift()?.();
      else this.free++;
    }
  }
}

export function checkSignal(signal: unknown): AbortSignal | undefined {
  if (signal === undefined || signal instanceof AbortSignal) return signal;
  throw invalidArgument(`signal must be an AbortSignal, got ${describeValue(signal)}.`);
}

function checkNotAborted(signal: AbortSignal | undefined): void {
  if (!signal?.aborted) return;
  const code = (signal.reason as Error | undefined)?.name === 'TimeoutError' ? 'DeadlineExceeded' : 'Cancelled';
  const error = new TensorloomError(code, 'the run was aborted by its signal.', { cause: signal.reason });
  throw Object.assign(error, { name: 'AbortError' });
}

const waitersBySignal = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

/** Many calls may share a signal, and Node warns if it has more than ten listeners. */
function waitersOf(signal: AbortSignal): Set<(reason: unknown) => void> {
  const known = waitersBySignal.get(signal);
  if (known !== undefined) return known;
  const waiters = new Set<(reason: unknown) => void>();
  signal.addEventListener('abort', () => waiters.forEach((wake) => wake(signal.reason)), { once: true });
  waitersBySignal.set(signal, waiters);
  return waiters;
}

/** Waits for `promise`, or less if the signal fires. */
function untilAborted(promise: Promise<unknown>, signal: AbortSignal | undefined): Promise<unknown> {
  if (signal === undefined) return promise;
  checkNotAborted(signal);
  return new Promise((resolve, reject) => {
    const waiters = waitersOf(signal).add(resolve);
    void promise.then(resolve, reject).finally(() => waiters.delete(resolve));
  });
}

/** Does `work` in slices. It starts during this call, so that it can take hold of its arguments. */
export async function serve<Result>(work: Paced<Result>, backend: Backend, signal?: AbortSignal): Promise<Result> {
  const advance = (): IteratorResult<Promise<unknown> | undefined, Result> => work.next();
  try {
    for (;;) {
      checkNotAborted(signal);
      const step = withBackend(backend, advance);
      if (step.done) return step.value;
      if (step.value !== undefined) await untilAborted(step.value, signal);
      if (!hasTime()) await untilAborted(nextSlice(), signal);
    }
  } finally {
    work.return(undefined as Result);
  }
}
