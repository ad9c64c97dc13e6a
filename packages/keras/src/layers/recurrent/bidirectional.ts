import { checked, describeValue, invalidArgument, oneOf, tensorsIn } from '@tensorloom/core';
import type { Shape, Tensor, Variable } from '@tensorloom/core';
import { concat } from '@tensorloom/ops';
import { serialize, type Config } from '../../config.ts';
import { Layer, type LayerOptions } from '../layer.ts';
import { withMask, type Masks } from '../masks.ts';
import { RNN, type RNNCallOptions } from './rnn.ts';

const MERGES = {
  concat: (forward: Tensor, backward: Tensor) => concat([forward, backward], -1),
  sum: (forward: Tensor, backward: Tensor) => forward.add(backward),
  mul: (forward: Tensor, backward: Tensor) => forward.multiply(backward),
  ave: (forward: Tensor, backward: Tensor) => forward.add(backward).divide(2),
};

type MergeMode = keyof typeof MERGES | null;

export interface BidirectionalOptions<Mode extends MergeMode = MergeMode> extends LayerOptions {
  /** How the two outputs become one. 'concat' by default. With null they stay a list of two. */
  readonly mergeMode?: Mode;
  /** It must have `goBackwards`. By default a copy of the first layer. */
  readonly backwardLayer?: RNN<boolean>;
}

type Outputs<WithState, Mode> = WithState extends true ? Tensor[] : Mode extends null ? Tensor[] : Tensor;

function checkRNN(op: string, name: string, layer: unknown): RNN<boolean> {
  if (layer instanceof RNN) return layer;
  const got = layer instanceof Layer ? layer.label : describeValue(layer);
  throw invalidArgument(`${name} must be a recurrent layer such as LSTM, got ${got}.`, op);
}

/** Runs copies of a recurrent layer in both directions. Its states are the forward ones and then the backward ones. */
export class Bidirectional<WithState extends boolean = false, Mode extends MergeMode = 'concat'> extends Layer<
  Tensor,
  Outputs<WithState, Mode>
> {
  static readonly positional = ['layer'];

  readonly forwardLayer: RNN<boolean>;
  readonly backwardLayer: RNN<boolean>;
  readonly mergeMode: MergeMode;
  override supportsMasking = true;
  protected override callOptionNames = ['initialState'];

  constructor(layer: RNN<WithState>, options: BidirectionalOptions<Mode> = {}) {
    super(options, ['mergeMode', 'backwardLayer']);
    const { mergeMode = 'concat', backwardLayer } = options;
    this.mergeMode = checked(this.label, 'mergeMode', mergeMode, oneOf(...Object.keys(MERGES), null));
    const model = checkRNN(this.label, 'layer', layer);
    const name = model.name.replace(/^forward_/, '');
    this.forwardLayer = model.copy({ name: `forward_${name}` });
    this.backwardLayer = backwardLayer
      ? checkRNN(this.label, 'backwardLayer', backwardLayer)
      : model.copy({ name: `backward_${name}`, goBackwards: true });
    this.checkPair();
    // Otherwise padding would repeat a different step in each direction.
    for (const { settings } of this.directions()) settings.zeroOutputForMask = settings.returnSequences;
    this.inputSpec = {};
  }

  get states(): Variable[] {
    return this.directions().flatMap(({ states }) => states);
  }

  override apply(sequences: Tensor, options?: RNNCallOptions): Outputs<WithState, Mode> {
    return super.apply(sequences, options);
  }

  override build(inputShape: Shape): void {
    for (const layer of this.directions()) if (inputShape.length >= 3) layer.build(inputShape);
  }

  /** Makes the next batch of a stateful layer start afresh. */
  resetState(): void {
    for (const layer of this.directions()) layer.resetState();
  }

  override computeMask(_sequences: Tensor, mask: Masks): Masks {
    if (!this.forwardLayer.settings.returnSequences) return undefined;
    return this.mergeMode === null ? [mask, mask] : mask;
  }

  override getConfig(): Config {
    const [layer, backwardLayer] = this.directions().map(serialize);
    return { ...super.getConfig(), mergeMode: this.mergeMode, layer, backwardLayer };
  }

  protected call(sequences: Tensor, { initialState, mask }: RNNCallOptions): Outputs<WithState, Mode> {
    const given = tensorsIn(initialState);
    const half = this.forwardLayer.cell.stateShapes().length;
    const starts = given.length === 0 ? [] : [given.slice(0, half), given.slice(half)];
    const [[forward, ...forwardStates], [reversed, ...backwardStates]] = this.directions().map((layer, index) =>
      tensorsIn(layer.apply(sequences, { initialState: starts[index], mask })),
    );
    const { returnSequences, returnState } = this.forwardLayer.settings;
    const pair = [withMask(forward, undefined), returnSequences ? reversed.reverse(1) : reversed] as const;
    const outputs = this.mergeMode === null ? pair : [MERGES[this.mergeMode](...pair)];
    const isList = returnState || this.mergeMode === null;
    return (isList ? [...outputs, ...forwardStates, ...backwardStates] : outputs[0]) as Outputs<WithState, Mode>;
  }

  private directions(): RNN<boolean>[] {
    return [this.forwardLayer, this.backwardLayer];
  }

  private checkPair(): void {
    const [forward, backward] = this.directions().map(({ settings }) => settings);
    if (forward.goBackwards === backward.goBackwards) {
      throw invalidArgument(
        `one layer of the two must have goBackwards, got ${forward.goBackwards} in both.`,
        this.label,
      );
    }
    for (const name of ['stateful', 'returnSequences', 'returnState'] as const) {
      if (forward[name] === backward[name]) continue;
      throw invalidArgument(
        `both layers must have the same ${name}, got ${forward[name]} and ${backward[name]}.`,
        this.label,
      );
    }
  }
}
