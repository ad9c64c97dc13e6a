import {
  FLOAT,
  INDEX,
  SIGNED_INTEGER,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  sizeOf,
  toTensor,
  unknownDims,
  type Shape,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shapeFrom, shaped, withRank } from '../base/shapes.ts';
import { positiveInts } from '../base/windows.ts';
import { Pooling, type PoolingAttrs } from './pool-geometry.ts';
import { Spatial, type DataFormat, type PaddingOption, type PerDimension, type SpatialRank } from './spatial.ts';

const floats = input.tensor('T', FLOAT);
const ordered = input.tensor('T', [...FLOAT, ...SIGNED_INTEGER, 'uint8', 'uint16']);
const padding = attr.oneOf('SAME', 'VALID');
const window = { ksize: positiveInts, strides: positiveInts, padding };
const planar = { ...window, data_format: attr.oneOf('NHWC', 'NCHW').or('NHWC') };
const volumetric = { ...window, data_format: attr.oneOf('NDHWC', 'NCDHW').or('NDHWC') };
const explicit = {
  ...planar,
  padding: attr.oneOf('SAME', 'VALID', 'EXPLICIT'),
  explicit_paddings: attr.list(attr.int(0)).or([]),
};

function pooledType(x: Tensor, rank: number, attrs: PoolingAttrs): TensorType {
  return shaped(x, new Pooling(withRank(x, rank, 'input'), attrs).output);
}

function unpooledType(image: Shape | null, gradient: Tensor, rank: number, attrs: PoolingAttrs): TensorType {
  const dims = image ?? unknownDims(rank);
  if (dims.length !== rank)
    throw invalidArgument(`the original input must have rank ${rank}, got rank ${dims.length}.`);
  new Pooling(dims, attrs).checkOutput(gradient, 'grad');
  return shaped(gradient, dims);
}

export const MaxPool = defineOp('MaxPool', {
  inputs: { input: ordered },
  attrs: explicit,
  infer: ({ input: x, ...attrs }) => pooledType(x, 4, attrs),
  expand: ({ input: x, ...attrs }) => new Pooling(x.shape, attrs).max(x),
});

export const MaxPool3D = defineOp('MaxPool3D', {
  inputs: { input: floats },
  attrs: volumetric,
  infer: ({ input: x, ...attrs }) => pooledType(x, 5, attrs),
  expand: ({ input: x, ...attrs }) => new Pooling(x.shape, attrs).max(x),
});

export const AvgPool = defineOp('AvgPool', {
  inputs: { value: floats },
  attrs: planar,
  infer: ({ value, ...attrs }) => pooledType(value, 4, attrs),
  expand: ({ value, ...attrs }) => new Pooling(value.shape, attrs).average(value),
});

export const AvgPool3D = defineOp('AvgPool3D', {
  inputs: { input: floats },
  attrs: volumetric,
  infer: ({ input: x, ...attrs }) => pooledType(x, 5, attrs),
  expand: ({ input: x, ...attrs }) => new Pooling(x.shape, attrs).average(x),
});

const maxGradientInputs = { orig_input: floats, orig_output: floats, grad: floats };

export const MaxPoolGrad = defineOp('MaxPoolGrad', {
  inputs: maxGradientInputs,
  attrs: explicit,
  infer: ({ orig_input: x, grad, ...attrs }) => unpooledType(x.staticShape, grad, 4, attrs),
  expand: ({ orig_input: x, grad, ...attrs }) => new Pooling(x.shape, attrs).maxGradient(x, grad),
});

export const MaxPool3DGrad = defineOp('MaxPool3DGrad', {
  inputs: { orig_input: input.tensor('TInput', FLOAT), orig_output: input.tensor('TInput', FLOAT), grad: floats },
  attrs: volumetric,
  infer: ({ orig_input: x, grad, ...attrs }) => unpooledType(x.staticShape, grad, 5, attrs),
  expand: ({ orig_input: x, grad, ...attrs }) =>
    new Pooling(x.shape, attrs).maxGradient(prim.cast(x, grad.dtype), grad),
});

