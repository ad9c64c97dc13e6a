import { invalidArgument, mapTensors, type Shape, type Tensor } from '@tensorloom/core';
import { nn } from '@tensorloom/ops';
import type { Config } from '../../config.ts';
import { mergeLeadingAxes, moveAxis, splitLeadingAxis } from '../axes.ts';
import { knownExtent } from '../input-spec.ts';
import { OP_PADDING, checkDataFormat, checkExtents, checkPadding, checkWindowFits } from '../spatial.ts';
import type { DataFormat, Extents, Padding } from '../spatial.ts';
import { BuiltInRNN } from './built-in.ts';
import { LSTMCell, type LSTMCellOptions } from './cells.ts';
import type { RNNCallOptions, RNNOptions, RNNOutputs } from './rnn.ts';

interface Geometry {
  /** Of the input's convolution, as are the two below. 1 by default. */
  readonly strides?: Extents;
  /** 'valid' by default. */
  readonly padding?: Padding;
  /** 1 by default. */
  readonly dilationRate?: Extents;
  /** 'channels_last' by default. */
  readonly dataFormat?: DataFormat;
}

export type ConvLSTMOptions<WithState extends boolean> = RNNOptions<WithState> & LSTMCellOptions & Geometry;

/** An LSTM cell whose products are convolutions. It always has its channels last. */
class ConvLSTMCell extends LSTMCell {
  static override readonly positional = ['filters', 'kernelSize'];

  readonly geometry: { kernelSize: number[]; strides: number[]; dilationRate: number[] } & Required<Geometry>;
  private extents: Shape = [];

  constructor(rank: number, filters: number, kernelSize: Extents, options: LSTMCellOptions & Geometry) {
    super(filters, options, ['strides', 'padding', 'dilationRate', 'dataFormat']);
    const op = this.label;
    this.geometry = {
      kernelSize: checkExtents(op, 'kernelSize', kernelSize, rank),
      strides: checkExtents(op, 'strides', options.strides ?? 1, rank),
      padding: checkPadding(op, options.padding),
      dilationRate: checkExtents(op, 'dilationRate', options.dilationRate ?? 1, rank),
      dataFormat: checkDataFormat(op, options.dataFormat),
    };
    const { strides, dilationRate } = this.geometry;
    if (Math.max(...strides) > 1 && Math.max(...dilationRate) > 1) {
      throw invalidArgument(`strides or dilationRate must be 1, got [${strides}] and [${dilationRate}].`, op);
    }
    this.inputSpec = { rank: rank + 2 };
  }

  override build(inputShape: Shape): void {
    super.build(inputShape);
    const { kernelSize, strides, padding, dilationRate } = this.geometry;
    const reach = kernelSize.map((size, axis) => (size - 1) * dilationRate[axis] + 1);
    checkWindowFits(inputShape, reach, padding);
    this.extents = strides.map((stride, axis) => {
      const starts = knownExtent(inputShape, axis + 1) - (padding === 'same' ? 0 : reach[axis] - 1);
      return Math.ceil(starts / stride);
    });
  }

  override stateShapes(): Shape[] {
    return this.stateSize.map((filters) => [...this.extents, filters]);
  }

  override getConfig(): Config {
    const { units, ...others } = super.getConfig();
    return { ...others, filters: units, ...this.geometry };
  }

  override positionalArguments(): unknown[] {
    return [this.units, this.geometry.kernelSize];
  }

  protected override window(): Shape {
    return this.geometry.kernelSize;
  }

  protected override dropsEachGate(): boolean {
    return true;
  }

  protected override inputProduct(x: Tensor, kernel: Tensor): Tensor {
    const { strides, padding, dilationRate } = this.geometry;
    return convolve(x, kernel, { strides, padding: OP_PADDING[padding], dilations: dilationRate });
  }

  protected override stateProduct(x: Tensor, kernel: Tensor): Tensor {
    return convolve(x, kernel, { padding: 'SAME' });
  }
}

/** A convolution of one step, or of all steps at once. */
function convolve(x: Tensor, kernel: Tensor, options: Parameters<typeof nn.convolution>[2]): Tensor {
  if (x.rank === kernel.rank) return nn.convolution(x, kernel, options);
  return splitLeadingAxis(nn.convolution(mergeLeadingAxes(x), kernel, options), x);
}

abstract class ConvLSTM<WithState extends boolean> extends BuiltInRNN<ConvLSTMCell, WithState> {
  static override readonly positional = ['filters', 'kernelSize'];

  private readonly channelsFirst = this.cell.geometry.dataFormat === 'channels_first';

  protected constructor(rank: number, filters: number, kernelSize: Extents, options?: ConvLSTMOptions<WithState>) {
    super((own) => new ConvLSTMCell(rank, filters, kernelSize, own), options);
    this.inputSpec = { rank: rank + 3, remedy: 'Give axes for the batch, the steps, space and the channels.' };
  }

  override build(inputShape: Shape): void {
    super.build(this.channelsFirst ? [...inputShape.toSpliced(2, 1), inputShape[2]] : inputShape);
    const axes = Object.fromEntries([...inputShape.entries()].slice(2));
    this.inputSpec = { ...this.inputSpec, axes };
  }

  protected override call(sequences: Tensor, options: RNNCallOptions): RNNOutputs<WithState> {
    if (!this.channelsFirst) return super.call(sequences, options);
    const channels = 2 - sequences.rank;
    const initialState = mapTensors(options.initialState, (state) => moveAxis(state, channels, -1));
    const outputs = super.call(moveAxis(sequences, channels, -1), { ...options, initialState });
    return mapTensors(outputs, (output) => moveAxis(output, -1, channels));
  }
}

/** An LSTM over a sequence of rows, whose products are convolutions. */
export class ConvLSTM1D<WithState extends boolean = false> extends ConvLSTM<WithState> {
  constructor(filters: number, kernelSize: Extents, options?: ConvLSTMOptions<WithState>) {
    super(1, filters, kernelSize, options);
  }
}

/** An LSTM over a sequence of images, whose products are convolutions. */
export class ConvLSTM2D<WithState extends boolean = false> extends ConvLSTM<WithState> {
  constructor(filters: number, kernelSize: Extents, options?: ConvLSTMOptions<WithState>) {
    super(2, filters, kernelSize, options);
  }
}

/** An LSTM over a sequence of volumes, whose products are convolutions. */
export class ConvLSTM3D<WithState extends boolean = false> extends ConvLSTM<WithState> {
  constructor(filters: number, kernelSize: Extents, options?: ConvLSTMOptions<WithState>) {
    super(3, filters, kernelSize, options);
  }
}
