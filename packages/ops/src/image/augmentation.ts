// Random forms of the adjustments. `tf.random.setSeed` makes them repeat.
import { checkOptions, invalidArgument, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { dimOf, toDim, vectorOf, type Dim } from '../array/dimensions.ts';
import { range } from '../array/creation.ts';
import { where } from '../array/selection.ts';
import { shape } from '../array/shape.ts';
import { requireAll } from '../debugging/require.ts';
import type { SeedOptions } from '../random/state.ts';
import { uniform } from '../random/stateful.ts';
import { adjustBrightness, adjustContrast, adjustHue, adjustSaturation } from './colour.ts';
import { toImages } from './images.ts';

type Adjustment = (images: TensorLike, amount: TensorLike) => Tensor;
type RandomShift = (images: TensorLike, maxDelta: number, options?: SeedOptions) => Tensor;
type RandomScaling = (images: TensorLike, lower: number, upper: number, options?: SeedOptions) => Tensor;

function randomShift(name: string, adjust: Adjustment, limit: number): RandomShift {
  return (images, maxDelta, options) => {
    const { seed } = checkOptions(name, options, ['seed']);
    if (!(maxDelta >= 0 && maxDelta <= limit))
      throw invalidArgument(`'maxDelta' must be in [0, ${limit}], got ${maxDelta}.`, name);
    return adjust(images, uniform([], { minval: -maxDelta, maxval: maxDelta, seed }));
  };
}

function randomScaling(name: string, adjust: Adjustment): RandomScaling {
  return (images, lower, upper, options) => {
    const { seed } = checkOptions(name, options, ['seed']);
    if (!(lower >= 0 && lower < upper))
      throw invalidArgument(`the limits must satisfy 0 <= lower < upper, got ${lower} and ${upper}.`, name);
    return adjust(images, uniform([], { minval: lower, maxval: upper, seed }));
  };
}

/** `adjustBrightness` by one amount from `[-maxDelta, maxDelta)`. */
export const randomBrightness = randomShift('randomBrightness', adjustBrightness, Infinity);
/** `adjustHue` by one amount from `[-maxDelta, maxDelta)`, where `maxDelta` is at most 0.5. */
export const randomHue = randomShift('randomHue', adjustHue, 0.5);
/** `adjustContrast` by one factor from `[lower, upper)`. */
export const randomContrast = randomScaling('randomContrast', adjustContrast);
/** `adjustSaturation` by one factor from `[lower, upper)`. */
export const randomSaturation = randomScaling('randomSaturation', adjustSaturation);

function randomFlip(name: string, axis: number): (images: TensorLike, options?: SeedOptions) => Tensor {
  return (images, options) => {
    const { seed } = checkOptions(name, options, ['seed']);
    const tensor = toImages(images, name);
    const batchDims = tensor.rank - 3;
    const extent = toTensor(dimOf(tensor, axis), 'int32');
    const flipped = uniform(vectorOf(batchDims === 1 ? [dimOf(tensor, 0), 1] : [1]), { seed }).less(0.5);
    const forwards = range(extent);
    const order = where(flipped, extent.subtract(1).subtract(forwards), forwards);
    return tensor.gather(order, { axis: tensor.rank + axis, batchDims });
  };
}

/** `flipLeftRight` with a chance of one half, for each image on its own. */
export const randomFlipLeftRight = randomFlip('randomFlipLeftRight', -2);
/** `flipUpDown` with a chance of one half, for each image on its own. */
export const randomFlipUpDown = randomFlip('randomFlipUpDown', -3);

/** A block of `size`, which has an entry for every axis, from a random place. */
export function randomCrop(value: TensorLike, size: TensorLike | readonly Dim[], options?: SeedOptions): Tensor {
  const { seed } = checkOptions('randomCrop', options, ['seed']);
  const [tensor, extents] = [toTensor(value), vectorOf(size)];
  if (extents.staticShape?.length !== 1 || extents.size !== tensor.rank) {
    throw invalidArgument(
      `'size' must have an entry for each of ${tensor.rank} axes, got ${extents.size}.`,
      'randomCrop',
    );
  }
  const places = shape(tensor).subtract(extents).add(1);
  requireAll(places.greater(0), "'size' must fit in the input, got a larger one.", 'randomCrop');
  const starts = uniform([tensor.rank], { maxval: 2 ** 31 - 1, dtype: 'int32', seed }).floormod(places);
  // Unlike the start of a slice, indices are data, so one plan serves every place.
  return tensor.shape.reduce((block, dim, axis) => {
    const extent = extents.knownValues()?.[axis] ?? toDim(extents.gather(axis), 'size');
    return extent === dim ? block : block.gather(range(toTensor(extent, 'int32')).add(starts.gather(axis)), { axis });
  }, tensor);
}
