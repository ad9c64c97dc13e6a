import type { Tensor } from '@tensorloom/core';
import { ensureShape, range, where } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { extentOf, withTrailingAxes } from './axes.ts';
import { Layer, type LayerOptions } from './layer.ts';
import { checkDataFormat, checkExtents, fromChannelsLast, spatialInput, toChannelsLast } from './spatial.ts';
import type { DataFormat, Extents } from './spatial.ts';

export interface AdaptivePoolingOptions extends LayerOptions {
  /** 'channels_last' by default. */
  readonly dataFormat?: DataFormat;
}

/** Cuts an axis into `count` windows that cover it, and may overlap by one. Both kinds of pooling are separable. */
function poolAxis(x: Tensor, axis: number, count: number, kind: 'average' | 'max'): Tensor {
  const extent = extentOf(x, axis);
  const roundedUp = (total: Tensor): Tensor => total.add(count - 1).floordiv(count);
  const bins = range(count, { dtype: 'int32' }).expandDims(1);
  const [starts, ends] = [bins.multiply(extent).floordiv(count), roundedUp(bins.add(1).multiply(extent))];
  const lengths = ends.subtract(starts);
  const positions = starts.add(range(lengths.reduceMax()));
  const windows = x.gather(positions.minimum(ends.subtract(1)), { axis });
  const inside = withTrailingAxes(positions.less(ends), windows.rank - axis);
  if (kind === 'max') return where(inside, windows, -Infinity).reduceMax({ axis: axis + 1 });
  const sums = where(inside, windows, 0).reduceSum({ axis: axis + 1 });
  return sums.divide(withTrailingAxes(lengths, x.rank - axis).cast(x.dtype));
}

abstract class AdaptivePooling extends Layer {
  static readonly positional = ['outputSize'];

  readonly outputSize: readonly number[];
  readonly dataFormat: DataFormat;

  protected constructor(
    private readonly kind: 'average' | 'max',
    rank: number,
    outputSize: Extents,
    options: AdaptivePoolingOptions | undefined,
  ) {
    super(options, ['dataFormat']);
    this.outputSize = checkExtents(this.label, 'outputSize', outputSize, rank);
    this.dataFormat = checkDataFormat(this.label, options?.dataFormat);
    this.inputSpec = spatialInput(rank);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), outputSize: this.outputSize, dataFormat: this.dataFormat };
  }

  protected call(x: Tensor): Tensor {
    let pooled = toChannelsLast(x, this.dataFormat);
    const shape = [pooled.shape[0], ...this.outputSize, pooled.shape[x.rank - 1]];
    for (const [axis, count] of this.outputSize.entries()) pooled = poolAxis(pooled, axis + 1, count, this.kind);
    return fromChannelsLast(ensureShape(pooled, shape), this.dataFormat);
  }
}

/** The mean in each of `outputSize` windows of a sequence, whatever its size. */
export class AdaptiveAveragePooling1D extends AdaptivePooling {
  constructor(outputSize: Extents, options?: AdaptivePoolingOptions) {
    super('average', 1, outputSize, options);
  }
}

/** The mean in each of `outputSize` windows of an image, whatever its size. */
export class AdaptiveAveragePooling2D extends AdaptivePooling {
  constructor(outputSize: Extents, options?: AdaptivePoolingOptions) {
    super('average', 2, outputSize, options);
  }
}

/** The mean in each of `outputSize` windows of a volume, whatever its size. */
export class AdaptiveAveragePooling3D extends AdaptivePooling {
  constructor(outputSize: Extents, options?: AdaptivePoolingOptions) {
    super('average', 3, outputSize, options);
  }
}

/** The greatest value in each of `outputSize` windows of a sequence, whatever its size. */
export class AdaptiveMaxPooling1D extends AdaptivePooling {
  constructor(outputSize: Extents, options?: AdaptivePoolingOptions) {
    super('max', 1, outputSize, options);
  }
}

/** The greatest value in each of `outputSize` windows of an image, whatever its size. */
export class AdaptiveMaxPooling2D extends AdaptivePooling {
  constructor(outputSize: Extents, options?: AdaptivePoolingOptions) {
    super('max', 2, outputSize, options);
  }
}

/** The greatest value in each of `outputSize` windows of a volume, whatever its size. */
export class AdaptiveMaxPooling3D extends AdaptivePooling {
  constructor(outputSize: Extents, options?: AdaptivePoolingOptions) {
    super('max', 3, outputSize, options);
  }
}
