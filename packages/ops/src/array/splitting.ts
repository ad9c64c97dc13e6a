import {
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  normalizeAxis,
  toTensor,
  unknownDims,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, knownScalar, scalarOf, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import { vectorOf, type Dim } from './dimensions.ts';

/** Each result is a tensor of its own, so a count beyond this is a mistake that would exhaust the heap. */
const MAX_PARTS = 2 ** 20;

/** The extent of each part, from that of the whole. */
type Extents = (dim: number) => readonly number[];

function partTypes(x: Tensor, axisTensor: Tensor, extents: Extents): TensorType[] {
  const dims = withRankAtLeast(x, 1, 'value');
  const given = knownScalar(axisTensor, 'split_dim');
  if (dims === null || given === undefined) {
    return extents(UNKNOWN_DIM).map(() => shaped(x, dims && unknownDims(dims.length)));
  }
  const axis = normalizeAxis(given, dims.length);
  return extents(dims[axis]).map((extent) => shaped(x, dims.with(axis, extent)));
}

function parts(x: Tensor, given: number, extents: Extents): Tensor[] {
  const axis = normalizeAxis(given, x.rank);
  let end = 0;
  return extents(x.shape[axis]).map((extent) => prim.sliceAxis(x, axis, (end += extent) - extent, extent));
}

function evenExtents(count: number): Extents {
  return (dim) => {
    if (dim === UNKNOWN_DIM) return unknownDims(count);
    if (dim % count === 0) return new Array<number>(count).fill(dim / count);
    throw invalidArgument(`the number of parts must divide the axis, got ${count} parts of ${dim} elements.`);
  };
}

function listedExtents(sizes: Tensor, count: number): Extents {
  return (dim) => {
    mergeDims(withRank(sizes, 1, 'size_splits')[0], count, "the length of 'size_splits' and 'num_split'");
    const given = knownNumbers(sizes);
    if (given === undefined) return sizes.knownValues()?.map((size) => size ?? UNKNOWN_DIM) ?? unknownDims(count);
    const open = given.filter((size) => size < 0);
    if (open.length > 1 || open[0] < -1) {
      throw invalidArgument(`sizes must not be negative, except for one -1, got [${given.join(',')}].`);
    }
    if (dim === UNKNOWN_DIM) return given;
    const rest = given.reduce((left, size) => left - Math.max(size, 0), dim);
    if (open.length === 0 ? rest === 0 : rest >= 0) return given.map((size) => (size < 0 ? rest : size));
    throw invalidArgument(`the sizes must add up to ${dim}, got [${given.join(',')}].`);
  };
}

export const Split = defineOp('Split', {
  inputs: { split_dim: input.value('int32'), value: input.tensor('T') },
  attrs: { num_split: attr.int(1, MAX_PARTS) },
  outputs: ['output[]'],
  infer: ({ split_dim, value, num_split }) => [partTypes(value, split_dim, evenExtents(num_split))],
  expand: ({ split_dim, value, num_split }) => [parts(value, scalarOf(split_dim), evenExtents(num_split))],
});

export const SplitV = defineOp('SplitV', {
  inputs: {
    value: input.tensor('T'),
    size_splits: input.value('Tlen', ['int8', 'int32', 'int64']),
    split_dim: input.value('int32'),
  },
  attrs: { num_split: attr.int(1, MAX_PARTS) },
  outputs: ['output[]'],
  infer: ({ value, size_splits, split_dim, num_split }) => [
    partTypes(value, split_dim, listedExtents(size_splits, num_split)),
  ],
  expand: ({ value, size_splits, split_dim, num_split }) => [
    parts(value, scalarOf(split_dim), listedExtents(size_splits, num_split)),
  ],
});

export interface SplitOptions {
  /** 0 by default. */
  readonly axis?: TensorLike;
  /** The number of parts, where a trace does not know it from the shapes. */
  readonly num?: number;
}

function partCount(name: string, num: number | undefined, found: number | undefined, x: Tensor): number {
  const count = num ?? found ?? UNKNOWN_DIM;
  if (count !== UNKNOWN_DIM) return count;
  throw invalidArgument(`the number of parts must be known, got shape ${formatShape(x.staticShape)}. Pass num.`, name);
}

/** Cuts an axis into a number of equal parts, or into parts of the listed sizes, of which one may be -1. */
export function split(x: TensorLike, countOrSizes: TensorLike | readonly Dim[], options?: SplitOptions): Tensor[] {
  const { axis = 0, num } = checkOptions('split', options, ['axis', 'num']);
  if (typeof countOrSizes === 'number') return Split({ split_dim: axis, value: x, num_split: countOrSizes })[0];
  const sizes = vectorOf(countOrSizes);
  const count = partCount('split', num, sizes.size, sizes);
  return SplitV({ value: x, size_splits: sizes, split_dim: axis, num_split: count })[0];
}

export const Unpack = defineOp('Unpack', {
  inputs: { value: input.tensor('T') },
  attrs: { num: attr.int(0, MAX_PARTS), axis: attr.int().or(0) },
  outputs: ['output[]'],
  infer({ value, num, axis }) {
    const dims = value.staticShape;
    const position = dims && normalizeAxis(axis, dims.length);
    if (position !== null) mergeDims(value.shape[position], num, "the extent of the axis and 'num'");
    return [
      new Array<TensorType>(num).fill(shaped(value, position === null ? null : value.shape.toSpliced(position, 1))),
    ];
  },
  expand({ value, num, axis }) {
    const shape = value.shape.toSpliced(axis, 1);
    return [parts(value, axis, () => new Array<number>(num).fill(1)).map((part) => prim.reshape(part, shape))];
  },
});

/** The slices along an axis, each without that axis. */
export function unstack(x: TensorLike, options?: SplitOptions & { readonly axis?: number }): Tensor[] {
  const { axis = 0, num } = checkOptions('unstack', options, ['axis', 'num']);
  const value = toTensor(x);
  // Unpack refuses an axis that is out of range, whatever the count.
  const found = value.staticShape === null ? undefined : (value.shape.at(axis) ?? 0);
  return Unpack({ value, axis, num: partCount('unstack', num, found, value) })[0];
}
