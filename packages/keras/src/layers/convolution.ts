import { POSITIVE_COUNT, checked, invalidArgument, type Shape, type Tensor } from '@tensorloom/core';
import { nn } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { knownExtent } from './input-spec.ts';
import { Projection, type ProjectionOptions } from './projection.ts';
import {
  IMAGES,
  OP_PADDING,
  checkDataFormat,
  checkExtents,
  checkPadding,
  checkWindowFits,
  fromChannelsLast,
  toChannelsLast,
  type DataFormat,
  type Extents,
  type Padding,
} from './spatial.ts';
import { inDType } from './tensors.ts';

export interface ConvolutionOptions extends ProjectionOptions {
  /** 1 by default. */
  readonly strides?: Extents;
  /** 'valid' by default. */
  readonly padding?: Padding;
  /** 'channels_last' by default. */
  readonly dataFormat?: DataFormat;
  /** 1 by default. */
  readonly dilationRate?: Extents;
  /** How many parts the channels are split into, each with filters of its own. 1 by default. */
  readonly groups?: number;
}

/** Slides `filters` kernels over a batch of images. */
export class Conv2D extends Projection {
  readonly filters: number;
  readonly kernelSize: readonly number[];
  readonly strides: readonly number[];
  readonly padding: Padding;
  readonly dataFormat: DataFormat;
  readonly dilationRate: readonly number[];
  readonly groups: number;

  constructor(filters: number, kernelSize: Extents, options: ConvolutionOptions = {}) {
    super(options, ['strides', 'padding', 'dataFormat', 'dilationRate', 'groups']);
    const { label } = this;
    this.filters = checked(label, 'filters', filters, POSITIVE_COUNT);
    this.kernelSize = checkExtents(label, 'kernelSize', kernelSize, 2);
    this.strides = checkExtents(label, 'strides', options.strides ?? 1, 2);
    this.padding = checkPadding(label, options.padding);
    this.dataFormat = checkDataFormat(label, options.dataFormat);
    this.dilationRate = checkExtents(label, 'dilationRate', options.dilationRate ?? 1, 2);
    this.groups = checked(label, 'groups', options.groups ?? 1, POSITIVE_COUNT);
    this.inputSpec = IMAGES;
  }

  override build(inputShape: Shape): void {
    const { filters, groups } = this;
    const axis = this.dataFormat === 'channels_last' ? -1 : 1;
    const channels = knownExtent(inputShape, axis);
    if (channels % groups !== 0 || filters % groups !== 0) {
      throw invalidArgument(`groups must divide the ${channels} channels and the ${filters} filters, got ${groups}.`);
    }
    this.addKernelAndBias([...this.kernelSize, channels / groups, filters]);
    this.inputSpec = { ...IMAGES, axes: { [axis]: channels } };
  }

  override getConfig(): Config {
    const { filters, kernelSize, strides, padding, dataFormat, dilationRate, groups } = this;
    return { ...super.getConfig(), filters, kernelSize, strides, padding, dataFormat, dilationRate, groups };
  }

  protected call(x: Tensor): Tensor {
    const { strides, padding, dataFormat, dilationRate: dilations } = this;
    const images = toChannelsLast(inDType(x, this.dtype), dataFormat);
    const window = this.kernelSize.map((size, axis) => (size - 1) * dilations[axis] + 1);
    checkWindowFits(images.shape, window, padding);
    const convolved = nn.conv2d(images, this.kernel, { strides, dilations, padding: OP_PADDING[padding] });
    return this.activation(fromChannelsLast(this.addBias(convolved), dataFormat));
  }
}
