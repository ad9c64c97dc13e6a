import { Tensor, checkOptions, describeValue, invalidArgument, toTensor, type TensorLike } from '@tensorloom/core';
import { toDim, vectorOf, type Dim } from '../array/dimensions.ts';
import { stack } from '../array/joining.ts';
import { padToBoundingBox } from './cropping.ts';
import { greatest, least, minus, over, times, whole } from './extents.ts';
import { asBatch, extentsOf, toImages } from './images.ts';
import { ResizeArea, ResizeBicubic, ResizeBilinear, ResizeNearestNeighbor, ScaleAndTranslate } from './resize-ops.ts';

const METHODS = [
  'bilinear',
  'nearest',
  'bicubic',
  'area',
  'lanczos3',
  'lanczos5',
  'gaussian',
  'mitchellcubic',
] as const;

export interface ResamplingOptions {
  /** `bilinear` by default. */
  readonly method?: (typeof METHODS)[number];
  /** Averages over all the pixels that shrink into one. `area` always does, and `nearest` never. */
  readonly antialias?: boolean;
}

export interface ResizeOptions extends ResamplingOptions {
  /** Makes the image as large as fits in `size` without distorting it. */
  readonly preserveAspectRatio?: boolean;
}

function resizeBatch(images: Tensor, size: Tensor, options: ResamplingOptions, caller: string): Tensor {
  const { method = 'bilinear', antialias = false } = options;
  if (!METHODS.includes(method)) {
    throw invalidArgument(`'method' must be one of ${METHODS.join(', ')}, got ${describeValue(method)}.`, caller);
  }
  const centred = { images, size, half_pixel_centers: true };
  if (method === 'nearest') return ResizeNearestNeighbor(centred);
  if (method === 'area') return ResizeArea({ images, size });
  if (method === 'bilinear' && !antialias) return ResizeBilinear(centred);
  if (method === 'bicubic' && !antialias) return ResizeBicubic(centred);
  const kernel = method === 'bilinear' ? 'triangle' : method === 'bicubic' ? 'keyscubic' : method;
  const ratios = extentsOf(images).map((extent, axis) => over(entryOf(size, axis), extent));
  const unknown = ratios.some((ratio) => ratio instanceof Tensor);
  const scale = unknown ? stack(ratios.map((ratio) => toTensor(ratio).cast('float32'))) : (ratios as number[]);
  return ScaleAndTranslate({ images, size, scale, translation: [0, 0], kernel_type: kernel, antialias });
}

function entryOf(size: Tensor, axis: number): Dim {
  return size.knownValues()?.[axis] ?? size.gather(axis);
}

/** The height and width, not yet whole numbers, at which the images just fit in a frame. */
function fitted(images: Tensor, frame: readonly Dim[]): Dim[] {
  const [height, width] = extentsOf(images);
  return [least(frame[0], over(times(height, frame[1]), width)), least(frame[1], over(times(width, frame[0]), height))];
}

/** Resizes one image or a batch to `[height, width]`. The result is float32, except that `nearest` keeps the dtype. */
export function resize(images: TensorLike, size: TensorLike | readonly Dim[], options?: ResizeOptions): Tensor {
  const { preserveAspectRatio, ...resampling } = checkOptions('resize', options, [
    'method',
    'antialias',
    'preserveAspectRatio',
  ]);
  const [tensor, frame] = [toImages(images, 'resize'), vectorOf(size)];
  const rounded = (extent: Dim): Dim =>
    whole(greatest(1, extent instanceof Tensor ? extent.round() : roundToEven(extent)));
  const target = preserveAspectRatio
    ? vectorOf(fitted(tensor, [entryOf(frame, 0), entryOf(frame, 1)]).map(rounded))
    : frame;
  return asBatch(tensor, (batch) => resizeBatch(batch, target, resampling, 'resize'));
}

function roundToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** Resizes without distortion to fit `height` and `width`, and centres the result among zeros. */
export function resizeWithPad(
  images: TensorLike,
  height: TensorLike,
  width: TensorLike,
  options?: ResamplingOptions,
): Tensor {
  const resampling = checkOptions('resizeWithPad', options, ['method', 'antialias']);
  const tensor = toImages(images, 'resizeWithPad');
  const frame = [toDim(height, 'height'), toDim(width, 'width')];
  const exact = fitted(tensor, frame);
  const size = vectorOf(exact.map((extent) => whole(greatest(1, extent))));
  const [top, left] = exact.map((extent, axis) => whole(over(minus(frame[axis], extent), 2)));
  const resized = asBatch(tensor, (batch) => resizeBatch(batch, size, resampling, 'resizeWithPad'));
  return padToBoundingBox(resized, top, left, frame[0], frame[1]);
}
