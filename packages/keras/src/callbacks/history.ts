import { Callback, type Logs } from './callback.ts';

/** The logs of every epoch. `fit` returns one. */
export class History extends Callback {
  readonly epoch: number[] = [];
  /** For each name in the logs, its value after each epoch. */
  readonly history: Record<string, number[]> = {};

  override onEpochEnd(epoch: number, logs: Logs): void {
    this.epoch.push(epoch);
    for (const [name, value] of Object.entries(logs)) (this.history[name] ??= []).push(value);
  }
}
