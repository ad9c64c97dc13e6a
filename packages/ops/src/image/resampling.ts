// Separable resampling of `[batch, height, width, channels]` images, and its adjoint, for expansions.
import { constant, type DType, type Shape, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { sparseProduct, type SparseMatrix } from '../base/sparse-product.ts';
import type { Sampling, Tap } from './taps.ts';

type Taps = readonly (readonly Tap[])[];

export function computedIn(dtype: DType): DType {
  return dtype === 'float64' ? dtype : 'float32';
}

/** A tap with no weight is left out, so that it spreads no NaN. */
function usedTaps(pixels: Taps): Taps {
  return pixels.map((taps) => taps.filter(([, weight]) => weight !== 0));
}

/** The pixel that each one is a copy of, if all are copies. */
function originalsOf(pixels: Taps): Int32Array | undefined {
  const copies = pixels.every((taps) => taps.length === 1 && taps[0][1] === 1);
  return copies ? Int32Array.from(pixels, ([[index]]) => index) : undefined;
}

function matrixOf(pixels: Taps, dtype: DType): SparseMatrix {
  const taps = pixels.flat();
  return {
    rows: constant(Int32Array.from(pixels.flatMap((own, pixel) => own.map(() => pixel)))),
    columns: constant(Int32Array.from(taps, ([index]) => index)),
    weights: constant(
      Float64Array.from(taps, ([, weight]) => weight),
      { dtype: computedIn(dtype) },
    ),
    height: pixels.length,
  };
}

/** Picking pixels within a row costs more than picking rows, so it is done on the image that has fewer rows. */
function axisOrder(from: number, to: number): number[] {
  return to < from ? [1, 2] : [2, 1];
}

/** Keeps the dtype if pixels are only copied, and otherwise gives float32 or float64. */
export function resample(images: Tensor, size: Shape, sampling: Sampling): Tensor {
  return axisOrder(images.shape[1], size[0]).reduce((current, axis) => {
    const pixels = usedTaps(sampling(current.shape[axis], size[axis - 1], axis - 1));
    const originals = originalsOf(pixels);
    if (originals === undefined) return sparseProduct(matrixOf(pixels, current.dtype), current, axis);
    const isIdentity = originals.length === current.shape[axis] && originals.every((index, pixel) => index === pixel);
    return isIdentity ? current : prim.gather(current, constant(originals), axis);
  }, images);
}

/** Sends the gradient of a resampled image back to the original, which had `size`. */
export function resampleAdjoint(gradient: Tensor, size: Shape, sampling: Sampling): Tensor {
  return axisOrder(gradient.shape[1], size[0]).reduce((current, axis) => {
    const height = size[axis - 1];
    const pixels = usedTaps(sampling(height, current.shape[axis], axis - 1));
    const originals = originalsOf(pixels);
    if (originals !== undefined) {
      const blank = prim.zeros(current.shape.with(axis, height), current.dtype);
      return prim.scatter(blank, constant(originals), current, 'sum', { axis });
    }
    const { rows, columns, weights } = matrixOf(pixels, current.dtype);
    return sparseProduct({ rows: columns, columns: rows, weights, height }, current, axis);
  }, gradient);
}
