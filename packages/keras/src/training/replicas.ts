// How a step runs under a distribution strategy: each replica takes its part of every batch.
import { setImmediate } from 'node:timers/promises';
import { activeReplica, constant, currentStrategy, dispose, replaceTensors, tensorsIn } from '@tensorloom/core';
import type { Strategy } from '@tensorloom/core';
import type { AnyModel } from '../models/model.ts';
import { takeBatch, type Feed } from './batches.ts';
import type { Step, StepLogs } from './steps.ts';

/** Whether this process writes files and prints progress. */
export function isChief(strategy: Strategy | undefined = currentStrategy()): boolean {
  return strategy?.isChief ?? true;
}

export function fromChief<Value>(value: Value): Value {
  const strategy = currentStrategy();
  return strategy === undefined ? value : strategy.fromChief(value);
}

/** Starts every replica from the chief's weights, wherever the model was built or loaded. */
export function mirrorModel(model: AnyModel): void {
  currentStrategy()?.mirror([...model.weights, ...(model.hasOptimizer ? model.optimizer.variables : [])]);
}

function partOf(feed: Feed, replica: number, replicas: number): Feed {
  const all =
    feed.rows?.data('int32') ?? Int32Array.from({ length: tensorsIn(feed.inputs)[0].shape[0] }, (_, row) => row);
  const boundary = (index: number): number => Math.ceil((index * all.length) / replicas);
  const own = all.subarray(boundary(replica), boundary(replica + 1));
  // A replica that is left with nothing must still join each collective, so it runs on a row that counts for nothing.
  using rows = constant(own.length > 0 ? own : all.subarray(0, 1));
  const batch = takeBatch({ ...feed, rows });
  if (all.length % replicas === 0) return batch;
  return { ...batch, share: constant(own.length / all.length, { dtype: 'float64' }) };
}

/** The traced body of a step. A step of the user's own may log figures that are no metric's, and so differ by replica. */
export function stepOn(model: AnyModel, { share, ...feed }: Feed, body: (feed: Feed) => StepLogs): StepLogs {
  if (activeReplica.value === undefined) return body(feed);
  return activeReplica.value.withShare(share, () => {
    const logs = body(feed);
    if (model.usesCompiledLoss) return logs;
    const figures = tensorsIn(logs).map((figure) => figure.cast('float64'));
    return replaceTensors(logs, activeReplica.value?.average(figures) ?? []);
  });
}

/** Runs a step off the main thread, or else on the replicas of the strategy in scope. */
export async function startStep(step: Step<StepLogs>, feed: Feed, layout: string): Promise<StepLogs> {
  const strategy = currentStrategy();
  if (strategy === undefined) return step.async(feed, layout);
  const parts = strategy.distributeValues((replica) => partOf(feed, replica, strategy.replicas));
  const [logs] = strategy.localResults(strategy.run(() => step(parts, layout)));
  dispose(parts);
  // Collectives run from this thread, so timers and signals get their turn between steps.
  await setImmediate();
  return logs;
}
