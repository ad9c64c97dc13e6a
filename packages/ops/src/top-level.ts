// The functions that TensorFlow has directly under `tf`.
export { cast } from './array/cast.ts';
export { fill, oneHot, ones, onesLike, range, zeros, zerosLike } from './array/creation.ts';
export { gather } from './array/gather.ts';
export { IndexedSlices } from './array/indexed-slices.ts';
export { concat, stack } from './array/joining.ts';
export { where } from './array/selection.ts';
export {
  broadcastTo,
  expandDims,
  identity,
  rank,
  reshape,
  shape,
  size,
  squeeze,
  stopGradient,
  transpose,
} from './array/shape.ts';
export { slice } from './array/slicing.ts';
export { matmul } from './linalg/matmul.ts';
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
export { acos, acosh, asin, asinh, atan, atan2, atanh, cos, cosh, sin, sinh, tan, tanh } from './math/trigonometry.ts';
export { abs, ceil, exp, floor, log, negative, round, rsqrt, sigmoid, sign, sqrt, square } from './math/unary.ts';
export { conv2d } from './nn/convolution-functions.ts';
