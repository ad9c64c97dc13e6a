import {
  FLOAT,
  NUMERIC,
  attr,
  checkOptions,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  compatibleDims,
  isHalf,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { asOnePlan } from '../base/one-plan.ts';
import * as prim from '../base/primitives.ts';
import { distinctAxes, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';

const dataFormat = { data_format: attr.oneOf('NHWC', 'NCHW').or('NHWC') };

export const BiasAdd = defineOp('BiasAdd', {
  inputs: { value: input.tensor('T', NUMERIC), bias: input.tensor('T', NUMERIC) },
  attrs: dataFormat,
  infer({ value, bias, data_format }) {
    const [length] = withRank(bias, 1, 'bias');
    const channels = withRankAtLeast(value, 2, 'value')?.at(data_format === 'NCHW' ? 1 : -1);
    if (channels === undefined || compatibleDims(channels, length)) return value.type;
    throw invalidArgument(
      `'bias' must have an entry for each channel, got [${length}] for ${formatShape(value.shape)}.`,
    );
  },
  expand: ({ value, bias, data_format }) =>
    value.add(data_format === 'NCHW' ? prim.reshape(bias, [bias.size, ...value.shape.slice(2).fill(1)]) : bias),
});

/** Adds a vector along the channels, which are last unless `dataFormat` starts with `NC`. */
export function biasAdd(value: TensorLike, bias: TensorLike, options?: { readonly dataFormat?: string }): Tensor {
  const { dataFormat: format = 'NHWC' } = checkOptions('biasAdd', options, ['dataFormat']);
  const known = /^NC(D?H)?W?$/.test(format) ? 'NCHW' : /^N((D?H)?W)C$/.test(format) ? 'NHWC' : format;
  return BiasAdd({ value, bias, data_format: known as 'NHWC' });
}

export const BiasAddGrad = defineOp('BiasAddGrad', {
  inputs: { out_backprop: input.tensor('T', NUMERIC) },
  attrs: dataFormat,
  infer: ({ out_backprop: gradient, data_format }) =>
    shaped(gradient, [withRankAtLeast(gradient, 2, 'out_backprop')?.at(data_format === 'NCHW' ? 1 : -1) ?? -1]),
  expand: ({ out_backprop: gradient, data_format }) =>
    prim.reduce(gradient, 'sum', [...gradient.shape.keys()].toSpliced(data_format === 'NCHW' ? 1 : -1, 1)),
});

export interface Moments {
  readonly mean: Tensor;
  /** The mean squared deviation, with no Bessel correction. */
  readonly variance: Tensor;
}

/** The mean and variance over some axes. */
export function moments(x: TensorLike, axes: TensorLike, options?: { readonly keepdims?: boolean }): Moments {
  const { keepdims = false } = checkOptions('moments', options, ['keepdims']);
  const tensor = toTensor(x);
  const wide = isHalf(tensor.dtype) ? tensor.cast('float32') : tensor;
  const centre = wide.reduceMean({ axis: axes, keepdims: true });
  const variance = wide.squaredDifference(centre).reduceMean({ axis: axes, keepdims });
  const mean = keepdims ? centre : centre.reduceSum({ axis: axes });
  return { mean: mean.cast(tensor.dtype), variance: variance.cast(tensor.dtype) };
}

/** One op, so that its gradient can be written to take two trips through memory. Statistics are never of a half type. */
export const _Normalize = defineOp('_Normalize', {
  inputs: { x: input.tensor('T', FLOAT) },
  attrs: { axes: attr.list(attr.int()), epsilon: attr.float() },
  outputs: ['normalized', 'mean', 'variance'],
  infer({ x, axes }) {
    const reduced = x.staticShape && distinctAxes(axes, x.rank);
    const shape = reduced && x.shape.map((dim, axis) => (reduced.includes(axis) ? 1 : dim));
    const statistic = { dtype: isHalf(x.dtype) ? 'float32' : x.dtype, shape } as const;
    return [x.type, statistic, statistic];
  },
  expand({ x, axes, epsilon }) {
    const wide = isHalf(x.dtype) ? prim.cast(x, 'float32') : x;
    const { mean, variance } = moments(wide, axes, { keepdims: true });
    return [prim.cast(wide.subtract(mean).multiply(variance.add(epsilon).rsqrt()), x.dtype), mean, variance];
  },
});

/** `(x - mean) / sqrt(variance + epsilon)` over some axes, with those moments, whose axes are kept. */
export function normalize(
  x: TensorLike,
  axes: readonly number[],
  epsilon: number,
): Moments & { readonly normalized: Tensor } {
  const [normalized, mean, variance] = _Normalize({ x, axes, epsilon });
  return { normalized, mean, variance };
}

const normalizeBy = asOnePlan(function batchNormalization(
  x: Tensor,
  mean: Tensor,
  variance: Tensor,
  offset: Tensor | null,
  scale: Tensor | null,
  epsilon: number,
) {
  const inverse = variance.add(epsilon).rsqrt();
  const scaled = x.subtract(mean).multiply(scale === null ? inverse : inverse.multiply(scale));
  return offset === null ? scaled : scaled.add(offset);
});

/** `scale * (x - mean) / sqrt(variance + epsilon) + offset`. `offset` and `scale` may be null. */
export function batchNormalization(
  x: TensorLike,
  mean: TensorLike,
  variance: TensorLike,
  offset: TensorLike | null,
  scale: TensorLike | null,
  epsilon: number,
): Tensor {
  const tensor = toTensor(x);
  // A variable is read here, or it would be traced for by its identity.
  const like = (value: TensorLike): Tensor => toTensor(value, tensor.dtype).operand();
  const optional = (value: TensorLike | null): Tensor | null => (value === null ? null : like(value));
  return normalizeBy(like(tensor), like(mean), like(variance), optional(offset), optional(scale), epsilon);
}
