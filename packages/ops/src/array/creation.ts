import {
  FLOAT,
  INTEGER,
  PLAIN,
  Tensor,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  isInteger,
  isRecord,
  normalizeAxis,
  toTensor,
  type DType,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { TensorList } from '../control/tensor-list.ts';
import { knownScalar, numbersOf, scalarOf, shapeFrom, shaped, withRank } from '../base/shapes.ts';
import { shape } from './shape.ts';

export interface DTypeOptions {
  readonly dtype?: DType;
}

export const Fill = defineOp('Fill', {
  inputs: { dims: input.value('index_type'), value: input.tensor('T') },
  infer({ dims, value }) {
    withRank(value, 0, 'value');
    return shaped(value, shapeFrom(dims, 'dims'));
  },
  expand: ({ dims, value }) => prim.broadcast(value, numbersOf(dims)),
});

/** A tensor of the given shape in which every element is `value`. */
export function fill(dims: TensorLike, value: TensorLike, options?: DTypeOptions): Tensor {
  return Fill({ dims, value: toTensor(value, checkOptions('fill', options, ['dtype']).dtype) });
}

/** Zeros, in float32 by default. */
export function zeros(dims: TensorLike, options?: DTypeOptions): Tensor {
  return fill(dims, prim.zero(checkOptions('zeros', options, ['dtype']).dtype ?? 'float32'));
}

/** Ones, in float32 by default. */
export function ones(dims: TensorLike, options?: DTypeOptions): Tensor {
  return fill(dims, 1, checkOptions('ones', options, ['dtype']));
}

export const Empty = defineOp('Empty', {
  inputs: { shape: input.value('int32') },
  attrs: { dtype: attr.type([...PLAIN, 'string']), init: attr.bool().or(false) },
  infer: ({ shape: dims, dtype }) => ({ dtype, shape: shapeFrom(dims, 'shape') }),
  // Zeros even without `init`, so that no tensor shows what its memory held before.
  expand: ({ shape: dims, dtype }) => prim.zeros(numbersOf(dims), dtype),
});

export const ZerosLike = defineOp('ZerosLike', {
  inputs: { x: input.tensor('T', [...PLAIN, 'string', 'variant']) },
  outputs: ['y'],
  infer: ({ x }) => x.type,
  expand: ({ x }) => (x.dtype === 'variant' ? TensorList.in(x).zeros().toTensor() : prim.zeros(x.shape, x.dtype)),
});

/** Zeros in the shape of `x`, and by default in its dtype. */
export function zerosLike(x: TensorLike, options?: DTypeOptions): Tensor {
  const { dtype } = checkOptions('zerosLike', options, ['dtype']);
  return dtype === undefined ? ZerosLike({ x }) : zeros(shape(x), { dtype });
}

export const OnesLike = defineOp('OnesLike', {
  inputs: { x: input.tensor('T', PLAIN) },
  outputs: ['y'],
  infer: ({ x }) => x.type,
  expand: ({ x }) => prim.full(x.shape, 1, x.dtype),
});

/** Ones in the shape of `x`, and by default in its dtype. */
export function onesLike(x: TensorLike, options?: DTypeOptions): Tensor {
  const { dtype } = checkOptions('onesLike', options, ['dtype']);
  return dtype === undefined ? OnesLike({ x }) : ones(shape(x), { dtype });
}

function rangeLength(start: Tensor, limit: Tensor, delta: Tensor): number {
  const bounds = Object.entries({ start, limit, delta }).map(([name, bound]) => knownScalar(bound, name));
  if (bounds.includes(undefined)) return UNKNOWN_DIM;
  const [first, last, step] = bounds as number[];
  // Numbers cannot tell 64-bit bounds apart past 2^53.
  const exact = (bound: Tensor): bigint => bound.item<bigint>();
  const huge = start.dtype === 'int64' && !(Number.isSafeInteger(first) && Number.isSafeInteger(last));
  const distance = huge ? Number(exact(limit) - exact(start)) : last - first;
  if (step === 0 || !Number.isFinite(distance / step) || distance / step < 0) {
    throw invalidArgument(`'delta' must lead from 'start' to 'limit', got ${step} from ${first} to ${last}.`);
  }
  const round = start.dtype === 'float64' || isInteger(start.dtype) ? (value: number) => value : Math.fround;
  return Math.ceil(Math.abs(round(round(distance) / step)));
}

const bound = input.value('Tidx', [...FLOAT, ...INTEGER]);

export const Range = defineOp('Range', {
  inputs: { start: bound, limit: bound, delta: bound },
  infer: ({ start, limit, delta }) => shaped(start, [rangeLength(start, limit, delta)]),
  expand({ start, limit, delta }) {
    const length = rangeLength(start, limit, delta);
    const steps = prim.iota([length], 0, length < 2 ** 31 ? 'int32' : 'int64');
    return prim.cast(steps, start.dtype).multiply(delta).add(start);
  },
});

export interface RangeOptions {
  /** 1 by default. */
  readonly delta?: TensorLike;
  /** By default that of a tensor among the bounds, int32 if all are whole numbers, and otherwise float32. */
  readonly dtype?: DType;
}

/** Evenly spaced numbers from `start` (0 if left out) up to `limit`, which is not included. */
export function range(limit: TensorLike, options?: RangeOptions): Tensor;
export function range(start: TensorLike, limit: TensorLike, options?: RangeOptions): Tensor;
export function range(first: TensorLike, second?: TensorLike | RangeOptions, third?: RangeOptions): Tensor {
  const fromZero = second === undefined || isRecord(second);
  const options = checkOptions('range', fromZero ? (second as RangeOptions | undefined) : third, ['delta', 'dtype']);
  const bounds = [...(fromZero ? [0, first] : [first, second as TensorLike]), options.delta ?? 1];
  const plain = bounds.some((each) => typeof each === 'bigint')
    ? 'int64'
    : bounds.every(Number.isInteger)
      ? 'int32'
      : 'float32';
  const dtype = options.dtype ?? bounds.find((each) => each instanceof Tensor)?.dtype ?? plain;
  const [start, limit, delta] = bounds.map((each) => toTensor(each, dtype).cast(dtype));
  return Range({ start, limit, delta });
}

export const OneHot = defineOp('OneHot', {
  inputs: {
    indices: input.tensor('TI', ['uint8', 'int8', 'int32', 'int64']),
    depth: input.value('int32'),
    on_value: input.tensor('T'),
    off_value: input.tensor('T'),
  },
  attrs: { axis: attr.int(-1).or(-1) },
  infer({ indices, depth, on_value, off_value, axis }) {
    withRank(on_value, 0, 'on_value');
    withRank(off_value, 0, 'off_value');
    const classes = knownScalar(depth, 'depth');
    if (classes !== undefined && classes < 0) throw invalidArgument(`'depth' must not be negative, got ${classes}.`);
    const dims = indices.staticShape;
    return shaped(on_value, dims && dims.toSpliced(normalizeAxis(axis, dims.length + 1), 0, classes ?? UNKNOWN_DIM));
  },
  expand({ indices, depth, on_value, off_value, axis }) {
    const position = normalizeAxis(axis, indices.rank + 1);
    const dtype = indices.dtype === 'int64' ? 'int64' : 'int32';
    const classes = prim.iota(indices.shape.toSpliced(position, 0, scalarOf(depth)), position, dtype);
    const chosen = prim.reshape(prim.cast(indices, dtype), indices.shape.toSpliced(position, 0, 1));
    return prim.apply('select', chosen.equal(classes), on_value, off_value);
  },
});

export interface OneHotOptions {
  readonly onValue?: TensorLike;
  readonly offValue?: TensorLike;
  /** Where the new axis goes. Last by default. */
  readonly axis?: number;
  readonly dtype?: DType;
}

/** `onValue` (1) at each index along a new axis of extent `depth`, and `offValue` (0) elsewhere. */
export function oneHot(indices: TensorLike, depth: TensorLike, options?: OneHotOptions): Tensor {
  const { onValue, offValue, axis, dtype } = checkOptions('oneHot', options, ['onValue', 'offValue', 'axis', 'dtype']);
  const chosen = dtype ?? toTensor(onValue ?? offValue ?? 1).dtype;
  const [on, off] = [toTensor(onValue ?? 1, chosen), toTensor(offValue ?? prim.zero(chosen), chosen)];
  return OneHot({ indices, depth, on_value: on, off_value: off, axis });
}
