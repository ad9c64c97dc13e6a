import {
  FLOAT,
  attr,
  checkOptions,
  constant,
  defineOp,
  formatShape,
  hasExtra,
  input,
  invalidArgument,
} from '@tensorloom/core';
import { UNKNOWN_DIM, mergeShapes, primitive, toTensor } from '@tensorloom/core';
import type { Tensor, TensorLike, TensorType } from '@tensorloom/core';
import { range, shape, where } from '../array/index.ts';
import * as prim from '../base/primitives.ts';
import { withRank } from '../base/shapes.ts';
import { einsum } from '../linalg/index.ts';
import { softmax } from './softmax.ts';

export interface AttentionArguments {
  readonly query: Tensor;
  readonly key: Tensor;
  readonly value: Tensor;
  /** None or one. */
  readonly masks: readonly Tensor[];
  readonly scale: number;
  readonly causal: boolean;
}

/** Finite, so that a query which may attend to nothing shares its weight among all keys. */
const MASKED_SCORE = -1e9;

const INPUTS = {
  query: input.tensor('T', FLOAT),
  key: input.tensor('T', FLOAT),
  value: input.tensor('T', FLOAT),
  masks: input.list('bool'),
};
const ATTRS = { scale: attr.float(), causal: attr.bool().or(false) };

function outputType({ query, key, value, masks: [mask] }: AttentionArguments): TensorType {
  const [q, k, v] = [withRank(query, 4, 'query'), withRank(key, 4, 'key'), withRank(value, 4, 'value')];
  const agreed = (axis: number, ...shapes: (readonly number[])[]): number =>
    shapes.reduce((dim, each) => {
      if (dim === UNKNOWN_DIM || each[axis] === UNKNOWN_DIM || dim === each[axis]) return Math.max(dim, each[axis]);
      const rule = 'the query, key and value must be [n,queries,heads,d], [n,keys,heads,d] and [n,keys,heads,e]';
      throw invalidArgument(`${rule}, got ${[q, k, v].map(formatShape).join(', ')}.`);
    }, UNKNOWN_DIM);
  const [batch, keys, heads] = [agreed(0, q, k, v), agreed(1, k, v), agreed(2, q, k, v)];
  agreed(3, q, k);
  const pairs = [batch, heads, q[1], keys];
  const fits = (dim: number, axis: number, { length }: readonly number[]): boolean =>
    length <= 4 && (dim === 1 || [dim, UNKNOWN_DIM].includes(pairs[axis + 4 - length]) || dim === UNKNOWN_DIM);
  if (mask?.staticShape?.every(fits) === false) {
    throw invalidArgument(`the mask must broadcast to ${formatShape(pairs)}, got ${formatShape(mask.shape)}.`);
  }
  return { dtype: query.dtype, shape: [batch, q[1], heads, v[3]] };
}

function allowedPairs({ query, key, masks, causal }: AttentionArguments): Tensor {
  const [mask = constant(true)] = masks;
  if (!causal) return mask;
  const [queries, keys] = [query, key].map((each) => range(shape(each).get(1)));
  return mask.logicalAnd(queries.expandDims(1).greaterEqual(keys));
}

const wide = (x: Tensor): Tensor => (x.dtype === 'float64' ? x : x.cast('float32'));

function weightsOf(args: AttentionArguments): Tensor {
  const scores = einsum('bqhd,bkhd->bhqk', wide(args.query), wide(args.key)).multiply(args.scale);
  return softmax(where(allowedPairs(args), scores, MASKED_SCORE));
}

/** The gradients of the query, the key and the value, from ops that can be differentiated again. */
export function attentionGradients(args: AttentionArguments & { readonly gradient: Tensor }): Tensor[] {
  const [weights, gradient] = [weightsOf(args), wide(args.gradient)];
  const byWeight = einsum('bqhd,bkhd->bhqk', gradient, wide(args.value));
  const centred = byWeight.subtract(byWeight.multiply(weights).reduceSum({ axis: -1, keepdims: true }));
  const byScore = where(allowedPairs(args), weights.multiply(centred).multiply(args.scale), 0);
  return [
    einsum('bhqk,bkhd->bqhd', byScore, wide(args.key)),
    einsum('bhqk,bqhd->bkhd', byScore, wide(args.query)),
    einsum('bhqk,bqhd->bkhd', weights, gradient),
  ].map((each) => each.cast(args.query.dtype));
}

/** The operands and attrs of the backend's own kernel, if it has one for these. */
function kernelCall(args: AttentionArguments): [Tensor[], { scale: number; causal: boolean }] | undefined {
  const { query, key, value, masks, scale, causal } = args;
  if (!hasExtra('attention') || query.dtype === 'float64' || [query, key, value].some(({ size }) => size === 0)) {
    return undefined;
  }
  if (masks.length === 0) return [[query, key, value], { scale, causal }];
  const pairs = prim.broadcast(allowedPairs(args), [query.shape[0], query.shape[2], query.shape[1], key.shape[1]]);
  return [[query, key, value, pairs], { scale, causal: false }];
}

export const _Attention = defineOp('_Attention', {
  inputs: INPUTS,
  attrs: ATTRS,
  infer: outputType,
  expand(args) {
    const call = kernelCall(args);
    if (call !== undefined) return prim.call('attention', ...call);
    return einsum('bhqk,bkhd->bqhd', weightsOf(args), wide(args.value)).cast(args.query.dtype);
  },
});

export const _AttentionGradient = defineOp('_AttentionGradient', {
  inputs: { gradient: INPUTS.query, ...INPUTS },
  attrs: ATTRS,
  outputs: ['byQuery', 'byKey', 'byValue'],
  infer(args) {
    mergeShapes(outputType(args).shape, args.gradient.staticShape, 'the gradient and the output');
    return [args.query.type, args.key.type, args.value.type];
  },
  expand(args) {
    const call = kernelCall(args);
    const gradients = call
      ? primitive('attentionGradient', [args.gradient, ...call[0]], call[1])
      : attentionGradients(args);
    return gradients as [Tensor, Tensor, Tensor];
  },
});

export interface AttentionOptions {
  /** Which keys each query may attend to. It broadcasts to `[batch, heads, queries, keys]`. */
  readonly mask?: TensorLike;
  /** Whether query `i` attends only to keys up to `i`. False by default. */
  readonly causal?: boolean;
  /** What the scores are multiplied by. By default `1 / sqrt(width)`. */
  readonly scale?: number;
}

/**
 * `softmax(scale * query · key) · value` for each head, of tensors like `[batch, positions, heads, width]`. On the CPU
 * the weights are never all in memory, in either direction.
 */
export function dotProductAttention(query: Tensor, key: Tensor, value: Tensor, options?: AttentionOptions): Tensor {
  const op = 'dotProductAttention';
  const { mask, causal, scale } = checkOptions(op, options, ['mask', 'causal', 'scale']);
  const width = toTensor(query).staticShape?.at(-1) ?? UNKNOWN_DIM;
  if (scale === undefined && width === UNKNOWN_DIM) {
    throw invalidArgument('the width of the query must be known, got an open one. Pass scale.', op);
  }
  return _Attention({
    query,
    key,
    value,
    masks: mask === undefined ? [] : [toTensor(mask, 'bool')],
    causal,
    scale: scale ?? Math.max(width, 1) ** -0.5,
  });
}
