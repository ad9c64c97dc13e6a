import {
  FINITE,
  WHOLE,
  formatShape,
  invalidArgument,
  oneOf,
  type Rule,
  type Tensor,
  type Defaults,
} from '@tensorloom/core';
import { random, stack } from '@tensorloom/ops';
import { extentOf } from '../axes.ts';
import { Configured } from '../configured.ts';
import type { CallOptions, LayerOptions } from '../layer.ts';
import { fromChannelsLast, toChannelsLast, type DataFormat } from '../spatial.ts';
import { inDType, widened } from '../tensors.ts';

export interface Formatted {
  /** 'channels_last' by default. */
  readonly dataFormat: DataFormat;
}

export interface Seeded {
  readonly seed: number | undefined;
}

export type Range = readonly [low: number, high: number];

/** The range that a value is drawn from, or its upper end. */
export type Factor = number | Range;

export type ImageOptions<Settings = object> = LayerOptions & Partial<Settings & Formatted>;
export type AugmentationOptions<Settings = object> = ImageOptions<Settings & Seeded>;

export const RANGE: Rule = {
  wording: 'a pair of numbers',
  holds: (range) => Array.isArray(range) && range.length === 2 && range.every(FINITE.holds),
};

export const FACTOR: Rule = {
  wording: 'a number in [-1, 1], or a pair of them',
  holds: (factor) =>
    (FINITE.holds(factor) || RANGE.holds(factor)) && [factor as number].flat().every((end) => Math.abs(end) <= 1),
};

/** One number `f` stands for `[-f, f]`, or for `[lowest, f]` if that is narrower. */
export function toRange(factor: Factor, lowest = -Infinity): Range {
  if (typeof factor === 'number') return [Math.max(-Math.abs(factor), lowest), Math.abs(factor)];
  return [Math.min(...factor), Math.max(...factor)];
}

/** A layer that takes an image or a batch of them, of any dtype, and gives floats. */
export abstract class ImageLayer<Settings extends object> extends Configured<Settings & Formatted> {
  protected override autocast = false;

  protected constructor(
    options: ImageOptions<Settings> | undefined,
    defaults: Defaults<Settings>,
    required: Partial<Settings> = {},
  ) {
    const dataFormat = ['channels_last', oneOf('channels_last', 'channels_first')];
    super(options, { ...defaults, dataFormat } as never, required as never);
  }

  protected call(x: Tensor, { training = false }: CallOptions): Tensor {
    if (x.rank !== 3 && x.rank !== 4) {
      throw invalidArgument(
        `the input must be an image or a batch of them, as in [n,28,28,1], got ${formatShape(x.shape)}.`,
      );
    }
    const { dataFormat } = this.settings;
    const images = toChannelsLast(widened(x.rank === 3 ? x.expandDims(0) : x), dataFormat);
    const changed = fromChannelsLast(this.transform(images, training), dataFormat);
    return inDType(x.rank === 3 ? changed.squeeze({ axis: 0 }) : changed, this.dtype);
  }

  /** Takes and gives `[batch, height, width, channels]`. */
  protected abstract transform(images: Tensor, training: boolean): Tensor;
}

/** A layer that changes each image at random while training, and otherwise leaves it. */
export abstract class Augmentation<Settings extends object> extends ImageLayer<Settings & Seeded> {
  protected constructor(
    options: AugmentationOptions<Settings> | undefined,
    defaults: Defaults<Settings>,
    required: Partial<Settings> = {},
  ) {
    super(options, { ...defaults, seed: [undefined, WHOLE] } as never, required as never);
  }

  protected transform(images: Tensor, training: boolean): Tensor {
    return training ? this.augment(images) : images;
  }

  protected abstract augment(images: Tensor): Tensor;

  /** `[batch, 1, 1, 1]`: a number for each image. */
  protected draw(images: Tensor, [low, high]: Range = [0, 1]): Tensor {
    const units = random.uniform(stack([extentOf(images, 0)]), { dtype: images.dtype, seed: this.settings.seed });
    return units
      .multiply(high - low)
      .add(low)
      .reshape([-1, 1, 1, 1]);
  }

  /** 1 or -1 for each image. */
  protected drawSign(images: Tensor): Tensor {
    return this.draw(images).less(0.5).cast(images.dtype).multiply(2).subtract(1);
  }
}
