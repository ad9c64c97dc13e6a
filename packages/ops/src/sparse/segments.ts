// Reduces chosen rows of a table by sorted segments, as a bag of embeddings does.
import {
  FLOAT,
  INDEX,
  REAL,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  mergeDims,
  type AttrDef,
  type DType,
  type InputDef,
  type OpFunction,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import { sumPickedRows } from '../base/sparse-product.ts';
import { unsortedSegmentSum } from '../math/segments.ts';

type Names = 'data' | 'indices' | 'segment_ids';
type SegmentOp<Extra extends string> = OpFunction<
  Record<Names | Extra, InputDef<false>>,
  { sparse_gradient: AttrDef<boolean, true> },
  ['output']
>;

function segmentsType({ data, indices, segment_ids }: Record<Names, Tensor>, count: number | undefined): TensorType {
  mergeDims(
    withRank(indices, 1, 'indices')[0],
    withRank(segment_ids, 1, 'segment_ids')[0],
    'the numbers of indices and of segment ids',
  );
  if ((count ?? 0) < 0) throw invalidArgument(`'num_segments' must not be negative, got ${count}.`);
  return shaped(data, withRankAtLeast(data, 1, 'data')?.with(0, count ?? UNKNOWN_DIM) ?? null);
}

/** The op that takes a number of segments, and the one that finds it from the last id. */
function defineSegments(
  name: string,
  dtypes: readonly DType[],
  divisorOf?: (sizes: Tensor) => Tensor,
): [SegmentOp<'num_segments'>, SegmentOp<never>] {
  const inputs = {
    data: input.tensor('T', dtypes),
    indices: input.tensor('Tidx', INDEX),
    segment_ids: input.tensor('Tsegmentids', INDEX),
  };
  const attrs = { sparse_gradient: attr.bool().or(false) };
  const counted = defineOp(`${name}WithNumSegments`, {
    inputs: { ...inputs, num_segments: input.value('Tnumsegments') },
    attrs,
    infer: (args) => segmentsType(args, knownScalar(args.num_segments, 'num_segments')),
    expand({ data, indices, segment_ids: ids, num_segments }) {
      const previous = prim.sliceAxis(prim.pad(ids, [1], [0]), 0, 0, ids.size);
      prim.check(ids.greaterEqual(previous), "'segment_ids' must be sorted and not negative, got others.");
      const count = scalarOf(num_segments);
      if (divisorOf === undefined) return sumPickedRows(data, indices, ids, count);
      const sizes = unsortedSegmentSum(prim.full(ids.shape, 1, 'int32'), ids, count).maximum(1);
      const aligned = prim.reshape(sizes, data.shape.map(() => 1).with(0, count));
      return inFullPrecision([data], (wide) =>
        sumPickedRows(wide, indices, ids, count).divide(divisorOf(prim.cast(aligned, wide.dtype))),
      );
    },
  });
  const uncounted = defineOp(name, {
    inputs,
    attrs,
    infer: (args) => segmentsType(args, undefined),
    expand({ segment_ids: ids, ...args }) {
      const last = ids.size === 0 ? -1 : scalarOf(prim.sliceAxis(ids, 0, ids.size - 1, 1));
      return counted({ ...args, segment_ids: ids, num_segments: Math.max(last + 1, 0) });
    },
  });
  return [counted, uncounted];
}

export const [SparseSegmentSumWithNumSegments, SparseSegmentSum] = defineSegments('SparseSegmentSum', REAL);
export const [SparseSegmentMeanWithNumSegments, SparseSegmentMean] = defineSegments(
  'SparseSegmentMean',
  FLOAT,
  (sizes) => sizes,
);
export const [SparseSegmentSqrtNWithNumSegments, SparseSegmentSqrtN] = defineSegments(
  'SparseSegmentSqrtN',
  FLOAT,
  (sizes) => sizes.sqrt(),
);

type SegmentFunction = (
  data: TensorLike,
  indices: TensorLike,
  segmentIds: TensorLike,
  options?: { readonly numSegments?: TensorLike },
) => Tensor;

function segmentFunction(
  name: string,
  counted: SegmentOp<'num_segments'>,
  uncounted: SegmentOp<never>,
): SegmentFunction {
  return (data, indices, segmentIds, options) => {
    const { numSegments } = checkOptions(name, options, ['numSegments']);
    const args = { data, indices, segment_ids: segmentIds };
    return numSegments === undefined ? uncounted(args) : counted({ ...args, num_segments: numSegments });
  };
}

/** Row `i` is the sum of the rows of `data` at those `indices` whose segment id is `i`. The ids must be sorted. */
export const segmentSum = segmentFunction('segmentSum', SparseSegmentSumWithNumSegments, SparseSegmentSum);
/** As `sparse.segmentSum`, with means. */
export const segmentMean = segmentFunction('segmentMean', SparseSegmentMeanWithNumSegments, SparseSegmentMean);
/** `sparse.segmentSum` divided by the square root of each segment's size. */
export const segmentSqrtN = segmentFunction('segmentSqrtN', SparseSegmentSqrtNWithNumSegments, SparseSegmentSqrtN);
