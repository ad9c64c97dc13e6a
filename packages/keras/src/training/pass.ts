import { dispose } from '@tensorloom/core';
import type { Batches, Feed } from './batches.ts';

/** How many steps may wait behind the one that runs, so that the cores never idle while JavaScript catches up. */
const STEPS_AHEAD = 2;

export interface Pass<Result> {
  /** Queues the step for one batch. */
  start(feed: Feed, index: number): Promise<Result>;
  /** Takes over the results, in order. */
  finish(result: Result, index: number): void | Promise<void>;
  /** Whether each step is finished before the next is started. */
  readonly lockstep?: boolean;
  readonly stopped?: () => boolean;
  readonly signal: AbortSignal | undefined;
}

/** Runs a step for each batch. However it ends, no step is left running. */
export async function runPass<Result>(batches: Batches, pass: Pass<Result>): Promise<void> {
  const ahead = pass.lockstep ? 0 : STEPS_AHEAD;
  const queued: Promise<Result>[] = [];
  let finished = 0;
  const finishOldest = async (): Promise<void> => pass.finish(await (queued.shift() as Promise<Result>), finished++);
  try {
    for await (const feed of batches.feeds()) {
      pass.signal?.throwIfAborted();
      const step = pass.start(feed, finished + queued.length);
      // A failure is reported when its turn comes.
      step.catch(() => undefined);
      queued.push(step);
      if (queued.length > ahead) await finishOldest();
      if (pass.stopped?.()) break;
    }
    while (queued.length > 0) await finishOldest();
  } finally {
    for (const outcome of await Promise.allSettled(queued)) if (outcome.status === 'fulfilled') dispose(outcome.value);
  }
}
