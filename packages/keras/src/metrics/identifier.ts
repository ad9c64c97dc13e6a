import { invalidArgument, type Tensor } from '@tensorloom/core';
import { BinaryCrossentropy, BinaryFocalCrossentropy } from '../losses/crossentropy.ts';
import { LOSSES } from '../losses/identifier.ts';
import { areClassIds } from '../losses/labels.ts';
import type { Loss, SampleFunction } from '../losses/loss.ts';
import { lookUp } from '../names.ts';
import * as accuracy from './accuracy.ts';
import { AUC } from './auc.ts';
import * as confusion from './confusion.ts';
import * as fScore from './f-score.ts';
import { BinaryIoU } from './iou.ts';
import { LogCoshError, MeanLoss } from './losses.ts';
import { MeanMetricWrapper } from './mean.ts';
import { Metric, type MetricOptions } from './metric.ts';
import * as regression from './regression.ts';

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
  const { BinaryAccuracy, CategoricalAccuracy, SparseCategoricalAccuracy } = accuracy;
  if (loss instanceof BinaryCrossentropy || loss instanceof BinaryFocalCrossentropy) {
    return new BinaryAccuracy({ name, threshold: loss.settings.fromLogits ? 0 : 0.5 });
  }
  if (predictions.rank < 2 || predictions.shape.at(-1) === 1) return new BinaryAccuracy({ name });
  return areClassIds(labels, predictions) ? new SparseCategoricalAccuracy({ name }) : new CategoricalAccuracy({ name });
}

const { Accuracy: _exactMatch, ...accuracies } = accuracy;
const { TruePositives, TrueNegatives, FalsePositives, FalseNegatives, Precision, Recall } = confusion;

const WITHOUT_ARGUMENTS: Readonly<Record<string, new (options: MetricOptions) => Metric>> = {
  ...accuracies,
  ...fScore,
  ...regression,
  ...{ AUC, BinaryIoU, LogCoshError, TruePositives, TrueNegatives, FalsePositives, FalseNegatives, Precision, Recall },
};

function factories<Entry>(
  table: Readonly<Record<string, Entry>>,
  make: (entry: Entry, name: string) => Metric,
): Record<string, NamedFactory> {
  return Object.fromEntries(Object.entries(table).map(([key, entry]) => [key, (name: string) => make(entry, name)]));
}

const METRICS: Readonly<Record<string, NamedFactory>> = {
  accuracy: fittingAccuracy,
  acc: fittingAccuracy,
  ...factories(LOSSES, (NamedLoss, name) => new MeanLoss(NamedLoss, { name })),
  ...factories(WITHOUT_ARGUMENTS, (NamedMetric, name) => new NamedMetric({ name })),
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
