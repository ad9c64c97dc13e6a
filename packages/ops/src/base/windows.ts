// The geometry that convolution and pooling share. Kernels want channels last; ops take either order.
import { UNKNOWN_DIM, attr, invalidArgument, type Shape, type Tensor, type WindowPlacement } from '@tensorloom/core';
import { moveAxis } from './primitives.ts';

export type Padding = 'SAME' | 'VALID' | 'EXPLICIT';

/** The attrs of a windowed op. Lists have an entry for every dimension, in the order that `data_format` gives. */
export interface WindowAttrs {
  readonly strides: readonly number[];
  readonly padding: Padding;
  readonly data_format?: string;
  readonly dilations?: readonly number[];
  readonly explicit_paddings?: readonly number[];
}

export const positiveInts = attr.list(attr.int(1));

export function isChannelsFirst(format: string | undefined): boolean {
  return format?.startsWith('NC') ?? false;
}

/** Reorders one entry a dimension from the op's format to channels last. */
export function channelsLastOrder<Item>(items: readonly Item[], format: string | undefined): readonly Item[] {
  return isChannelsFirst(format) ? [items[0], ...items.slice(2), items[1]] : items;
}

export function formatOrder(shape: Shape, format: string | undefined): Shape {
  return isChannelsFirst(format) ? [shape[0], shape[shape.length - 1], ...shape.slice(1, -1)] : shape;
}

export function toChannelsLast(image: Tensor, format: string | undefined): Tensor {
  return isChannelsFirst(format) ? moveAxis(image, 1, image.rank - 1) : image;
}

export function fromChannelsLast(image: Tensor, format: string | undefined): Tensor {
  return isChannelsFirst(format) ? moveAxis(image, image.rank - 1, 1) : image;
}

/** The spatial entries of a list attr. Those for the batch and the channels must be `neutral`. */
export function spatialEntries(
  list: readonly number[],
  rank: number,
  format: string | undefined,
  name: string,
  neutral = 1,
): number[] {
  if (list.length !== rank) throw invalidArgument(`'${name}' must have ${rank} entries, got [${list.join(',')}].`);
  const ordered = channelsLastOrder(list, format);
  if (ordered[0] === neutral && ordered[rank - 1] === neutral) return ordered.slice(1, -1);
  throw invalidArgument(`'${name}' must be ${neutral} for the batch and the channels, got [${list.join(',')}].`);
}

export interface WindowGeometry extends WindowPlacement {
  readonly dilations: readonly number[];
  /** The output's spatial extents. */
  readonly counts: Shape;
}

/** Where a window goes on a channels-last image. Extents that are unknown give unknown counts. */
export function placeWindow(image: Shape, window: Shape, attrs: WindowAttrs): WindowGeometry {
  const { padding, data_format: format, explicit_paddings: explicit = [] } = attrs;
  const rank = image.length;
  const strides = spatialEntries(attrs.strides, rank, format, 'strides');
  const dilations = spatialEntries(attrs.dilations ?? image.map(() => 1), rank, format, 'dilations');
  if (explicit.length !== (padding === 'EXPLICIT' ? 2 * rank : 0)) {
    const rule = padding === 'EXPLICIT' ? `have ${2 * rank} entries` : `be empty with ${padding} padding`;
    throw invalidArgument(`'explicit_paddings' must ${rule}, got [${explicit.join(',')}].`);
  }
  const [padBefore, padAfter] = [0, 1].map((side) =>
    spatialEntries(
      image.map((_, axis) => explicit[2 * axis + side] ?? 0),
      rank,
      format,
      'explicit_paddings',
      0,
    ),
  );
  const counts = window.map((size, axis) => {
    const extent = image[axis + 1];
    if (size === 0) throw invalidArgument(`a window must not be empty, got [${window.join(',')}].`);
    if (extent === UNKNOWN_DIM) return UNKNOWN_DIM;
    const span = (size - 1) * dilations[axis] + 1;
    if (padding === 'SAME') {
      const count = Math.ceil(extent / strides[axis]);
      const total = Math.max((count - 1) * strides[axis] + span - extent, 0);
      [padBefore[axis], padAfter[axis]] = [Math.floor(total / 2), Math.ceil(total / 2)];
      return count;
    }
    if (size === UNKNOWN_DIM) return UNKNOWN_DIM;
    const count = Math.floor((extent + padBefore[axis] + padAfter[axis] - span) / strides[axis]) + 1;
    if (count >= 0) return count;
    throw invalidArgument(
      `the window must fit in the input, got a span of ${span} over an extent of ${extent}. Use SAME padding or a larger input.`,
    );
  });
  return { strides, dilations, padBefore, padAfter, counts };
}
