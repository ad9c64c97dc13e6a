type Listener = (error: Error | undefined) => void;

/** The promises that wait for off-thread runs, which end in the order of their tickets. */
export class PendingRuns {
  readonly #listeners = new Map<number, Listener[]>();
  #reported = 0;

  /** Settles as the run does. */
  outcome(ticket: number): Promise<void> {
    return new Promise((resolve, reject) => this.#listen(ticket, (error) => (error ? reject(error) : resolve())));
  }

  /** Resolves when the run ends, however it does. */
  end(ticket: number): Promise<void> {
    return new Promise((resolve) => this.#listen(ticket, () => resolve()));
  }

  /** Ends every run up to `ticket`. `error` is that run's own. */
  advance(ticket: number, error: Error | undefined): void {
    while (this.#reported < ticket) {
      const ended = ++this.#reported;
      for (const listener of this.#listeners.get(ended) ?? []) listener(ended === ticket ? error : undefined);
      this.#listeners.delete(ended);
    }
  }

  #listen(ticket: number, listener: Listener): void {
    const listeners = this.#listeners.get(ticket);
    if (listeners) listeners.push(listener);
    else this.#listeners.set(ticket, [listener]);
  }
}
