import {
  COUNT,
  POSITIVE_COUNT,
  checked,
  invalidArgument,
  type Shape,
  type Tensor,
  type Variable,
} from '@tensorloom/core';
import { ensureShape, nn, pad } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { knownExtent } from './input-spec.ts';
import { Projection, type ProjectionOptions } from './projection.ts';
import * as spatial from './spatial.ts';
import type { DataFormat, Extents, Padding } from './spatial.ts';
import { inDType } from './tensors.ts';

interface WindowOptions {
  /** 1 by default. */
  readonly strides?: Extents;
  /** 'valid' by default. Conv1D also takes 'causal', with which no output depends on a later input. */
  readonly padding?: Padding | 'causal';
  /** 'channels_last' by default. */
  readonly dataFormat?: DataFormat;
  /** 1 by default. */
  readonly dilationRate?: Extents;
}

type Sliding = Parameters<typeof nn.conv2d>[2];

/** A layer that slides kernels along `rank` spatial axes. */
abstract class Convolution<Kernel extends string> extends Projection<Kernel> {
  declare static readonly rank: number;
  readonly kernelSize: readonly number[];
  readonly strides: readonly number[];
  readonly padding: Padding | 'causal';
  readonly dataFormat: DataFormat;
  readonly dilationRate: readonly number[];

  protected constructor(
    kernelSize: Extents,
    options: ProjectionOptions<Kernel> & WindowOptions,
    kernels: readonly Kernel[],
    optionNames: readonly string[],
  ) {
    super(options, kernels, ['strides', 'padding', 'dataFormat', 'dilationRate', ...optionNames]);
    const [{ label }, { rank }] = [this, new.target];
    const isCausal = options.padding === 'causal' && this instanceof Conv1D;
    this.kernelSize = spatial.checkExtents(label, 'kernelSize', kernelSize, rank);
    this.strides = spatial.checkExtents(label, 'strides', options.strides ?? 1, rank);
    this.padding = isCausal ? 'causal' : spatial.checkPadding(label, options.padding as Padding);
    this.dataFormat = spatial.checkDataFormat(label, options.dataFormat);
    this.dilationRate = spatial.checkExtents(label, 'dilationRate', options.dilationRate ?? 1, rank);
    this.inputSpec = spatial.spatialInput(rank);
  }

  override build(inputShape: Shape): void {
    const axis = spatial.channelAxis(this.dataFormat);
    const channels = knownExtent(inputShape, axis);
    this.makeBias(this.makeKernels(channels));
    this.inputSpec = { ...this.inputSpec, axes: { [axis]: channels } };
  }

  override getConfig(): Config {
    const { kernelSize, strides, padding, dataFormat, dilationRate } = this;
    return { ...super.getConfig(), kernelSize, strides, padding, dataFormat, dilationRate };
  }

  /** How many elements a dilated kernel covers along each axis. */
  protected get spans(): number[] {
    return this.kernelSize.map((size, axis) => (size - 1) * this.dilationRate[axis] + 1);
  }

  /** Gives the number of output channels. */
  protected abstract makeKernels(channels: number): number;

  /** `x` has its channels last. */
  protected abstract convolve(x: Tensor, sliding: Sliding): Tensor;

  protected call(x: Tensor): Tensor {
    const { strides, padding, dataFormat, dilationRate: dilations } = this;
    let input = spatial.toChannelsLast(inDType(x, this.dtype), dataFormat);
    if (padding === 'causal')
      input = pad(input, [
        [0, 0],
        [this.spans[0] - 1, 0],
        [0, 0],
      ]);
    else if (!(this instanceof ConvTranspose)) spatial.checkWindowFits(input.shape, this.spans, padding);
    const convolved = this.convolve(input, { strides, dilations, padding: padding === 'same' ? 'SAME' : 'VALID' });
    return this.activation(spatial.fromChannelsLast(this.addBias(convolved), dataFormat));
  }
}

