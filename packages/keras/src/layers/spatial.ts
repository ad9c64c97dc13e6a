import {
  POSITIVE_COUNT,
  UNKNOWN_DIM,
  allAxes,
  checked,
  describeValue,
  formatShape,
  invalidArgument,
  oneOf,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { shape as shapeOf, transpose } from '@tensorloom/ops';
import type { InputSpec } from './input-spec.ts';

/** One number for each spatial axis, or one for all. */
export type Extents = number | readonly number[];
export type Padding = 'valid' | 'same';
export type DataFormat = 'channels_last' | 'channels_first';

export const OP_PADDING = { valid: 'VALID', same: 'SAME' } as const;

const EXAMPLES = ['sequences, as in [n,100,1]', 'images, as in [n,28,28,1]', 'volumes, as in [n,16,28,28,1]'];

/** What a layer with `rank` spatial axes takes. */
export function spatialInput(rank: number): InputSpec {
  return { rank: rank + 2, remedy: `Give an axis for channels to a batch of ${EXAMPLES[rank - 1]}.` };
}

export const channelAxis = (dataFormat: DataFormat): number => (dataFormat === 'channels_last' ? -1 : 1);

export function checkExtents(
  op: string,
  name: string,
  extents: Extents,
  rank: number,
  rule = POSITIVE_COUNT,
): number[] {
  const list: unknown[] = Array.isArray(extents) ? [...extents] : new Array(rank).fill(extents);
  if (list.length === rank && list.every(rule.holds)) return list as number[];
  throw invalidArgument(`${name} must be ${rule.wording} or a list of ${rank}, got ${describeValue(extents)}.`, op);
}

export function checkPadding(op: string, padding: Padding = 'valid'): Padding {
  return checked(op, 'padding', padding, oneOf('valid', 'same'));
}

export function checkDataFormat(op: string, dataFormat: DataFormat = 'channels_last'): DataFormat {
  return checked(op, 'dataFormat', dataFormat, oneOf('channels_last', 'channels_first'));
}

/** Leaves out the default, since some of Keras's layers for sequences refuse the option. */
export function formatConfig(dataFormat: DataFormat): { dataFormat?: DataFormat } {
  return dataFormat === 'channels_last' ? {} : { dataFormat };
}

/** Refuses a channels-last input that is smaller than an unpadded window, which would leave no output. */
export function checkWindowFits(shape: Shape, window: readonly number[], padding: Padding): void {
  const extents = shape.slice(1, -1);
  if (padding === 'same' || extents.every((extent, axis) => extent === UNKNOWN_DIM || extent >= window[axis])) return;
  throw invalidArgument(
    `the input must be no smaller than the window ${formatShape(window)}, got ${formatShape(extents)}. ` +
      "Use padding: 'same', or shrink the input less before this layer.",
  );
}

export function toChannelsLast(x: Tensor, dataFormat: DataFormat): Tensor {
  if (dataFormat === 'channels_last' || x.rank < 3) return x;
  return transpose(x, { perm: [0, ...allAxes(x.rank).slice(2), 1] });
}

export function fromChannelsLast(x: Tensor, dataFormat: DataFormat): Tensor {
  if (dataFormat === 'channels_last' || x.rank < 3) return x;
  return transpose(x, { perm: [0, x.rank - 1, ...allAxes(x.rank).slice(1, -1)] });
}

/** The shape of channels-last `x` with each spatial extent times a factor plus an extra: at run time, and as known now. */
export function scaledShape(
  x: Tensor,
  factors: readonly number[],
  extras: readonly number[],
  channels: number,
): { dynamic: Tensor; known: Shape } {
  const [scales, offsets] = [
    [1, ...factors, 0],
    [0, ...extras, channels],
  ];
  return {
    dynamic: shapeOf(x).multiply(scales).add(offsets),
    known: x.shape.map((dim, axis) =>
      dim === UNKNOWN_DIM && scales[axis] > 0 ? dim : dim * scales[axis] + offsets[axis],
    ),
  };
}
