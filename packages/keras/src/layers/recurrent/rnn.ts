import {
  FLAG,
  UNKNOWN_DIM,
  Variable,
  formatShape,
  invalidArgument,
  tensorsIn,
  withDefaults,
  type Defaults,
} from '@tensorloom/core';
import type { Shape, Tensor } from '@tensorloom/core';
import { where, zeros } from '@tensorloom/ops';
import { serialize, type Config } from '../../config.ts';
import { moveAxis, withTrailingAxes } from '../axes.ts';
import { Layer, type CallOptions, type LayerOptions } from '../layer.ts';
import type { Masks } from '../masks.ts';
import { inDType } from '../tensors.ts';
import { StackedRNNCells, checkCell, type RecurrentCell } from './cell.ts';

/** All are false by default. */
export interface RNNSettings<WithState extends boolean = boolean> {
  /** Whether the output has every step, rather than only the last. */
  readonly returnSequences: boolean;
  /** Whether the result is a list of the output and then the last states. */
  readonly returnState: WithState;
  /** Whether it starts from the last step. Its outputs are then in that order too. */
  readonly goBackwards: boolean;
  /** Whether each batch starts from the states that the one before ended with. */
  readonly stateful: boolean;
  /** A hint to other runtimes, which changes nothing here. */
  readonly unroll: boolean;
  /** Whether a masked step gives zeros, rather than the output before it. */
  zeroOutputForMask: boolean;
}

export type RNNOptions<WithState extends boolean = boolean> = LayerOptions & Partial<RNNSettings<WithState>>;

export interface RNNCallOptions extends CallOptions {
  /** One tensor for each state of the cell. Zeros by default. */
  readonly initialState?: Tensor | readonly Tensor[];
}

export type RNNOutputs<WithState extends boolean> = WithState extends true ? Tensor[] : Tensor;

export const RNN_DEFAULTS: Defaults<RNNSettings> = {
  returnSequences: [false, FLAG],
  returnState: [false, FLAG],
  goBackwards: [false, FLAG],
  stateful: [false, FLAG],
  unroll: [false, FLAG],
  zeroOutputForMask: [false, FLAG],
};

/** Runs a cell, or a stack of them, along the second axis of `[batch, steps, features]`. */
export class RNN<WithState extends boolean = false> extends Layer<Tensor, RNNOutputs<WithState>> {
  static readonly positional: readonly string[] = ['cell'];

  readonly cell: RecurrentCell;
  readonly settings: RNNSettings;
  override supportsMasking = true;
  protected override callOptionNames = ['initialState'];
  #states: Variable[] = [];

  constructor(cell: RecurrentCell | readonly RecurrentCell[], options: RNNOptions<WithState> = {}) {
    super(options, Object.keys(RNN_DEFAULTS));
    this.cell = Array.isArray(cell) ? new StackedRNNCells(cell, { dtype: this.policy }) : checkCell(this.label, cell);
    this.settings = withDefaults<RNNSettings>(this.label, options, RNN_DEFAULTS);
    this.inputSpec = { minRank: 3, remedy: 'Give a batch of sequences, as in [n,steps,features].' };
  }

  /** What a stateful layer carries from batch to batch. They are not among its weights. */
  get states(): readonly Variable[] {
    return this.#states;
  }

  override apply(sequences: Tensor, options?: RNNCallOptions): RNNOutputs<WithState> {
    return super.apply(sequences, options);
  }

  override build(inputShape: Shape): void {
    const [batch, , ...features] = inputShape;
    this.cell.build([batch, ...features]);
    this.inputSpec = { ...this.inputSpec, rank: inputShape.length, axes: { [-1]: inputShape[inputShape.length - 1] } };
    if (!this.settings.stateful) return;
    if (batch === UNKNOWN_DIM) {
      const rule = `a stateful layer must know the batch size, got ${formatShape(inputShape)}`;
      throw invalidArgument(`${rule}. Give batchSize to keras.input.`);
    }
    const options = { name: `${this.name}/rnn_state`, trainable: false };
    const initial = this.cell.getInitialState(zeros([batch]));
    this.#states = initial.map((state) => new Variable(inDType(state, this.variableDType), options));
  }

  /** Makes the next batch of a stateful layer start afresh. */
  resetState(): void {
    if (this.#states.length > 0) this.carry(this.cell.getInitialState(this.#states[0]));
  }

  override stateVariables(): Variable[] {
    return [...super.stateVariables(), ...this.#states];
  }

  override computeMask(_sequences: Tensor, mask: Masks): Masks {
    return this.settings.returnSequences ? mask : undefined;
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.settings, cell: serialize(this.cell) };
  }

  /** @internal A layer like this one, with weights of its own. */
  copy(changes: RNNOptions): RNN<boolean> {
    return new RNN<boolean>(this.cell.copy(), { ...this.sharedOptions(), ...changes });
  }

  protected sharedOptions(): RNNOptions {
    const { policy, trainable, activityRegularizer } = this;
    return { ...this.settings, dtype: policy, trainable, activityRegularizer };
  }

  protected call(sequences: Tensor, { initialState, mask: masks, training }: RNNCallOptions): RNNOutputs<WithState> {
    const { returnSequences, returnState, goBackwards, zeroOutputForMask } = this.settings;
    if (sequences.shape[1] === 0) {
      throw invalidArgument(`the sequences must have a step, got ${formatShape(sequences.shape)}.`);
    }
    const inOrder = (x: Tensor): Tensor => moveAxis(goBackwards ? x.reverse(1) : x, 1, 0);
    const [given] = tensorsIn(masks);
    const mask = given && inOrder(this.checkedMask(given, sequences));
    const initial = this.cell.statesFor(sequences, initialState ?? this.carried(sequences));
    const [computed, states] = this.cell.run(inOrder(sequences), initial, {
      mask,
      training,
      allSteps: returnSequences,
    });
    this.carry(states);

    const real = mask && zeroOutputForMask ? (returnSequences ? mask : mask.get(-1)) : undefined;
    const cleared = real ? where(withTrailingAxes(real, computed.rank), computed, 0) : computed;
    const output = returnSequences ? moveAxis(cleared, 0, 1) : cleared;
    return (returnState ? [output, ...states] : output) as RNNOutputs<WithState>;
  }

  private checkedMask(mask: Tensor, sequences: Tensor): Tensor {
    if (mask.rank === 2) return inDType(mask, 'bool');
    const rule = `the mask must have shape ${formatShape(sequences.shape.slice(0, 2))}`;
    throw invalidArgument(`${rule}, got ${formatShape(mask.shape)}.`);
  }

  private carried({ shape: [batch] }: Tensor): Tensor[] | undefined {
    if (this.#states.length === 0) return undefined;
    const [wanted] = this.#states[0].shape;
    if (batch === wanted || batch === UNKNOWN_DIM) return this.#states.map((state) => state.value());
    const rule = `every batch of a stateful layer must have ${wanted} samples, got ${batch}`;
    throw invalidArgument(`${rule}. Set batchSize, and give a multiple of it.`);
  }

  private carry(states: readonly Tensor[]): void {
    this.#states.forEach((variable, index) => variable.assign(inDType(states[index], variable.dtype)));
  }
}
