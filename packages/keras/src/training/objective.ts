import { FINITE, Tensor, attributeTo, checked, invalidArgument, isRecord, tensorsIn } from '@tensorloom/core';
import { reduceSum } from '@tensorloom/ops';
import { inDType, type Tensors } from '../layers/tensors.ts';
import { toLoss, type LossIdentifier } from '../losses/identifier.ts';
import type { Loss } from '../losses/loss.ts';
import { toMetricFactory, type MetricFactory, type MetricIdentifier } from '../metrics/identifier.ts';
import { Mean } from '../metrics/mean.ts';
import type { Metric } from '../metrics/metric.ts';

/** One for all outputs, or one for each: in a list, or by the output's name. */
type PerOutput<Value> = Value | readonly Value[] | Readonly<Record<string, Value>>;

export interface ObjectiveOptions {
  readonly loss?: PerOutput<LossIdentifier>;
  /** What each output's loss is multiplied by. 1 by default. */
  readonly lossWeights?: PerOutput<number>;
  /** A list for all outputs, or a list for each. */
  readonly metrics?: PerOutput<readonly MetricIdentifier[]>;
}

/** A `PerOutput`, with its form told. */
type Choices<Value> = { all: Value } | { listed: readonly Value[] } | { named: Readonly<Record<string, Value>> };

function toChoices<Given, Value>(given: PerOutput<Given>, convert: (one: Given) => Value): Choices<Value> {
  if (Array.isArray(given)) return { listed: given.map(convert) };
  if (!isRecord(given)) return { all: convert(given as Given) };
  return { named: Object.fromEntries(Object.entries(given).map(([name, one]) => [name, convert(one as Given)])) };
}

function choose<Value>(choices: Choices<Value>, outputs: readonly string[], what: string): (Value | undefined)[] {
  if ('all' in choices) return outputs.map(() => choices.all);
  if ('listed' in choices) {
    if (choices.listed.length === outputs.length) return [...choices.listed];
    throw invalidArgument(
      `${what} must have one entry for each of ${outputs.join(', ')}, got ${choices.listed.length}.`,
    );
  }
  const unknown = Object.keys(choices.named).find((name) => !outputs.includes(name));
  if (unknown === undefined) return outputs.map((name) => choices.named[name]);
  throw invalidArgument(`each key of ${what} must be one of the outputs ${outputs.join(', ')}, got '${unknown}'.`);
}

/** One output of a model, and how it is judged. */
interface Head {
  readonly name: string;
  readonly loss: Loss | undefined;
  readonly weight: number;
  /** Its own running loss, where there are several. */
  readonly meanLoss: Mean | undefined;
  readonly metricFactories: readonly MetricFactory[];
  metrics?: readonly Metric[];
}

/** The losses and metrics of `compile`, matched to a model's outputs when these are first seen. */
export class Objective {
  private readonly meanLoss = new Mean({ name: 'loss' });
  private readonly losses: Choices<Loss | undefined>;
  private readonly weights: Choices<number>;
  private readonly metricFactories: Choices<MetricFactory[]>;
  private heads: readonly Head[] = [];

  constructor(
    { loss, lossWeights = 1, metrics = [] }: ObjectiveOptions,
    private readonly outputNames: () => readonly string[] | undefined,
  ) {
    const toFactories = (list: unknown): MetricFactory[] =>
      [list].flat().map((metric) => toMetricFactory(metric as MetricIdentifier, 'compile'));
    const forAll = Array.isArray(metrics) && !metrics.some(Array.isArray);
    this.losses =
      loss === undefined ? { all: undefined } : toChoices(loss, (one: LossIdentifier) => toLoss(one, 'compile'));
    this.weights = toChoices(lossWeights, (weight: number) => checked('compile', 'lossWeights', weight, FINITE));
    this.metricFactories = forAll
      ? { all: toFactories(metrics) }
      : toChoices<unknown, MetricFactory[]>(metrics, toFactories);
  }

  get metrics(): Metric[] {
    const { heads } = this;
    return [
      this.meanLoss,
      ...heads.flatMap(({ meanLoss }) => meanLoss ?? []),
      ...heads.flatMap(({ metrics }) => metrics ?? []),
    ];
  }

