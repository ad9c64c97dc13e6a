import { checkOptions, invalidArgument, type Tensor, type TensorLike } from '@tensorloom/core';
import { ExtractImagePatches } from '../nn/patches.ts';
import { toImages } from './images.ts';

/** Mirrors one image, or each of a batch, across its vertical centre line. */
export function flipLeftRight(images: TensorLike): Tensor {
  return toImages(images, 'flipLeftRight').reverse([-2]);
}

/** Mirrors one image, or each of a batch, across its horizontal centre line. */
export function flipUpDown(images: TensorLike): Tensor {
  return toImages(images, 'flipUpDown').reverse([-3]);
}

/** Swaps rows and columns. */
export function transpose(images: TensorLike): Tensor {
  const tensor = toImages(images, 'transpose');
  return tensor.transpose({ perm: tensor.rank === 4 ? [0, 2, 1, 3] : [1, 0, 2] });
}

/** Turns anticlockwise by `k` quarter turns, 1 by default. */
export function rot90(images: TensorLike, options?: { readonly k?: number }): Tensor {
  const { k = 1 } = checkOptions('rot90', options, ['k']);
  if (!Number.isInteger(k)) throw invalidArgument(`'k' must be an integer, got ${String(k)}.`, 'rot90');
  const tensor = toImages(images, 'rot90');
  const turns = ((k % 4) + 4) % 4;
  if (turns % 2 === 0) return tensor.reverse(turns === 0 ? [] : [-3, -2]);
  return transpose(turns === 1 ? flipLeftRight(tensor) : flipUpDown(tensor));
}

/** Puts each window of a batch into the channels of one pixel. Each list is `[1, rows, columns, 1]`. */
export function extractPatches(
  images: TensorLike,
  sizes: readonly number[],
  strides: readonly number[],
  rates: readonly number[],
  padding: 'SAME' | 'VALID',
): Tensor {
  return ExtractImagePatches({ images, ksizes: sizes, strides, rates, padding });
}
