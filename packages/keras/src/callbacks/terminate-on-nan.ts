import { Callback, type Logs } from './callback.ts';

/** Ends training at the first step whose loss is NaN or infinite. */
export class TerminateOnNaN extends Callback {
  override onTrainBatchEnd(_batch: number, { loss = 0 }: Logs): void {
    if (!Number.isFinite(loss)) this.model.stopTraining = true;
  }
}
