import {
  FLOAT,
  UNKNOWN_DIM,
  allAxes,
  attr,
  compatibleShapes,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeShapes,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';
import { isChannelsFirst } from '../base/windows.ts';
import { batchNormalization, normalize } from './normalization.ts';

const shared = {
  epsilon: attr.float().or(1e-4),
  data_format: attr.oneOf('NHWC', 'NCHW', 'NDHWC', 'NCDHW').or('NHWC'),
  is_training: attr.bool().or(true),
};
const forwardAttrs = { ...shared, exponential_avg_factor: attr.float().or(1) };

/** The type of a vector with an entry for each channel, which each of `vectors` must be. */
function channelType(x: Tensor, format: string, vectors: Readonly<Record<string, Tensor>>): TensorType {
  const shape = [withRank(x, format.length, 'x').at(isChannelsFirst(format) ? 1 : -1) ?? UNKNOWN_DIM];
  for (const [name, { staticShape }] of Object.entries(vectors)) {
    if (compatibleShapes(staticShape, shape)) continue;
    throw invalidArgument(
      `'${name}' must have an entry for each of ${shape[0]} channels, got ${formatShape(staticShape)}.`,
    );
  }
  return shaped(vectors.scale, shape);
}

/** The axes that statistics are taken over, and a way to line a vector up with the channels. */
function channelsOf(x: Tensor, format: string): { axes: number[]; along(vector: Tensor): Tensor } {
  const axes = allAxes(x.rank).toSpliced(isChannelsFirst(format) ? 1 : -1, 1);
  return {
    axes,
    along: (vector) =>
      prim.reshape(
        vector,
        x.shape.map((dim, axis) => (axes.includes(axis) ? 1 : dim)),
      ),
  };
}

type ForwardArguments = Record<'x' | 'scale' | 'offset' | 'mean' | 'variance', Tensor> & {
  readonly epsilon: number;
  readonly data_format: string;
  readonly is_training: boolean;
  readonly exponential_avg_factor: number;
};

type Five<Item> = [Item, Item, Item, Item, Item];

function forwardTypes({ x, scale, offset, mean, variance, ...attrs }: ForwardArguments): Five<TensorType> {
  const usesRunning = !attrs.is_training || attrs.exponential_avg_factor !== 1;
  const vector = channelType(x, attrs.data_format, { scale, offset, ...(usesRunning ? { mean, variance } : {}) });
  return [x.type, vector, vector, vector, vector];
}

/** The result, the new running mean and variance, and the mean and biased variance that it normalised with. */
function forward({ x, scale, offset, mean, variance, ...attrs }: ForwardArguments): Five<Tensor> {
  const { axes, along } = channelsOf(x, attrs.data_format);
  const wide = prim.cast(x, scale.dtype);
  if (!attrs.is_training) {
    const y = batchNormalization(wide, along(mean), along(variance), along(offset), along(scale), attrs.epsilon);
    return [prim.cast(y, x.dtype), mean, variance, mean, variance];
  }
  const batch = normalize(wide, axes, attrs.epsilon);
  const [batchMean, biased] = [batch.mean, batch.variance].map((each) =>
    prim.cast(prim.reshape(each, scale.shape), scale.dtype),
  );
  const count = x.size / scale.size;
  const factor = attrs.exponential_avg_factor;
  const blend = (running: Tensor, latest: Tensor): Tensor =>
    factor === 1 ? latest : running.multiply(1 - factor).add(latest.multiply(factor));
  const y = prim.cast(batch.normalized.multiply(along(scale)).add(along(offset)), x.dtype);
  return [
    y,
    blend(mean, batchMean),
    blend(variance, biased.multiply(count / Math.max(count - 1, 1))),
    batchMean,
    biased,
  ];
}

const [data, statistic] = [input.tensor('T', FLOAT), input.tensor('U', FLOAT)];

export const FusedBatchNorm = defineOp('FusedBatchNorm', {
  inputs: { x: data, scale: data, offset: data, mean: data, variance: data },
  attrs: forwardAttrs,
  outputs: ['y', 'batch_mean', 'batch_variance', 'reserve_space_1', 'reserve_space_2'],
  infer: forwardTypes,
  expand: forward,
});

export const FusedBatchNormV3 = defineOp('FusedBatchNormV3', {
  inputs: { x: data, scale: statistic, offset: statistic, mean: statistic, variance: statistic },
  attrs: forwardAttrs,
  outputs: ['y', 'batch_mean', 'batch_variance', 'reserve_space_1', 'reserve_space_2', 'reserve_space_3'],
  infer: (args) => [...forwardTypes(args), shaped(args.scale, [0])],
  expand: (args) => [...forward(args), prim.zeros([0], args.scale.dtype)],
});

export const FusedBatchNormGradV3 = defineOp('FusedBatchNormGradV3', {
  inputs: {
    y_backprop: data,
    x: data,
    scale: statistic,
    reserve_space_1: statistic,
    reserve_space_2: statistic,
    reserve_space_3: statistic,
  },
  attrs: shared,
  outputs: ['x_backprop', 'scale_backprop', 'offset_backprop', 'reserve_space_4', 'reserve_space_5'],
  infer({ y_backprop, x, scale, reserve_space_1, reserve_space_2, data_format }) {
    const vector = channelType(x, data_format, { scale, reserve_space_1, reserve_space_2 });
    const image = shaped(x, mergeShapes(x.staticShape, y_backprop.staticShape, "the shapes of 'x' and 'y_backprop'"));
    return [image, vector, vector, shaped(scale, [0]), shaped(scale, [0])];
  },
  expand({ y_backprop, x, scale, reserve_space_1: mean, reserve_space_2: variance, ...attrs }) {
    const { axes, along } = channelsOf(x, attrs.data_format);
    const dy = prim.cast(y_backprop, scale.dtype);
    const inverse = variance.add(attrs.epsilon).rsqrt();
    const normalized = prim.cast(x, scale.dtype).subtract(along(mean)).multiply(along(inverse));
    const [dOffset, dScale] = [dy, dy.multiply(normalized)].map((each) => prim.reduce(each, 'sum', axes));
    const average = (total: Tensor): Tensor => along(total.divide(x.size / scale.size));
    const centred = attrs.is_training
      ? dy.subtract(average(dOffset)).subtract(normalized.multiply(average(dScale)))
      : dy;
    const none = prim.zeros([0], scale.dtype);
    return [prim.cast(centred.multiply(along(scale.multiply(inverse))), x.dtype), dScale, dOffset, none, none];
  },
});
