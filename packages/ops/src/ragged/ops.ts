import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  broadcastShapes,
  constant,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  sizeOf,
  unknownDims,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import { splitsOf } from '../array/runs.ts';
import { where } from '../array/selection.ts';
import * as prim from '../base/primitives.ts';
import { knownScalar, numbersOf, scalarOf, shapeFrom, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import {
  checkSplits,
  coordinatesOf,
  countInside,
  lengthsOf,
  longestRow,
  paddedRows,
  rowCount,
  rowIdsOf,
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

/** The part of RaggedTensorToTensor that is one plan, once the shape is known. */
const paddedTo = defineOp('_PaddedTo', {
  inputs: {
    shape: input.value('int64'),
    values: input.tensor('T'),
    default_value: input.tensor('T'),
    nested: input.list('Tsplits', INDEX),
  },
  infer: ({ shape, values }) => shaped(values, shapeFrom(shape, 'shape')),
  expand({ shape, values, default_value, nested }) {
    const dims = numbersOf(shape);
    const blank = prim.broadcast(default_value, dims.slice(nested.length + 1));
    // Each level pads the numbers of the rows inside it, with one past the last for a row that is missing.
    const padded = nested.reduce(
      (picks, splits, level) => {
        if (level + 1 === nested.length)
          return paddedRows(fitted(values, blank), splits, picks, dims[level + 1], blank);
        const rows = rowCount(nested[level + 1]);
        const missing = constant(rows, { dtype: 'int64' });
        return paddedRows(prim.iota([rows], 0, 'int64'), splits, picks, dims[level + 1], missing);
      },
      prim.iota([dims[0]], 0, 'int64'),
    );
    return prim.reshape(padded, dims);
  },
});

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
    const inner = dims.slice(nested.length + 1);
    if (broadcastShapes(default_value.shape, inner).join() !== inner.join()) {
      throw invalidArgument(
        `the default must broadcast to ${formatShape(inner)}, got ${formatShape(default_value.shape)}.`,
      );
    }
    return paddedTo({ shape: dims, values, default_value, nested });
  },
});

/** Where some rows start, and the splits that they have once taken in order. */
const locateRows = defineOp('_LocateRows', {
  inputs: { splits: splitsInput, count: input.value('Tcount'), rows: input.tensor('Tindices', INDEX) },
  outputs: ['starts', 'taken', 'total'],
  infer: ({ splits, rows }) => [shaped(splits, rows.shape), shaped(splits, [rows.size + 1]), shaped(splits, [])],
  expand({ splits, count, rows }) {
    checkSplits(splits, scalarOf(count));
    const taken = splitsOf(prim.gather(lengthsOf(splits), rows));
    const starts = prim.gather(prim.sliceAxis(splits, 0, 0, rowCount(splits)), rows);
    return [starts, taken, prim.reshape(prim.sliceAxis(taken, 0, rows.size, 1), [])];
  },
});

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
    let picked = prim.reshape(indices, [indices.size]);
    // Each level picks the numbers of the rows inside it, and the last picks the values.
    const ragged = nested.map((splits, level) => {
      const count = countInside(nested, level, values.shape[0]);
      const [starts, taken, total] = locateRows({ splits, count, rows: picked });
      const source = level + 1 < nested.length ? prim.iota([count], 0, dtype) : values;
      picked = prim.gatherRuns(source, { starts, advances: true, splits: taken }, scalarOf(total));
      return taken;
    });
    return [[...uniform, ...ragged.slice(indices.rank === 0 ? 1 : 0)], picked];
  },
});
