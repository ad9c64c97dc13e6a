import { each } from './each.ts';
import { NO_GRADIENT, complex, floats, separated, uniform } from './inputs.ts';

const withZeros = floats([
  [2, 0, 3],
  [0, 0, -1],
  [1, 2, 3],
]);
const scans = (x) =>
  [false, true].flatMap((exclusive) => [false, true].map((reverse) => ({ x, axis: 1, exclusive, reverse })));
const finitePart = (op, args) => op(args).get(':', '1:-1');

export default {
  ...each('ArgMax ArgMin LowerBound UpperBound Bucketize HistogramFixedWidth', NO_GRADIENT),

  ...each('Sum Mean EuclideanNorm', [
    { input: uniform([2, 3, 2]), reduction_indices: [0, 2] },
    { input: complex([2, 2]), reduction_indices: 1, keep_dims: true },
  ]),
  Prod: [
    { input: withZeros, reduction_indices: 1 },
    { input: complex([2, 2]), reduction_indices: [0, 1] },
  ],
  ...each('Max Min', [{ input: separated([2, 3, 2]), reduction_indices: [0, 2] }]),

  Cumsum: scans(uniform([2, 3])),
  Cumprod: [...scans(withZeros), { x: complex([3]), axis: 0 }],
  CumulativeLogsumexp: scans(uniform([2, 4])).map((args) => ({ ...args, $: { call: finitePart } })),

  ...each('SegmentSum SegmentMean SegmentMax SegmentMin', [{ data: separated([4, 2]), segment_ids: [0, 0, 2, 2] }]),
  SegmentProd: [{ data: withZeros, segment_ids: [1, 1, 1] }],
  ...each('UnsortedSegmentSum UnsortedSegmentMax UnsortedSegmentMin', [
    { data: separated([4, 2]), segment_ids: [1, -1, 0, 1], num_segments: 2 },
  ]),
  UnsortedSegmentProd: [{ data: withZeros, segment_ids: [1, 1, -1], num_segments: 2 }],

  Bincount: [{ arr: [0, 2, 0, 5], size: 3, weights: uniform([4]) }],
  DenseBincount: [{ input: [0, 2, 0, 5], size: 3, weights: uniform([4]) }],
  TopKV2: [{ input: separated([2, 4]), k: 2 }],
  NthElement: [{ input: separated([2, 4]), n: 1 }],
};
