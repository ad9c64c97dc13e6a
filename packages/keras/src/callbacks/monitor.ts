import { NON_NEGATIVE, checkOptions, invalidArgument, oneOf, withDefaults, type Defaults } from '@tensorloom/core';
import type { AnyModel } from '../models/model.ts';
import { Callback, type Logs } from './callback.ts';

export interface Monitoring {
  /** A name in the logs. 'val_loss' by default. */
  readonly monitor: string;
  /** Whether less or more is better. By default, as the metric says, and less for a loss. */
  readonly mode: 'auto' | 'min' | 'max';
  /** The least change that counts as an improvement. */
  readonly minDelta: number;
}

const MONITORING: Defaults<Monitoring> = {
  monitor: ['val_loss', { wording: 'a name', holds: (value) => typeof value === 'string' }],
  mode: ['auto', oneOf('auto', 'min', 'max')],
  minDelta: [0, NON_NEGATIVE],
};

/** 1 if more of the figure is better, and -1 if less is. */
function signOf(op: string, monitor: string, model: AnyModel): number {
  const name = monitor.replace(/^val_/, '');
  const direction = model.metrics.find((metric) => model.objective.logName(metric) === name)?.direction;
  if (direction !== undefined) return direction === 'up' ? 1 : -1;
  if (/(loss|error)$/.test(name)) return -1;
  if (/(accuracy|acc)$/.test(name)) return 1;
  const reason = `the mode must be known, got '${monitor}', which does not tell. Pass mode: 'min' or 'max'.`;
  throw invalidArgument(reason, op);
}

/** A callback that follows one figure in the logs. */
export abstract class Monitor<Own extends object> extends Callback {
  protected readonly settings: Monitoring & Own;
  protected best: number | undefined;
  /** Epochs since the last improvement. */
  protected waited = 0;

  constructor(options: Partial<Monitoring & Own> | undefined, own: Defaults<Own> & Partial<Defaults<Monitoring>>) {
    super();
    const [op, defaults] = [new.target.name, { ...MONITORING, ...own } as Defaults<Monitoring & Own>];
    this.settings = withDefaults(op, checkOptions(op, options, Object.keys(defaults) as never[]), defaults);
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
    const { mode, monitor, minDelta } = this.settings;
    const sign = mode === 'auto' ? signOf(this.constructor.name, monitor, this.model) : mode === 'max' ? 1 : -1;
    return on === undefined ? !Number.isNaN(figure) : sign * (figure - on) > minDelta;
  }
}
