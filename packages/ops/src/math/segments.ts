import {
  INDEX,
  NUMERIC,
  REAL,
  UNKNOWN_DIM,
  constant,
  defineOp,
  input,
  invalidArgument,
  isFloat,
  isInteger,
  toTensor,
  type DType,
  type InputDef,
  type OpFunction,
  type Reduction,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { dimsOf, integers, vectorOf } from '../array/dimensions.ts';
import { ones } from '../array/creation.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import { finiteRange } from '../base/limits.ts';
import * as prim from '../base/primitives.ts';
import { itemShape, rowsFor } from '../base/rows.ts';
import { knownScalar, scalarOf, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import { sumPickedRows } from '../base/sparse-product.ts';

type SegmentOp<Name extends string> = OpFunction<
  Record<'data' | 'segment_ids' | Name, InputDef<false>>,
  Record<never, never>,
  ['output']
>;

function emptySegment(combine: Reduction, dtype: DType): number | bigint {
  if (combine === 'sum' || combine === 'product') return combine === 'sum' ? 0 : 1;
  return finiteRange(dtype)[combine === 'max' ? 0 : 1];
}

function combineSegments(data: Tensor, ids: Tensor, count: number, combine: Reduction, start?: number): Tensor {
  const rows = rowsFor(data, ids);
  const base = prim.full(rows.shape.with(0, count), start ?? emptySegment(combine, data.dtype), data.dtype);
  return prim.scatter(base, rowsFor(ids, ids), rows, combine, { skipNegative: true });
}

function defineUnsorted(name: string, dtypes: readonly DType[], combine: Reduction): SegmentOp<'num_segments'> {
  return defineOp(name, {
    inputs: {
      data: input.tensor('T', dtypes),
      segment_ids: input.tensor('Tindices', ['int16', ...INDEX]),
      num_segments: input.value('Tnumsegments'),
    },
    infer({ data, segment_ids, num_segments }) {
      const count = knownScalar(num_segments, 'num_segments');
      if ((count ?? 0) < 0) throw invalidArgument(`'num_segments' must not be negative, got ${count}.`);
      const item = itemShape(data, segment_ids, 'segment_ids');
      return shaped(data, item && [count ?? UNKNOWN_DIM, ...item]);
    },
    expand: ({ data, segment_ids, num_segments }) =>
      combineSegments(data, segment_ids, scalarOf(num_segments), combine),
  });
}

type UnsortedFunction = (data: TensorLike, segmentIds: TensorLike, numSegments: TensorLike) => Tensor;

function unsortedFunction(op: SegmentOp<'num_segments'>): UnsortedFunction {
  return (data, segmentIds, numSegments) => op({ data, segment_ids: segmentIds, num_segments: numSegments });
}

export const UnsortedSegmentSum = defineUnsorted('UnsortedSegmentSum', NUMERIC, 'sum');
/** Row `i` is the sum of the slices of `data` whose id is `i`. A slice with a negative id is left out. */
export const unsortedSegmentSum = unsortedFunction(UnsortedSegmentSum);

export const UnsortedSegmentProd = defineUnsorted('UnsortedSegmentProd', NUMERIC, 'product');
/** As `unsortedSegmentSum`, with products. An empty segment gives 1. */
export const unsortedSegmentProd = unsortedFunction(UnsortedSegmentProd);

export const UnsortedSegmentMax = defineUnsorted('UnsortedSegmentMax', REAL, 'max');
/** As `unsortedSegmentSum`, with maxima. An empty segment gives the dtype's least finite value. */
export const unsortedSegmentMax = unsortedFunction(UnsortedSegmentMax);

export const UnsortedSegmentMin = defineUnsorted('UnsortedSegmentMin', REAL, 'min');
/** As `unsortedSegmentSum`, with minima. An empty segment gives the dtype's greatest finite value. */
export const unsortedSegmentMin = unsortedFunction(UnsortedSegmentMin);

/** How many slices each segment has, in a shape that broadcasts against the segments of `data`. */
function segmentSizes(data: Tensor, ids: Tensor, count: TensorLike): Tensor {
  const each = ones(vectorOf([...dimsOf(ids), ...data.shape.slice(ids.rank).fill(1)]), { dtype: 'int32' });
  return unsortedSegmentSum(each, ids, count);
}

function scaledSums(scale: (sizes: Tensor) => Tensor): UnsortedFunction {
  return (data, segmentIds, count) =>
    inFullPrecision([toTensor(data)], (wide) => {
      const sizes = segmentSizes(wide, integers(segmentIds), count).maximum(1);
      return unsortedSegmentSum(wide, segmentIds, count).divide(scale(sizes.cast(wide.dtype)));
    });
}

/** As `unsortedSegmentSum`, with means. An empty segment gives 0. */
export const unsortedSegmentMean = scaledSums((sizes) => sizes);
/** `unsortedSegmentSum` divided by the square root of each segment's size. */
export const unsortedSegmentSqrtN = scaledSums((sizes) => sizes.sqrt());

/** The number of segments that sorted ids speak of. */
const countSegments = defineOp('_CountSegments', {
  inputs: { ids: input.tensor('T', INDEX) },
  infer: () => ({ dtype: 'int64', shape: [] }),
  host({ ids }) {
    const values = ids.dtype === 'int32' ? ids.data('int32') : ids.cast('float64').data('float64');
    let last = 0;
    for (let i = 0; i < values.length; last = values[i++]) {
      if (values[i] >= last) continue;
      throw invalidArgument(`'segment_ids' must be sorted and not negative, got ${values[i]} at position ${i}.`);
    }
    return constant(values.length === 0 ? 0 : last + 1, { dtype: 'int64' });
  },
});

type Combiner = (data: Tensor, ids: Tensor, count: number) => Tensor;

function defineSorted(name: string, dtypes: readonly DType[], combine: Combiner): SegmentOp<never> {
  return defineOp(name, {
    inputs: { data: input.tensor('T', dtypes), segment_ids: input.tensor('Tindices', INDEX) },
    infer({ data, segment_ids }) {
      withRank(segment_ids, 1, 'segment_ids');
      itemShape(data, segment_ids, 'segment_ids');
      return shaped(data, withRankAtLeast(data, 1, 'data')?.with(0, UNKNOWN_DIM) ?? null);
    },
    expand: ({ data, segment_ids: ids }) => combine(data, ids, scalarOf(countSegments({ ids }))),
  });
}

function sortedFunction(op: SegmentOp<never>): (data: TensorLike, segmentIds: TensorLike) => Tensor {
  return (data, segmentIds) => op({ data, segment_ids: segmentIds });
}

function extremeOrZero(combine: 'max' | 'min'): Combiner {
  return (data, ids, count) => {
    const infinite = isInteger(data.dtype) ? undefined : Infinity * (combine === 'max' ? -1 : 1);
    const extremes = combineSegments(data, ids, count, combine, infinite);
    return prim.apply('select', segmentSizes(data, ids, count).greater(0), extremes, 0);
  };
}

function segmentMeans(data: Tensor, ids: Tensor, count: number): Tensor {
  if (!isInteger(data.dtype)) return unsortedSegmentMean(data, ids, count);
  // The sum of narrow integers overflows long before their mean would.
  const wide = prim.cast(data, data.dtype === 'uint64' ? 'uint64' : 'int64');
  const sizes = prim.cast(segmentSizes(data, ids, count).maximum(1), wide.dtype);
  return prim.cast(prim.apply('divide', unsortedSegmentSum(wide, ids, count), sizes), data.dtype);
}

/** A product keeps each segment's sum in registers, where a scatter goes through memory for every row. */
const sumRowsInOrder = defineOp('_SumRowsInOrder', {
  inputs: { data: input.tensor('T'), ids: input.tensor('Tindices', INDEX), count: input.value('Tcount') },
  infer: ({ data, count }) => shaped(data, data.shape.with(0, scalarOf(count))),
  expand: ({ data, ids, count }) =>
    sumPickedRows(data, prim.iota(ids.shape, 0, ids.dtype as 'int32'), ids, scalarOf(count)),
});

function segmentSums(data: Tensor, ids: Tensor, count: number): Tensor {
  return isFloat(data.dtype) && data.rank > 1
    ? sumRowsInOrder({ data, ids, count })
    : unsortedSegmentSum(data, ids, count);
}

export const SegmentSum = defineSorted('SegmentSum', NUMERIC, segmentSums);
/** Row `i` is the sum of the rows of `data` whose id is `i`. The ids must be sorted. An empty segment gives 0. */
export const segmentSum = sortedFunction(SegmentSum);

export const SegmentProd = defineSorted('SegmentProd', NUMERIC, unsortedSegmentProd);
/** As `segmentSum`, with products. An empty segment gives 1. */
export const segmentProd = sortedFunction(SegmentProd);

export const SegmentMean = defineSorted('SegmentMean', NUMERIC, segmentMeans);
/** As `segmentSum`, with means. */
export const segmentMean = sortedFunction(SegmentMean);

export const SegmentMax = defineSorted('SegmentMax', REAL, extremeOrZero('max'));
/** As `segmentSum`, with maxima. */
export const segmentMax = sortedFunction(SegmentMax);

export const SegmentMin = defineSorted('SegmentMin', REAL, extremeOrZero('min'));
/** As `segmentSum`, with minima. */
export const segmentMin = sortedFunction(SegmentMin);
