import { checkOptions, describeValue, invalidArgument, isRecord } from '@tensorloom/core';
import type { AnyModel } from '../models/model.ts';
import { Callback, type CallbackHooks } from './callback.ts';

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
  constructor(
    private readonly callbacks: readonly CallbackHooks[],
    model: AnyModel,
    op: string,
  ) {
    for (const callback of callbacks) {
      if (callback instanceof Callback) callback.model = model;
      else if (isRecord(callback)) checkOptions<CallbackHooks>(`${op} callback`, callback, HOOKS);
      else
        throw invalidArgument(
          `a callback must be a Callback or an object of hooks, got ${describeValue(callback)}.`,
          op,
        );
    }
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
}
