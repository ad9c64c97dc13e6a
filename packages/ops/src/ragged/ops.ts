import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  broadcastShapes,
  constant,
  defineOp,
  denseStrides,
  formatShape,
  input,
  invalidArgument,
  isInteger,
  mergeDims,
  mergeShapes,
  sizeOf,
  unknownDims,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, shapeFrom, shaped, withRank, withRankAtLeast, withRankAtMost } from '../base/shapes.ts';
import {
  checkSplits,
  coordinatesOf,
  lengthsOf,
  longestRow,
  placesOf,
  rowCount,
  rowIdsOf,
  splitsOf,
  splitsOfRowIds,
} from './partitions.ts';

const splitsInput = input.tensor('Tsplits', INDEX);

function checkNested(nested: readonly Tensor[]): void {
  if (nested.length === 0) throw invalidArgument('there must be a ragged dimension, got no row splits.');
  for (const splits of nested) withRank(splits, 1, 'row splits');
}

export const _RowIds = defineOp('_RowIds', {
  inputs: { splits: splitsInput, count: input.value('Tcount') },
  infer: ({ splits, count }) => shaped(splits, [knownScalar(count, 'count') ?? UNKNOWN_DIM]),
  expand: ({ splits, count }) => rowIdsOf(splits, scalarOf(count)),
});

export const _RowSplits = defineOp('_RowSplits', {
  inputs: { row_ids: splitsInput, rows: input.value('Tcount') },
  infer({ row_ids, rows }) {
    withRank(row_ids, 1, 'row ids');
    const count = knownScalar(rows, 'rows');
    if ((count ?? 0) < 0) throw invalidArgument(`the number of rows must not be negative, got ${count}.`);
    return shaped(row_ids, [count === undefined ? UNKNOWN_DIM : count + 1]);
  },
  expand: ({ row_ids, rows }) => splitsOfRowIds(row_ids, scalarOf(rows)),
});

/** Passes row splits through once they are found to fit. */
export const _CheckedSplits = defineOp('_CheckedSplits', {
  inputs: { splits: splitsInput, count: input.value('Tcount') },
  infer: ({ splits }) => shaped(splits, withRank(splits, 1, 'row splits')),
  expand({ splits, count }) {
    checkSplits(splits, scalarOf(count));
    return splits;
  },
});

export const RaggedTensorToSparse = defineOp('RaggedTensorToSparse', {
  inputs: { rt_nested_splits: input.list('Tsplits', INDEX, 'RAGGED_RANK'), rt_dense_values: input.tensor('T') },
  outputs: ['sparse_indices', 'sparse_values', 'sparse_dense_shape'],
  infer({ rt_nested_splits: nested, rt_dense_values: values }) {
    checkNested(nested);
    const rank = withRankAtLeast(values, 1, 'values') === null ? UNKNOWN_DIM : nested.length + values.rank;
    return [
      { dtype: 'int64', shape: [values.size, rank] },
      shaped(values, [values.size]),
      { dtype: 'int64', shape: [rank] },
    ];
  },
  expand({ rt_nested_splits: nested, rt_dense_values: values }) {
    const inner = values.shape.slice(1);
    const outer = coordinatesOf(nested, values.shape[0]).map((each) =>
      prim.reshape(each, [values.shape[0], ...inner.map(() => 1)]),
    );
    const coordinates = [...outer, ...inner.map((_, axis) => prim.iota(values.shape, axis + 1, 'int64'))];
    const indices = prim.concat(
      coordinates.map((each) => prim.reshape(prim.broadcast(each, values.shape), [values.size, 1])),
      1,
    );
    const known = (dims: Shape): Tensor => constant(dims, { dtype: 'int64' });
    const extents = [
      known([rowCount(nested[0])]),
      ...nested.map((splits) => prim.reshape(longestRow(splits), [1])),
      known(inner),
    ];
    return [indices, prim.reshape(values, [values.size]), prim.concat(extents, 0)];
  },
});

function nestedSplitsOf(tensors: readonly Tensor[], types: readonly string[]): Tensor[] {
  let rows = types[0] === 'FIRST_DIM_SIZE' ? scalarOf(tensors[0]) : undefined;
  return tensors.flatMap((tensor, index) => {
    if (types[index] === 'FIRST_DIM_SIZE') return [];
    const splits = types[index] === 'ROW_SPLITS' ? tensor : _RowSplits({ row_ids: tensor, rows: rows as number });
    if (types[index + 1] === 'VALUE_ROWIDS') rows = scalarOf(prim.sliceAxis(splits, 0, rowCount(splits), 1));
    return [splits];
  });
}

