import type { AnyModel } from '../models/model.ts';
import type { FitRun } from '../training/fit-run.ts';

/** The loss and metrics by name. Those of validation start with `val_`. */
export type Logs = Record<string, number>;

/** The size of a training run. */
export interface FitParams {
  readonly epochs: number;
  /** In an epoch, if that is known. */
  readonly steps: number | undefined;
  readonly validates: boolean;
}

/**
 * Watches or steers a run. Define any of the hooks, in a subclass or a plain object; a promise that one returns is
 * awaited. With a batch hook, each step waits for it, and so is no longer queued behind the one before.
 */
export class Callback {
  /** Set before the first hook is called. */
  model!: AnyModel;
  /** Set before `onTrainBegin`. */
  params!: FitParams;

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

  /** What it must remember if training is resumed from a backup: plain data and tensors. */
  saveState?(): unknown;
  /** Called after `onTrainBegin`, with what `saveState` gave. */
  restoreState?(state: never): void;
  /** @internal A callback that defines this is given the run once all others have begun, and is called after them. */
  supervise?(run: FitRun): Promise<void>;
}

export type CallbackHooks = Omit<Callback, 'model' | 'params' | 'saveState' | 'restoreState' | 'supervise'>;
