import { TensorloomError, dispose, invalidArgument, replaceTensors, tensorsIn } from '@tensorloom/core';
import { concat } from '@tensorloom/ops';
import { CallbackList } from '../callbacks/callback-list.ts';
import type { Logs } from '../callbacks/callback.ts';
import { History } from '../callbacks/history.ts';
import type { Tensors } from '../layers/tensors.ts';
import type { AnyModel } from '../models/model.ts';
import { Samples, type Batches, type Data, type Feed } from './batches.ts';
import { settingsFor, type EvaluateOptions, type FitOptions, type PredictOptions, type Settings } from './options.ts';
import { runPass } from './pass.ts';
import { Progress } from './progress.ts';
import { Steps, layoutOf, readLogs, type Step, type StepLogs } from './steps.ts';
import { StreamedBatches, isBatchStream, type BatchStream } from './streamed-batches.ts';

const BATCH_HOOKS = {
  train: ['onTrainBatchBegin', 'onTrainBatchEnd'],
  test: ['onTestBatchBegin', 'onTestBatchEnd'],
} as const;

/** What the passes of one `fit` or `evaluate` share. */
interface Run {
  readonly callbacks: CallbackList;
  readonly signal: AbortSignal | undefined;
}

/** How many samples are trained on. The rest are for validation. */
function trainingCount(count: number, validationSplit: number): number {
  const kept = Math.floor(count * (1 - validationSplit));
  if (validationSplit === 0 || (kept > 0 && kept < count)) return kept;
  const reason = `validationSplit must leave samples on both sides, got ${validationSplit} of ${count}.`;
  throw invalidArgument(reason, 'fit');
}

/** The loops that drive a model's steps over data. */
export class Trainer {
  private readonly steps: Steps;
  /** Whether a pass is gathering the model's metrics. A second one would mix its figures in. */
  private measuring = false;

  constructor(private readonly model: AnyModel) {
    this.steps = new Steps(model);
  }

  async fit(inputs: Data | BatchStream, labels: Data | undefined, options: FitOptions | undefined): Promise<History> {
    const settings = settingsFor('fit', options, inputs);
    const { batchSize, shuffle, validationData, validationSplit, signal } = settings;
    const history = new History();
    const callbacks = new CallbackList([...settings.callbacks, history], this.model, 'fit');
    await using data = this.open('fit', inputs, labels, this.steps.train, settings.stepsPerEpoch);
    const [heldInputs, heldLabels] = isBatchStream(validationData) ? [validationData] : (validationData ?? []);
    await using heldOut =
      heldInputs === undefined
        ? undefined
        : this.open('validationData', heldInputs, heldLabels, this.steps.test, settings.validationSteps);

    let [training, validation]: [Batches?, Batches?] = [];
    if (data instanceof Samples) {
      const end = trainingCount(data.count, validationSplit);
      this.rehearse(this.steps.train, data, Math.min(batchSize, end));
      training = data.batches(batchSize, { end, shuffle });
      if (end < data.count) validation = data.batches(batchSize, { start: end });
    }
    validation ??= heldOut && this.testBatches(heldOut, batchSize);
    await this.runEpochs(training ?? (data as StreamedBatches), validation, settings, { callbacks, signal });
    return history;
  }

  async evaluate(
    inputs: Data | BatchStream,
    labels: Data | undefined,
    options: EvaluateOptions | undefined,
  ): Promise<Logs> {
    const { batchSize, steps, callbacks, verbose, signal } = settingsFor('evaluate', options, inputs);
    const run = { callbacks: new CallbackList(callbacks, this.model, 'evaluate'), signal };
    await using data = this.open('evaluate', inputs, labels, this.steps.test, steps);
    const batches = this.testBatches(data, batchSize);
    using progress = new Progress('Evaluation', batches.count, verbose);
    const logs = await this.test(batches, run, progress);
    progress.report(logs);
    return logs;
  }

  async predict(inputs: Data | BatchStream, options: PredictOptions | undefined): Promise<Tensors> {
    const { batchSize, steps, verbose, signal } = settingsFor('predict', options, inputs);
    await using data = this.open('predict', inputs, undefined, undefined, steps);
    const batches = data instanceof Samples ? data.batches(batchSize) : data;
    const layout = layoutOf(this.model);
    const parts: Tensors[] = [];
    using progress = new Progress('Prediction', batches.count, verbose);
    try {
      await runPass(batches, {
        signal,
        start: (feed) => this.steps.predict.async(feed, layout),
        finish: (outputs) => progress.update(parts.push(outputs)),
      });
      const rows = parts.map(tensorsIn);
      const columns = rows[0].map((_, output) => rows.map((row) => row[output]));
      const joined = columns.map((column) => (column.length === 1 ? column[0].retain() : concat(column, 0)));
      return replaceTensors(parts[0], joined);
    } finally {
      dispose(parts);
    }
  }

