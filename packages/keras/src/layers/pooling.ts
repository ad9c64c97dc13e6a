import { FLAG, allAxes, checked, type Tensor } from '@tensorloom/core';
import { nn, reduceMax, reduceMean, where } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Layer, type LayerOptions } from './layer.ts';
import { maskOf } from './masks.ts';
import * as spatial from './spatial.ts';
import type { DataFormat, Extents, Padding } from './spatial.ts';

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

abstract class Pooling extends Layer {
  declare static readonly rank: number;
  readonly poolSize: readonly number[];
  readonly strides: readonly number[];
  readonly padding: Padding;
  readonly dataFormat: DataFormat;
  protected abstract readonly pool: typeof nn.maxPool;

  constructor(options: PoolingOptions = {}) {
    super(options, ['poolSize', 'strides', 'padding', 'dataFormat']);
    const { rank } = new.target;
    this.poolSize = spatial.checkExtents(this.label, 'poolSize', options.poolSize ?? 2, rank);
    this.strides = spatial.checkExtents(this.label, 'strides', options.strides ?? this.poolSize, rank);
    this.padding = spatial.checkPadding(this.label, options.padding);
    this.dataFormat = spatial.checkDataFormat(this.label, options.dataFormat);
    this.inputSpec = spatial.spatialInput(rank);
  }

  override getConfig(): Config {
    const { poolSize, strides, padding, dataFormat } = this;
    return { ...super.getConfig(), poolSize, strides, padding, dataFormat };
  }

  protected call(x: Tensor): Tensor {
    const { poolSize, strides, padding, dataFormat } = this;
    const input = spatial.toChannelsLast(x, dataFormat);
    spatial.checkWindowFits(input.shape, poolSize, padding);
    return spatial.fromChannelsLast(
      this.pool(input, poolSize, { strides, padding: spatial.OP_PADDING[padding] }),
      dataFormat,
    );
  }
}

abstract class MaxPooling extends Pooling {
  protected readonly pool: typeof nn.maxPool = nn.maxPool;
}

abstract class AveragePooling extends Pooling {
  protected readonly pool: typeof nn.maxPool = nn.avgPool;
}

abstract class GlobalPooling extends Layer {
  declare static readonly rank: number;
  readonly dataFormat: DataFormat;
  readonly keepdims: boolean;
  protected abstract readonly reduce: typeof reduceMax;

  constructor(options: GlobalPoolingOptions = {}) {
    super(options, ['dataFormat', 'keepdims']);
    this.dataFormat = spatial.checkDataFormat(this.label, options.dataFormat);
    this.keepdims = checked(this.label, 'keepdims', options.keepdims ?? false, FLAG);
    this.inputSpec = spatial.spatialInput(new.target.rank);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), dataFormat: this.dataFormat, keepdims: this.keepdims };
  }

  protected call(x: Tensor): Tensor {
    const axis = allAxes(x.rank).toSpliced(spatial.channelAxis(this.dataFormat), 1).slice(1);
    return this.reduce(x, { axis, keepdims: this.keepdims });
  }
}

abstract class GlobalMaxPooling extends GlobalPooling {
  protected readonly reduce: typeof reduceMax = reduceMax;
}

abstract class GlobalAveragePooling extends GlobalPooling {
  protected readonly reduce: typeof reduceMax = reduceMean;
}

/** The greatest value in each window of sequences. */
export class MaxPooling1D extends MaxPooling {
  static override readonly rank = 1;
}

/** The greatest value in each window of images. */
export class MaxPooling2D extends MaxPooling {
  static override readonly rank = 2;
}

/** The greatest value in each window of volumes. */
export class MaxPooling3D extends MaxPooling {
  static override readonly rank = 3;
}

/** The mean of each window of sequences. Padding does not count. */
export class AveragePooling1D extends AveragePooling {
  static override readonly rank = 1;
}

/** The mean of each window of images. Padding does not count. */
export class AveragePooling2D extends AveragePooling {
  static override readonly rank = 2;
}

/** The mean of each window of volumes. Padding does not count. */
export class AveragePooling3D extends AveragePooling {
  static override readonly rank = 3;
}

/** The greatest value of each channel of sequences. */
export class GlobalMaxPooling1D extends GlobalMaxPooling {
  static override readonly rank = 1;
}

/** The greatest value of each channel of images. */
export class GlobalMaxPooling2D extends GlobalMaxPooling {
  static override readonly rank = 2;
}

/** The greatest value of each channel of volumes. */
export class GlobalMaxPooling3D extends GlobalMaxPooling {
  static override readonly rank = 3;
}

/** The mean of each channel of sequences. Masked steps do not count. */
export class GlobalAveragePooling1D extends GlobalAveragePooling {
  static override readonly rank = 1;

  protected override call(x: Tensor): Tensor {
    const real = maskOf(x)?.expandDims(spatial.channelAxis(this.dataFormat));
    return real === undefined ? super.call(x) : super.call(where(real, x, 0)).divide(super.call(real.cast(x.dtype)));
  }
}

/** The mean of each channel of images. */
export class GlobalAveragePooling2D extends GlobalAveragePooling {
  static override readonly rank = 2;
}

/** The mean of each channel of volumes. */
export class GlobalAveragePooling3D extends GlobalAveragePooling {
  static override readonly rank = 3;
}
