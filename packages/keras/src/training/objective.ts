import {
  FINITE,
  Tensor,
  activeReplica,
  attributeTo,
  checked,
  eagerly,
  invalidArgument,
  isRecord,
  tensorsIn,
} from '@tensorloom/core';
import { reduceSum } from '@tensorloom/ops';
import { inDType, widened, type Tensors } from '../layers/tensors.ts';
import { toLoss, type LossIdentifier } from '../losses/identifier.ts';
import type { Loss } from '../losses/loss.ts';
import {
  toMetricFactory,
  type MetricFactory,
  type MetricIdentifier,
  type MetricSubject,
} from '../metrics/identifier.ts';
import { Mean } from '../metrics/mean.ts';
import type { Metric } from '../metrics/metric.ts';
import type { Batch } from './batches.ts';

/** One for all outputs, or one for each: in a list, or by the output's name. */
type PerOutput<Value> = Value | readonly Value[] | Readonly<Record<string, Value>>;

export interface ObjectiveOptions {
  readonly loss?: PerOutput<LossIdentifier>;
  /** What each output's loss is multiplied by. 1 by default. */
  readonly lossWeights?: PerOutput<number>;
  /** A list for all outputs, or a list for each. */
  readonly metrics?: PerOutput<readonly MetricIdentifier[]>;
  /** As `metrics`, but these count each sample by its weight. */
  readonly weightedMetrics?: PerOutput<readonly MetricIdentifier[]>;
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
  readonly plainFactories: readonly MetricFactory[];
  readonly weightedFactories: readonly MetricFactory[];
  /** The plain ones, and then the weighted ones. */
  metrics?: readonly Metric[];
}

/** What a batch says about the outputs. */
type Targets = Pick<Batch, 'labels' | 'sampleWeight'>;

function toFactories(metrics: ObjectiveOptions['metrics'] = []): Choices<MetricFactory[]> {
  const ofList = (list: unknown): MetricFactory[] =>
    [list].flat().map((metric) => toMetricFactory(metric as MetricIdentifier, 'compile'));
  const forAll = Array.isArray(metrics) && !metrics.some(Array.isArray);
  return forAll ? { all: ofList(metrics) } : toChoices<unknown, MetricFactory[]>(metrics, ofList);
}

function byOutput(data: Tensors | undefined, names: readonly string[], what: string): unknown[] {
  if (data === undefined) return [];
  return choose<unknown>(isRecord(data) ? { named: data } : { listed: tensorsIn(data) }, names, what);
}

/** The losses and metrics of `compile`, matched to a model's outputs when these are first seen. */
export class Objective {
  private readonly meanLoss = new Mean({ name: 'loss' });
  private readonly losses: Choices<Loss | undefined>;
  private readonly weights: Choices<number>;
  private readonly plainFactories: Choices<MetricFactory[]>;
  private readonly weightedFactories: Choices<MetricFactory[]>;
  private heads: readonly Head[] = [];

  constructor(
    { loss, lossWeights = 1, metrics, weightedMetrics }: ObjectiveOptions,
    private readonly outputNames: () => readonly string[] | undefined,
  ) {
    this.losses =
      loss === undefined ? { all: undefined } : toChoices(loss, (one: LossIdentifier) => toLoss(one, 'compile'));
    this.weights = toChoices(lossWeights, (weight: number) => checked('compile', 'lossWeights', weight, FINITE));
    this.plainFactories = toFactories(metrics);
    this.weightedFactories = toFactories(weightedMetrics);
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
    const head = this.heads.find(({ metrics }) => metrics?.includes(metric));
    // Only a weighted metric can share the name of an earlier one.
    const first = head?.metrics?.find(({ name }) => name === metric.name) ?? metric;
    const name = first === metric ? metric.name : `weighted_${metric.name}`;
    return head === undefined || this.heads.length === 1 ? name : `${head.name}_${name}`;
  }

