/**
 * Long work that can be done a little at a time. It yields nothing where it may pause, and a promise where it must
 * wait, which it does only if it was asked to work off the main thread.
 */
export type Paced<Result> = Generator<Promise<unknown> | undefined, Result, void>;

/** Does all the work now. */
export function finish<Result>(work: Paced<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
