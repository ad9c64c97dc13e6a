import * as tf from 'tensorloom';
import { each } from './each.ts';
import { NO_GRADIENT, complex, floats, ints, separated, uniform } from './inputs.ts';

const stepped = { begin: [1, 3], end: [3, 0], strides: [1, -2] };
const paddings = [
  [1, 0],
  [2, 1],
];
const coordinates = ints([
  [0, 1],
  [2, 0],
  [0, 1],
]);
const mask = tf.constant([true, false, true]);
const mirrored = (shape) => ['REFLECT', 'SYMMETRIC'].map((mode) => ({ input: uniform(shape), paddings, mode }));

export default {
  ...each('StopGradient ZerosLike OnesLike Bitcast OneHot Range LinSpace Shape ShapeN Size Rank Where', NO_GRADIENT),
  // A variable is no input that the checker can move. The tests of the ops cover the gradient of reading its rows.
  ...each('ResourceScatterUpdate ResourceScatterAdd ResourceScatterSub', NO_GRADIENT),
  ...each('ResourceScatterMul ResourceScatterMin ResourceScatterMax', NO_GRADIENT),

  ...each('Identity Snapshot Squeeze', [{ input: uniform([2, 1]) }]),
  IdentityN: [{ input: [uniform([2]), complex([2])] }],
  EnsureShape: [{ input: uniform([2]), shape: [-1] }],
  CheckNumerics: [{ tensor: uniform([2]), message: 'x' }],
  Cast: [
    { x: uniform([2]), DstT: 'complex128' },
    { x: complex([2]), DstT: 'float64' },
  ],
  Fill: [{ dims: [2, 2], value: uniform([]) }],
  Reshape: [{ tensor: uniform([2, 3]), shape: [-1] }],
  ExpandDims: [{ input: uniform([2]), dim: 0 }],
  ...each('Transpose ConjugateTranspose', [{ x: complex([2, 1, 3]), perm: [2, 0, 1] }]),
  BroadcastTo: [{ input: uniform([2, 1]), shape: [2, 2, 3] }],
  Tile: [{ input: uniform([2, 2]), multiples: [2, 3] }],

  Slice: [
    { input: uniform([3, 4]), begin: [1, 1], size: [-1, 2] },
    { input: uniform([3, 4]), begin: [1, 1], size: [1, 2] },
  ],
  StridedSlice: [
    { input: uniform([3, 4]), ...stepped },
    { input: uniform([3, 2]), begin: [-1], end: [0], strides: [1], shrink_axis_mask: 1 },
  ],
  StridedSliceGrad: [{ shape: [3, 4], dy: uniform([2, 2]), ...stepped }],
  TensorStridedSliceUpdate: [{ input: uniform([3, 4]), value: uniform([2]), ...stepped }],
  ConcatV2: [{ values: [uniform([2, 1]), uniform([2, 2])], axis: 1 }],
  Pack: [{ values: [uniform([2]), uniform([2])], axis: 1 }],
  Unpack: [{ value: uniform([2, 3]), num: 3, axis: -1 }],
  Split: [{ value: uniform([2, 4]), split_dim: 1, num_split: 2 }],
  SplitV: [{ value: uniform([5]), size_splits: [2, 0, -1], split_dim: 0, num_split: 3 }],

  Pad: [{ input: uniform([2, 3]), paddings }],
  PadV2: [{ input: uniform([2, 3]), paddings, constant_values: uniform([]) }],
  MirrorPad: mirrored([2, 3]),
  MirrorPadGrad: mirrored([3, 6]),
  ReverseV2: [{ tensor: uniform([2, 3]), axis: [0, 1] }],
  ReverseSequence: [{ input: uniform([3, 2]), seq_lengths: [3, 2], seq_dim: 0, batch_dim: 1 }],
  Roll: [{ input: uniform([2, 3]), shift: [1, -1], axis: [0, 1] }],
  SpaceToBatchND: [{ input: uniform([1, 3, 1, 1]), block_shape: [2, 2], paddings }],
  BatchToSpaceND: [{ input: uniform([4, 1, 2, 1]), block_shape: [2, 2], crops: paddings }],
  ...each('SpaceToDepth DepthToSpace', [{ input: uniform([1, 2, 2, 4]), block_size: 2 }]),

  Select: [{ condition: mask, t: uniform([3, 2]), e: uniform([3, 2]) }],
  SelectV2: [{ condition: mask, t: uniform([2, 1]), e: uniform([3]) }],
  DynamicPartition: [{ data: uniform([4, 2]), partitions: [1, 0, 1, 1], num_partitions: 2 }],
  DynamicStitch: [{ indices: [ints([2, 0]), ints([1, 2])], data: [uniform([2, 2]), uniform([2, 2])] }],
  ...each('Unique UniqueWithCounts', [{ x: separated([4]) }]),
  ...each('UniqueV2 UniqueWithCountsV2', [{ x: separated([2, 3]), axis: [1] }]),
  ListDiff: [{ x: separated([4]), y: floats([5]) }],

  Gather: [{ params: uniform([3, 2]), indices: coordinates }],
  GatherV2: [
    { params: uniform([3, 2]), indices: coordinates, axis: 0 },
    { params: uniform([3, 3]), indices: coordinates, axis: 1, batch_dims: 1 },
  ],
  GatherNd: [{ params: uniform([3, 2, 2]), indices: coordinates }],
  ScatterNd: [{ indices: coordinates, updates: uniform([3]), shape: [3, 2] }],
  ...each('TensorScatterUpdate TensorScatterAdd TensorScatterSub TensorScatterMax TensorScatterMin', [
    { tensor: separated([3, 2]), indices: coordinates, updates: floats([1, 0, -1]) },
  ]),

  ...each('Diag MatrixDiag', [{ diagonal: uniform([2, 2]) }]),
  ...each('DiagPart MatrixDiagPart', [{ input: uniform([3, 3]) }]),
  MatrixSetDiag: [{ input: uniform([2, 3]), diagonal: uniform([2]) }],
  MatrixDiagV3: [
    { diagonal: uniform([2]), k: -1, num_rows: -1, num_cols: -1, padding_value: uniform([]) },
    { diagonal: uniform([3, 2]), k: [-1, 1], num_rows: 2, num_cols: 3, padding_value: uniform([]) },
  ],
  MatrixDiagPartV3: [{ input: uniform([2, 3]), k: [-1, 1], padding_value: uniform([]) }],
  MatrixSetDiagV3: [{ input: uniform([2, 3]), diagonal: uniform([3, 2]), k: [-1, 1] }],
  MatrixBandPart: [{ input: uniform([3, 3]), num_lower: 1, num_upper: 0 }],
  Cross: [{ a: uniform([2, 3]), b: uniform([2, 3]) }],
};
