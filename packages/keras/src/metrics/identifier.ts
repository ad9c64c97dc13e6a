import { invalidArgument, type Tensor } from '@tensorloom/core';
import { BinaryCrossentropy } from '../losses/crossentropy.ts';
import { LOSSES } from '../losses/identifier.ts';
import { areClassIds } from '../losses/labels.ts';
import type { Loss, SampleFunction } from '../losses/loss.ts';
import { lookUp } from '../names.ts';
import { BinaryAccuracy, CategoricalAccuracy, SparseCategoricalAccuracy } from './accuracy.ts';
import { MeanMetricWrapper } from './mean.ts';
import { Metric } from './metric.ts';

/** A metric, the name of a metric or a loss, or a function whose mean is wanted. */
export type MetricIdentifier = Metric | SampleFunction | string;

/** The output that a metric is for, which decides what 'accuracy' means. */
export interface MetricSubject {
  readonly labels: Tensor;
  readonly predictions: Tensor;
  readonly loss: Loss | undefined;
}

export type MetricFactory = (subject: MetricSubject) => Metric;

type NamedFactory = (name: string, subject: MetricSubject) => Metric;

function fittingAccuracy(name: string, { labels, predictions, loss }: MetricSubject): Metric {
  if (loss instanceof BinaryCrossentropy) return new BinaryAccuracy({ name, threshold: loss.fromLogits ? 0 : 0.5 });
  if (predictions.rank < 2 || predictions.shape.at(-1) === 1) return new BinaryAccuracy({ name });
  return areClassIds(labels, predictions) ? new SparseCategoricalAccuracy({ name }) : new CategoricalAccuracy({ name });
}

function meanOfLoss(loss: Loss): NamedFactory {
  return (name) => new MeanMetricWrapper((labels, predictions) => loss.call(labels, predictions), { name });
}

const METRICS: Readonly<Record<string, NamedFactory>> = {
  accuracy: fittingAccuracy,
  acc: fittingAccuracy,
  binaryAccuracy: (name) => new BinaryAccuracy({ name }),
  categoricalAccuracy: (name) => new CategoricalAccuracy({ name }),
  sparseCategoricalAccuracy: (name) => new SparseCategoricalAccuracy({ name }),
  ...Object.fromEntries(Object.entries(LOSSES).map(([name, NamedLoss]) => [name, meanOfLoss(new NamedLoss())])),
};

/** Refuses an unknown name now, though the metric is made only once its subject is known. */
export function toMetricFactory(identifier: MetricIdentifier, op: string): MetricFactory {
  if (identifier instanceof Metric) return () => identifier;
  if (typeof identifier !== 'function') {
    const make = lookUp(METRICS, identifier, 'a metric', op);
    return (subject) => make(identifier, subject);
  }
  if (identifier.prototype instanceof Metric) {
    throw invalidArgument(`a metric must be an instance, got the class ${identifier.name}. Use new.`, op);
  }
  return () => new MeanMetricWrapper(identifier, { name: identifier.name || 'metric' });
}
