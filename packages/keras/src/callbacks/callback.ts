import type { AnyModel } from '../models/model.ts';

/** The loss and metrics by name. Those of validation start with `val_`. */
export type Logs = Record<string, number>;

/**
 * Watches or steers a run. Define any of the hooks, in a subclass or a plain object; a promise that one returns is
 * awaited. With a batch hook, each step waits for it, and so is no longer queued behind the one before.
 */
export class Callback {
  /** Set before the first hook is called. */
  model!: AnyModel;

  onTrainBegin?(): unknown;
  onTrainEnd?(logs: Logs): unknown;
  /** Epochs and batches count from 0. */
  onEpochBegin?(epoch: number): unknown;
  onEpochEnd?(epoch: number, logs: Logs): unknown;
  onTrainBatchBegin?(batch: number): unknown;
  /** The logs cover the epoch so far. */
  onTrainBatchEnd?(batch: number, logs: Logs): unknown;
  onTestBegin?(): unknown;
  onTestEnd?(logs: Logs): unknown;
  onTestBatchBegin?(batch: number): unknown;
  onTestBatchEnd?(batch: number, logs: Logs): unknown;
}

export type CallbackHooks = Omit<Callback, 'model'>;