  async trainOnBatch(inputs: Data, labels: Data | undefined): Promise<Logs> {
    this.checkIdle();
    using samples = new Samples('trainOnBatch', inputs, labels);
    const layout = this.check(this.steps.trainAlone, samples.all);
    const logs = await this.steps.trainAlone.async(samples.all, layout);
    try {
      return readLogs(logs);
    } finally {
      dispose(logs);
    }
  }

  private async runEpochs(
    training: Batches,
    validation: Batches | undefined,
    settings: Settings,
    run: Run,
  ): Promise<void> {
    const { model } = this;
    const { epochs, verbose } = settings;
    let logs: Logs = {};
    this.checkIdle();
    model.stopTraining = false;
    await run.callbacks.call('onTrainBegin');
    for (let epoch = 0; epoch < epochs && !model.stopTraining; epoch++) {
      await run.callbacks.call('onEpochBegin', epoch);
      using progress = new Progress(`Epoch ${epoch + 1}/${epochs}`, training.count, verbose);
      logs = await this.measure('train', training, run, progress);
      const validated = validation === undefined ? {} : await this.test(validation, run);
      for (const [name, value] of Object.entries(validated)) logs[`val_${name}`] = value;
      progress.report(logs);
      await run.callbacks.call('onEpochEnd', epoch, logs);
    }
    if (model.hasOptimizer) model.optimizer.finalizeVariableValues();
    await run.callbacks.call('onTrainEnd', logs);
  }

  private async test(batches: Batches, run: Run, progress?: Progress): Promise<Logs> {
    await run.callbacks.call('onTestBegin');
    const logs = await this.measure('test', batches, run, progress);
    await run.callbacks.call('onTestEnd', logs);
    return logs;
  }

  /** One pass of a step that gathers the metrics. It gives the last step's logs, which cover the whole pass. */
  private async measure(kind: 'train' | 'test', batches: Batches, run: Run, progress?: Progress): Promise<Logs> {
    const { model } = this;
    const { callbacks, signal } = run;
    const step = this.steps[kind];
    const [onBegin, onEnd] = BATCH_HOOKS[kind];
    const lockstep = callbacks.has(onBegin) || callbacks.has(onEnd);
    const layout = layoutOf(model);
    const startAfterHooks = async (feed: Feed, index: number): Promise<StepLogs> => {
      await callbacks.call(onBegin, index);
      return step.async(feed, layoutOf(model));
    };
    let latest: StepLogs = {};
    this.checkIdle();
    this.measuring = true;
    try {
      model.resetMetrics();
      await runPass(batches, {
        signal,
        lockstep,
        stopped: () => kind === 'train' && model.stopTraining,
        start: lockstep ? startAfterHooks : (feed) => step.async(feed, layout),
        finish(logs, index) {
          dispose(latest);
          latest = logs;
          progress?.update(index + 1, () => readLogs(logs));
          return lockstep ? callbacks.call(onEnd, index, readLogs(logs)) : undefined;
        },
      });
      return readLogs(latest);
    } finally {
      this.measuring = false;
      dispose(latest);
    }
  }

  private open(
    op: string,
    inputs: Data | BatchStream,
    labels: Data | undefined,
    step: Step<StepLogs> | undefined,
    count: number | undefined,
  ): Samples | StreamedBatches {
    if (!isBatchStream(inputs)) return new Samples(op, inputs, labels);
    return new StreamedBatches(op, inputs, count, step && ((feed) => void this.check(step, feed)));
  }

  private testBatches(data: Samples | StreamedBatches, batchSize: number): Batches {
    if (!(data instanceof Samples)) return data;
    this.rehearse(this.steps.test, data, batchSize);
    return data.batches(batchSize);
  }

  /** Checks `step` on the first batch of `samples`. */
  private rehearse(step: Step<StepLogs>, samples: Samples, batchSize: number): void {
    for (const feed of samples.batches(batchSize, { end: Math.min(batchSize, samples.count) }).feeds()) {
      this.check(step, feed);
    }
  }

  /** Finds what is wrong with the shapes or the labels, by tracing, before any weight changes. Gives the layout. */
  private check(step: Step<StepLogs>, feed: Feed): string {
    const { model } = this;
    const layout = layoutOf(model);
    step.trace(feed, layout);
    if (model.usesCompiledLoss) {
      model.objective.checkLabels(feed.labels, this.steps.predict.trace(feed, layout).outline as Tensors);
    }
    return layout;
  }

  private checkIdle(): void {
    if (!this.measuring) return;
    const reason = 'a model must train or evaluate on one thing at a time, got a second. Await the first.';
    throw new TensorloomError('FailedPrecondition', reason, { op: this.model.label });
  }
}
