import {
  checkOptions,
  constant as denseConstant,
  describeValue,
  invalidArgument,
  isTypedArray,
  normalizeAxis,
  toTensor,
  type DType,
  type Tensor,
  type TensorLike,
  type TensorValue,
} from '@tensorloom/core';
import * as array from '../array/index.ts';
import { _TakeRuns } from '../array/runs.ts';
import { asLongs } from '../base/longs.ts';
import { assertEqual } from '../debugging/assertions.ts';
import * as math from '../math/index.ts';
import { RaggedGather, _RowIds } from './ops.ts';
import { RaggedTensor, lengthOf, type RaggedValues, type RowCountOptions } from './ragged-tensor.ts';
import { RaggedRange } from './range.ts';

function checked(x: RaggedTensor, caller: string): RaggedTensor {
  if (x instanceof RaggedTensor) return x;
  throw invalidArgument(
    `the input must be a RaggedTensor, got ${describeValue(x)}. Use RaggedTensor.fromTensor.`,
    caller,
  );
}

const isList = (item: unknown): item is readonly TensorValue[] => Array.isArray(item) || isTypedArray(item);

/** Makes a ragged tensor from nested arrays. By default every dimension after the first is ragged. */
export function constant(
  rows: readonly TensorValue[],
  options?: { readonly dtype?: DType; readonly raggedRank?: number },
): RaggedTensor {
  const { dtype, raggedRank = Infinity } = checkOptions('ragged.constant', options, ['dtype', 'raggedRank']);
  const build = (items: readonly TensorValue[], depth: number): RaggedTensor | Tensor => {
    if (depth > 0 && (depth >= raggedRank || !items.some(isList))) return denseConstant(items, { dtype });
    if (!Array.isArray(items) || !items.every(isList)) {
      throw invalidArgument(
        `every value must be nested equally deep in rows, got others at depth ${depth + 1}.`,
        'ragged.constant',
      );
    }
    return RaggedTensor.fromRowLengths(
      build(
        items.flatMap((row) => [...row]),
        depth + 1,
      ),
      items.map(({ length }) => length),
    );
  };
  return build(rows, 0) as RaggedTensor;
}

/** A row for each range. With one bound, they start from 0. Whole numbers give int32. */
export function range(
  starts: TensorLike,
  limits?: TensorLike,
  options?: { readonly deltas?: TensorLike; readonly dtype?: DType },
): RaggedTensor {
  const given = checkOptions('ragged.range', options, ['deltas', 'dtype']);
  const bounds = [...(limits === undefined ? [0, starts] : [starts, limits]), given.deltas ?? 1];
  const whole = (bounds as unknown[]).flat().every((each) => typeof each !== 'number' || Number.isInteger(each));
  const typed = bounds.find((each) => typeof each === 'object' && !Array.isArray(each));
  const dtype = given.dtype ?? (typed === undefined ? (whole ? 'int32' : 'float32') : toTensor(typed).dtype);
  const [first, last, deltas] = bounds.map((each) => toTensor(each, dtype).cast(dtype));
  const [splits, values] = RaggedRange({ starts: first, limits: last, deltas });
  return RaggedTensor.fromRowSplits(values, splits);
}

/** The rows at `indices`. One index gives one row, which is dense if no ragged dimension is left. */
export function gather(x: RaggedTensor, indices: TensorLike): RaggedTensor | Tensor {
  const [{ nestedRowSplits, flatValues }, positions] = [checked(x, 'ragged.gather'), toTensor(indices, 'int32')];
  const [splits, values] = RaggedGather({
    params_nested_splits: nestedRowSplits,
    params_dense_values: flatValues,
    indices: positions,
    OUTPUT_RAGGED_RANK: nestedRowSplits.length + positions.rank - 1,
  });
  return RaggedTensor.fromNestedRowSplits(values, splits);
}

const take = (values: Tensor | RaggedTensor, indices: Tensor): RaggedValues =>
  values instanceof RaggedTensor ? gather(values, indices) : values.gather(indices);

/** Applies `fn` to the flat values of some ragged tensors, which must all have the same rows. */
export function mapFlatValues(
  fn: (...values: Tensor[]) => Tensor,
  first: RaggedTensor,
  ...others: RaggedTensor[]
): RaggedTensor {
  const splits = checked(first, 'ragged.mapFlatValues').nestedRowSplits;
  for (const other of others) {
    if (checked(other, 'ragged.mapFlatValues').raggedRank !== splits.length) {
      throw invalidArgument(
        `ragged ranks must match, got ${splits.length} and ${other.raggedRank}.`,
        'ragged.mapFlatValues',
      );
    }
    other.nestedRowSplits.forEach((own, level) => assertEqual(own, splits[level], { message: 'the rows must match' }));
  }
  return first.withFlatValues(fn(first.flatValues, ...others.map(({ flatValues }) => flatValues)));
}

/** Keeps the rows that a vector of flags picks, or the values that a ragged mask with the same rows picks. */
export function booleanMask(x: RaggedTensor, mask: RaggedValues): RaggedTensor {
  const picked = (flags: TensorLike, among: Tensor | RaggedTensor): Tensor =>
    array.booleanMask(array.range(lengthOf(among)), flags);
  if (!(mask instanceof RaggedTensor)) return gather(checked(x, 'ragged.booleanMask'), picked(mask, x)) as RaggedTensor;
  assertEqual(mask.rowSplits, checked(x, 'ragged.booleanMask').rowSplits, {
    message: 'the mask must have the same rows',
  });
  if (mask.values instanceof RaggedTensor) return x.withValues(booleanMask(x.values as RaggedTensor, mask.values));
  const kept = picked(mask.values, x.values);
  return RaggedTensor.fromValueRowids(take(x.values, kept), x.valueRowids().gather(kept), { nrows: x.nrows() });
}