export type ConvolutionOptions = ProjectionOptions &
  WindowOptions & {
    /** How many parts the channels are split into, each with filters of its own. 1 by default. */
    readonly groups?: number;
  };

abstract class Conv extends Convolution<'kernel'> {
  static readonly positional = ['filters', 'kernelSize'];
  readonly filters: number;
  readonly groups: number;

  constructor(filters: number, kernelSize: Extents, options: ConvolutionOptions = {}) {
    super(kernelSize, options, ['kernel'], ['groups']);
    this.filters = checked(this.label, 'filters', filters, POSITIVE_COUNT);
    this.groups = checked(this.label, 'groups', options.groups ?? 1, POSITIVE_COUNT);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), filters: this.filters, groups: this.groups };
  }

  protected makeKernels(channels: number): number {
    const { filters, groups } = this;
    if (channels % groups !== 0 || filters % groups !== 0) {
      throw invalidArgument(`groups must divide the ${channels} channels and the ${filters} filters, got ${groups}.`);
    }
    this.kernel = this.addKernel('kernel', [...this.kernelSize, channels / groups, filters]);
    return filters;
  }

  protected convolve(x: Tensor, sliding: Sliding): Tensor {
    return nn.convolution(x, this.read(this.kernel), sliding);
  }
}

export type TransposeOptions = ProjectionOptions &
  WindowOptions & {
    /** Added to one end of each axis, to choose among the sizes that a strided convolution maps to one. */
    readonly outputPadding?: Extents;
  };

abstract class ConvTranspose extends Convolution<'kernel'> {
  static readonly positional = ['filters', 'kernelSize'];
  readonly filters: number;
  readonly outputPadding: readonly number[] | undefined;

  constructor(filters: number, kernelSize: Extents, options: TransposeOptions = {}) {
    super(kernelSize, options, ['kernel'], ['outputPadding']);
    const [{ label }, { outputPadding }] = [this, options];
    this.filters = checked(label, 'filters', filters, POSITIVE_COUNT);
    this.outputPadding =
      outputPadding === undefined
        ? undefined
        : spatial.checkExtents(label, 'outputPadding', outputPadding, this.strides.length, COUNT);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), filters: this.filters, outputPadding: this.outputPadding };
  }

  protected makeKernels(channels: number): number {
    this.kernel = this.addKernel('kernel', [...this.kernelSize, this.filters, channels]);
    return this.filters;
  }

  protected convolve(x: Tensor, sliding: Sliding): Tensor {
    const { strides, padding, outputPadding } = this;
    // An output is its input's extent times the stride, and this much more.
    const extras = this.spans.map((span, axis) => {
      if (outputPadding === undefined) return padding === 'same' ? 0 : Math.max(span - strides[axis], 0);
      return (padding === 'same' ? span % 2 : span) + outputPadding[axis] - strides[axis];
    });
    const { dynamic, known } = spatial.scaledShape(x, strides, extras, this.filters);
    const transposed = [nn.conv1dTranspose, nn.conv2dTranspose, nn.conv3dTranspose][x.rank - 3];
    return ensureShape(transposed(x, this.read(this.kernel), dynamic, sliding), known);
  }
}

interface MultiplierOption {
  /** How many outputs each channel has of its own. 1 by default. */
  readonly depthMultiplier?: number;
}

/** A sequence is convolved as an image of one row. */
function convolveEachChannel(x: Tensor, kernel: Tensor, sliding: Sliding): Tensor {
  if (x.rank === 4) return nn.depthwiseConv2d(x, kernel, sliding);
  const [strides, dilations] = [sliding?.strides, sliding?.dilations].map((each) => [1, ...(each as number[])]);
  return nn
    .depthwiseConv2d(x.expandDims(1), kernel.expandDims(0), { ...sliding, strides, dilations })
    .squeeze({ axis: [1] });
}

export type DepthwiseOptions = ProjectionOptions<'depthwise'> & WindowOptions & MultiplierOption;

