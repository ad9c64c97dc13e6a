import { Tensor, alikeOnReplicas, describeValue, invalidArgument, isRecord, tracedFunction } from '@tensorloom/core';
import type { TracedFunction } from '@tensorloom/core';
import type { Logs } from '../callbacks/callback.ts';
import type { Tensors } from '../layers/tensors.ts';
import type { AnyModel } from '../models/model.ts';
import { takeBatch, type Feed } from './batches.ts';
import { stepOn } from './replicas.ts';

/** What a step reports: a tensor of one value for each name. */
export type StepLogs = Record<string, Tensor>;

/** The second argument is `layoutOf(model)`. The body ignores it, but is traced again when it changes. */
export type Step<Result> = TracedFunction<[feed: Feed, layout: string], Result>;

/** What a trace takes for granted: which layers there are, and which layers and weights are frozen. */
export function layoutOf(model: AnyModel): string {
  const flags = (items: readonly { trainable: boolean }[]): string => items.map((item) => +item.trainable).join('');
  return `${flags(model.flattenLayers())}/${flags(model.weights)}`;
}

function checkLogs(logs: StepLogs, op: string): StepLogs {
  if (isRecord(logs) && Object.values(logs).every((value) => value instanceof Tensor && value.size === 1)) return logs;
  throw invalidArgument(`it must return an object of scalar tensors such as { loss }, got ${describeValue(logs)}.`, op);
}

export function readLogs(logs: StepLogs): Logs {
  return Object.fromEntries(Object.entries(logs).map(([name, value]) => [name, Number(value.item())]));
}

/** A model's steps as traced functions. Each is one plan, from picking the batch to updating the metrics. */
export class Steps {
  readonly train: Step<StepLogs>;
  readonly test: Step<StepLogs>;
  /** The same two, with metrics that cover this batch alone. */
  readonly alone: Readonly<Record<'train' | 'test', Step<StepLogs>>>;
  readonly predict: Step<Tensors>;

  constructor(model: AnyModel) {
    const measuring = (method: 'trainStep' | 'testStep'): Step<StepLogs> =>
      tracedFunction((feed, _layout) => stepOn(model, feed, (own) => checkLogs(model[method](takeBatch(own)), method)));
    this.train = measuring('trainStep');
    this.test = measuring('testStep');
    const afresh = (step: Step<StepLogs>): Step<StepLogs> =>
      tracedFunction((feed, layout) => {
        // The first trace is what gives the model its metrics.
        step.trace(feed, layout);
        alikeOnReplicas(() => model.resetMetrics());
        return step(feed, layout);
      });
    this.alone = { train: afresh(this.train), test: afresh(this.test) };
    this.predict = tracedFunction((feed, _layout) => model.apply(takeBatch(feed).inputs, { training: false }));
  }
}
