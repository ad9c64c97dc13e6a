import { each } from './each.ts';
import { complex, fixed, floats, ints, longs, separated, uniform } from './inputs.ts';

const parts = (
  names,
  indices = [
    [0, 1],
    [0, 2],
    [2, 0],
    [2, 2],
  ],
) => {
  const [a, b, c] = names.split(' ');
  return { [a]: longs(indices), [b]: separated([indices.length]), [c]: longs([3, 3]) };
};
const bags = { data: uniform([4, 2]), indices: ints([3, 0, 3, 1]), segment_ids: ints([0, 0, 2, 2]) };
const splits = [longs([0, 2, 3]), longs([0, 1, 1, 4])];

export default {
  _TakeRuns: [false, true].map((advance) => ({
    source: uniform([4, 2]),
    starts: ints([1, 0, 2]),
    lengths: ints([3, 0, 2]),
    count: 5,
    advance,
  })),
  SparseToDense: [{ ...parts('sparse_indices sparse_values output_shape'), default_value: floats(0.5) }],
  SparseReorder: [
    parts('input_indices input_values input_shape', [
      [2, 0],
      [0, 1],
      [1, 1],
    ]),
  ],
  SparseSlice: [{ ...parts('indices values shape'), start: longs([0, 1]), size: longs([3, 2]) }],
  SparseConcat: [
    {
      indices: [
        longs([[1, 0]]),
        longs([
          [0, 0],
          [1, 0],
        ]),
      ],
      values: [uniform([1]), uniform([2])],
      shapes: [longs([2, 1]), longs([2, 1])],
      concat_dim: 1,
    },
  ],
  SparseFillEmptyRows: [{ ...parts('indices values dense_shape'), default_value: floats(2) }],
  SparseTensorDenseMatMul: [
    { ...parts('a_indices a_values a_shape'), b: uniform([3, 2]) },
    {
      ...parts('a_indices a_values a_shape'),
      a_values: complex([4]),
      b: complex([2, 3]),
      adjoint_a: true,
      adjoint_b: true,
    },
  ],
  SparseAdd: [
    {
      ...parts('a_indices a_values a_shape'),
      ...parts('b_indices b_values b_shape', [
        [0, 2],
        [1, 1],
      ]),
      thresh: fixed(floats(0)),
    },
  ],
  SparseTensorDenseAdd: [{ ...parts('a_indices a_values a_shape'), b: uniform([3, 3]) }],
  SparseDenseCwiseMul: [[3], [3, 1]].map((shape) => ({
    ...parts('sp_indices sp_values sp_shape'),
    dense: uniform(shape),
  })),
  SparseSoftmax: [
    [3, 3],
    [900, 3],
  ].map((shape) => ({ ...parts('sp_indices sp_values sp_shape'), sp_shape: longs(shape) })),
  ...each('SparseReduceSum SparseReduceMax', [
    { ...parts('input_indices input_values input_shape'), reduction_axes: [1] },
  ]),
  ...each('SparseSegmentSum SparseSegmentMean SparseSegmentSqrtN', [bags]),
  ...each('SparseSegmentSumWithNumSegments SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments', [
    { ...bags, num_segments: 4 },
  ]),

  RaggedTensorToSparse: [{ rt_nested_splits: splits, rt_dense_values: uniform([4, 2]) }],
  RaggedTensorToTensor: [-1, [2, 1, 4, 3]].map((shape) => ({
    ...{ shape, values: uniform([4, 2]), default_value: floats(3) },
    ...{ row_partition_tensors: splits, row_partition_types: ['ROW_SPLITS', 'ROW_SPLITS'] },
  })),
  RaggedGather: [
    {
      params_nested_splits: splits,
      params_dense_values: uniform([4]),
      indices: ints([1, 0, 1]),
      OUTPUT_RAGGED_RANK: 2,
    },
  ],
  RaggedRange: [{ starts: floats([0.1, 1.2]), limits: floats([2.5, 3.6]), deltas: floats(1) }],
};