  /** With several outputs, a metric's name starts with that of its own. */
  logName(metric: Metric): string {
    const head = this.heads.length > 1 ? this.heads.find(({ metrics }) => metrics?.includes(metric)) : undefined;
    return head === undefined ? metric.name : `${head.name}_${metric.name}`;
  }

  computeLoss(labels: Tensors | undefined, predictions: Tensors): Tensor {
    const terms: Tensor[] = [];
    this.forHeads(labels, predictions, ({ loss, weight }, given, predicted) => {
      if (loss !== undefined) terms.push(reduceSum(loss.apply(given, predicted)).multiply(weight));
    });
    if (terms.length > 0) return terms.reduce((sum, term) => sum.add(inDType(term, sum.dtype)));
    throw invalidArgument('the model must have a loss, got none. Give one, or override computeLoss.', 'compile');
  }

  /** As in Keras, the total loss counts by `batchSize`, while the loss of each output counts every batch alike. */
  updateMetrics(labels: Tensors | undefined, predictions: Tensors, loss: Tensor, batchSize: Tensor): void {
    this.meanLoss.updateState(loss, batchSize);
    this.forHeads(labels, predictions, (head, given, predicted) => {
      head.meanLoss?.updateState(reduceSum((head.loss as Loss).apply(given, predicted)));
      head.metrics ??= this.makeMetrics(head, given, predicted);
      for (const metric of head.metrics) metric.updateState(given, predicted);
    });
  }

  /** Refuses label values that have no loss. Only the shapes of `predictions` are used. */
  checkLabels(labels: Tensors | undefined, predictions: Tensors): void {
    this.forHeads(labels, predictions, ({ loss }, given, { shape }) => loss?.checkLabels?.(given, shape));
  }

  private makeMetrics({ loss, metricFactories }: Head, labels: Tensor, predictions: Tensor): Metric[] {
    const taken = this.metrics;
    const metrics = metricFactories.map((make) => make({ labels, predictions, loss }));
    metrics.forEach((metric, index) => {
      if (!taken.includes(metric) && metrics.findIndex(({ name }) => name === metric.name) === index) return;
      throw invalidArgument(`each metric must be used once and have its own name, got '${metric.name}' twice.`);
    });
    return metrics;
  }

  /** Visits each output that is judged, with its labels, and names it in any error. */
  private forHeads(
    labels: Tensors | undefined,
    predictions: Tensors,
    visit: (head: Head, labels: Tensor, predictions: Tensor) => void,
  ): void {
    const outputs = tensorsIn(predictions);
    if (this.heads.length === 0) this.heads = this.makeHeads(predictions);
    const names = this.heads.map(({ name }) => name);
    const choices: Choices<unknown> = isRecord(labels) ? { named: labels } : { listed: tensorsIn(labels) };
    const given = labels === undefined ? [] : choose(choices, names, 'the labels');
    this.heads.forEach((head, index) => {
      if (head.loss === undefined && head.metricFactories.length === 0) return;
      try {
        const own = given[index];
        if (!(own instanceof Tensor)) throw invalidArgument('the output must have labels, got none.');
        visit(head, own, outputs[index]);
      } catch (error) {
        throw attributeTo(`output '${head.name}'`, error);
      }
    });
  }

  private makeHeads(predictions: Tensors): Head[] {
    const numbered = tensorsIn(predictions).map((_, index) => `output_${index + 1}`);
    const keys = isRecord(predictions) ? Object.keys(predictions).sort() : [];
    const given = this.outputNames() ?? keys;
    const names = new Set(given).size === numbered.length ? given : numbered;
    try {
      const losses = choose(this.losses, names, 'loss');
      const weights = choose(this.weights, names, 'lossWeights');
      const metricFactories = choose(this.metricFactories, names, 'metrics');
      return names.map((name, index) => ({
        name,
        loss: losses[index],
        weight: weights[index] ?? 1,
        meanLoss: names.length > 1 && losses[index] !== undefined ? new Mean({ name: `${name}_loss` }) : undefined,
        metricFactories: metricFactories[index] ?? [],
      }));
    } catch (error) {
      throw attributeTo('compile', error);
    }
  }
}
