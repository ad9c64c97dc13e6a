// Runs take effect in the order in which they were asked for. Nearly all are put on the stream at once. One with a
// loop or a branch must hear from the GPU as it goes, and holds back those behind it.
import type { Site } from '../program/program.ts';
import { MAX_REPORTS } from './failure-reports.ts';
import type { Gpu } from './gpu.ts';

/** Puts work on the stream. It yields a point of the timeline to go on once the GPU has passed that. */
export type Issuing = Generator<number, void, void>;

export type Work = () => Iterable<number, unknown, void>;

export class Run {
  /** Its end on the timeline, once it is all on the stream. */
  end: number | undefined;
  /** The address of its failure report, until that has been read. */
  report: number | undefined;
  error: unknown;

  constructor(
    readonly sites: readonly Site[] = [],
    /** The runs that made its inputs, and may yet turn out to have failed. */
    public causes: readonly Run[] = [],
    /** Kept from being collected until the run is on the stream. */
    public buffers: readonly object[] = [],
  ) {}

  /** Whether it has failed or still might. */
  get isSuspect(): boolean {
    return this.end === undefined || this.report !== undefined || this.error !== undefined;
  }
}

interface Held {
  readonly run: Run;
  readonly issuing: Issuing;
  awaits: number;
  /** What frees things that this run, or one before it, may use. */
  readonly cleanups: (() => void)[];
}

export class RunQueue {
  readonly #held: Held[] = [];
  /** Those on the stream whose reports have not been read. */
  readonly #unread: Run[] = [];
  #isPumping = false;

  constructor(private readonly gpu: Gpu) {}

  get isIdle(): boolean {
    return this.#held.length === 0;
  }

  /** Calls `cleanup` once every run that has been asked for is on the stream. */
  later(cleanup: () => void): void {
    const last = this.#held.at(-1);
    if (last === undefined) cleanup();
    else last.cleanups.push(cleanup);
  }

  /** Puts the run on the stream before it returns, however long that takes. */
  issue(run: Run, work: Work): void {
    this.#held.push({ run, issuing: this.#supervise(run, work), awaits: 0, cleanups: [] });
    this.flush();
  }

  /** Never waits for the GPU. What is left goes on from the event loop. */
  start(run: Run, work: Work): void {
    this.#held.push({ run, issuing: this.#supervise(run, work), awaits: 0, cleanups: [] });
    if (this.#held.length === 1) this.#step();
    if (run.end !== undefined) return this.gpu.timeline.mark(run.end);
    if (this.#isPumping) return;
    this.#isPumping = true;
    // Only a fault of the GPU ends this early, and whoever waits for a run hears of that.
    this.gpu.timeline.until(() => this.#pump()).catch(() => (this.#isPumping = false));
  }

  flush(): void {
    while (!this.isIdle) this.#step(true);
  }

  hasEnded(run: Run): boolean {
    if (run.end === undefined || !this.gpu.timeline.hasPassed(run.end)) return false;
    while (run.report !== undefined) this.#readOldest();
    return true;
  }

  finish(run: Run): void {
    while (run.end === undefined) this.#step(true);
    this.gpu.timeline.wait(run.end);
    this.hasEnded(run);
  }

  async ended(run: Run): Promise<void> {
    await this.gpu.timeline.until(() => this.hasEnded(run));
  }

  #pump(): boolean {
    const start = performance.now();
    while (!this.isIdle && this.#step() && performance.now() - start < 1);
    this.#isPumping = !this.isIdle;
    return this.isIdle;
  }

  /** Takes the first run as far as its next wait. False if it is still waiting for the last. */
  #step(blocks = false): boolean {
    const [first] = this.#held;
    const { timeline } = this.gpu;
    let step: IteratorResult<number>;
    try {
      if (blocks) timeline.wait(first.awaits);
      else if (!timeline.hasPassed(first.awaits)) return false;
      step = first.issuing.next();
    } catch (error) {
      // The GPU itself has faulted, so the run will never end otherwise.
      Object.assign(first.run, { error, end: 0 });
      step = { done: true, value: undefined };
    }
    if (!step.done) {
      first.awaits = step.value;
      return true;
    }
    this.#held.shift();
    for (const cleanup of first.cleanups) cleanup();
    return true;
  }

  *#supervise(run: Run, work: Work): Issuing {
    const { reports, timeline } = this.gpu;
    if (this.#unread.length === MAX_REPORTS) {
      yield this.#unread[0].end as number;
      if (this.#unread.length === MAX_REPORTS) this.#readOldest();
    }
    run.causes = run.causes.filter((cause) => cause.isSuspect);
    run.error = run.causes.find((cause) => cause.error !== undefined)?.error;
    if (run.error === undefined) {
      try {
        for (const cause of run.causes) reports.inherit(cause.report as number);
        yield* work();
      } catch (error) {
        run.error = error;
      }
      if (run.sites.length + run.causes.length > 0) {
        run.report = reports.close();
        this.#unread.push(run);
      }
    }
    if (run.report === undefined) run.causes = [];
    run.buffers = [];
    run.end = timeline.now();
  }

  #readOldest(): void {
    const run = this.#unread.shift() as Run;
    run.error ??= run.causes.find((cause) => cause.error !== undefined)?.error;
    run.error ??= this.gpu.reports.read(run.report as number, run.sites);
    run.report = undefined;
    run.causes = [];
  }
}
