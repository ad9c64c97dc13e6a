// Compiles a loaded model as it was saved, and gives its optimizer the stored state.
import { TensorloomError, isRecord, type Tensor } from '@tensorloom/core';
import { assignAll } from '../layers/weight.ts';
import type { AnyModel, CompileOptions } from '../models/model.ts';
import type { Entry, Kind } from './catalog.ts';
import { fromKeras2Order } from './named-weights.ts';
import type { Reviver } from './revive.ts';
import { mapChildren } from './wiring.ts';

export function compileAsSaved(model: AnyModel, config: Entry['config'], reviver: Reviver): void {
  const revived = (stored: unknown, kind: Kind): unknown => {
    if (isRecord(stored) ? !('class_name' in stored) : Array.isArray(stored)) {
      return mapChildren(stored, (child) => revived(child, kind));
    }
    return reviver.named(reviver.value(stored, kind)) ?? undefined;
  };
  // Keras 2 stored a list of metrics for each output, even where there was one.
  const metricsUnder = (key: string): unknown => {
    const metrics = revived(config[key], 'metrics');
    return Array.isArray(metrics) && model.outputs.length === 1 ? metrics.flat() : metrics;
  };
  model.compile({
    optimizer: revived(config.optimizer ?? config.optimizer_config, 'optimizers'),
    loss: revived(config.loss, 'losses'),
    lossWeights: revived(config.loss_weights, 'losses'),
    metrics: metricsUnder('metrics'),
    weightedMetrics: metricsUnder('weighted_metrics'),
    autoScaleLoss: false,
  } as CompileOptions);
}

/** State that does not fit, as when layers were frozen after training, leaves the optimizer fresh, as in Keras. */
export function restoreOptimizer(model: AnyModel, stored: readonly Tensor[], isKeras2: boolean): void {
  if (!model.hasOptimizer || stored.length === 0) return;
  const { optimizer, trainableWeights } = model;
  if (isKeras2 || stored.length !== optimizer.variables.length) optimizer.build(trainableWeights);
  const { variables } = optimizer;
  try {
    const values = isKeras2 ? fromKeras2Order(variables, stored, trainableWeights.length) : stored;
    assignAll(variables, values, optimizer.constructor.name);
  } catch (error) {
    if (!(error instanceof TensorloomError)) throw error;
    process.emitWarning(`The stored state of the optimizer was left out, so it starts afresh. ${error.message}`);
  }
}