  /** The weighted sum of the outputs' losses, and the `penalties`. */
  computeLoss(targets: Targets, predictions: Tensors, penalties: readonly Tensor[]): Tensor {
    const terms: Tensor[] = [];
    this.forHeads(targets, predictions, ({ loss, weight }, ...batch) => {
      if (loss !== undefined) terms.push(reduceSum(loss.apply(...batch)).multiply(weight));
    });
    terms.push(...penalties.map(widened));
    if (terms.length > 0) return terms.reduce((sum, term) => sum.add(inDType(term, sum.dtype)));
    throw invalidArgument('the model must have a loss, got none. Give one, or override computeLoss.', 'compile');
  }

  /** As in Keras, the total loss counts by `batchSize`, while the loss of each output counts every batch alike. */
  updateMetrics(targets: Targets, predictions: Tensors, loss: Tensor, batchSize: Tensor): void {
    this.meanLoss.updateState(loss, batchSize);
    const replica = activeReplica.value;
    const share = replica && (replica.share ?? 1 / replica.strategy.replicas);
    this.forHeads(targets, predictions, (head, given, predicted, weights) => {
      const { plainFactories, weightedFactories } = head;
      head.meanLoss?.updateState(reduceSum((head.loss as Loss).apply(given, predicted, weights)), share);
      const subject = { labels: given, predictions: predicted, loss: head.loss };
      head.metrics ??= [plainFactories, weightedFactories].flatMap((each) => this.makeMetrics(each, subject));
      head.metrics.forEach((metric, index) => {
        if (index < plainFactories.length || weights === undefined) metric.updateState(given, predicted);
        else metric.updateState(given, predicted, weights);
      });
    });
  }

  /** Refuses label values that have no loss. Only the shapes of `predictions` are used. */
  checkLabels(labels: Tensors | undefined, predictions: Tensors): void {
    this.forHeads({ labels }, predictions, ({ loss }, given, { shape }) => loss?.checkLabels?.(given, shape));
  }

  private makeMetrics(factories: readonly MetricFactory[], subject: MetricSubject): Metric[] {
    const taken = this.metrics;
    const metrics = factories.map((make) => make(subject));
    metrics.forEach((metric, index) => {
      if (!taken.includes(metric) && metrics.findIndex(({ name }) => name === metric.name) === index) return;
      throw invalidArgument(`each metric must be used once and have its own name, got '${metric.name}' twice.`);
    });
    eagerly(() => metrics.forEach((metric) => metric.resetState()));
    return metrics;
  }

  /** Visits each output that is judged, with its labels, and names it in any error. */
  private forHeads(
    { labels, sampleWeight }: Targets,
    predictions: Tensors,
    visit: (head: Head, labels: Tensor, predictions: Tensor, sampleWeight: Tensor | undefined) => void,
  ): void {
    const outputs = tensorsIn(predictions);
    if (this.heads.length === 0) this.heads = this.makeHeads(predictions);
    const names = this.heads.map(({ name }) => name);
    const given = byOutput(labels, names, 'the labels');
    const weights =
      sampleWeight instanceof Tensor
        ? names.map(() => sampleWeight)
        : byOutput(sampleWeight, names, 'the sample weights');
    this.heads.forEach((head, index) => {
      if (head.loss === undefined && head.plainFactories.length + head.weightedFactories.length === 0) return;
      try {
        const own = given[index];
        if (!(own instanceof Tensor)) throw invalidArgument('the output must have labels, got none.');
        visit(head, own, outputs[index], weights[index] as Tensor | undefined);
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
      const plain = choose(this.plainFactories, names, 'metrics');
      const weighted = choose(this.weightedFactories, names, 'weightedMetrics');
      return names.map((name, index) => ({
        name,
        loss: losses[index],
        weight: weights[index] ?? 1,
        meanLoss: names.length > 1 && losses[index] !== undefined ? new Mean({ name: `${name}_loss` }) : undefined,
        plainFactories: plain[index] ?? [],
        weightedFactories: weighted[index] ?? [],
      }));
    } catch (error) {
      throw attributeTo('compile', error);
    }
  }
}