abstract class DepthwiseConv extends Convolution<'depthwise'> {
  static readonly positional = ['kernelSize'];
  readonly depthMultiplier: number;

  constructor(kernelSize: Extents, options: DepthwiseOptions = {}) {
    super(kernelSize, options, ['depthwise'], ['depthMultiplier']);
    this.depthMultiplier = checked(this.label, 'depthMultiplier', options.depthMultiplier ?? 1, POSITIVE_COUNT);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), depthMultiplier: this.depthMultiplier };
  }

  protected makeKernels(channels: number): number {
    this.kernel = this.addKernel('depthwise', [...this.kernelSize, channels, this.depthMultiplier]);
    return channels * this.depthMultiplier;
  }

  protected convolve(x: Tensor, sliding: Sliding): Tensor {
    return convolveEachChannel(x, this.read(this.kernel), sliding);
  }
}

export type SeparableOptions = ProjectionOptions<'depthwise' | 'pointwise'> & WindowOptions & MultiplierOption;

abstract class SeparableConv extends Convolution<'depthwise' | 'pointwise'> {
  static readonly positional = ['filters', 'kernelSize'];
  readonly filters: number;
  readonly depthMultiplier: number;
  /** `kernel` is the depthwise one. */
  pointwiseKernel!: Variable;

  constructor(filters: number, kernelSize: Extents, options: SeparableOptions = {}) {
    super(kernelSize, options, ['depthwise', 'pointwise'], ['depthMultiplier']);
    this.filters = checked(this.label, 'filters', filters, POSITIVE_COUNT);
    this.depthMultiplier = checked(this.label, 'depthMultiplier', options.depthMultiplier ?? 1, POSITIVE_COUNT);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), filters: this.filters, depthMultiplier: this.depthMultiplier };
  }

  protected makeKernels(channels: number): number {
    const { kernelSize, depthMultiplier, filters } = this;
    const pointwiseShape = [...kernelSize.map(() => 1), channels * depthMultiplier, filters];
    this.kernel = this.addKernel('depthwise', [...kernelSize, channels, depthMultiplier], 'depthwise_kernel');
    this.pointwiseKernel = this.addKernel('pointwise', pointwiseShape, 'pointwise_kernel');
    return filters;
  }

  protected convolve(x: Tensor, sliding: Sliding): Tensor {
    return nn.convolution(convolveEachChannel(x, this.read(this.kernel), sliding), this.read(this.pointwiseKernel));
  }
}

/** Slides `filters` kernels over a batch of sequences. */
export class Conv1D extends Conv {
  static override readonly rank = 1;
}

/** Slides `filters` kernels over a batch of images. */
export class Conv2D extends Conv {
  static override readonly rank = 2;
}

/** Slides `filters` kernels over a batch of volumes. */
export class Conv3D extends Conv {
  static override readonly rank = 3;
}

/** The transpose of a convolution, whose strides enlarge sequences. */
export class Conv1DTranspose extends ConvTranspose {
  static override readonly rank = 1;
}

/** The transpose of a convolution, whose strides enlarge images. */
export class Conv2DTranspose extends ConvTranspose {
  static override readonly rank = 2;
}

/** The transpose of a convolution, whose strides enlarge volumes. */
export class Conv3DTranspose extends ConvTranspose {
  static override readonly rank = 3;
}

/** Convolves each channel of sequences on its own. */
export class DepthwiseConv1D extends DepthwiseConv {
  static override readonly rank = 1;
}

/** Convolves each channel of images on its own. */
export class DepthwiseConv2D extends DepthwiseConv {
  static override readonly rank = 2;
}

/** Convolves each channel of sequences on its own, and then mixes them into `filters`. */
export class SeparableConv1D extends SeparableConv {
  static override readonly rank = 1;
}

/** Convolves each channel of images on its own, and then mixes them into `filters`. */
export class SeparableConv2D extends SeparableConv {
  static override readonly rank = 2;
}