const averageGradientInputs = { orig_input_shape: input.value('int32'), grad: floats };

export const AvgPoolGrad = defineOp('AvgPoolGrad', {
  inputs: averageGradientInputs,
  attrs: planar,
  infer: ({ orig_input_shape: dims, grad, ...attrs }) =>
    unpooledType(shapeFrom(dims, 'orig_input_shape'), grad, 4, attrs),
  expand: ({ orig_input_shape: dims, grad, ...attrs }) => new Pooling(numbersOf(dims), attrs).averageGradient(grad),
});

export const AvgPool3DGrad = defineOp('AvgPool3DGrad', {
  inputs: averageGradientInputs,
  attrs: volumetric,
  infer: ({ orig_input_shape: dims, grad, ...attrs }) =>
    unpooledType(shapeFrom(dims, 'orig_input_shape'), grad, 5, attrs),
  expand: ({ orig_input_shape: dims, grad, ...attrs }) => new Pooling(numbersOf(dims), attrs).averageGradient(grad),
});

const windowInputs = { ksize: input.value('int32'), strides: input.value('int32') };
const givenWindow = { padding, data_format: planar.data_format };

/** The window of an op that takes it as tensors, if their values are known. */
function windowOf(
  ksize: Tensor,
  strides: Tensor,
): { ksize: readonly number[]; strides: readonly number[] } | undefined {
  const [sizes, steps] = [ksize, strides].map(knownNumbers);
  return sizes && steps && { ksize: positiveInts.parse(sizes, 'ksize'), strides: positiveInts.parse(steps, 'strides') };
}

export const MaxPoolV2 = defineOp('MaxPoolV2', {
  inputs: { input: ordered, ...windowInputs },
  attrs: givenWindow,
  infer({ input: x, ksize, strides, ...attrs }) {
    const known = windowOf(ksize, strides);
    return known === undefined ? shaped(x, unknownDims(4)) : pooledType(x, 4, { ...attrs, ...known });
  },
  expand: ({ ksize, strides, ...args }) => MaxPool({ ...args, ksize: numbersOf(ksize), strides: numbersOf(strides) }),
});

export const MaxPoolGradV2 = defineOp('MaxPoolGradV2', {
  inputs: { ...maxGradientInputs, ...windowInputs },
  attrs: givenWindow,
  infer: ({ orig_input: x }) => shaped(x, withRank(x, 4, 'orig_input')),
  expand: ({ ksize, strides, ...args }) =>
    MaxPoolGrad({ ...args, ksize: numbersOf(ksize), strides: numbersOf(strides) }),
});

const flatIndexing = { ...window, include_batch_in_index: attr.bool().or(false) };

export const MaxPoolWithArgmax = defineOp('MaxPoolWithArgmax', {
  inputs: { input: ordered },
  attrs: { ...flatIndexing, Targmax: attr.type(INDEX).or('int64') },
  outputs: ['output', 'argmax'],
  infer({ input: x, Targmax, ...attrs }) {
    const pooled = pooledType(x, 4, attrs);
    return [pooled, { dtype: Targmax, shape: pooled.shape }];
  },
  expand({ input: x, Targmax, include_batch_in_index: whole, ...attrs }) {
    const pooling = new Pooling(x.shape, attrs);
    const counted = whole ? x.shape : x.shape.slice(1);
    const positions = prim.reshape(prim.iota([sizeOf(counted)], 0, x.size < 2 ** 31 ? 'int32' : 'int64'), counted);
    return [pooling.max(x), prim.cast(pooling.atMax(x, prim.broadcast(positions, x.shape)), Targmax)];
  },
});

export const MaxPoolGradWithArgmax = defineOp('MaxPoolGradWithArgmax', {
  inputs: { input: floats, grad: floats, argmax: input.tensor('Targmax', INDEX) },
  attrs: flatIndexing,
  infer({ input: x, grad, argmax, ...attrs }) {
    unpooledType(x.staticShape, argmax, 4, attrs);
    return unpooledType(x.staticShape, grad, 4, attrs);
  },
  expand({ input: x, grad, argmax, include_batch_in_index: whole }) {
    const base = prim.zeros(whole ? [x.size] : [x.shape[0], sizeOf(x.shape.slice(1))], x.dtype);
    const batchDims = whole ? 0 : 1;
    return prim.reshape(prim.scatter(base, argmax, grad, 'sum', { axis: batchDims, batchDims }), x.shape);
  },
});

