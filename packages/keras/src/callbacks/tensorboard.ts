import { COUNT, checkOptions, checked, gfile, isFloat, type FilePath } from '@tensorloom/core';
import { SummaryWriter } from '@tensorloom/formats';
import { isChief } from '../training/replicas.ts';
import { Callback, type Logs } from './callback.ts';
import { FREQUENCY, type Frequency } from './frequency.ts';

const OP = 'TensorBoard';

export interface TensorBoardOptions {
  /** Write a histogram of each weight after every so many epochs. By default, never. */
  readonly histogramFreq?: number;
  /** With a number, the figures are also written after every so many steps. 'epoch' by default. */
  readonly updateFreq?: Frequency;
}

/** Writes event files for TensorBoard, in the folders `train` and `validation`. */
export class TensorBoard extends Callback {
  readonly #histogramFreq: number;
  readonly #train: SummaryWriter;
  readonly #validation: SummaryWriter;
  #steps = 0;

  constructor(logDir: FilePath = 'logs', options?: TensorBoardOptions) {
    super();
    const { histogramFreq = 0, updateFreq = 'epoch' } = checkOptions(OP, options, ['histogramFreq', 'updateFreq']);
    this.#histogramFreq = checked(OP, 'histogramFreq', histogramFreq, COUNT);
    checked(OP, 'updateFreq', updateFreq, FREQUENCY);
    this.#train = new SummaryWriter(gfile.join(logDir, 'train'));
    this.#validation = new SummaryWriter(gfile.join(logDir, 'validation'));
    if (updateFreq === 'epoch') return;
    this.onTrainBatchEnd = (_, logs) => {
      if (++this.#steps % updateFreq !== 0 || !isChief()) return undefined;
      for (const [name, value] of Object.entries(logs)) this.#train.scalar(`batch_${name}`, value, this.#steps);
      return this.#train.flush();
    };
  }

  override async onEpochEnd(epoch: number, logs: Logs): Promise<void> {
    if (!isChief()) return;
    const { model } = this;
    const rate = model.hasOptimizer ? { learning_rate: model.optimizer.currentLearningRate().item() } : {};
    for (const [name, value] of Object.entries({ ...rate, ...logs })) {
      const writer = name.startsWith('val_') ? this.#validation : this.#train;
      writer.scalar(`epoch_${name.replace(/^val_/, '')}`, value, epoch);
    }
    if (this.#histogramFreq > 0 && epoch % this.#histogramFreq === 0) {
      for (const weight of model.weights) {
        if (isFloat(weight.dtype)) this.#train.histogram(`${weight.name}/histogram`, weight, epoch);
      }
    }
    await Promise.all([this.#train.flush(), this.#validation.flush()]);
  }

  override saveState(): number {
    return this.#steps;
  }

  override restoreState(steps: number): void {
    this.#steps = steps;
  }
}