function denseShape(shape: Tensor, values: Tensor, types: readonly string[]): PartialShape {
  const inner = withRankAtLeast(values, 1, 'values')?.slice(1);
  const outer = unknownDims(1 + types.filter((type) => type !== 'FIRST_DIM_SIZE').length);
  const asked = shape.staticShape?.length === 1 ? shapeFrom(shape, 'shape', UNKNOWN_DIM) : null;
  if (inner === undefined) return asked;
  const fitted = mergeShapes(
    asked,
    unknownDims(outer.length + inner.length),
    "the length of 'shape' and the tensor's rank",
  ) as Shape;
  const isSettled = shape.staticShape?.length === 0 || shape.knownValues()?.includes(null) === false;
  return fitted.map((dim, axis) => (dim === UNKNOWN_DIM && isSettled ? [...outer, ...inner][axis] : dim));
}

/** Crops or pads each value to another shape, with `blank` where it is padded. */
function fitted(values: Tensor, blank: Tensor): Tensor {
  const kept = [values.shape[0], ...blank.shape.map((dim, axis) => Math.min(dim, values.shape[axis + 1]))];
  const [none, after] = [kept.map(() => 0), [0, ...blank.shape.map((dim, axis) => dim - kept[axis + 1])]];
  const cropped = prim.slice(values, none, kept);
  if (after.every((amount) => amount === 0)) return cropped;
  return where(prim.pad(prim.full(kept, true, 'bool'), none, after), prim.pad(cropped, none, after), blank);
}

export const RaggedTensorToTensor = defineOp('RaggedTensorToTensor', {
  inputs: {
    shape: input.value('Tshape'),
    values: input.tensor('T'),
    default_value: input.tensor('T'),
    row_partition_tensors: input.list('Tindex', INDEX, 'num_row_partition_tensors'),
  },
  attrs: { row_partition_types: attr.list(attr.oneOf('ROW_SPLITS', 'VALUE_ROWIDS', 'FIRST_DIM_SIZE')) },
  outputs: ['result'],
  infer({ shape, values, row_partition_tensors: tensors, row_partition_types: types }) {
    mergeDims(tensors.length, types.length, 'the numbers of partitions and of their types');
    if (types[0] === 'VALUE_ROWIDS' || types.lastIndexOf('FIRST_DIM_SIZE') > 0) {
      throw invalidArgument(`FIRST_DIM_SIZE must come first, and before any VALUE_ROWIDS, got [${types.join()}].`);
    }
    checkNested(tensors.slice(types[0] === 'FIRST_DIM_SIZE' ? 1 : 0));
    return shaped(values, denseShape(shape, values, types));
  },
  expand({ shape, values, default_value, row_partition_tensors, row_partition_types: types }) {
    const nested = nestedSplitsOf(row_partition_tensors, types);
    const bound = (axis: number): number => (axis === 0 ? rowCount(nested[0]) : scalarOf(longestRow(nested[axis - 1])));
    const dims = (denseShape(shape, values, types) as Shape).map((dim, axis) =>
      dim === UNKNOWN_DIM ? bound(axis) : dim,
    );
    const [outer, inner] = [dims.slice(0, nested.length + 1), dims.slice(nested.length + 1)];
    if (broadcastShapes(default_value.shape, inner).join() !== inner.join()) {
      throw invalidArgument(
        `the default must broadcast to ${formatShape(inner)}, got ${formatShape(default_value.shape)}.`,
      );
    }
    const [blank, strides] = [prim.broadcast(default_value, inner), denseStrides(outer)];
    // A value that is cropped away gets a negative place.
    const places = coordinatesOf(nested, values.shape[0])
      .map((coordinate, axis) =>
        where(coordinate.less(outer[axis]), coordinate.multiply(strides[axis]), -sizeOf(outer) - 1),
      )
      .reduce((sum, each) => sum.add(each));
    const base = prim.broadcast(blank, [sizeOf(outer), ...inner]);
    return prim.reshape(prim.scatter(base, places, fitted(values, blank), 'replace', { skipNegative: true }), dims);
  },
});

/** The splits of some rows taken in order, and the position of each of their values. */
function takeRows(splits: Tensor, rows: Tensor): { splits: Tensor; positions: Tensor } {
  const taken = splitsOf(prim.gather(lengthsOf(splits), rows));
  const places = placesOf(taken, scalarOf(prim.sliceAxis(taken, 0, rows.size, 1)));
  return { splits: taken, positions: prim.gather(prim.gather(splits, rows), places.rows).add(places.columns) };
}

