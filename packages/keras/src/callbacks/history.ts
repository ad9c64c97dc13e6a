import { Callback, type Logs } from './callback.ts';
import { plotEpochs, type EpochLogs } from './history-plot.ts';

/** The logs of every epoch. `fit` returns one. */
export class History extends Callback {
  readonly epoch: number[] = [];
  /** For each name in the logs, its value after each epoch that had one. */
  readonly history: Record<string, number[]> = {};
  readonly #epochs: EpochLogs[] = [];

  override onEpochEnd(epoch: number, logs: Logs): void {
    this.#epochs.push({ epoch, logs: { ...logs } });
    this.epoch.push(epoch);
    for (const [name, value] of Object.entries(logs)) (this.history[name] ??= []).push(value);
  }

  /** A chart for each figure, with training and validation side by side. */
  toSvg(): string {
    return plotEpochs(this.#epochs);
  }

  override saveState(): EpochLogs[] {
    return this.#epochs;
  }

  override restoreState(epochs: readonly EpochLogs[]): void {
    for (const { epoch, logs } of epochs) this.onEpochEnd(epoch, logs);
  }
}
