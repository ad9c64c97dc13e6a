import {
  FLOAT,
  attr,
  checkOptions,
  defineOp,
  input,
  type PoolAttrs,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';
import {
  channelsLastOrder,
  formatOrder,
  fromChannelsLast,
  perDimension,
  placeWindow,
  positiveInts,
  spatialEntries,
  toChannelsLast,
  type WindowAttrs,
} from '../base/windows.ts';

type PoolingAttrs = WindowAttrs & { readonly ksize: readonly number[] };

function placePool(image: Shape, attrs: PoolingAttrs): { kernel: PoolAttrs; output: Shape } {
  const dims = channelsLastOrder(image, attrs.data_format);
  const window = spatialEntries(attrs.ksize, dims.length, attrs.data_format, 'ksize');
  const { counts, strides, padBefore, padAfter } = placeWindow(dims, window, attrs);
  const output = formatOrder([dims[0], ...counts, dims[dims.length - 1]], attrs.data_format);
  return { kernel: { window, strides, padBefore, padAfter }, output };
}

function pool(name: 'maxPool' | 'averagePool', x: Tensor, attrs: PoolingAttrs): Tensor {
  const { kernel } = placePool(x.shape, attrs);
  return fromChannelsLast(prim.call(name, [toChannelsLast(x, attrs.data_format)], kernel), attrs.data_format);
}

const attrs2d = {
  ksize: positiveInts,
  strides: positiveInts,
  padding: attr.oneOf('SAME', 'VALID'),
  data_format: attr.oneOf('NHWC', 'NCHW').or('NHWC'),
};

export const MaxPool = defineOp('MaxPool', {
  inputs: { input: input.tensor('T', [...FLOAT, 'int32', 'int64']) },
  attrs: attrs2d,
  infer: ({ input: x, ...attrs }) => shaped(x, placePool(withRank(x, 4, 'input'), attrs).output),
  expand: ({ input: x, ...attrs }) => pool('maxPool', x, attrs),
});

export const AvgPool = defineOp('AvgPool', {
  inputs: { value: input.tensor('T', FLOAT) },
  attrs: attrs2d,
  infer: ({ value, ...attrs }) => shaped(value, placePool(withRank(value, 4, 'value'), attrs).output),
  expand: ({ value, ...attrs }) => pool('averagePool', value, attrs),
});

export interface PoolOptions {
  /** One number, or one for each spatial dimension. By default the window's size, so that windows do not overlap. */
  readonly strides?: number | readonly number[];
  /** `'VALID'` by default. */
  readonly padding?: 'SAME' | 'VALID';
  readonly dataFormat?: 'NHWC' | 'NCHW';
}

function poolAttrs(name: string, ksize: number | readonly number[], options: PoolOptions | undefined) {
  const given = checkOptions(name, options, ['strides', 'padding', 'dataFormat']);
  const { strides = ksize, padding = 'VALID', dataFormat = 'NHWC' } = given;
  return {
    ksize: perDimension(ksize, 4, dataFormat),
    strides: perDimension(strides, 4, dataFormat),
    padding,
    data_format: dataFormat,
  };
}

/** The greatest value in each window of a batch of images. */
export function maxPool2d(x: TensorLike, ksize: number | readonly number[], options?: PoolOptions): Tensor {
  return MaxPool({ input: x, ...poolAttrs('maxPool2d', ksize, options) });
}

/** The mean of each window of a batch of images. Padding does not count. */
export function avgPool2d(x: TensorLike, ksize: number | readonly number[], options?: PoolOptions): Tensor {
  return AvgPool({ value: x, ...poolAttrs('avgPool2d', ksize, options) });
}