function joinValues(parts: readonly (Tensor | RaggedTensor)[], axis: number): RaggedValues {
  return parts[0] instanceof RaggedTensor
    ? concat(parts as RaggedTensor[], axis)
    : array.concat(parts as Tensor[], axis);
}

/** Row `i` of the result is row `i` of each input in turn. */
function joinRows(inputs: readonly RaggedTensor[]): RaggedTensor {
  const parts = inputs.map(({ values }) => values);
  const joined = joinValues(parts, 0) as Tensor | RaggedTensor;
  const offsets = math.cumsum(array.stack(parts.map(lengthOf)), { exclusive: true });
  const splits = array.stack(
    inputs.map(({ rowSplits }) => rowSplits),
    { axis: 1 },
  );
  const [firsts, ends] = [splits.get(':-1'), splits.get('1:')];
  const [starts, lengths] = [firsts.add(offsets), ends.subtract(firsts)].map((each) => each.reshape([-1]));
  const runs = { starts, lengths, count: lengthOf(joined), advance: true };
  const values =
    joined instanceof RaggedTensor
      ? gather(joined, _TakeRuns({ source: array.range(runs.count), ...runs }))
      : _TakeRuns({ source: joined, ...runs });
  return RaggedTensor.fromRowSplits(values, splits.reduceSum({ axis: 1 }));
}

/** Joins ragged tensors of one rank along an axis. */
export function concat(inputs: readonly RaggedTensor[], axis: number): RaggedTensor {
  const first = checked(inputs[0], 'ragged.concat');
  const [position, values] = [
    normalizeAxis(axis, first.shape.length),
    inputs.map((each) => checked(each, 'ragged.concat').values),
  ];
  if (position === 0)
    return RaggedTensor.fromRowLengths(
      joinValues(values, 0),
      array.concat(
        inputs.map((each) => each.rowLengths()),
        0,
      ),
    );
  const shared = (each: RaggedTensor): Tensor => (position === 1 ? each.nrows() : each.rowSplits);
  for (const each of inputs)
    assertEqual(shared(each), shared(first), { message: `the tensors must match before axis ${position}` });
  if (position > 1) return first.withValues(joinValues(values, position - 1));
  return joinRows(inputs);
}

/** Makes each tensor a row. They may differ in their first dimension. */
export function stack(rows: readonly RaggedValues[]): RaggedTensor {
  const parts = rows.map((row) => (row instanceof RaggedTensor ? row : toTensor(row)));
  return RaggedTensor.fromRowLengths(joinValues(parts, 0), array.stack(parts.map(lengthOf)));
}

type Reduce = (x: RaggedTensor, options?: { readonly axis?: number }) => Tensor | RaggedTensor;

function reductionFunction(
  name: string,
  dense: typeof math.reduceSum,
  segments: typeof math.unsortedSegmentSum,
): Reduce {
  const along = (x: RaggedTensor, axis: number): Tensor | RaggedTensor => {
    const { values } = x;
    if (axis > 1)
      return x.withValues(values instanceof RaggedTensor ? along(values, axis - 1) : dense(values, { axis: axis - 1 }));
    if (values instanceof RaggedTensor) {
      throw invalidArgument(
        `the axis must have no ragged one inside it besides the next, got one with ${x.raggedRank}.`,
        name,
      );
    }
    if (axis === 1) return segments(values, x.valueRowids(), x.nrows());
    const columns = array.range(lengthOf(values)).subtract(x.rowSplits.gather(x.valueRowids()));
    return segments(values, columns, x.boundingShape().gather(1));
  };
  return (x, options) => {
    const { axis } = checkOptions(name, options, ['axis']);
    return axis === undefined
      ? dense(checked(x, name).flatValues)
      : along(x, normalizeAxis(axis, checked(x, name).shape.length));
  };
}

/** The sum of all the values, or along one axis. */
export const reduceSum = reductionFunction('ragged.reduceSum', math.reduceSum, math.unsortedSegmentSum);
/** The product of all the values, or along one axis. */
export const reduceProd = reductionFunction('ragged.reduceProd', math.reduceProd, math.unsortedSegmentProd);
/** The greatest of all the values, or along one axis. An empty row gives the dtype's least finite value. */
export const reduceMax = reductionFunction('ragged.reduceMax', math.reduceMax, math.unsortedSegmentMax);
/** The least of all the values, or along one axis. An empty row gives the dtype's greatest finite value. */
export const reduceMin = reductionFunction('ragged.reduceMin', math.reduceMin, math.unsortedSegmentMin);
/** The mean of all the values, or along one axis. An empty row gives NaN. */
export const reduceMean = reductionFunction('ragged.reduceMean', math.reduceMean, (values, ids, count) =>
  math.unsortedSegmentSum(values, ids, count).divide(math.unsortedSegmentSum(array.onesLike(values), ids, count)),
);

/** The row of each value. */
export function rowSplitsToSegmentIds(rowSplits: TensorLike): Tensor {
  const splits = asLongs(rowSplits);
  return _RowIds({ splits, count: splits.get(-1) });
}

/** The row splits that sorted row ids stand for. */
export function segmentIdsToRowSplits(segmentIds: TensorLike, options?: RowCountOptions): Tensor {
  return RaggedTensor.fromValueRowids(asLongs(segmentIds), segmentIds, options).rowSplits;
}
