import {
  TensorloomError,
  currentStrategy,
  dispose,
  invalidArgument,
  replaceTensors,
  tensorsIn,
} from '@tensorloom/core';
import type { Strategy } from '@tensorloom/core';
import { concat } from '@tensorloom/ops';
import { CallbackList } from '../callbacks/callback-list.ts';
import type { Logs } from '../callbacks/callback.ts';
import { History } from '../callbacks/history.ts';
import type { Tensors } from '../layers/tensors.ts';
import type { AnyModel } from '../models/model.ts';
import { Samples, type Batches, type Data, type Feed } from './batches.ts';
import { FitRun } from './fit-run.ts';
import { settingsFor, type EvaluateOptions, type FitOptions, type PredictOptions, type Settings } from './options.ts';
import { runPass } from './pass.ts';
import { Progress } from './progress.ts';
import { mirrorModel, startStep } from './replicas.ts';
import { Steps, layoutOf, readLogs, type Step, type StepLogs } from './steps.ts';
import {
  StreamedBatches,
  isBatchStream,
  shuffleAsChief,
  type BatchParts,
  type BatchStream,
  type StreamOptions,
} from './streamed-batches.ts';

const BATCH_HOOKS = {
  train: ['onTrainBatchBegin', 'onTrainBatchEnd'],
  test: ['onTestBatchBegin', 'onTestBatchEnd'],
} as const;

/** What the passes of one `fit` or `evaluate` share. */
interface Run {
  readonly callbacks: CallbackList;
  readonly signal: AbortSignal | undefined;
  readonly fit?: FitRun;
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
  private mirroredBy: Strategy | undefined;

  constructor(private readonly model: AnyModel) {
    this.steps = new Steps(model);
  }

  async fit(inputs: Data | BatchStream, labels: Data | undefined, options: FitOptions | undefined): Promise<History> {
    const settings = settingsFor('fit', options, inputs);
    const { batchSize, shuffle, validationData, validationSplit, classWeight, signal } = settings;
    const { validationBatchSize = batchSize, initialEpoch = 0 } = settings;
    const { train, test } = this.steps;
    const history = new History();
    const callbacks = new CallbackList([...settings.callbacks, history], this.model, 'fit');
    const source = isBatchStream(inputs) ? inputs : ([inputs, labels, settings.sampleWeight] as const);
    await using data = this.open('fit', source, train, { steps: settings.stepsPerEpoch, classWeight });
    await using heldOut =
      validationData && this.open('validationData', validationData, test, { steps: settings.validationSteps });
    // Class weights are for training alone, so the part that is split off for validation goes without.
    using weighted = data instanceof Samples ? data.weightedBy(classWeight) : undefined;

    let training = data as Batches;
    let validation: Batches | undefined;
    if (weighted !== undefined) {
      const end = trainingCount(weighted.count, validationSplit);
      this.rehearse(train, weighted, Math.min(batchSize, end));
      training = weighted.batches(batchSize, { end, shuffle });
      if (end < weighted.count) validation = (data as Samples).batches(validationBatchSize, { start: end });
    }
    validation ??= heldOut && this.testBatches(heldOut, validationBatchSize);
    const fit = new FitRun(this.model, callbacks, validation ? [training, validation] : [training], initialEpoch);
    await this.runEpochs(training, validation, settings, { callbacks, signal, fit });
    return history;
  }

  async evaluate(
    inputs: Data | BatchStream,
    labels: Data | undefined,
    options: EvaluateOptions | undefined,
  ): Promise<Logs> {
    const { batchSize, steps, sampleWeight, callbacks, verbose, signal } = settingsFor('evaluate', options, inputs);
    const run = { callbacks: new CallbackList(callbacks, this.model, 'evaluate'), signal };
    const source = isBatchStream(inputs) ? inputs : ([inputs, labels, sampleWeight] as const);
    await using data = this.open('evaluate', source, this.steps.test, { steps });
    const batches = this.testBatches(data, batchSize);
    this.mirror();
    using progress = new Progress('Evaluation', batches.count, verbose);
    const logs = await this.test(batches, run, progress);
    progress.report(logs);
    return logs;
  }

