// Conversions of operands. TensorFlow.js computes with JavaScript's numbers whatever the dtype, so its
// kernels take dtypes that our ops refuse.
import type { TensorInfo } from '@tensorflow/tfjs-core';
import type { Tensor } from '@tensorloom/core';
import { primitives } from '@tensorloom/ops/internal';

export const { cast } = primitives;

export const asFloat = (x: Tensor): Tensor => (x.dtype === 'complex64' ? x : cast(x, 'float32'));

export const asNumber = (x: Tensor): Tensor => (x.dtype === 'bool' ? cast(x, 'int32') : x);

/** Sparse and ragged ops of ours count in int64, which TensorFlow.js lacks. */
export const widen = (x: Tensor): Tensor => cast(x, 'int64');

export const narrow = (x: Tensor): Tensor => (x.dtype === 'int64' ? cast(x, 'int32') : x);

export const select = (condition: Tensor, t: Tensor | number, e: Tensor | number): Tensor =>
  primitives.apply('select', condition, t, e);

/** TensorFlow.js's pooling and arg reductions pass over NaN, where ours pick it. */
export const replaceNaN = (x: Tensor, value: number): Tensor =>
  x.dtype === 'float32' ? select(x.equal(x), x, value) : asNumber(x);

export const numbersOf = (x: Tensor): number[] => [...x.data('int32')];

export const ints = (values: readonly number[] | number): Int32Array => Int32Array.from([values].flat());

/** What TensorFlow.js's own helpers need of a tensor. */
export const infoOf = ({ shape }: Tensor): TensorInfo => ({ shape: [...shape] }) as TensorInfo;