export const RaggedGather = defineOp('RaggedGather', {
  inputs: {
    params_nested_splits: input.list('Tsplits', INDEX, 'PARAMS_RAGGED_RANK'),
    params_dense_values: input.tensor('Tvalues'),
    indices: input.tensor('Tindices', INDEX),
  },
  attrs: { OUTPUT_RAGGED_RANK: attr.int(0, 254) },
  outputs: ['output_nested_splits[]', 'output_dense_values'],
  infer({ params_nested_splits: nested, params_dense_values: values, indices, OUTPUT_RAGGED_RANK: rank }) {
    checkNested(nested);
    if (indices.staticShape !== null)
      mergeDims(rank, nested.length + indices.rank - 1, "'OUTPUT_RAGGED_RANK' and the ragged rank of the result");
    const splits = Array.from({ length: rank }, (): TensorType => shaped(nested[0], [UNKNOWN_DIM]));
    return [splits, shaped(values, withRankAtLeast(values, 1, 'values')?.with(0, UNKNOWN_DIM) ?? null)];
  },
  expand({ params_nested_splits: nested, params_dense_values: values, indices }) {
    const dtype = nested[0].dtype as 'int64';
    const uniform = indices.shape
      .slice(1)
      .map((dim, axis) => prim.iota([sizeOf(indices.shape.slice(0, axis + 1)) + 1], 0, dtype).multiply(dim));
    let rows = prim.reshape(indices, [indices.size]);
    const ragged = nested.map((splits, level) => {
      checkSplits(splits, level + 1 < nested.length ? rowCount(nested[level + 1]) : values.shape[0]);
      const taken = takeRows(splits, rows);
      rows = taken.positions;
      return taken.splits;
    });
    return [[...uniform, ...ragged.slice(indices.rank === 0 ? 1 : 0)], prim.gather(values, rows)];
  },
});

const bound = input.tensor('T', ['bfloat16', 'float32', 'float64', 'int32', 'int64']);

function rangeCount(bounds: Readonly<Record<string, Tensor>>): number {
  const shapes = Object.entries(bounds).map(([name, each]) => withRankAtMost(each, 1, name));
  const lengths = shapes.filter((shape) => shape?.length !== 0).map((shape) => shape?.[0] ?? UNKNOWN_DIM);
  const merged = lengths.reduce((all, each) => mergeDims(all, each, 'the lengths of the bounds'), lengths[0] ?? 1);
  return shapes.includes(null) ? UNKNOWN_DIM : merged;
}

export const RaggedRange = defineOp('RaggedRange', {
  inputs: { starts: bound, limits: bound, deltas: bound },
  attrs: { Tsplits: attr.type(INDEX).or('int64') },
  outputs: ['rt_nested_splits', 'rt_dense_values'],
  infer({ starts, limits, deltas, Tsplits }) {
    const rows = rangeCount({ starts, limits, deltas });
    return [{ dtype: Tsplits, shape: [rows === UNKNOWN_DIM ? rows : rows + 1] }, shaped(starts, [UNKNOWN_DIM])];
  },
  expand({ Tsplits, ...bounds }) {
    const rows = rangeCount(bounds);
    const [starts, limits, deltas] = [bounds.starts, bounds.limits, bounds.deltas].map((each) =>
      prim.broadcast(each, [rows]),
    );
    prim.check(deltas.notEqual(0), 'each delta must be other than 0, got 0.');
    const [from, to, step] = [starts, limits, deltas].map((each) =>
      isInteger(each.dtype) ? prim.cast(each, 'int64') : each,
    );
    const steps = from
      .subtract(to)
      .floordiv(where(step.equal(0), 1, step))
      .negative()
      .maximum(0);
    const total = scalarOf(prim.cast(steps, 'float64').reduceSum());
    if (!(total < 2 ** (Tsplits === 'int32' ? 31 : 53)))
      throw invalidArgument(`the ranges' total length must fit ${Tsplits}, got ${total}.`);
    const splits = splitsOf(prim.cast(steps, Tsplits));
    const places = placesOf(splits, total);
    return [
      splits,
      prim
        .cast(places.columns, starts.dtype)
        .multiply(prim.gather(deltas, places.rows))
        .add(prim.gather(starts, places.rows)),
    ];
  },
});
