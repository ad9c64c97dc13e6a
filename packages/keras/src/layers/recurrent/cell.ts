import {
  UNKNOWN_DIM,
  compatibleShapes,
  executingEagerly,
  formatShape,
  invalidArgument,
  tensorsIn,
} from '@tensorloom/core';
import type { Shape, Tensor } from '@tensorloom/core';
import { concat, ensureShape, shape, stack, zeros, zerosLike } from '@tensorloom/ops';
import { serialize, type Config } from '../../config.ts';
import { Layer, type CallOptions, type LayerOptions } from '../layer.ts';
import { inDType } from '../tensors.ts';
import { heldWhereMasked } from './recurrence.ts';
import { overSteps, type Progress, type Step } from './steps.ts';

export interface CellCallOptions extends CallOptions {
  /** The states before this step. Zeros by default. */
  readonly states?: readonly Tensor[];
}

/** The output of a step, and the states after it. */
export type CellOutputs = readonly [output: Tensor, states: readonly Tensor[]];

/** @internal */
export interface RunOptions {
  /** `[steps, batch]` */
  readonly mask: Tensor | undefined;
  readonly training: boolean | undefined;
  /** Whether the output is that of every step, rather than the last. */
  readonly allSteps: boolean;
}

/** Up to this many steps, a cell of the user's is traced once for each, so that its gradient stays in the plan. */
const MAX_UNROLLED_STEPS = 128;

function unrolled(sequences: readonly Tensor[], initial: readonly Tensor[], step: Step): Progress {
  const rows = sequences.map((sequence) => sequence.unstack());
  let states = initial;
  const outputs = rows[0].map((_, index) => {
    const next = step(
      rows.map((each) => each[index]),
      states,
    );
    states = next.states;
    return next.outputs[0];
  });
  return { states, outputs: [stack(outputs)] };
}

/** One step of an RNN. A subclass gives `stateSize`, and a `call(x, { states })` that returns `[output, states]`. */
export abstract class RecurrentCell extends Layer<Tensor, CellOutputs> {
  /** The width of its state, or of each. */
  abstract readonly stateSize: number | readonly number[];
  protected override callOptionNames = ['states'];

  override apply(x: Tensor, options?: CellCallOptions): CellOutputs {
    return super.apply(x, options);
  }

  protected abstract override call(x: Tensor, options: CellCallOptions): CellOutputs;

  /** The shape of each state of one sample. */
  stateShapes(): Shape[] {
    return [this.stateSize].flat().map((size) => [size]);
  }

  /** The states before the first step, for a batch whose samples are the rows of `batch`. */
  getInitialState(batch: Tensor): Tensor[] {
    return this.stateShapes().map((own) => {
      const dims = concat([shape(batch).get(':1'), Int32Array.from(own)], 0);
      return ensureShape(zeros(dims, { dtype: this.dtype }), [batch.shape[0], ...own]);
    });
  }

  /** @internal The given states, checked, or else the initial ones. */
  statesFor(batch: Tensor, given: Tensor | readonly Tensor[] | null | undefined): Tensor[] {
    if (given == null) return this.getInitialState(batch);
    const states = tensorsIn(given);
    const wanted = this.stateShapes().map((own) => [batch.shape[0], ...own]);
    if (states.length === wanted.length && states.every((state, at) => compatibleShapes(state.shape, wanted[at]))) {
      return states.map((state) => inDType(state, this.dtype));
    }
    const [expected, got] = [wanted, states.map((state) => state.shape)].map((all) => all.map(formatShape).join(', '));
    throw invalidArgument(`the states must have the shapes ${expected}, got ${got || 'none'}.`);
  }

