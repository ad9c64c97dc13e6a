// Callbacks that act when a figure stops improving.
import { COUNT, FINITE, FLAG, NON_NEGATIVE, PROPER_FRACTION, dispose, type Tensor } from '@tensorloom/core';
import type { Logs } from './callback.ts';
import { Monitor, type Monitoring } from './monitor.ts';

interface Patience {
  /** How many epochs without an improvement it waits. */
  readonly patience: number;
}

interface Stopping extends Patience {
  /** An improvement restarts the wait only if it also beats this. */
  readonly baseline: number | undefined;
  /** End with the weights of the best epoch. */
  readonly restoreBestWeights: boolean;
  /** How many epochs pass before it starts to watch. */
  readonly startFromEpoch: number;
}

/** Ends training once a figure has stopped improving. */
export class EarlyStopping extends Monitor<Stopping> {
  /** Counted from 0. Undefined if it did not stop the training. */
  stoppedEpoch: number | undefined;
  bestEpoch: number | undefined;
  private bestWeights: Tensor[] | undefined;

  constructor(options?: Partial<Monitoring & Stopping>) {
    super(options, {
      patience: [0, COUNT],
      baseline: [undefined, FINITE],
      restoreBestWeights: [false, FLAG],
      startFromEpoch: [0, COUNT],
    });
  }

  override onTrainBegin(): void {
    super.onTrainBegin();
    this.stoppedEpoch = this.bestEpoch = this.bestWeights = undefined;
  }

  override saveState(): object {
    const { stoppedEpoch, bestEpoch, bestWeights } = this;
    return { ...super.saveState(), stoppedEpoch, bestEpoch, bestWeights };
  }

  override onEpochEnd(epoch: number, logs: Logs): void {
    const { baseline, restoreBestWeights, startFromEpoch, patience } = this.settings;
    const figure = this.figureIn(logs);
    if (figure === undefined || epoch < startFromEpoch) return;
    this.waited++;
    if (this.improves(figure, this.best)) {
      [this.best, this.bestEpoch] = [figure, epoch];
      if (this.improves(figure, baseline)) this.waited = 0;
      dispose(this.bestWeights);
      this.bestWeights = restoreBestWeights ? this.model.getWeights() : undefined;
    } else if (this.waited >= patience && epoch > 0) {
      this.stoppedEpoch = epoch;
      this.model.stopTraining = true;
    }
  }

  override onTrainEnd(): void {
    if (this.bestWeights !== undefined) this.model.setWeights(this.bestWeights);
    dispose(this.bestWeights);
  }
}

interface Reducing extends Patience {
  /** What the rate is multiplied by. 0.1 by default. */
  readonly factor: number;
  /** How many epochs it rests after a reduction. */
  readonly cooldown: number;
  readonly minLr: number;
}

/** Lowers the learning rate once a figure has stopped improving: by default, for 10 epochs and by 0.0001. */
export class ReduceLROnPlateau extends Monitor<Reducing> {
  private resting = 0;

  constructor(options?: Partial<Monitoring & Reducing>) {
    super(options, {
      factor: [0.1, PROPER_FRACTION],
      cooldown: [0, COUNT],
      minLr: [0, NON_NEGATIVE],
      patience: [10, COUNT],
      minDelta: [0.0001, NON_NEGATIVE],
    });
  }

  override onTrainBegin(): void {
    super.onTrainBegin();
    this.resting = 0;
    // Refuses a schedule now, and not an epoch later.
    void this.model.optimizer.learningRate;
  }

  override saveState(): object {
    return { ...super.saveState(), resting: this.resting };
  }

  override onEpochEnd(_epoch: number, logs: Logs): void {
    const { factor, cooldown, minLr, patience } = this.settings;
    const [figure, { learningRate }] = [this.figureIn(logs), this.model.optimizer];
    const rate = (logs.learning_rate = learningRate.item());
    if (figure === undefined) return;
    if (this.resting > 0) [this.resting, this.waited] = [this.resting - 1, 0];
    if (this.improves(figure, this.best)) {
      [this.best, this.waited] = [figure, 0];
    } else if (this.resting === 0 && ++this.waited >= patience && rate > Math.fround(minLr)) {
      learningRate.assign(Math.max(rate * factor, minLr));
      [this.resting, this.waited] = [cooldown, 0];
    }
  }
}
