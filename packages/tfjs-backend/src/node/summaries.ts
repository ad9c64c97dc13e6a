import { CustomCallback, type LayersModel, type Logs, type Tensor } from '@tensorflow/tfjs';
import { describeValue, gfile, invalidArgument } from '@tensorloom/core';
import { SummaryWriter } from '@tensorloom/formats';
import { toTensorloom } from '../interop.ts';

/** Writes figures for TensorBoard. */
export class SummaryFileWriter {
  readonly #writer: SummaryWriter;

  constructor(logdir: string) {
    this.#writer = new SummaryWriter(logdir);
  }

  scalar(name: string, value: Tensor | number, step: number): void {
    this.#writer.scalar(name, typeof value === 'number' ? value : value.dataSync(), step);
  }

  histogram(name: string, data: Tensor, step: number): void {
    using values = toTensorloom(data);
    this.#writer.histogram(name, values, step);
  }

  /** Writing starts by itself. This resolves once it is done, and reports a failure. */
  flush(): Promise<void> {
    return this.#writer.flush();
  }
}

const writers = new Map<string, SummaryFileWriter>();

/** The one writer of a folder. */
export function summaryFileWriter(logdir: string): SummaryFileWriter {
  if (typeof logdir !== 'string' || logdir === '') {
    throw invalidArgument(`logdir must be a path, got ${describeValue(logdir)}.`, 'summaryFileWriter');
  }
  const writer = writers.get(logdir) ?? new SummaryFileWriter(logdir);
  writers.set(logdir, writer);
  return writer;
}

export interface TensorBoardOptions {
  /** With 'batch', the figures of each batch are written too. */
  readonly updateFreq?: 'batch' | 'epoch';
  /** Writes histograms of the weights once in this many epochs. With 0, the default, it never does. */
  readonly histogramFreq?: number;
}

const VALIDATION = 'val_';

/** A callback for `fit` that writes losses and metrics into `train` and `val` under `logdir`. */
export function tensorBoard(logdir = './logs', options?: TensorBoardOptions): CustomCallback {
  const { updateFreq = 'epoch', histogramFreq = 0 } = options ?? {};
  if (updateFreq !== 'batch' && updateFreq !== 'epoch') {
    throw invalidArgument(`updateFreq must be 'batch' or 'epoch', got ${describeValue(updateFreq)}.`, 'tensorBoard');
  }
  if (!Number.isInteger(histogramFreq) || histogramFreq < 0) {
    throw invalidArgument(
      `histogramFreq must be 0 or a positive integer, got ${describeValue(histogramFreq)}.`,
      'tensorBoard',
    );
  }
  const [train, validation] = ['train', 'val'].map((name) => new SummaryFileWriter(gfile.join(logdir, name)));
  let model: LayersModel;
  let [batches, epochs] = [0, 0];

  function writeLogs(prefix: string, logs: Logs | undefined, step: number): void {
    for (const [name, value] of Object.entries(logs ?? {})) {
      if (name.startsWith(VALIDATION)) validation.scalar(prefix + name.slice(VALIDATION.length), value, step);
      else if (name !== 'batch' && name !== 'size') train.scalar(prefix + name, value, step);
    }
  }

  const callback = new CustomCallback({
    onBatchEnd: updateFreq === 'batch' ? (_, logs) => writeLogs('batch_', logs, ++batches) : undefined,
    onEpochEnd(epoch, logs) {
      writeLogs('epoch_', logs, epoch + 1);
      if (histogramFreq === 0 || ++epochs % histogramFreq !== 0) return;
      for (const weight of model.weights) train.histogram(weight.name, weight.read(), epoch);
    },
    async onTrainEnd() {
      await Promise.all([train.flush(), validation.flush()]);
    },
  });
  callback.setModel = (trained) => void (model = trained as LayersModel);
  return callback;
}
