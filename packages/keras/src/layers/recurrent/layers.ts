import { BuiltInRNN, type Hints } from './built-in.ts';
import { GRUCell, LSTMCell, SimpleRNNCell, type GRUCellOptions, type LSTMCellOptions } from './cells.ts';
import type { CellOptions } from './gated-cell.ts';
import type { RNNOptions } from './rnn.ts';

/** Feeds each step's output back into the next step. */
export class SimpleRNN<WithState extends boolean = false> extends BuiltInRNN<SimpleRNNCell, WithState> {
  constructor(units: number, options?: RNNOptions<WithState> & CellOptions) {
    super((own) => new SimpleRNNCell(units, own), options);
  }
}

/** Long short-term memory. Its states are the output and the memory. */
export class LSTM<WithState extends boolean = false> extends BuiltInRNN<LSTMCell, WithState> {
  constructor(units: number, options?: RNNOptions<WithState> & LSTMCellOptions & Hints) {
    super((own) => new LSTMCell(units, own), options);
  }
}

/** A gated recurrent unit. */
export class GRU<WithState extends boolean = false> extends BuiltInRNN<GRUCell, WithState> {
  constructor(units: number, options?: RNNOptions<WithState> & GRUCellOptions & Hints) {
    super((own) => new GRUCell(units, own), options);
  }
}
