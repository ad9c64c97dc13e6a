import { Tensor, invalidArgument, type TensorLike } from '@tensorloom/core';
import { toDim, vectorOf, type Dim } from '../array/dimensions.ts';
import { ensureShape } from '../array/shape.ts';
import { greatest, least, minus, over, requireAtLeast, times, whole } from './extents.ts';
import { extentsOf, toImages } from './images.ts';

/** An entry for each axis of the images, given those for the height and the width. */
function perAxis<Entry>(images: Tensor, spatial: readonly Entry[], other: Entry): Entry[] {
  return images.rank === 4 ? [other, ...spatial, other] : [...spatial, other];
}

/** The space left after a box of `size` at `offset` in `frame`, in which it must lie. */
function spaceAfter(frame: readonly Dim[], offset: readonly Dim[], size: readonly Dim[], caller: string): Dim[] {
  const show = (dims: readonly Dim[]): string => `[${dims.map((dim) => (dim instanceof Tensor ? '?' : dim)).join()}]`;
  const got = `a box of ${show(size)} at ${show(offset)} in ${show(frame)}`;
  return frame.map((extent, axis) => {
    const space = whole(minus(minus(extent, offset[axis]), size[axis]));
    const slack = least(least(space, offset[axis]), minus(size[axis], 1));
    requireAtLeast(slack, 0, 'the box must have pixels and lie inside the larger image', got, caller);
    return space;
  });
}

function crop(images: Tensor, offset: readonly Dim[], size: readonly Dim[], caller: string): Tensor {
  spaceAfter(extentsOf(images), offset, size, caller);
  return images.slice(perAxis(images, offset, 0), perAxis(images, size, -1));
}

function pad(images: Tensor, offset: readonly Dim[], size: readonly Dim[], caller: string): Tensor {
  const after = spaceAfter(size, offset, extentsOf(images), caller);
  const margins = perAxis(
    images,
    [
      [offset[0], after[0]],
      [offset[1], after[1]],
    ],
    [0, 0],
  );
  const known = margins.flat().every((margin) => typeof margin === 'number');
  const padded = images.pad(known ? (margins as number[][]) : vectorOf(margins.flat()).reshape([-1, 2]));
  if (known) return padded;
  const shape = images.shape.toSpliced(-3, 2, ...size.map((extent) => (extent instanceof Tensor ? -1 : extent)));
  return ensureShape(padded, shape);
}

type BoxFunction = (
  images: TensorLike,
  top: TensorLike,
  left: TensorLike,
  height: TensorLike,
  width: TensorLike,
) => Tensor;

function boxFunction(name: string, transform: typeof crop): BoxFunction {
  return (images, top, left, height, width) =>
    transform(
      toImages(images, name),
      [toDim(top, 'top'), toDim(left, 'left')],
      [toDim(height, 'height'), toDim(width, 'width')],
      name,
    );
}

/** The `height` by `width` pixels whose corner is at `top` and `left`. */
export const cropToBoundingBox = boxFunction('cropToBoundingBox', crop);
/** Puts the image at `top` and `left` among zeros, in a result of `height` by `width`. */
export const padToBoundingBox = boxFunction('padToBoundingBox', pad);

function halfOfGap(outer: readonly Dim[], inner: readonly Dim[]): Dim[] {
  return outer.map((extent, axis) => whole(over(greatest(minus(extent, inner[axis]), 0), 2)));
}

/** Crops or pads with zeros, evenly on both sides, to `height` by `width`. */
export function resizeWithCropOrPad(images: TensorLike, height: TensorLike, width: TensorLike): Tensor {
  const caller = 'resizeWithCropOrPad';
  const tensor = toImages(images, caller);
  const [extents, size] = [extentsOf(tensor), [toDim(height, 'height'), toDim(width, 'width')]];
  const kept = extents.map((extent, axis) => whole(least(extent, size[axis])));
  return pad(crop(tensor, halfOfGap(extents, size), kept, caller), halfOfGap(size, extents), size, caller);
}

/** The middle `fraction` of the height and of the width. */
export function centralCrop(images: TensorLike, fraction: number): Tensor {
  if (!(fraction > 0 && fraction <= 1))
    throw invalidArgument(`'fraction' must be in (0, 1], got ${fraction}.`, 'centralCrop');
  const tensor = toImages(images, 'centralCrop');
  const extents = extentsOf(tensor);
  const offset = halfOfGap(
    extents,
    extents.map((extent) => times(extent, fraction)),
  );
  const size = extents.map((extent, axis) => whole(minus(extent, times(offset[axis], 2))));
  return crop(tensor, offset, size, 'centralCrop');
}
