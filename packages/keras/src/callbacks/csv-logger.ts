import { FLAG, checkOptions, checked, gfile, invalidArgument, type FilePath } from '@tensorloom/core';
import { stringify } from 'csv-stringify/sync';
import { isChief } from '../training/replicas.ts';
import { Callback, type Logs } from './callback.ts';

const OP = 'CSVLogger';

export interface CsvLoggerOptions {
  /** A comma by default. */
  readonly separator?: string;
  /** Whether the rows of an existing file are kept. False by default. */
  readonly append?: boolean;
}

/** Writes a row for each epoch. A figure that an epoch lacks is `NA`, as in Keras. */
export class CSVLogger extends Callback {
  readonly #separator: string;
  readonly #append: boolean;
  #state = { earlier: '', rows: [] as Logs[] };

  constructor(
    private readonly filename: FilePath,
    options?: CsvLoggerOptions,
  ) {
    super();
    const { separator = ',', append = false } = checkOptions(OP, options, ['separator', 'append']);
    this.#separator = separator;
    this.#append = checked(OP, 'append', append, FLAG);
  }

  override async onTrainBegin(): Promise<void> {
    if (!isChief()) return;
    await gfile.makedirs(gfile.dirname(this.filename));
    const continues = this.#append && (await gfile.exists(this.filename));
    this.#state = { earlier: continues ? await gfile.readText(this.filename) : '', rows: [] };
  }

  /** The file is replaced whole, so that a resumed run repeats no row and a killed one leaves none in half. */
  override async onEpochEnd(epoch: number, logs: Logs): Promise<void> {
    if (!isChief()) return;
    const { earlier, rows } = this.#state;
    rows.push({ ...logs, epoch });
    const names = this.#columns();
    const header = stringify([names], { delimiter: this.#separator, escape_formulas: true }).trimEnd();
    const [found = header, ...older] = earlier.split(/\r?\n/).filter((line) => line !== '');
    if (found !== header) {
      throw invalidArgument(`the file must have the columns ${header}, got ${found}. Log to a new file.`, OP);
    }
    const lines = rows.map((row) => names.map((name) => row[name] ?? 'NA').join(this.#separator));
    await gfile.write(this.filename, [header, ...older, ...lines, ''].join('\n'));
  }

  override saveState(): object {
    return this.#state;
  }

  override restoreState(state: { earlier: string; rows: Logs[] }): void {
    this.#state = state;
  }

  #columns(): string[] {
    const names = new Set(this.#state.rows.flatMap((row) => Object.keys(row)));
    // Validation may come only in a later epoch.
    if (this.params.validates) {
      for (const name of [...names]) if (!/^(val_.*|epoch|learning_rate)$/.test(name)) names.add(`val_${name}`);
    }
    return ['epoch', ...[...names].filter((name) => name !== 'epoch').sort()];
  }
}