export interface PoolOptions {
  /** By default the window's size, so that windows do not overlap. */
  readonly strides?: PerDimension;
  /** `'VALID'` by default. Only a planar or linear maximum takes explicit padding. */
  readonly padding?: PaddingOption;
  readonly dataFormat?: DataFormat;
}

type Pool = (x: TensorLike, ksize: PerDimension, options?: PoolOptions) => Tensor;

function poolFunction(name: string, rank: SpatialRank, op: (args: never) => Tensor, inputName = 'input'): Pool {
  return (x, ksize, options) => {
    const given = checkOptions(name, options, ['strides', 'padding', 'dataFormat']);
    const spatial = new Spatial(name, rank, given.dataFormat);
    const args = {
      [inputName]: spatial.image(x),
      ksize: spatial.list(ksize, 'ksize'),
      strides: spatial.list(given.strides ?? ksize, 'strides'),
      data_format: spatial.format,
      ...spatial.padding(given.padding ?? 'VALID'),
    };
    return spatial.result(op(args as never));
  };
}

function anyRank(name: string, byRank: readonly Pool[]): Pool {
  return (x, ksize, options) => byRank[Spatial.rankOf(name, toTensor(x)) - 1](x, ksize, options);
}

/** The greatest value in each window of a batch of sequences. */
export const maxPool1d = poolFunction('maxPool1d', 1, MaxPool);
/** The greatest value in each window of a batch of images. */
export const maxPool2d = poolFunction('maxPool2d', 2, MaxPool);
/** The greatest value in each window of a batch of volumes. */
export const maxPool3d = poolFunction('maxPool3d', 3, MaxPool3D);
/** `maxPool1d`, `maxPool2d` or `maxPool3d`, by the rank of `x`. */
export const maxPool = anyRank('maxPool', [maxPool1d, maxPool2d, maxPool3d]);

/** The mean of each window of a batch of sequences. Padding does not count. */
export const avgPool1d = poolFunction('avgPool1d', 1, AvgPool, 'value');
/** The mean of each window of a batch of images. Padding does not count. */
export const avgPool2d = poolFunction('avgPool2d', 2, AvgPool, 'value');
/** The mean of each window of a batch of volumes. Padding does not count. */
export const avgPool3d = poolFunction('avgPool3d', 3, AvgPool3D);
/** `avgPool1d`, `avgPool2d` or `avgPool3d`, by the rank of `x`. */
export const avgPool = anyRank('avgPool', [avgPool1d, avgPool2d, avgPool3d]);

export interface ArgmaxPoolOptions {
  readonly strides?: PerDimension;
  readonly padding?: 'SAME' | 'VALID';
  /** int64 by default. */
  readonly outputDtype?: 'int32' | 'int64';
  /** Count positions from the start of the batch, and not of each image. */
  readonly includeBatchInIndex?: boolean;
}

/** As `maxPool2d` on channels-last images, with the flat position of each maximum. */
export function maxPoolWithArgmax(
  x: TensorLike,
  ksize: PerDimension,
  options?: ArgmaxPoolOptions,
): { output: Tensor; argmax: Tensor } {
  const given = checkOptions('maxPoolWithArgmax', options, [
    'strides',
    'padding',
    'outputDtype',
    'includeBatchInIndex',
  ]);
  const spatial = new Spatial('maxPoolWithArgmax', 2);
  const [output, argmax] = MaxPoolWithArgmax({
    input: x,
    ksize: spatial.list(ksize, 'ksize'),
    strides: spatial.list(given.strides ?? ksize, 'strides'),
    padding: given.padding ?? 'VALID',
    Targmax: given.outputDtype,
    include_batch_in_index: given.includeBatchInIndex,
  });
  return { output, argmax };
}
