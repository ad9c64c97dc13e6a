// Callbacks that act when a figure stops improving.
import {
  COUNT,
  FINITE,
  FLAG,
  NON_NEGATIVE,
  PROPER_FRACTION,
  checkOptions,
  dispose,
  invalidArgument,
  oneOf,
  type Tensor,
} from '@tensorloom/core';
import { withDefaults, type Defaults } from '../hyperparameters.ts';
import { Callback, type Logs } from './callback.ts';

interface Monitoring {
  /** A name in the logs. 'val_loss' by default. */
  readonly monitor: string;
  /** Whether less or more is better. By default, less for a loss or an error, and more for an accuracy. */
  readonly mode: 'auto' | 'min' | 'max';
  /** The least change that counts as an improvement. */
  readonly minDelta: number;
  /** How many epochs without one it waits. */
  readonly patience: number;
}

const MONITORING: Defaults<Monitoring> = {
  monitor: ['val_loss', { wording: 'a name', holds: (value) => typeof value === 'string' }],
  mode: ['auto', oneOf('auto', 'min', 'max')],
  minDelta: [0, NON_NEGATIVE],
  patience: [0, COUNT],
};

function modeOf(op: string, monitor: string): 'min' | 'max' {
  if (/(loss|error|crossentropy|mse|mae)$/.test(monitor)) return 'min';
  if (/(accuracy|acc)$/.test(monitor)) return 'max';
  throw invalidArgument(
    `the mode must be known, got '${monitor}', which does not tell. Pass mode: 'min' or 'max'.`,
    op,
  );
}

abstract class Monitor<Own extends object> extends Callback {
  protected readonly settings: Monitoring & Own;
  protected best: number | undefined;
  /** Epochs since the last improvement. */
  protected waited = 0;
  private readonly sign: number;

  constructor(options: Partial<Monitoring & Own> | undefined, own: Defaults<Own> & Partial<Defaults<Monitoring>>) {
    super();
    const [op, defaults] = [new.target.name, { ...MONITORING, ...own } as Defaults<Monitoring & Own>];
    this.settings = withDefaults(op, checkOptions(op, options, Object.keys(defaults) as never[]), defaults);
    const { mode, monitor } = this.settings;
    this.sign = (mode === 'auto' ? modeOf(op, monitor) : mode) === 'min' ? -1 : 1;
  }

  override onTrainBegin(): void {
    [this.best, this.waited] = [undefined, 0];
  }

  protected figureIn(logs: Logs): number {
    const { monitor } = this.settings;
    if (Object.hasOwn(logs, monitor)) return logs[monitor];
    const remedy = monitor.startsWith('val_') ? ' Give fit some validation data.' : '';
    throw invalidArgument(
      `monitor must be one of ${Object.keys(logs).join(', ')}, got '${monitor}'.${remedy}`,
      this.constructor.name,
    );
  }

  /** NaN is never an improvement. */
  protected improves(figure: number, on: number | undefined): boolean {
    return on === undefined ? !Number.isNaN(figure) : this.sign * (figure - on) > this.settings.minDelta;
  }
}

interface Stopping {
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
    super(options, { baseline: [undefined, FINITE], restoreBestWeights: [false, FLAG], startFromEpoch: [0, COUNT] });
  }

  override onTrainBegin(): void {
    super.onTrainBegin();
    this.stoppedEpoch = this.bestEpoch = this.bestWeights = undefined;
  }

  override onEpochEnd(epoch: number, logs: Logs): void {
    const { baseline, restoreBestWeights, startFromEpoch, patience } = this.settings;
    const figure = this.figureIn(logs);
    if (epoch < startFromEpoch) return;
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

interface Reducing {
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

  override onEpochEnd(_epoch: number, logs: Logs): void {
    const { factor, cooldown, minLr, patience } = this.settings;
    const [figure, { learningRate }] = [this.figureIn(logs), this.model.optimizer];
    const rate = (logs.learning_rate = learningRate.item());
    if (this.resting > 0) [this.resting, this.waited] = [this.resting - 1, 0];
    if (this.improves(figure, this.best)) {
      [this.best, this.waited] = [figure, 0];
    } else if (this.resting === 0 && ++this.waited >= patience && rate > Math.fround(minLr)) {
      learningRate.assign(Math.max(rate * factor, minLr));
      [this.resting, this.waited] = [cooldown, 0];
    }
  }
}