  async predict(inputs: Data | BatchStream, options: PredictOptions | undefined): Promise<Tensors> {
    const { batchSize, steps, verbose, signal } = settingsFor('predict', options, inputs);
    await using data = this.open('predict', isBatchStream(inputs) ? inputs : [inputs], undefined, { steps });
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

  /** One step, with metrics that cover this batch alone. */
  async onBatch(kind: 'train' | 'test', parts: BatchParts): Promise<Logs> {
    this.checkIdle();
    using samples = new Samples(`${kind}OnBatch`, ...parts);
    const step = this.steps.alone[kind];
    const layout = this.check(step, samples.all);
    if (this.mirroredBy !== currentStrategy()) this.mirror();
    const logs = await startStep(step, samples.all, layout);
    try {
      return readLogs(logs);
    } finally {
      dispose(logs);
    }
  }

  async predictOnBatch(inputs: Data): Promise<Tensors> {
    using samples = new Samples('predictOnBatch', inputs);
    return await this.steps.predict.async(samples.all, layoutOf(this.model));
  }

  private async runEpochs(
    training: Batches,
    validation: Batches | undefined,
    { epochs, verbose, validationFreq = 1 }: Settings,
    run: Required<Run>,
  ): Promise<void> {
    const { model } = this;
    const { callbacks, fit } = run;
    this.checkIdle();
    this.mirror();
    model.stopTraining = false;
    await callbacks.beginTraining(fit, { epochs, steps: training.count, validates: validation !== undefined });
    while (fit.step > 0 || (fit.epoch < epochs && !model.stopTraining)) {
      const { epoch } = fit;
      if (fit.step === 0) await callbacks.call('onEpochBegin', epoch);
      using progress = new Progress(`Epoch ${epoch + 1}/${epochs}`, training.count, verbose);
      const logs = await this.measure('train', training, run, progress);
      if (validation !== undefined && (epoch + 1) % validationFreq === 0) {
        for (const [name, value] of Object.entries(await this.test(validation, run))) logs[`val_${name}`] = value;
      }
      progress.report(logs);
      [fit.epoch, fit.step, fit.logs] = [epoch + 1, 0, logs];
      await callbacks.call('onEpochEnd', epoch, logs);
    }
    if (model.hasOptimizer) model.optimizer.finalizeVariableValues();
    await callbacks.call('onTrainEnd', fit.logs);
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
    const fit = kind === 'train' ? run.fit : undefined;
    const resumedAt = fit?.step ?? 0;
    const startAfterHooks = async (feed: Feed, index: number): Promise<StepLogs> => {
      await callbacks.call(onBegin, resumedAt + index);
      return startStep(step, feed, layoutOf(model));
    };
    let latest: StepLogs | undefined;
    this.checkIdle();
    this.measuring = true;
    try {
      if (resumedAt === 0) model.resetMetrics();
      await runPass(batches, {
        signal,
        lockstep,
        stopped: () => kind === 'train' && model.stopTraining,
        start: lockstep ? startAfterHooks : (feed) => startStep(step, feed, layout),
        finish(logs, index) {
          dispose(latest);
          latest = logs;
          const done = resumedAt + index + 1;
          progress?.update(done, () => readLogs(logs));
          if (!lockstep) return undefined;
          const figures = readLogs(logs);
          if (fit !== undefined) [fit.step, fit.logs] = [done, figures];
          return callbacks.call(onEnd, done - 1, figures);
        },
      });
      return latest === undefined ? { ...fit?.logs } : readLogs(latest);
    } finally {
      this.measuring = false;
      dispose(latest);
    }
  }

  private open(
    op: string,
    source: BatchParts | BatchStream,
    step: Step<StepLogs> | undefined,
    options: StreamOptions,
  ): Samples | StreamedBatches {
    if (!isBatchStream(source)) return new Samples(op, ...source);
    // Each replica takes its rows of every batch, so all must shuffle alike. A prediction is each process's own.
    if (step !== undefined) shuffleAsChief(source);
    return new StreamedBatches(op, source, { ...options, check: step && ((feed) => void this.check(step, feed)) });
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

  private mirror(): void {
    mirrorModel(this.model);
    this.mirroredBy = currentStrategy();
  }

  private checkIdle(): void {
    if (!this.measuring) return;
    const reason = 'a model must train or evaluate on one thing at a time, got a second. Await the first.';
    throw new TensorloomError('FailedPrecondition', reason, { op: this.model.label });
  }
}
