// Layers that pad, crop or enlarge the spatial axes.
import {
  COUNT,
  UNKNOWN_DIM,
  checked,
  describeValue,
  formatShape,
  invalidArgument,
  oneOf,
  type Tensor,
} from '@tensorloom/core';
import { ensureShape, image, pad, repeat } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Layer, type LayerOptions } from './layer.ts';
import * as spatial from './spatial.ts';
import type { DataFormat, Extents } from './spatial.ts';
import { inDType } from './tensors.ts';

export interface SpatialOptions extends LayerOptions {
  /** 'channels_last' by default. */
  readonly dataFormat?: DataFormat;
}

/** One amount for every end, one for each axis, or a pair for each axis. A sequence takes a number or a pair. */
export type Margins = number | readonly (number | readonly [before: number, after: number])[];

type Pairs = readonly (readonly number[])[];

/** How Keras stores a list with an entry for each axis: a sequence has the one entry alone. */
function stored(byAxis: readonly unknown[]): unknown {
  return byAxis.length === 1 ? byAxis[0] : byAxis;
}

function checkMargins(op: string, name: string, margins: Margins, rank: number): Pairs {
  const eachAxis: unknown[] = rank === 1 || !Array.isArray(margins) ? new Array(rank).fill(margins) : margins;
  const pairs = eachAxis.map((each): unknown[] => (Array.isArray(each) ? [...each] : [each, each]));
  if (pairs.length === rank && pairs.every((pair) => pair.length === 2 && pair.every(COUNT.holds)))
    return pairs as Pairs;
  throw invalidArgument(
    `${name} must be a count, or a count or a pair for each of ${rank} axes, got ${describeValue(margins)}.`,
    op,
  );
}

abstract class Resizing extends Layer {
  declare static readonly rank: number;
  readonly dataFormat: DataFormat;

  protected constructor(options: SpatialOptions, optionNames: readonly string[]) {
    super(options, ['dataFormat', ...optionNames]);
    this.dataFormat = spatial.checkDataFormat(this.label, options.dataFormat);
    this.inputSpec = spatial.spatialInput(new.target.rank);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...spatial.formatConfig(this.dataFormat) };
  }

  /** `x` has its channels last. */
  protected abstract resize(x: Tensor): Tensor;

  protected call(x: Tensor): Tensor {
    return spatial.fromChannelsLast(this.resize(spatial.toChannelsLast(x, this.dataFormat)), this.dataFormat);
  }
}

abstract class ZeroPadding extends Resizing {
  readonly padding: Pairs;

  /** `padding` is 1 by default. */
  constructor(options: SpatialOptions & { readonly padding?: Margins } = {}) {
    super(options, ['padding']);
    this.padding = checkMargins(this.label, 'padding', options.padding ?? 1, new.target.rank);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), padding: stored(this.padding) };
  }

  protected resize(x: Tensor): Tensor {
    return pad(x, [[0, 0], ...this.padding, [0, 0]]);
  }
}

abstract class Cropping extends Resizing {
  readonly cropping: Pairs;

  /** As in Keras, `cropping` is 0 by default for images, and otherwise 1. */
  constructor(options: SpatialOptions & { readonly cropping?: Margins } = {}) {
    super(options, ['cropping']);
    const { rank } = new.target;
    this.cropping = checkMargins(this.label, 'cropping', options.cropping ?? (rank === 2 ? 0 : 1), rank);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), cropping: stored(this.cropping) };
  }

  protected resize(x: Tensor): Tensor {
    const extents = x.shape.slice(1, -1);
    if (
      this.cropping.some(([before, after], axis) => extents[axis] !== UNKNOWN_DIM && before + after >= extents[axis])
    ) {
      throw invalidArgument(
        `cropping must leave some of ${formatShape(extents)}, got ${JSON.stringify(this.cropping)}.`,
      );
    }
    return x.get(':', ...this.cropping.map(([before, after]) => `${before}:${after === 0 ? '' : -after}` as const));
  }
}

const INTERPOLATIONS = ['nearest', 'bilinear', 'bicubic', 'lanczos3', 'lanczos5'] as const;

export interface UpSamplingOptions extends SpatialOptions {
  /** How many times larger each axis gets. 2 by default. */
  readonly size?: Extents;
  /** For images. 'nearest' by default. */
  readonly interpolation?: (typeof INTERPOLATIONS)[number];
}

abstract class UpSampling extends Resizing {
  readonly size: readonly number[];
  readonly interpolation: (typeof INTERPOLATIONS)[number];

  constructor(options: UpSamplingOptions = {}) {
    const { rank } = new.target;
    super(options, rank === 2 ? ['size', 'interpolation'] : ['size']);
    this.size = spatial.checkExtents(this.label, 'size', options.size ?? 2, rank);
    this.interpolation = checked(
      this.label,
      'interpolation',
      options.interpolation ?? 'nearest',
      oneOf(...INTERPOLATIONS),
    );
  }

  override getConfig(): Config {
    const { size, interpolation } = this;
    return { ...super.getConfig(), size: stored(size), ...(size.length === 2 && { interpolation }) };
  }

  protected resize(x: Tensor): Tensor {
    const { size, interpolation: method } = this;
    if (method === 'nearest') return size.reduce((larger, times, axis) => repeat(larger, times, { axis: axis + 1 }), x);
    const { dynamic, known } = spatial.scaledShape(x, size, [0, 0], x.shape[3]);
    return inDType(ensureShape(image.resize(x, dynamic.get('1:3'), { method }), known), x.dtype);
  }
}

/** Puts zeros around sequences. */
export class ZeroPadding1D extends ZeroPadding {
  static override readonly rank = 1;
}

/** Puts zeros around images. */
export class ZeroPadding2D extends ZeroPadding {
  static override readonly rank = 2;
}

/** Puts zeros around volumes. */
export class ZeroPadding3D extends ZeroPadding {
  static override readonly rank = 3;
}

/** Cuts the edges off sequences. */
export class Cropping1D extends Cropping {
  static override readonly rank = 1;
}

/** Cuts the edges off images. */
export class Cropping2D extends Cropping {
  static override readonly rank = 2;
}

/** Cuts the edges off volumes. */
export class Cropping3D extends Cropping {
  static override readonly rank = 3;
}

/** Enlarges sequences by whole factors. */
export class UpSampling1D extends UpSampling {
  static override readonly rank = 1;
}

/** Enlarges images by whole factors. */
export class UpSampling2D extends UpSampling {
  static override readonly rank = 2;
}

/** Enlarges volumes by whole factors. */
export class UpSampling3D extends UpSampling {
  static override readonly rank = 3;
}
