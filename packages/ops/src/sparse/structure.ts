// Sparse ops that move entries. Each finds positions from the indices and gathers the values, so gradients are derived.
import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  normalizeAxis,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import * as prim from '../base/primitives.ts';
import { numbersOf, shapeFrom, shaped, withRank, withRankAtMost } from '../base/shapes.ts';
import {
  checkInside,
  checkParts,
  column,
  inversePermutation,
  longs,
  offsets,
  positions,
  rowMajorOrder,
  sortingOrder,
} from './coordinates.ts';

const [int64, dims, data] = [input.tensor('int64'), input.value('int64'), input.tensor('T')];
const PARTS = ['output_indices', 'output_values', 'output_shape'] as const;

const longsOf = (...shape: number[]): TensorType => ({ dtype: 'int64', shape });

function partTypes(values: Tensor, count: number, rank: number): [TensorType, TensorType, TensorType] {
  return [longsOf(count, rank), shaped(values, [count]), longsOf(rank)];
}

const pick = (chosen: Tensor, indices: Tensor, values: Tensor): [Tensor, Tensor] => [
  prim.gather(indices, chosen),
  prim.gather(values, chosen),
];

export const SparseToDense = defineOp('SparseToDense', {
  inputs: {
    sparse_indices: input.tensor('Tindices', INDEX),
    output_shape: input.value('Tindices'),
    sparse_values: data,
    default_value: data,
  },
  attrs: { validate_indices: attr.bool().or(true) },
  outputs: ['dense'],
  infer({ sparse_indices, output_shape, sparse_values, default_value }) {
    const [indices, values] = [
      withRankAtMost(sparse_indices, 2, 'sparse_indices'),
      withRankAtMost(sparse_values, 1, 'sparse_values'),
    ];
    const shape = shapeFrom(output_shape, 'output_shape');
    withRank(default_value, 0, 'default_value');
    if (indices !== null) {
      mergeDims(indices[1] ?? 1, shape?.length ?? UNKNOWN_DIM, 'the width of the indices and the rank');
      mergeDims(indices[0] ?? 1, values?.[0] ?? UNKNOWN_DIM, 'the numbers of indices and of values');
    }
    return shaped(sparse_values, shape);
  },
  expand({ sparse_indices, output_shape, sparse_values, default_value, validate_indices }) {
    const [shape, count] = [numbersOf(output_shape), sparse_indices.shape[0] ?? 1];
    const flat = positions(prim.reshape(sparse_indices, [count, shape.length]), shape);
    if (validate_indices && count > 1) {
      const ascending = prim.sliceAxis(flat, 0, 1, count - 1).greater(prim.sliceAxis(flat, 0, 0, count - 1));
      prim.check(ascending, 'the indices must be in row-major order with no repeats, got others. Use sparse.reorder.');
    }
    const blank = prim.broadcast(default_value, shape);
    return prim.reshape(
      prim.scatter(prim.reshape(blank, [blank.size]), flat, prim.broadcast(sparse_values, [count]), 'replace'),
      shape,
    );
  },
});

export const SparseReorder = defineOp('SparseReorder', {
  inputs: { input_indices: int64, input_values: data, input_shape: dims },
  outputs: ['output_indices', 'output_values'],
  infer({ input_indices, input_values, input_shape }) {
    const [indices, values] = partTypes(input_values, ...checkParts(input_indices, input_values, input_shape));
    return [indices, values];
  },
  expand: ({ input_indices, input_values, input_shape }) =>
    pick(rowMajorOrder(input_indices, numbersOf(input_shape)), input_indices, input_values),
});

export const SparseSlice = defineOp('SparseSlice', {
  inputs: { indices: int64, values: data, shape: dims, start: dims, size: dims },
  outputs: PARTS,
  infer({ indices, values, shape, start, size }) {
    const [, rank] = checkParts(indices, values, shape);
    for (const [name, each] of Object.entries({ start, size }))
      mergeDims(shapeFrom(each, name)?.length ?? UNKNOWN_DIM, rank, `the length of '${name}' and the rank`);
    return partTypes(values, UNKNOWN_DIM, rank);
  },
  expand({ indices, values, shape, start, size }) {
    const [first, counts] = [numbersOf(start), numbersOf(size)];
    const sliced = longs(numbersOf(shape).map((dim, axis) => Math.max(0, Math.min(counts[axis], dim - first[axis]))));
    const moved = indices.subtract(start);
    const inside = prim.reduce(moved.greaterEqual(0).logicalAnd(moved.less(sliced)), 'min', [1]);
    return [...pick(column(where(inside), 0), moved, values), sliced];
  },
});

