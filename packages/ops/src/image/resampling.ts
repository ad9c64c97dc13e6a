// Separable resampling of `[batch, height, width, channels]` images, and its adjoint, for expansions.
import { allAxes, constant, type DType, type Shape, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import type { Sampling, Tap } from './taps.ts';

/** One tap of every output pixel along an axis. */
interface Layer {
  readonly indices: Int32Array;
  /** Absent where all are 1. */
  readonly weights: Float64Array | undefined;
}

/** Weights are repeated for up to this many channels, so that a row of pixels is one run for the loop that scales it. */
const MAX_REPEATED_CHANNELS = 8;

export function computedIn(dtype: DType): DType {
  return dtype === 'float64' ? dtype : 'float32';
}

function layersOf(pixels: readonly (readonly Tap[])[]): Layer[] {
  const used = pixels.map((taps) => taps.filter(([, weight]) => weight !== 0));
  const depth = used.reduce((most, { length }) => Math.max(most, length), 1);
  const copies = used.every((taps) => taps.length === 1 && taps[0][1] === 1);
  return allAxes(depth).map((layer) => ({
    // A spare tap reads a pixel that is read anyway, so that it spreads no NaN.
    indices: Int32Array.from(used, (taps) => (taps[layer] ?? taps[0])?.[0] ?? 0),
    weights: copies ? undefined : Float64Array.from(used, (taps) => taps[layer]?.[1] ?? 0),
  }));
}

function weigh(images: Tensor, { weights }: Layer, axis: number): Tensor {
  if (weights === undefined) return images;
  const dtype = computedIn(images.dtype);
  const channels = images.shape[3];
  const copies = axis === 2 && channels <= MAX_REPEATED_CHANNELS ? channels : 1;
  const repeated = Float64Array.from({ length: weights.length * copies }, (_, i) => weights[Math.floor(i / copies)]);
  const shape = axis === 2 ? [weights.length, copies] : [weights.length, 1, 1];
  return prim.cast(images, dtype).multiply(constant(repeated, { dtype, shape }));
}

function isIdentity([{ indices, weights }]: readonly Layer[], extent: number): boolean {
  return weights === undefined && indices.length === extent && indices.every((index, pixel) => index === pixel);
}

/** Picking pixels within a row costs more than picking rows, so it is done on the image that has fewer rows. */
function axisOrder(from: number, to: number): number[] {
  return to < from ? [1, 2] : [2, 1];
}

/** Keeps the dtype if pixels are only copied, and otherwise gives float32 or float64. */
export function resample(images: Tensor, size: Shape, sampling: Sampling): Tensor {
  return axisOrder(images.shape[1], size[0]).reduce((current, axis) => {
    const layers = layersOf(sampling(current.shape[axis], size[axis - 1], axis - 1));
    if (isIdentity(layers, current.shape[axis])) return current;
    return layers
      .map((layer) => weigh(prim.gather(current, constant(layer.indices), axis), layer, axis))
      .reduce((sum, term) => sum.add(term));
  }, images);
}

/** Sends the gradient of a resampled image back to the original, which had `size`. */
export function resampleAdjoint(gradient: Tensor, size: Shape, sampling: Sampling): Tensor {
  return axisOrder(gradient.shape[1], size[0]).reduce((current, axis) => {
    const layers = layersOf(sampling(size[axis - 1], current.shape[axis], axis - 1));
    return layers.reduce(
      (sum, layer) => prim.scatter(sum, constant(layer.indices), weigh(current, layer, axis), 'sum', { axis }),
      prim.zeros(current.shape.with(axis, size[axis - 1]), current.dtype),
    );
  }, gradient);
}
