import { FLAG, checked, type Tensor, type Variable } from '@tensorloom/core';
import { customGradient } from '@tensorloom/gradients';
import { broadcastTo, concat, onesLike, shape, zerosLike } from '@tensorloom/ops';
import { activationName, type ActivationFunction, type ActivationIdentifier } from '../../activations/identifier.ts';
import type { Config } from '../../config.ts';
import type { WeightOptions } from '../weight.ts';
import { GatedCell, type CellOptions, type GateRange, type TermParts } from './gated-cell.ts';
import type { Term, TermValue } from './recurrence.ts';

interface GateOptions {
  /** Of the gates. 'sigmoid' by default. */
  readonly recurrentActivation?: ActivationIdentifier;
}

export type LSTMCellOptions = CellOptions &
  GateOptions & {
    /** Whether the forget gate's bias starts at 1. True by default. */
    readonly unitForgetBias?: boolean;
  };

export type GRUCellOptions = CellOptions &
  GateOptions & {
    /** Whether the reset gate acts after the product with the state, and not before. True by default. */
    readonly resetAfter?: boolean;
  };

/** A split of the last axis, whose gradient is one copy and not a sum of padded parts. */
const gatesIn = customGradient((sums: Tensor, count: number) => ({
  value: sums.split(count, { axis: -1 }),
  gradient: (parts: Tensor[]) => concat(parts, -1),
}));

/** `activation(x · kernel + state · recurrentKernel + bias)` */
export class SimpleRNNCell extends GatedCell {
  readonly stateSize = this.units;
  protected readonly gates = 1;

  constructor(units: number, options: CellOptions = {}) {
    super(units, options);
  }

  protected advance([state]: readonly Tensor[], term: TermValue): Tensor[] {
    return [this.activation(term(0, state))];
  }
}

/** One step of an LSTM. Its states are the output and the memory. */
export class LSTMCell extends GatedCell {
  readonly stateSize = [this.units, this.units];
  readonly recurrentActivation: ActivationFunction;
  readonly unitForgetBias: boolean;
  protected readonly gates = 4;

  /** `optionNames` are a subclass's own. */
  constructor(units: number, options: LSTMCellOptions = {}, optionNames: readonly string[] = []) {
    super(units, options, ['recurrentActivation', 'unitForgetBias', ...optionNames]);
    this.recurrentActivation = this.toActivation(options.recurrentActivation, 'sigmoid');
    this.unitForgetBias = checked(this.label, 'unitForgetBias', options.unitForgetBias ?? true, FLAG);
  }

  override getConfig(): Config {
    const { unitForgetBias } = this;
    return { ...super.getConfig(), recurrentActivation: activationName(this.recurrentActivation), unitForgetBias };
  }

  protected override makeBias(width: number, recipe: WeightOptions): Variable {
    const bias = super.makeBias(width, recipe);
    const gates = bias.split(this.gates);
    if (this.unitForgetBias) bias.assign(concat(gates.with(1, onesLike(gates[1])), 0));
    return bias;
  }

  protected advance([output, memory]: readonly Tensor[], term: TermValue): Tensor[] {
    const [write, keep, candidate, show] = gatesIn(term(0, output), this.gates);
    const { activation, recurrentActivation: gate } = this;
    const remembered = gate(keep)
      .multiply(memory)
      .add(gate(write).multiply(activation(candidate)));
    return [gate(show).multiply(activation(remembered)), remembered];
  }
}

const UPDATE_AND_RESET: GateRange = [0, 2];
const CANDIDATE: GateRange = [2, 3];

/** One step of a GRU. */
export class GRUCell extends GatedCell {
  readonly stateSize = this.units;
  readonly recurrentActivation: ActivationFunction;
  readonly resetAfter: boolean;
  protected readonly gates = 3;

  constructor(units: number, options: GRUCellOptions = {}) {
    super(units, options, ['recurrentActivation', 'resetAfter']);
    this.recurrentActivation = this.toActivation(options.recurrentActivation, 'sigmoid');
    this.resetAfter = checked(this.label, 'resetAfter', options.resetAfter ?? true, FLAG);
  }

  override getConfig(): Config {
    const { resetAfter } = this;
    return { ...super.getConfig(), recurrentActivation: activationName(this.recurrentActivation), resetAfter };
  }

  protected override makeBias(width: number, recipe: WeightOptions): Variable {
    return this.addWeight('bias', this.resetAfter ? [2, width] : [width], recipe);
  }

  protected override terms({ projected, recurrent }: TermParts): Term[] {
    const biases =
      this.bias === undefined
        ? []
        : this.read(this.bias)
            .reshape([-1, this.units * this.gates])
            .unstack();
    const biased = (gates: GateRange, own: readonly Tensor[]): Tensor =>
      own.reduce((sum, bias) => sum.add(this.columns(bias, gates)), projected(gates));
    const gates = { input: biased(UPDATE_AND_RESET, biases), ...recurrent(UPDATE_AND_RESET) };
    const input = biased(CANDIDATE, biases.slice(0, 1));
    if (!this.resetAfter) return [gates, { input, ...recurrent(CANDIDATE) }];
    const stateBias = this.bias ? broadcastTo(this.columns(biases[1], CANDIDATE), shape(input)) : zerosLike(input);
    return [gates, { input: stateBias, ...recurrent(CANDIDATE) }, { input }];
  }

  protected advance([state]: readonly Tensor[], term: TermValue): Tensor[] {
    const [update, reset] = gatesIn(term(0, state), 2).map((gate) => this.recurrentActivation(gate));
    const sum = this.resetAfter ? reset.multiply(term(1, state)).add(term(2)) : term(1, reset.multiply(state));
    const candidate = this.activation(sum);
    return [candidate.add(update.multiply(state.subtract(candidate)))];
  }
}