export const SparseConcat = defineOp('SparseConcat', {
  inputs: { indices: input.list('int64'), values: input.list('T'), shapes: input.list('int64') },
  attrs: { concat_dim: attr.int() },
  outputs: PARTS,
  infer({ indices, values, shapes }) {
    if (values.length === 0) throw invalidArgument('there must be something to join, got an empty list.');
    const parts = values.map((each, index) => {
      const [rows, columns] = withRank(indices[index], 2, 'indices');
      const count = mergeDims(rows, withRank(each, 1, 'values')[0], 'the numbers of indices and of values');
      return [
        count,
        mergeDims(columns, withRank(shapes[index], 1, 'shapes')[0], 'the width of the indices and the rank'),
      ];
    });
    const total = parts.some(([count]) => count === UNKNOWN_DIM)
      ? UNKNOWN_DIM
      : parts.reduce((sum, [count]) => sum + count, 0);
    return partTypes(
      values[0],
      total,
      parts.map(([, rank]) => rank).reduce((all, each) => mergeDims(all, each, 'the ranks')),
    );
  },
  expand({ indices, values, shapes, concat_dim }) {
    const first = numbersOf(shapes[0]);
    const axis = normalizeAxis(concat_dim, first.length, 'concat_dim');
    let extent = 0;
    const moved = shapes.map(numbersOf).map((shape, part) => {
      mergeShapes(first.with(axis, UNKNOWN_DIM), shape, `the shapes outside axis ${axis}`);
      checkInside(indices[part], shape);
      extent += shape[axis];
      return indices[part].add(longs(first.map(() => 0).with(axis, extent - shape[axis])));
    });
    const [joined, shape] = [prim.concat(moved, 0), first.with(axis, extent)];
    return [...pick(rowMajorOrder(joined, shape), joined, prim.concat(values, 0)), longs(shape)];
  },
});

export const SparseFillEmptyRows = defineOp('SparseFillEmptyRows', {
  inputs: { indices: int64, values: data, dense_shape: dims, default_value: data },
  outputs: ['output_indices', 'output_values', 'empty_row_indicator', 'reverse_index_map'],
  infer({ indices, values, dense_shape, default_value }) {
    const [count, rank] = checkParts(indices, values, dense_shape);
    withRank(default_value, 0, 'default_value');
    if (rank === 0) throw invalidArgument('the tensor must have rows, got a scalar.');
    const rows = shapeFrom(dense_shape, 'dense_shape')?.[0] ?? UNKNOWN_DIM;
    return [
      longsOf(UNKNOWN_DIM, rank),
      shaped(values, [UNKNOWN_DIM]),
      { dtype: 'bool', shape: [rows] },
      longsOf(count),
    ];
  },
  expand({ indices, values, dense_shape, default_value }) {
    const [[count, rank], [rows]] = [indices.shape, numbersOf(dense_shape)];
    const isEmpty = prim.scatter(
      prim.full([rows], true, 'bool'),
      column(indices, 0),
      prim.zeros([count], 'bool'),
      'replace',
    );
    const missing = prim.pad(where(isEmpty), [0, 0], [0, rank - 1]);
    const all = prim.concat([indices, missing], 0);
    const order = sortingOrder(column(all, 0));
    const filled = prim.concat([values, prim.broadcast(default_value, [missing.shape[0]])], 0);
    return [
      ...pick(order, all, filled),
      isEmpty,
      prim.cast(prim.sliceAxis(inversePermutation(order), 0, 0, count), 'int64'),
    ];
  },
});

/** Strides as bigints, since a sparse tensor may have more than 2^53 places. The first is the number of places. */
function exactStrides(shape: Shape): bigint[] {
  return shape.reduceRight((strides, dim) => [strides[0] * BigInt(dim), ...strides], [1n]);
}

function resolveShape(from: Shape, to: Shape): Shape {
  const [[size], [rest]] = [exactStrides(from), exactStrides(to.filter((dim) => dim !== -1))];
  const wildcards = to.filter((dim) => dim === -1).length;
  const fits = wildcards === 0 ? rest === size : wildcards === 1 && rest > 0n && size % rest === 0n;
  if (fits && size < 2n ** 63n) return to.map((dim) => (dim === -1 ? Number(size / rest) : dim));
  throw invalidArgument(
    `the new shape must hold the ${size} places of ${formatShape(from)}, fewer than 2^63, got [${to.join()}].`,
  );
}

export const SparseReshape = defineOp('SparseReshape', {
  inputs: { input_indices: int64, input_shape: dims, new_shape: dims },
  outputs: ['output_indices', 'output_shape'],
  infer({ input_indices, input_shape, new_shape }) {
    const rank = shapeFrom(new_shape, 'new_shape', -1)?.length ?? UNKNOWN_DIM;
    return [longsOf(checkParts(input_indices, undefined, input_shape)[0], rank), longsOf(rank)];
  },
  expand({ input_indices: indices, input_shape, new_shape }) {
    const from = numbersOf(input_shape);
    const to = resolveShape(from, numbersOf(new_shape));
    checkInside(indices, from);
    const flat = prim.reshape(offsets(indices, exactStrides(from).slice(1)), [indices.shape[0], 1]);
    return [flat.floordiv(exactStrides(to).slice(1)).floormod(longs(to)), longs(to)];
  },
});
