import { FRACTION, POSITIVE_COUNT, constant, type Rule, type Tensor, type Defaults } from '@tensorloom/core';
import { concat, image, nn, pow, subtract, where } from '@tensorloom/ops';
import { EPSILON } from '../../losses/epsilon.ts';
import { knownExtent } from '../input-spec.ts';
import { Augmentation, FACTOR, ImageLayer, RANGE, toRange } from './image-layer.ts';
import type { AugmentationOptions, Factor, ImageOptions, Range } from './image-layer.ts';

interface Ranged {
  /** The least and the greatest value of a pixel. `[0, 255]` by default. */
  readonly valueRange: Range;
}

export type ColourOptions<Settings = object> = AugmentationOptions<Settings & Ranged>;

const RANGED: Defaults<Ranged> = { valueRange: [[0, 255], RANGE] };

/** Applies a change that works on values from 0 to `top`. */
function within(top: number, images: Tensor, [low, high]: Range, change: (scaled: Tensor) => Tensor): Tensor {
  const step = (high - low) / top;
  return change(images.subtract(low).divide(step)).clipByValue(0, top).multiply(step).add(low);
}

/** `start` at 0 and `end` at 1. */
const blend = (start: Tensor, end: Tensor, part: Tensor): Tensor => start.add(end.subtract(start).multiply(part));

abstract class Recolouring<Settings extends object> extends Augmentation<Settings & Ranged> {
  protected constructor(
    options: ColourOptions<Settings> | undefined,
    defaults: Defaults<Settings>,
    required: Partial<Settings> = {},
  ) {
    super(options, { ...defaults, ...RANGED } as never, required as never);
  }

  protected brightened(images: Tensor, factor: Factor): Tensor {
    return this.inUnits(images, (units) => units.add(this.draw(images, toRange(factor))));
  }

  protected contrasted(images: Tensor, factor: Factor): Tensor {
    const [less, more] = toRange(factor, 0);
    const gain = this.draw(images, [1 - less, 1 + more]);
    return this.inUnits(images, (units) => blend(units.reduceMean({ axis: [1, 2], keepdims: true }), units, gain));
  }

  protected saturated(images: Tensor, factor: Factor): Tensor {
    const drawn = this.draw(images, toRange(factor));
    const gain = drawn.divide(subtract(1 + EPSILON, drawn));
    return this.inHsv(images, ([hue, saturation, value]) => [hue, saturation.multiply(gain).clipByValue(0, 1), value]);
  }

  protected hueShifted(images: Tensor, factor: Factor): Tensor {
    const turn = this.draw(images, toRange(factor, 0)).multiply(this.drawSign(images)).divide(2);
    return this.inHsv(images, ([hue, ...others]) => [hue.add(turn).mod(1), ...others]);
  }

  protected inUnits(images: Tensor, change: (units: Tensor) => Tensor): Tensor {
    return within(1, images, this.settings.valueRange, change);
  }

  private inHsv(images: Tensor, change: (channels: Tensor[]) => Tensor[]): Tensor {
    return this.inUnits(images, (units) =>
      image.hsvToRgb(concat(change(image.rgbToHsv(units).split(3, { axis: -1 })), -1)),
    );
  }
}

abstract class ByFactor extends Recolouring<{ factor: Factor }> {
  static readonly positional = ['factor'];

  constructor(factor: Factor, options?: ColourOptions) {
    super(options, { factor: [undefined, FACTOR] }, { factor });
  }
}

/** Adds a part of the value range to each image. */
export class RandomBrightness extends ByFactor {
  protected augment(images: Tensor): Tensor {
    return this.brightened(images, this.settings.factor);
  }
}

/** Scales the distance of each pixel from its channel's mean, by `1 - low` to `1 + high`. One number is `high`. */
export class RandomContrast extends ByFactor {
  protected augment(images: Tensor): Tensor {
    return this.contrasted(images, this.settings.factor);
  }
}

/** Makes colours grey at a factor of 0, leaves them at 0.5, and saturates them fully at 1. */
export class RandomSaturation extends ByFactor {
  protected augment(images: Tensor): Tensor {
    return this.saturated(images, this.settings.factor);
  }
}

/** Turns the hue either way, by half a circle at a factor of 1. */
export class RandomHue extends ByFactor {
  protected augment(images: Tensor): Tensor {
    return this.hueShifted(images, this.settings.factor);
  }
}

/** Moves colours towards grey, all the way at a factor of 1. */
export class RandomColorDegeneration extends ByFactor {
  protected augment(images: Tensor): Tensor {
    const part = this.draw(images, toRange(this.settings.factor));
    return blend(images, image.rgbToGrayscale(images), part).clipByValue(...this.settings.valueRange);
  }
}

