import { FLAG, checked, type Tensor } from '@tensorloom/core';
import { nn, reduceMax, reduceMean } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Layer, type LayerOptions } from './layer.ts';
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

export interface PoolingOptions extends LayerOptions {
  /** 2 by default. */
  readonly poolSize?: Extents;
  /** By default the pool's size. */
  readonly strides?: Extents;
  /** 'valid' by default. */
  readonly padding?: Padding;
  /** 'channels_last' by default. */
  readonly dataFormat?: DataFormat;
}

export interface GlobalPoolingOptions extends LayerOptions {
  /** 'channels_last' by default. */
  readonly dataFormat?: DataFormat;
  /** Whether the spatial axes stay, with extent 1. False by default. */
  readonly keepdims?: boolean;
}

abstract class Pooling2D extends Layer {
  readonly poolSize: readonly number[];
  readonly strides: readonly number[];
  readonly padding: Padding;
  readonly dataFormat: DataFormat;
  protected abstract readonly pool: typeof nn.maxPool2d;

  constructor(options: PoolingOptions = {}) {
    super(options, ['poolSize', 'strides', 'padding', 'dataFormat']);
    this.poolSize = checkExtents(this.label, 'poolSize', options.poolSize ?? 2, 2);
    this.strides = checkExtents(this.label, 'strides', options.strides ?? this.poolSize, 2);
    this.padding = checkPadding(this.label, options.padding);
    this.dataFormat = checkDataFormat(this.label, options.dataFormat);
    this.inputSpec = IMAGES;
  }

  override getConfig(): Config {
    const { poolSize, strides, padding, dataFormat } = this;
    return { ...super.getConfig(), poolSize, strides, padding, dataFormat };
  }

  protected call(x: Tensor): Tensor {
    const { poolSize, strides, padding, dataFormat } = this;
    const images = toChannelsLast(x, dataFormat);
    checkWindowFits(images.shape, poolSize, padding);
    return fromChannelsLast(this.pool(images, poolSize, { strides, padding: OP_PADDING[padding] }), dataFormat);
  }
}

/** The greatest value in each window of an image. */
export class MaxPooling2D extends Pooling2D {
  protected readonly pool: typeof nn.maxPool2d = nn.maxPool2d;
}

/** The mean of each window of an image. Padding does not count. */
export class AveragePooling2D extends Pooling2D {
  protected readonly pool: typeof nn.maxPool2d = nn.avgPool2d;
}

abstract class GlobalPooling2D extends Layer {
  readonly dataFormat: DataFormat;
  readonly keepdims: boolean;
  protected abstract readonly reduce: typeof reduceMax;

  constructor(options: GlobalPoolingOptions = {}) {
    super(options, ['dataFormat', 'keepdims']);
    this.dataFormat = checkDataFormat(this.label, options.dataFormat);
    this.keepdims = checked(this.label, 'keepdims', options.keepdims ?? false, FLAG);
    this.inputSpec = IMAGES;
  }

  override getConfig(): Config {
    return { ...super.getConfig(), dataFormat: this.dataFormat, keepdims: this.keepdims };
  }

  protected call(x: Tensor): Tensor {
    return this.reduce(x, { axis: this.dataFormat === 'channels_last' ? [1, 2] : [2, 3], keepdims: this.keepdims });
  }
}

/** The greatest value of each channel of an image. */
export class GlobalMaxPooling2D extends GlobalPooling2D {
  protected readonly reduce: typeof reduceMax = reduceMax;
}

/** The mean of each channel of an image. */
export class GlobalAveragePooling2D extends GlobalPooling2D {
  protected readonly reduce: typeof reduceMax = reduceMean;
}
