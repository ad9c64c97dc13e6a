import {
  checkOptions,
  constant,
  formatShape,
  invalidArgument,
  isFloat,
  mergeShapes,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { dimOf, dimsOf, productOf, vectorOf } from '../array/dimensions.ts';
import { asOnePlan } from '../base/one-plan.ts';
import { depthwiseConv2d } from '../nn/convolution-functions.ts';
import { convertImageDtype } from './dtypes.ts';
import { asBatch, toImages } from './images.ts';

const EACH_IMAGE = { axis: [-3, -2, -1] };

function asFloats(images: Tensor): Tensor {
  return images.dtype === 'float64' ? images : images.cast('float32');
}

/** Gives each image a mean of 0 and a variance of 1. A uniform image becomes zeros. */
export function perImageStandardization(images: TensorLike): Tensor {
  const floats = asFloats(toImages(images, 'perImageStandardization'));
  const centred = floats.subtract(floats.reduceMean({ ...EACH_IMAGE, keepdims: true }));
  const variance = centred.square().reduceMean({ ...EACH_IMAGE, keepdims: true });
  const count = toTensor(productOf(dimsOf(floats).slice(-3)), floats.dtype).cast(floats.dtype);
  return centred.multiply(variance.maximum(count.reciprocal()).rsqrt());
}

/** Two sets of images and their greatest value, all in the units of floats. */
function compared(a: TensorLike, b: TensorLike, maxVal: TensorLike, caller: string): Tensor[] {
  const [first, second] = [toImages(a, caller), toImages(b, caller)];
  mergeShapes(first.shape.slice(-3), second.shape.slice(-3), `${caller}: the shapes of the images`);
  const dtype = first.dtype === 'float64' ? 'float64' : 'float32';
  const peak = toTensor(maxVal, isFloat(first.dtype) ? dtype : first.dtype);
  return [first, second, isFloat(first.dtype) ? peak : peak.cast(first.dtype)].map((each) =>
    convertImageDtype(each, dtype),
  );
}

/** The peak signal-to-noise ratio of each pair of images, in decibels. `maxVal` is the greatest value they can hold. */
export function psnr(a: TensorLike, b: TensorLike, maxVal: TensorLike): Tensor {
  const [first, second, peak] = compared(a, b, maxVal, 'psnr');
  return peak
    .square()
    .divide(first.squaredDifference(second).reduceMean(EACH_IMAGE))
    .log()
    .multiply(10 / Math.LN10);
}

export interface SsimOptions {
  /** The side of the Gaussian window, 11 by default. */
  readonly filterSize?: number;
  /** 1.5 by default. */
  readonly filterSigma?: number;
  /** 0.01 by default. */
  readonly k1?: number;
  /** 0.03 by default. */
  readonly k2?: number;
  /** Gives the index of each window, and not their mean. */
  readonly returnIndexMap?: boolean;
}

/** Filters each channel with `[height, width, count]` weights, wherever they fit. */
function filterChannels(batch: Tensor, weights: readonly number[], [height, width, count]: readonly number[]): Tensor {
  const filter = constant(weights, { dtype: batch.dtype, shape: [height, width, 1, count] });
  return depthwiseConv2d(batch, filter.tile([1, 1, dimOf(batch, 3), 1]));
}

const similarity = asOnePlan((x: Tensor, y: Tensor, peak: Tensor, settings: Required<SsimOptions>) => {
  const { filterSize, filterSigma, k1, k2, returnIndexMap } = settings;
  const bell = Array.from({ length: filterSize }, (_, i) =>
    Math.exp(-0.5 * ((i - (filterSize - 1) / 2) / filterSigma) ** 2),
  );
  const total = bell.reduce((sum, weight) => sum + weight);
  const weights = bell.map((weight) => weight / total);
  const blur = (images: Tensor): Tensor =>
    asBatch(images, (batch) =>
      filterChannels(filterChannels(batch, weights, [filterSize, 1, 1]), weights, [1, filterSize, 1]),
    );
  const [meanX, meanY] = [blur(x), blur(y)];
  const [products, squares] = [meanX.multiply(meanY).multiply(2), meanX.square().add(meanY.square())];
  const [c1, c2] = [k1, k2].map((k) => peak.multiply(k).square());
  const covariance = blur(x.multiply(y)).multiply(2).subtract(products);
  const variances = blur(x.square().add(y.square())).subtract(squares);
  const index = products
    .add(c1)
    .divide(squares.add(c1))
    .multiply(covariance.add(c2).divide(variances.add(c2)));
  return index.reduceMean(returnIndexMap ? { axis: -1 } : EACH_IMAGE);
});

/** The structural similarity (Wang and others, 2004) of each pair of images, which is 1 for equal ones. */
export function ssim(a: TensorLike, b: TensorLike, maxVal: TensorLike, options?: SsimOptions): Tensor {
  const names = ['filterSize', 'filterSigma', 'k1', 'k2', 'returnIndexMap'] as const;
  const {
    filterSize = 11,
    filterSigma = 1.5,
    k1 = 0.01,
    k2 = 0.03,
    returnIndexMap = false,
  } = checkOptions('ssim', options, names);
  const [x, y, peak] = compared(a, b, maxVal, 'ssim');
  if (
    !Number.isInteger(filterSize) ||
    filterSize < 1 ||
    x.shape.slice(-3, -1).some((extent) => extent >= 0 && extent < filterSize)
  ) {
    throw invalidArgument(
      `'filterSize' must fit in the images, got ${filterSize} for ${formatShape(x.shape)}.`,
      'ssim',
    );
  }
  return similarity(x, y, peak, { filterSize, filterSigma, k1, k2, returnIndexMap });
}

/** Each pixel's difference from the next one down, and from the next one to the right. */
function differences(images: Tensor): [Tensor, Tensor] {
  return [
    images.get('...', '1:', ':', ':').subtract(images.get('...', ':-1', ':', ':')),
    images.get('...', '1:', ':').subtract(images.get('...', ':-1', ':')),
  ];
}

/** The sum of the absolute differences between neighbouring pixels, for each image. Integers are summed as float32. */
export function totalVariation(images: TensorLike): Tensor {
  const tensor = toImages(images, 'totalVariation');
  const [down, across] = differences(isFloat(tensor.dtype) ? tensor : asFloats(tensor));
  return down.abs().reduceSum(EACH_IMAGE).add(across.abs().reduceSum(EACH_IMAGE));
}

/** Forward differences down and across, with zeros in the last row of `dy` and the last column of `dx`. */
export function imageGradients(images: TensorLike): { dy: Tensor; dx: Tensor } {
  const tensor = toImages(images, 'imageGradients');
  const [dy, dx] = differences(tensor).map((steps, axis) =>
    steps.pad(tensor.shape.map((_, each) => [0, each === tensor.rank - 3 + axis ? 1 : 0])),
  );
  return { dy, dx };
}

/** For each of the 3 by 3 places, its weight in the vertical and in the horizontal derivative. */
const SOBEL = [-1, -1, -2, 0, -1, 1, 0, -2, 0, 0, 0, 2, 1, -1, 2, 0, 1, 1];

/** Sobel's derivatives of each channel, down and across, along a new last axis. Edges are reflected. */
export function sobelEdges(images: TensorLike): Tensor {
  const tensor = toImages(images, 'sobelEdges');
  return asBatch(isFloat(tensor.dtype) ? tensor : asFloats(tensor), (batch) => {
    const padded = batch.pad(
      [
        [0, 0],
        [1, 1],
        [1, 1],
        [0, 0],
      ],
      { mode: 'REFLECT' },
    );
    return filterChannels(padded, SOBEL, [3, 3, 2]).reshape(vectorOf([...dimsOf(batch), 2]));
  });
}
