import { setImmediate, setTimeout } from 'node:timers/promises';
import { ENUMS, type DRIVER } from '../nvidia/declarations.ts';
import type { Library } from '../nvidia/library.ts';

/** A wait asks at every turn of the event loop for this long, and then once a millisecond. */
const EAGER_POLLING_MS = 2;

export interface Stream {
  readonly driver: Library<typeof DRIVER>;
  readonly stream: number;
  enter(): void;
}

/** Numbers points of a stream, and tells which the GPU has passed. An event is recorded only for those who ask. */
export class Timeline {
  #latest = 0;
  #passed = 0;
  readonly #marks: { readonly point: number; readonly event: number }[] = [];
  readonly #spareEvents: number[] = [];

  constructor(private readonly host: Stream) {}

  /** The point after all the work that has been queued. */
  now(): number {
    return ++this.#latest;
  }

  /** Records an event at once, so that a wait for `point` does not also wait for later work. */
  mark(point: number): void {
    if (point <= (this.#marks.at(-1)?.point ?? this.#passed)) return;
    const { driver, stream } = this.host;
    const event = this.#spareEvents.pop() ?? driver.get('cuEventCreate', ENUMS.CU_EVENT_DISABLE_TIMING);
    driver.call('cuEventRecord', event, stream);
    this.#marks.push({ point: this.#latest, event });
  }

  hasPassed(point: number): boolean {
    return this.#reach(point, 'cuEventQuery');
  }

  wait(point: number): void {
    this.#reach(point, 'cuEventSynchronize');
  }

  /** Polls, where a callback from the driver would never come after a fault. */
  async until(isDone: () => boolean): Promise<void> {
    const start = performance.now();
    do {
      await (performance.now() - start < EAGER_POLLING_MS ? setImmediate() : setTimeout(1));
      this.host.enter();
    } while (!isDone());
  }

  #reach(point: number, ask: 'cuEventQuery' | 'cuEventSynchronize'): boolean {
    this.mark(point);
    while (this.#passed < point) {
      const [{ event, point: reached }] = this.#marks;
      const status = this.host.driver.attempt(ask, event);
      if (status === ENUMS.CUDA_ERROR_NOT_READY) return false;
      this.host.driver.check(ask, status);
      this.#marks.shift();
      this.#spareEvents.push(event);
      this.#passed = reached;
    }
    return true;
  }
}
