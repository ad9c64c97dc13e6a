// What the image ops and functions ask of their arguments.
import {
  UNKNOWN_DIM,
  compatibleDims,
  formatShape,
  invalidArgument,
  toTensor,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { dimOf, type Dim } from '../array/dimensions.ts';
import { knownNumbers, withRank } from '../base/shapes.ts';

/** Plans hold tables with an entry for each row and column of a result. */
const MAX_EXTENT = 2 ** 20;

/** In a shape function: the height and width that a vector of two names. */
export function sizeFrom(size: Tensor, name: string): Shape {
  const [length] = withRank(size, 1, name);
  if (!compatibleDims(length, 2))
    throw invalidArgument(`'${name}' must be a height and a width, got ${length} numbers.`);
  if (knownNumbers(size)?.some((extent) => extent < 1 || extent > MAX_EXTENT)) {
    throw invalidArgument(`'${name}' must be from 1 to ${MAX_EXTENT} each way, got [${size.knownValues()?.join()}].`);
  }
  return size.knownValues()?.map((extent) => extent ?? UNKNOWN_DIM) ?? [UNKNOWN_DIM, UNKNOWN_DIM];
}

/** In a shape function: the shape of a batch of images that have pixels to sample. */
export function batchShape(images: Tensor, name: string): Shape {
  const shape = withRank(images, 4, name);
  if (shape[1] !== 0 && shape[2] !== 0) return shape;
  throw invalidArgument(`'${name}' must have at least one row and column, got shape ${formatShape(shape)}.`);
}

export function checkChannels(images: Tensor, channels: number, caller?: string): void {
  const shape = images.staticShape;
  if (shape === null || compatibleDims(shape.at(-1) ?? 0, channels)) return;
  throw invalidArgument(`the last axis must hold ${channels} channel(s), got shape ${formatShape(shape)}.`, caller);
}

/** One image, or a batch of them. */
export function toImages(value: TensorLike, caller: string): Tensor {
  const images = toTensor(value);
  const shape = images.staticShape;
  if (shape?.length === 3 || shape?.length === 4) return images;
  const rule = 'the shape must be [height, width, channels] or [batch, height, width, channels]';
  throw invalidArgument(`${rule}, got ${formatShape(shape)}.${shape === null ? ' Use ensureShape.' : ''}`, caller);
}

export function extentsOf(images: Tensor): [height: Dim, width: Dim] {
  return [dimOf(images, -3), dimOf(images, -2)];
}

/** Lets a function of batches take one image too. */
export function asBatch(images: Tensor, transform: (batch: Tensor) => Tensor): Tensor {
  return images.rank === 4 ? transform(images) : transform(images.expandDims(0)).squeeze({ axis: 0 });
}
