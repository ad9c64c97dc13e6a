// What all attention layers share: masks, and the step from scores to a weighted mean of the values.
import { Tensor, allAxes, invalidArgument } from '@tensorloom/core';
import { einsum, nn, range, reduceLogsumexp, where } from '@tensorloom/ops';
import { extentOf } from '../axes.ts';
import type { CallOptions } from '../layer.ts';
import { inDType } from '../tensors.ts';

export interface AttentionCallOptions extends CallOptions {
  /** Whether each position attends only to itself and those before it. False by default. */
  readonly useCausalMask?: boolean;
  /** Whether the result is `[output, scores]`. False by default. */
  readonly returnAttentionScores?: boolean;
}

/** `[query, value]`, or `[query, value, key]`. The key is the value by default. */
export type AttentionInputs = readonly Tensor[];

/** The query, the value and the key, or whatever stands for each. */
export function triple<Item>(inputs: readonly Item[]): [Item, Item, Item] {
  const isItem = (item: unknown): boolean => item instanceof Tensor || Array.isArray(item);
  if (Array.isArray(inputs) && [2, 3].includes(inputs.length) && inputs.every(isItem)) {
    return [inputs[0], inputs[1], inputs[2] ?? inputs[1]];
  }
  const got = Array.isArray(inputs) && inputs.every(isItem) ? `${inputs.length}` : 'one tensor';
  throw invalidArgument(
    `the inputs must be [query, value] or [query, value, key], got ${got}. For self-attention, give [x, x].`,
  );
}

/** `[1, queries, values]`: how far each value lies behind each query along an axis. */
export function lags(query: Tensor, value: Tensor, axis: number): Tensor {
  return range(extentOf(query, axis))
    .reshape([1, -1, 1])
    .subtract(range(extentOf(value, axis)));
}

/** True where all the masks that are there are. */
export function jointMask(masks: readonly (Tensor | undefined | false)[]): Tensor | undefined {
  const given = masks.flatMap((mask) => (mask ? [inDType(mask, 'bool')] : []));
  return given.length === 0 ? undefined : given.reduce((all, each) => all.logicalAnd(each));
}

/** A softmax over the last `count` axes, among the scores that the mask allows. If it allows none, they share alike. */
export function maskedSoftmax(scores: Tensor, mask: Tensor | undefined, count = 1): Tensor {
  const allowed = mask === undefined ? scores : where(mask, scores, scores.dtype === 'float16' ? -3e4 : -1e9);
  if (count === 1) return nn.softmax(allowed);
  const axis = allAxes(scores.rank).slice(-count);
  const shifted = allowed.subtract(allowed.reduceMax({ axis, keepdims: true }).stopGradient());
  return shifted.subtract(reduceLogsumexp(shifted, { axis, keepdims: true })).exp();
}

export interface DotProductOptions {
  /** The axes that positions lie along. The others before the last are batch axes, as the heads are. */
  readonly axes: readonly number[];
  /** It broadcasts against the weights. */
  readonly mask: Tensor | undefined;
  /** Whether a query that may attend to nothing gives zeros, rather than the mean of all values. */
  readonly clearsMasked: boolean;
  readonly drop: (weights: Tensor) => Tensor;
}

/**
 * `softmax(query · key / sqrt(width)) · value`, for tensors like `[batch, ...positions, heads, width]`. It also gives
 * the weights, as `[...batch axes, ...query positions, ...key positions]`.
 */
export function scaledDotProductAttention(
  [query, value, key]: AttentionInputs,
  { axes, mask, clearsMasked, drop }: DotProductOptions,
): [output: Tensor, weights: Tensor] {
  const letter = (axis: number): string => String.fromCharCode(97 + axis);
  const all = allAxes(query.rank);
  const target = all.map(letter).join('');
  const source = all.map((axis) => (axes.includes(axis) ? letter(axis).toUpperCase() : letter(axis))).join('');
  const positions = axes.map(letter).join('');
  const batch = all.slice(0, -1).filter((axis) => !axes.includes(axis));
  const pairs = batch.map(letter).join('') + positions + positions.toUpperCase();

  const scores = einsum(`${target},${source}->${pairs}`, query.multiply(query.shape[query.rank - 1] ** -0.5), key);
  const shares = maskedSoftmax(scores, mask, axes.length);
  const weights = mask && clearsMasked ? where(mask, shares, 0) : shares;
  return [einsum(`${pairs},${source}->${target}`, drop(weights), value), weights];
}
