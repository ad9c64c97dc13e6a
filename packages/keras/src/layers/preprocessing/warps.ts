import { FINITE, oneOf, type Tensor, type Defaults } from '@tensorloom/core';
import { ensureShape, rawOps, shape, stack, subtract, where, zerosLike } from '@tensorloom/ops';
import { extentOf } from '../axes.ts';
import { Augmentation, FACTOR, toRange, type AugmentationOptions, type Factor } from './image-layer.ts';

const FLIPS = { horizontal: [2], vertical: [1], horizontal_and_vertical: [1, 2] };

/** Mirrors half of the images. `mode` is 'horizontal_and_vertical' by default, which does both or neither. */
export class RandomFlip extends Augmentation<{ mode: keyof typeof FLIPS }> {
  constructor(options?: AugmentationOptions<{ mode: keyof typeof FLIPS }>) {
    super(options, { mode: ['horizontal_and_vertical', oneOf(...Object.keys(FLIPS))] });
  }

  protected augment(images: Tensor): Tensor {
    return where(this.draw(images).less(0.5), images.reverse(FLIPS[this.settings.mode]), images);
  }
}

interface Filling {
  /** What lies beyond the edges. 'reflect' by default. */
  readonly fillMode: 'reflect' | 'wrap' | 'constant' | 'nearest';
  /** For 'constant'. 0 by default. */
  readonly fillValue: number;
  /** 'bilinear' by default. */
  readonly interpolation: 'bilinear' | 'nearest';
}

export type WarpOptions<Settings = object> = AugmentationOptions<Settings & Filling>;

const FILLING: Defaults<Filling> = {
  fillMode: ['reflect', oneOf('reflect', 'wrap', 'constant', 'nearest')],
  fillValue: [0, FINITE],
  interpolation: ['bilinear', oneOf('bilinear', 'nearest')],
};

type Entry = Tensor | number;

/** The pixel at `(x, y)` comes from `(a x + b y + c, d x + e y + f)`. */
type Affine = readonly [a: Entry, b: Entry, c: Entry, d: Entry, e: Entry, f: Entry];

const sizeAlong = (images: Tensor, axis: number): Tensor => extentOf(images, axis).cast(images.dtype);

/** The map with this matrix that leaves the middle where it is. */
function aboutTheMiddle(images: Tensor, [a, b, d, e]: readonly Entry[]): Affine {
  const [x, y] = [2, 1].map((axis) => sizeAlong(images, axis).subtract(1).divide(2));
  const offset = (own: Tensor, ofX: Entry, ofY: Entry): Tensor => subtract(own, x.multiply(ofX).add(y.multiply(ofY)));
  return [a, b, offset(x, a, b), d, e, offset(y, d, e)];
}

abstract class Warp<Settings extends object> extends Augmentation<Settings & Filling> {
  protected constructor(
    options: WarpOptions<Settings> | undefined,
    defaults: Defaults<Settings>,
    required: Partial<Settings> = {},
  ) {
    super(options, { ...defaults, ...FILLING } as never, required as never);
  }

  protected augment(images: Tensor): Tensor {
    const { fillMode, fillValue, interpolation } = this.settings;
    const blank = zerosLike(images.get(':', ':1', ':1', ':1'));
    const entries = [...this.drawMap(images), 0, 0].map((entry) => blank.add(entry));
    const warped = rawOps.ImageProjectiveTransformV3({
      images,
      transforms: stack(entries, { axis: -1 }).reshape([-1, 8]).cast('float32'),
      output_shape: shape(images).get('1:3'),
      fill_value: fillValue,
      interpolation: interpolation.toUpperCase() as 'BILINEAR',
      fill_mode: fillMode.toUpperCase() as 'REFLECT',
    });
    return ensureShape(warped, images.shape);
  }

  protected abstract drawMap(images: Tensor): Affine;
}

/** Turns each image by a part of a full circle. */
export class RandomRotation extends Warp<{ factor: Factor }> {
  static readonly positional = ['factor'];

  constructor(factor: Factor, options?: WarpOptions) {
    super(options, { factor: [undefined, FACTOR] }, { factor });
  }

  protected drawMap(images: Tensor): Affine {
    const angle = this.draw(images, toRange(this.settings.factor)).multiply(2 * Math.PI);
    return aboutTheMiddle(images, [angle.cos(), angle.sin().negative(), angle.sin(), angle.cos()]);
  }
}

/** Moves each image down and to the right by parts of its size. */
export class RandomTranslation extends Warp<{ heightFactor: Factor; widthFactor: Factor }> {
  static readonly positional = ['heightFactor', 'widthFactor'];

  constructor(heightFactor: Factor, widthFactor: Factor, options?: WarpOptions) {
    super(
      options,
      { heightFactor: [undefined, FACTOR], widthFactor: [undefined, FACTOR] },
      { heightFactor, widthFactor },
    );
  }

  protected drawMap(images: Tensor): Affine {
    const back = (factor: Factor, axis: number): Tensor =>
      this.draw(images, toRange(factor)).multiply(sizeAlong(images, axis)).negative();
    return [1, 0, back(this.settings.widthFactor, 2), 0, 1, back(this.settings.heightFactor, 1)];
  }
}

/** Zooms out for a positive factor, and in for a negative one. With no `widthFactor` it keeps proportions. */
export class RandomZoom extends Warp<{ heightFactor: Factor; widthFactor: Factor | undefined }> {
  static readonly positional = ['heightFactor'];

  constructor(heightFactor: Factor, options?: WarpOptions<{ widthFactor: Factor }>) {
    super(options, { heightFactor: [undefined, FACTOR], widthFactor: [undefined, FACTOR] }, { heightFactor });
  }

  protected drawMap(images: Tensor): Affine {
    const { heightFactor, widthFactor } = this.settings;
    const tall = this.draw(images, toRange(heightFactor)).add(1);
    return aboutTheMiddle(images, [
      widthFactor === undefined ? tall : this.draw(images, toRange(widthFactor)).add(1),
      0,
      0,
      tall,
    ]);
  }
}

/** Slants each image along either axis, to one side or the other. Both factors are 0 by default. */
export class RandomShear extends Warp<{ xFactor: Factor; yFactor: Factor }> {
  constructor(options?: WarpOptions<{ xFactor: Factor; yFactor: Factor }>) {
    super(options, { xFactor: [0, FACTOR], yFactor: [0, FACTOR] });
  }

  protected drawMap(images: Tensor): Affine {
    const side = this.drawSign(images);
    const [x, y] = [this.settings.xFactor, this.settings.yFactor].map((factor) =>
      this.draw(images, toRange(factor)).multiply(side),
    );
    return [1, x, 0, y, 1, 0];
  }
}