/** Blurs at a factor of 0, leaves the image at 0.5, and sharpens at 1. */
export class RandomSharpness extends ByFactor {
  protected augment(images: Tensor): Tensor {
    const window = constant([1, 1, 1, 1, 5, 1, 1, 1, 1], { dtype: images.dtype, shape: [3, 3, 1, 1] }).divide(13);
    const blurred = nn.depthwiseConv2d(images, window.tile([1, 1, knownExtent(images.shape, -1), 1]), {
      padding: 'SAME',
    });
    const part = this.draw(images, toRange(this.settings.factor, 0)).multiply(2);
    return blend(blurred, images, part).clipByValue(...this.settings.valueRange);
  }
}

type Jitter = Record<`${'brightness' | 'contrast' | 'saturation' | 'hue'}Factor`, Factor | undefined>;

/** RandomBrightness, RandomContrast, RandomSaturation and RandomHue in turn, for those whose factor is given. */
export class RandomColorJitter extends Recolouring<Jitter> {
  constructor(options?: ColourOptions<Jitter>) {
    const off = [undefined, FACTOR] as const;
    super(options, { brightnessFactor: off, contrastFactor: off, saturationFactor: off, hueFactor: off });
  }

  protected augment(images: Tensor): Tensor {
    const { brightnessFactor, contrastFactor, saturationFactor, hueFactor } = this.settings;
    let changed = images;
    if (brightnessFactor !== undefined) changed = this.brightened(changed, brightnessFactor);
    if (contrastFactor !== undefined) changed = this.contrasted(changed, contrastFactor);
    if (saturationFactor !== undefined) changed = this.saturated(changed, saturationFactor);
    return hueFactor === undefined ? changed : this.hueShifted(changed, hueFactor);
  }
}

/** Makes a part `factor` of the images grey, 0.5 by default. They keep their three channels. */
export class RandomGrayscale extends Augmentation<{ factor: number }> {
  constructor(options?: AugmentationOptions<{ factor: number }>) {
    super(options, { factor: [0.5, FRACTION] });
  }

  protected augment(images: Tensor): Tensor {
    return where(this.draw(images).less(this.settings.factor), image.rgbToGrayscale(images), images);
  }
}

/** Makes negatives, with a chance that is drawn from `factor`, which is 1 by default. */
export class RandomInvert extends Recolouring<{ factor: Factor }> {
  constructor(options?: ColourOptions<{ factor: Factor }>) {
    super(options, { factor: [1, FACTOR] });
  }

  protected augment(images: Tensor): Tensor {
    const [low, high] = this.settings.valueRange;
    const inverts = this.draw(images).less(this.draw(images, toRange(this.settings.factor, 0)));
    return where(inverts, subtract(low + high, images), images);
  }
}

const BITS: Rule = {
  wording: 'an integer from 1 to 8, or a pair of them',
  holds: (bits) => [bits].flat().every((count) => POSITIVE_COUNT.holds(count) && (count as number) <= 8),
};

/** Keeps some of the 8 bits of each value. Their number is drawn from `[low, high)`, and one number is `high`. */
export class RandomPosterization extends Recolouring<{ factor: Factor }> {
  static readonly positional = ['factor'];

  constructor(factor: Factor, options?: ColourOptions) {
    super(options, { factor: [undefined, BITS] }, { factor });
  }

  protected augment(images: Tensor): Tensor {
    const step = pow(2, subtract(8, this.draw(images, toRange(this.settings.factor, 1)).floor())).round();
    return within(255, images, this.settings.valueRange, (bytes) => bytes.divide(step).floor().multiply(step));
  }
}

type Solarizing = Record<'additionFactor' | 'thresholdFactor', Factor>;

/** Adds a part of the value range, and inverts the values from a threshold up. Both factors are 0 by default. */
export class Solarization extends Recolouring<Solarizing> {
  constructor(options?: ColourOptions<Solarizing>) {
    super(options, { additionFactor: [0, FACTOR], thresholdFactor: [0, FACTOR] });
  }

  protected augment(images: Tensor): Tensor {
    const { additionFactor, thresholdFactor } = this.settings;
    const [addition, threshold] = [additionFactor, thresholdFactor].map((factor) =>
      this.draw(images, toRange(factor, 0)),
    );
    return this.inUnits(images, (units) => {
      const raised = units.add(addition).clipByValue(0, 1);
      return where(raised.less(threshold), raised, subtract(1, raised));
    });
  }
}

/** Stretches each channel of each image over the whole value range. */
export class AutoContrast extends ImageLayer<Ranged> {
  constructor(options?: ImageOptions<Ranged>) {
    super(options, RANGED);
  }

  protected transform(images: Tensor): Tensor {
    return within(1, images, this.settings.valueRange, (units) => {
      const least = units.reduceMin({ axis: [1, 2], keepdims: true });
      const span = units.reduceMax({ axis: [1, 2], keepdims: true }).subtract(least);
      return where(span.equal(0), units, units.subtract(least).divideNoNan(span));
    });
  }
}
