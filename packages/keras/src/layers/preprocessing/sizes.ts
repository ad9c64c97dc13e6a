import { FINITE, FLAG, POSITIVE_COUNT, invalidArgument, oneOf, type Tensor } from '@tensorloom/core';
import { concat, ensureShape, image, random, shape, slice, stack } from '@tensorloom/ops';
import { Augmentation, ImageLayer, type AugmentationOptions, type ImageOptions } from './image-layer.ts';

interface Size {
  readonly height: number;
  readonly width: number;
}

const SIZE = { height: [undefined, POSITIVE_COUNT], width: [undefined, POSITIVE_COUNT] } as const;
const INTERPOLATIONS = ['bilinear', 'nearest', 'bicubic', 'lanczos3', 'lanczos5', 'area'] as const;

const extentsOf = (images: Tensor): Tensor => shape(images).get('1:3');

/** The height that the images' width would have in the proportions of `size`, and the width for their height. */
function proportional(images: Tensor, { height, width }: Size): Tensor {
  return extentsOf(images).reverse(0).multiply([height, width]).floordiv([width, height]);
}

function cropped(images: Tensor, corner: Tensor, extents: Tensor | readonly number[]): Tensor {
  const [zero, all] = [Int32Array.of(0), Int32Array.of(-1)];
  const sizes = Array.isArray(extents) ? Int32Array.from(extents) : (extents as Tensor);
  const part = slice(images, concat([zero, corner, zero], 0), concat([all, sizes, all], 0));
  return ensureShape(part, [images.shape[0], ...(Array.isArray(extents) ? extents : [-1, -1]), images.shape[3]]);
}

function centred(images: Tensor, extents: Tensor | readonly number[]): Tensor {
  return cropped(images, extentsOf(images).subtract(extents).floordiv(2), extents);
}

/** The largest middle part with the proportions of `size`. */
function croppedToProportions(images: Tensor, size: Size): Tensor {
  return centred(images, proportional(images, size).minimum(extentsOf(images)).maximum(1));
}

function paddedToProportions(images: Tensor, size: Size, fillValue: number): Tensor {
  const margins = proportional(images, size)
    .subtract(extentsOf(images))
    .maximum(0)
    .floordiv(2)
    .pad([[1, 1]]);
  const padded = images.pad(stack([margins, margins], { axis: 1 }), { constantValues: fillValue });
  return ensureShape(padded, [images.shape[0], -1, -1, images.shape[3]]);
}

function fitted(images: Tensor, size: Size): Tensor {
  return image.resize(croppedToProportions(images, size), [size.height, size.width]);
}

/** A trace that does not know the size takes the images to be large enough. */
function isTooSmall({ shape: [, rows, columns] }: Tensor, { height, width }: Size): boolean {
  return (rows >= 0 && rows < height) || (columns >= 0 && columns < width);
}

interface Resampling {
  /** 'bilinear' by default. */
  readonly interpolation: (typeof INTERPOLATIONS)[number];
  /** Whether the edges are cut off, or else padded, so that the picture is not stretched. Both are false by default. */
  readonly cropToAspectRatio: boolean;
  readonly padToAspectRatio: boolean;
  readonly fillMode: 'constant';
  /** Of the padding. 0 by default. */
  readonly fillValue: number;
  /** False by default. */
  readonly antialias: boolean;
}

/** Resamples images to one size. */
export class Resizing extends ImageLayer<Size & Resampling> {
  static readonly positional = ['height', 'width'];

  constructor(height: number, width: number, options?: ImageOptions<Resampling>) {
    const flags = {
      cropToAspectRatio: [false, FLAG],
      padToAspectRatio: [false, FLAG],
      antialias: [false, FLAG],
    } as const;
    const filling = { fillMode: ['constant', oneOf('constant')], fillValue: [0, FINITE] } as const;
    super(
      options,
      { ...SIZE, interpolation: ['bilinear', oneOf(...INTERPOLATIONS)], ...flags, ...filling },
      { height, width },
    );
    if (this.settings.cropToAspectRatio && this.settings.padToAspectRatio) {
      throw invalidArgument('only one of cropToAspectRatio and padToAspectRatio may be set, got both.', this.label);
    }
  }

  protected transform(images: Tensor): Tensor {
    const {
      height,
      width,
      interpolation: method,
      antialias,
      cropToAspectRatio,
      padToAspectRatio,
      fillValue,
    } = this.settings;
    let framed = images;
    if (cropToAspectRatio) framed = croppedToProportions(images, this.settings);
    if (padToAspectRatio) framed = paddedToProportions(images, this.settings, fillValue);
    return image.resize(framed, [height, width], { method, antialias });
  }
}

/** Cuts out the middle. Images that are too small are cut to its proportions and enlarged. */
export class CenterCrop extends ImageLayer<Size> {
  static readonly positional = ['height', 'width'];

  constructor(height: number, width: number, options?: ImageOptions) {
    super(options, SIZE, { height, width });
  }

  protected transform(images: Tensor): Tensor {
    const { height, width } = this.settings;
    return isTooSmall(images, this.settings) ? fitted(images, this.settings) : centred(images, [height, width]);
  }
}

/** While training, cuts out one random place for the whole batch. Otherwise it resizes as much as fits. */
export class RandomCrop extends Augmentation<Size> {
  static readonly positional = ['height', 'width'];

  constructor(height: number, width: number, options?: AugmentationOptions) {
    super(options, SIZE, { height, width });
  }

  protected override transform(images: Tensor, training: boolean): Tensor {
    return training && !isTooSmall(images, this.settings) ? this.augment(images) : fitted(images, this.settings);
  }

  protected augment(images: Tensor): Tensor {
    const { height, width, seed } = this.settings;
    const places = extentsOf(images).subtract([height - 1, width - 1]);
    const corner = random.uniform([2], { maxval: 2 ** 31 - 1, dtype: 'int32', seed }).mod(places);
    return cropped(images, corner, [height, width]);
  }
}
