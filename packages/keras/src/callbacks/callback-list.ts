import { checkOptions, describeValue, invalidArgument, isRecord } from '@tensorloom/core';
import type { AnyModel } from '../models/model.ts';
import { numbering } from '../names.ts';
import type { FitRun } from '../training/fit-run.ts';
import { Callback, type CallbackHooks, type FitParams } from './callback.ts';

type Hook = keyof CallbackHooks;

const HOOKS: readonly Hook[] = [
  'onEpochEnd',
  'onEpochBegin',
  'onTrainBegin',
  'onTrainEnd',
  'onTrainBatchBegin',
  'onTrainBatchEnd',
  'onTestBegin',
  'onTestEnd',
  'onTestBatchBegin',
  'onTestBatchEnd',
];

/** The callbacks of one run, called in order. */
export class CallbackList {
  private readonly callbacks: readonly Partial<Callback>[];

  constructor(callbacks: readonly Partial<Callback>[], model: AnyModel, op: string) {
    for (const callback of callbacks) {
      if (callback instanceof Callback) callback.model = model;
      else if (isRecord(callback)) checkOptions<CallbackHooks>(`${op} callback`, callback, HOOKS);
      else
        throw invalidArgument(
          `a callback must be a Callback or an object of hooks, got ${describeValue(callback)}.`,
          op,
        );
    }
    this.callbacks = callbacks.toSorted((a, b) => Number('supervise' in a) - Number('supervise' in b));
  }

  async beginTraining(run: FitRun, params: FitParams): Promise<void> {
    for (const callback of this.callbacks) if (callback instanceof Callback) callback.params = params;
    await this.call('onTrainBegin');
    for (const callback of this.callbacks) await callback.supervise?.(run);
  }

  saveState(): Record<string, unknown> {
    return Object.fromEntries(this.stateful().map(([key, callback]) => [key, callback.saveState?.()]));
  }

  /** A callback that the earlier run lacked starts afresh. */
  restoreState(states: Readonly<Record<string, unknown>>): void {
    for (const [key, callback] of this.stateful()) if (key in states) callback.restoreState?.(states[key] as never);
  }

  has(hook: Hook): boolean {
    return this.callbacks.some((callback) => callback[hook] !== undefined);
  }

  async call<Name extends Hook>(hook: Name, ...args: Parameters<Required<CallbackHooks>[Name]>): Promise<void> {
    for (const callback of this.callbacks) {
      const method = callback[hook];
      if (method !== undefined) await Reflect.apply(method, callback, args);
    }
  }

  /** The callbacks with state, each under its class and its place among those of that class. */
  private stateful(): [string, Partial<Callback>][] {
    const number = numbering();
    return this.callbacks.filter((each) => 'saveState' in each).map((each) => [number(each.constructor.name), each]);
  }
}
