// The functions that TensorFlow has directly under `tf`.
export { batchToSpace, spaceToBatch } from './array/blocks.ts';
export { bitcast, cast, saturateCast } from './array/cast.ts';
export { fill, oneHot, ones, onesLike, range, zeros, zerosLike } from './array/creation.ts';
export { gatherNd } from './array/gather-nd.ts';
export { gather } from './array/gather.ts';
export { IndexedSlices } from './array/indexed-slices.ts';
export { broadcastDynamicShape, shapeN, unravelIndex } from './array/indices.ts';
export { concat, stack } from './array/joining.ts';
export { pad } from './array/padding.ts';
export { dynamicPartition, dynamicStitch } from './array/partitions.ts';
export { reverse, reverseSequence, roll } from './array/reordering.ts';
export { meshgrid, repeat, tile } from './array/repeating.ts';
export {
  scatterNd,
  tensorScatterNdAdd,
  tensorScatterNdMax,
  tensorScatterNdMin,
  tensorScatterNdSub,
  tensorScatterNdUpdate,
} from './array/scatter.ts';
export { booleanMask, sequenceMask, where } from './array/selection.ts';
export { unique, uniqueWithCounts } from './array/sets.ts';
export {
  broadcastTo,
  ensureShape,
  expandDims,
  identity,
  identityN,
  rank,
  reshape,
  shape,
  size,
  squeeze,
  stopGradient,
  transpose,
} from './array/shape.ts';
export { slice } from './array/slicing.ts';
export { linspace } from './array/spacing.ts';
export { split, unstack } from './array/splitting.ts';
export { stridedSlice } from './array/strided-slice.ts';
export type { Subscript } from './array/subscripts.ts';
export { eye } from './linalg/diagonals.ts';
export { einsum, tensordot } from './linalg/einsum.ts';
export { matmul } from './linalg/matmul.ts';
export { norm } from './linalg/norm.ts';
export { add, addN, divide, multiply, pow, subtract, truncatediv, truncatemod } from './math/arithmetic.ts';
export {
  clipByValue,
  equal,
  greater,
  greaterEqual,
  less,
  lessEqual,
  logicalAnd,
  logicalNot,
  logicalOr,
  maximum,
  minimum,
  notEqual,
} from './math/comparison.ts';
export { complex } from './math/complex.ts';
export { histogramFixedWidth } from './math/counting.ts';
export { clipByGlobalNorm, clipByNorm, scalarMul } from './math/formulas.ts';
export {
  argmax,
  argmin,
  reduceAll,
  reduceAny,
  reduceLogsumexp,
  reduceMax,
  reduceMean,
  reduceMin,
  reduceProd,
  reduceSum,
} from './math/reduction.ts';
export { cumsum } from './math/scans.ts';
export { searchsorted } from './math/searching.ts';
export { argsort, sort } from './math/sorting.ts';
export { acos, acosh, asin, asinh, atan, atan2, atanh, cos, cosh, sin, sinh, tan, tanh } from './math/trigonometry.ts';
export { abs, ceil, exp, floor, log, negative, round, rsqrt, sigmoid, sign, sqrt, square } from './math/unary.ts';
export { conv2d } from './nn/convolution-functions.ts';
export { print } from './control/effects.ts';
export { callFunction, case, cond, switchCase, whileLoop } from './control/flow.ts';
export { foldl, foldr, mapFn, scan } from './control/folds.ts';
export { TensorArray } from './control/tensor-array.ts';
export { RaggedTensor } from './ragged/ragged-tensor.ts';
export { SparseTensor } from './sparse/sparse-tensor.ts';
export { asString } from './strings/conversion.ts';
