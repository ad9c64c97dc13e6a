import { TensorloomError, attributeTo, checkOptions } from '@tensorloom/core';
import type { Config } from '../../config.ts';
import { snakeCase } from '../../names.ts';
import type { CellOptions, GatedCell } from './gated-cell.ts';
import { RNN, RNN_DEFAULTS, type RNNOptions } from './rnn.ts';

/** Hints to other runtimes, which change nothing here. */
export interface Hints {
  readonly useCudnn?: boolean | 'auto';
  readonly implementation?: 1 | 2;
}

/** An RNN that makes its own cell, and so takes the cell's arguments and options beside its own. */
export abstract class BuiltInRNN<Cell extends GatedCell, WithState extends boolean> extends RNN<WithState> {
  static override readonly positional: readonly string[] = ['units'];

  declare readonly cell: Cell;
  readonly #options: object;

  protected constructor(makeCell: (options: CellOptions) => Cell, options: RNNOptions<WithState> & Hints = {}) {
    const op = new.target.name;
    const given = checkOptions(op, options, Object.keys(options ?? {}) as never[]);
    const { name, activityRegularizer, useCudnn, implementation, ...others } = given;
    const part = (ofLayer: boolean): object =>
      Object.fromEntries(Object.entries(others).filter(([key]) => key in RNN_DEFAULTS === ofLayer));
    let cell: Cell;
    try {
      cell = makeCell({ ...part(false), name: `${snakeCase(op)}_cell` });
    } catch (error) {
      throw error instanceof TensorloomError ? attributeTo(op, error) : error;
    }
    super(cell, { ...part(true), name, activityRegularizer, dtype: given.dtype, trainable: given.trainable });
    this.#options = given;
  }

  override getConfig(): Config {
    const { cell, ...own } = super.getConfig();
    return { ...this.cell.getConfig(), ...own };
  }

  /** @internal */
  override copy(changes: RNNOptions): RNN<boolean> {
    const Twin = this.constructor as new (...args: unknown[]) => RNN<boolean>;
    return new Twin(...this.cell.positionalArguments(), { ...this.#options, ...this.sharedOptions(), ...changes });
  }
}
