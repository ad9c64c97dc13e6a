import { FINITE, FLAG, describeValue, gfile, invalidArgument } from '@tensorloom/core';
import { checkExtension } from '../saving/save.ts';
import { isChief } from '../training/replicas.ts';
import type { Logs } from './callback.ts';
import { FREQUENCY, type Frequency } from './frequency.ts';
import { Monitor, type Monitoring } from './monitor.ts';

const OP = 'ModelCheckpoint';

interface Checkpointing {
  /** Save only when the monitored figure is the best so far. */
  readonly saveBestOnly: boolean;
  /** Write a `.weights.h5` file, and not a `.keras` one. */
  readonly saveWeightsOnly: boolean;
  /** 'epoch' by default. */
  readonly saveFreq: Frequency;
  /** The figure that the first save must beat. */
  readonly initialValueThreshold: number | undefined;
}

/** Fills in fields such as `{epoch:02d}` and `{val_loss:.3f}`. */
function fill(template: string, figures: Logs): string {
  return template.replaceAll(/\{(\w+)(?::0?(\d*)(?:\.(\d+))?[df])?\}/g, (_, name: string, width = '', digits = '') => {
    if (!Object.hasOwn(figures, name)) {
      const reason = `each field of the path must be one of ${Object.keys(figures).join(', ')}, got '${name}'.`;
      throw invalidArgument(reason, OP);
    }
    const figure = digits === '' ? String(figures[name]) : figures[name].toFixed(Number(digits));
    return figure.padStart(Number(width), '0');
  });
}

/** Saves the model as training goes. The path may hold fields: `'runs/{epoch:02d}-{val_loss:.3f}.keras'`. */
export class ModelCheckpoint extends Monitor<Checkpointing> {
  private epoch = 0;

  constructor(
    private readonly filepath: string,
    options?: Partial<Monitoring & Checkpointing>,
  ) {
    super(options, {
      saveBestOnly: [false, FLAG],
      saveWeightsOnly: [false, FLAG],
      saveFreq: ['epoch', FREQUENCY],
      initialValueThreshold: [undefined, FINITE],
    });
    const { saveFreq, saveWeightsOnly, initialValueThreshold } = this.settings;
    if (typeof filepath !== 'string') {
      throw invalidArgument(`the path must be a string, got ${describeValue(filepath)}.`, OP);
    }
    checkExtension(OP, filepath, saveWeightsOnly ? '.weights.h5' : '.keras');
    this.best = initialValueThreshold;
    if (saveFreq === 'epoch') {
      this.onEpochEnd = (_, logs) => this.save(logs);
    } else {
      this.onTrainBatchEnd = (batch, logs) => ++this.waited >= saveFreq && this.save({ batch: batch + 1, ...logs });
    }
  }

  /** The best figure carries over to a later `fit`, so that a worse model never replaces a better one. */
  override onTrainBegin(): void {
    this.waited = 0;
  }

  override onEpochBegin(epoch: number): void {
    this.epoch = epoch;
  }

  override saveState(): object {
    return { ...super.saveState(), epoch: this.epoch };
  }

  private async save(logs: Logs): Promise<void> {
    const { saveBestOnly, saveWeightsOnly } = this.settings;
    this.waited = 0;
    if (saveBestOnly) {
      const figure = this.figureIn(logs);
      if (figure === undefined || !this.improves(figure, this.best)) return;
      this.best = figure;
    }
    const path = fill(this.filepath, { ...logs, epoch: this.epoch + 1 });
    if (isChief()) await gfile.makedirs(gfile.dirname(path));
    await (saveWeightsOnly ? this.model.saveWeights(path) : this.model.save(path));
  }
}