  /**
   * @internal Runs over a sequence whose first axis is time. A masked step repeats the last real output, or gives
   * zeros if there was none.
   */
  run(sequence: Tensor, initial: readonly Tensor[], { mask, training, allSteps }: RunOptions): CellOutputs {
    const advance = (x: Tensor, states: readonly Tensor[]): Tensor[] => tensorsIn(this.apply(x, { states, training }));
    const step: Step = ([x, real], carried) => {
      const states = heldWhereMasked(real, advance(x, carried.slice(1)), carried);
      return { states, outputs: states.slice(0, 1) };
    };
    const [steps] = sequence.shape;
    const isShort = steps !== UNKNOWN_DIM && (steps <= MAX_UNROLLED_STEPS || executingEagerly());
    const start = [zerosLike(advance(sequence.get(0), initial)[0]), ...initial];
    const { states, outputs } = (isShort ? unrolled : overSteps)(tensorsIn([sequence, mask]), start, step);
    return [allSteps ? outputs[0] : states[0], states.slice(1)];
  }

  /** @internal A cell like this one, with weights of its own. */
  copy(): RecurrentCell {
    const Cell = this.constructor as (new (...args: unknown[]) => RecurrentCell) & { positional?: readonly string[] };
    const { positional = [] } = Cell;
    const config = this.getConfig();
    const options = Object.entries(config).filter(([name]) => !positional.includes(name));
    return new Cell(...positional.map((name) => config[name]), Object.fromEntries(options));
  }
}

export function checkCell(op: string, cell: unknown): RecurrentCell {
  if (cell instanceof RecurrentCell) return cell;
  const got = cell instanceof Layer ? cell.label : typeof cell;
  throw invalidArgument(`a cell must be a RecurrentCell such as LSTMCell, got ${got}.`, op);
}

/** Several cells as one, each fed by the one before. Its states are those of each in turn, in one list. */
export class StackedRNNCells extends RecurrentCell {
  static readonly positional = ['cells'];

  readonly cells: readonly RecurrentCell[];
  readonly stateSize: readonly number[];

  constructor(cells: readonly RecurrentCell[], options?: LayerOptions) {
    super(options);
    this.cells = (cells.length > 0 ? cells : [undefined]).map((cell) => checkCell(this.label, cell));
    this.stateSize = this.cells.flatMap(({ stateSize }) => stateSize);
  }

  override build(inputShape: Shape): void {
    // A cell tells the width of its output only by giving one.
    let x = zeros([1, ...inputShape.slice(1)], { dtype: this.dtype });
    for (const cell of this.cells) {
      cell.build(x.shape.with(0, inputShape[0]));
      [x] = cell.apply(x, { states: cell.getInitialState(x), training: false });
    }
  }

  override getInitialState(batch: Tensor): Tensor[] {
    return this.cells.flatMap((cell) => cell.getInitialState(batch));
  }

  override getConfig(): Config {
    return { ...super.getConfig(), cells: this.cells.map(serialize) };
  }

  /** @internal No cell reads a later one, so each can take the whole sequence in turn. */
  override run(sequence: Tensor, initial: readonly Tensor[], options: RunOptions): CellOutputs {
    return this.inTurn(sequence, initial, (cell, x, states) =>
      cell.run(x, states, { ...options, allSteps: options.allSteps || cell !== this.cells.at(-1) }),
    );
  }

  /** @internal */
  override copy(): RecurrentCell {
    const cells = this.cells.map((cell) => cell.copy());
    return new StackedRNNCells(cells, { dtype: this.policy });
  }

  protected call(x: Tensor, options: CellCallOptions): CellOutputs {
    return this.inTurn(x, this.statesFor(x, options.states), (cell, input, states) => cell.apply(input, { states }));
  }

  private inTurn(
    input: Tensor,
    states: readonly Tensor[],
    advance: (cell: RecurrentCell, x: Tensor, states: readonly Tensor[]) => CellOutputs,
  ): CellOutputs {
    let x = input;
    const remaining = [...states];
    const next = this.cells.flatMap((cell) => {
      const [output, own] = advance(cell, x, remaining.splice(0, cell.stateShapes().length));
      x = output;
      return own;
    });
    return [x, next];
  }
}
