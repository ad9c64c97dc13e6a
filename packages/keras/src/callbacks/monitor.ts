import { NON_NEGATIVE, checkOptions, invalidArgument, oneOf } from '@tensorloom/core';
import { withDefaults, type Defaults } from '../hyperparameters.ts';
import { Callback, type Logs } from './callback.ts';

export interface Monitoring {
  /** A name in the logs. 'val_loss' by default. */
  readonly monitor: string;
  /** Whether less or more is better. By default, less for a loss or an error, and more for an accuracy or a score. */
  readonly mode: 'auto' | 'min' | 'max';
  /** The least change that counts as an improvement. */
  readonly minDelta: number;
}

const MONITORING: Defaults<Monitoring> = {
  monitor: ['val_loss', { wording: 'a name', holds: (value) => typeof value === 'string' }],
  mode: ['auto', oneOf('auto', 'min', 'max')],
  minDelta: [0, NON_NEGATIVE],
};

function modeOf(op: string, monitor: string): 'min' | 'max' {
  if (/(loss|error|crossentropy|hinge|divergence|mse|mae|mape|msle|false_(posi|nega)tives)(_\d+)?$/.test(monitor))
    return 'min';
  if (/(accuracy|acc|auc|precision|recall|score|io_u|similarity|true_(posi|nega)tives)(_\d+)?$/.test(monitor))
    return 'max';
  throw invalidArgument(
    `the mode must be known, got '${monitor}', which does not tell. Pass mode: 'min' or 'max'.`,
    op,
  );
}

/** A callback that follows one figure in the logs. */
export abstract class Monitor<Own extends object> extends Callback {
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

  override saveState(): object {
    return { best: this.best, waited: this.waited };
  }

  override restoreState(state: object): void {
    Object.assign(this, state);
  }

  /** Undefined for an epoch that `validationFreq` leaves without validation. */
  protected figureIn(logs: Logs): number | undefined {
    const { monitor } = this.settings;
    if (Object.hasOwn(logs, monitor)) return logs[monitor];
    if (this.params.validates && monitor.startsWith('val_') && Object.hasOwn(logs, monitor.slice(4))) return undefined;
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
