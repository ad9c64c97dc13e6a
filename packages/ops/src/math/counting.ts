import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  mergeShapes,
  sizeOf,
  toTensor,
  type DType,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { onesLike, zeros } from '../array/creation.ts';
import { integers, toDim } from '../array/dimensions.ts';
import { stack } from '../array/joining.ts';
import { scatterNd } from '../array/scatter.ts';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, shaped, withRankAtMost } from '../base/shapes.ts';
import { reduceSum, type ReduceOptions } from './reduction.ts';

const COUNTS = ['int32', 'int64', 'float32', 'float64'] as const;

function binCount(size: Tensor, name: string, least: number): number {
  const count = knownScalar(size, name);
  if (count === undefined || count >= least) return count ?? UNKNOWN_DIM;
  throw invalidArgument(`'${name}' must be at least ${least}, got ${count}.`);
}

function checkWeights(values: Tensor, weights: Tensor): void {
  if (weights.size > 0) mergeShapes(values.staticShape, weights.staticShape, "the shapes of the values and 'weights'");
}

/** Many values for few bins are counted in this many shares, which threads can take apart. */
const SHARES = 8;
const MIN_SHARED_VALUES = 2 ** 16;

function addToBins(bins: Tensor, values: Tensor, amounts: Tensor): Tensor {
  const axis = bins.rank - 1;
  const places = prim.apply('select', values.less(bins.shape[axis]), values, -1);
  return prim.scatter(bins, places, amounts, 'sum', { axis, batchDims: axis, skipNegative: true });
}

/** Sums the weights, or ones if there are none, by value. Each row is counted apart if `byRow`. */
function countInBins(values: Tensor, size: number, weights: Tensor, byRow: boolean): Tensor {
  prim.check(values.reduceMin().greaterEqual(0), 'the values must not be negative, got one that is.');
  const amounts = weights.size === 0 ? prim.full(values.shape, 1, weights.dtype) : weights;
  if (byRow || values.size < Math.max(MIN_SHARED_VALUES, 4 * SHARES * size)) {
    return addToBins(prim.zeros(byRow ? [values.shape[0], size] : [size], weights.dtype), values, amounts);
  }
  const share = Math.floor(values.size / SHARES);
  const part = (x: Tensor, start: number, shape: Shape): Tensor =>
    prim.reshape(prim.sliceAxis(prim.reshape(x, [x.size]), 0, start, sizeOf(shape)), shape);
  const addPart = (bins: Tensor, start: number, shape: Shape): Tensor =>
    addToBins(bins, part(values, start, shape), part(amounts, start, shape));
  const shared = addPart(prim.zeros([SHARES, size], weights.dtype), 0, [SHARES, share]);
  return addPart(prim.reduce(shared, 'sum', [0]), SHARES * share, [values.size % SHARES]);
}

export const Bincount = defineOp('Bincount', {
  inputs: { arr: input.tensor('int32'), size: input.value('int32'), weights: input.tensor('T', COUNTS) },
  outputs: ['bins'],
  infer({ arr, size, weights }) {
    checkWeights(arr, weights);
    return shaped(weights, [binCount(size, 'size', 0)]);
  },
  expand: ({ arr, size, weights }) => countInBins(arr, scalarOf(size), weights, false),
});

export const DenseBincount = defineOp('DenseBincount', {
  inputs: { input: input.tensor('Tidx', INDEX), size: input.value('Tidx'), weights: input.tensor('T', COUNTS) },
  attrs: { binary_output: attr.bool().or(false) },
  infer({ input: values, size, weights }) {
    checkWeights(values, weights);
    const dims = withRankAtMost(values, 2, 'input');
    return shaped(weights, dims && [...dims.slice(0, -1), binCount(size, 'size', 0)]);
  },
  expand({ input: values, size, weights, binary_output }) {
    const amounts = binary_output ? prim.zeros([0], 'int32') : weights;
    const counts = countInBins(values, scalarOf(size), amounts, values.rank === 2);
    return binary_output ? prim.cast(counts.greater(0), weights.dtype) : counts;
  },
});

export interface BincountOptions {
  /** What each value adds to its bin, in place of 1. */
  readonly weights?: TensorLike;
  readonly minlength?: TensorLike;
  /** Values from this on are left out. */
  readonly maxlength?: TensorLike;
  /** The dtype of the counts, if there are no weights. int32 by default. */
  readonly dtype?: DType;
  /** With -1, each row of a matrix is counted apart. */
  readonly axis?: 0 | -1;
  /** Gives 1 for each value that occurs, in place of its count. */
  readonly binaryOutput?: boolean;
}

const BINCOUNT_OPTIONS = ['weights', 'minlength', 'maxlength', 'dtype', 'axis', 'binaryOutput'] as const;

function binsNeeded(values: Tensor, { minlength = 0, maxlength }: BincountOptions): TensorLike {
  if (typeof maxlength === 'number' && maxlength === minlength) return maxlength;
  const bound = (length: TensorLike): Tensor => integers(length).cast(values.dtype);
  const size = values.reduceMax().maximum(-1).add(1).maximum(bound(minlength));
  return maxlength === undefined ? size : size.minimum(bound(maxlength));
}

/** How often each non-negative integer occurs. Equal `minlength` and `maxlength` give a shape that a trace knows. */
export function bincount(x: TensorLike, options?: BincountOptions): Tensor {
  const given = checkOptions('bincount', options, BINCOUNT_OPTIONS);
  const { weights, dtype = 'int32', axis = 0, binaryOutput } = given;
  if (![0, -1].includes(axis)) throw invalidArgument(`'axis' must be 0 or -1, got ${axis}.`, 'bincount');
  if (binaryOutput && weights !== undefined) {
    throw invalidArgument("'binaryOutput' takes no weights, got both. Leave one out.", 'bincount');
  }
  const [values, amounts] = [integers(x), weights === undefined ? zeros([0], { dtype }) : toTensor(weights)];
  checkWeights(values, amounts);
  const rows = (tensor: Tensor): Tensor => (axis === 0 ? tensor.reshape([-1]) : tensor);
  const size = binsNeeded(values, given);
  return DenseBincount({ input: rows(values), size, weights: rows(amounts), binary_output: binaryOutput });
}

export const HistogramFixedWidth = defineOp('HistogramFixedWidth', {
  inputs: { values: input.tensor('T', COUNTS), value_range: input.tensor('T', COUNTS), nbins: input.value('int32') },
  attrs: { dtype: attr.type(INDEX).or('int32') },
  outputs: ['out'],
  infer({ value_range, nbins, dtype }) {
    mergeShapes([2], value_range.staticShape, "a pair and the shape of 'value_range'");
    return { dtype, shape: [binCount(nbins, 'nbins', 1)] };
  },
  expand({ values, value_range, nbins, dtype }) {
    const count = scalarOf(nbins);
    const [low, high] = [0, 1].map((i) => prim.cast(prim.sliceAxis(value_range, 0, i, 1), 'float64'));
    prim.check(low.less(high), "'value_range' must rise, got a pair that does not.");
    const flat = prim.reshape(values, [values.size]);
    prim.check(flat.equal(flat), 'the values must be numbers, got NaN.');
    const places = prim.cast(flat, 'float64').subtract(low).divide(high.subtract(low).divide(count));
    const bins = prim.cast(places.maximum(0).minimum(count - 1), 'int32');
    return prim.scatter(prim.zeros([count], dtype), bins, prim.full(bins.shape, 1, dtype), 'sum');
  },
});

export interface HistogramOptions {
  /** 100 by default. */
  readonly nbins?: TensorLike;
  /** int32 by default. */
  readonly dtype?: 'int32' | 'int64';
}

/** Counts values in equal bins between the two ends of `valueRange`. Those outside count in the first or last bin. */
export function histogramFixedWidth(values: TensorLike, valueRange: TensorLike, options?: HistogramOptions): Tensor {
  const { nbins = 100, dtype } = checkOptions('histogramFixedWidth', options, ['nbins', 'dtype']);
  return HistogramFixedWidth({ values, value_range: valueRange, nbins, dtype });
}

/** How many elements are not zero, false or the empty string, over some axes. The count is int64 by default. */
export function countNonzero(x: TensorLike, options?: ReduceOptions & { readonly dtype?: DType }): Tensor {
  const { dtype = 'int64', ...over } = checkOptions('countNonzero', options, ['axis', 'keepdims', 'dtype']);
  const tensor = toTensor(x);
  const isNonzero = tensor.notEqual(prim.zero(tensor.dtype));
  const countedAs = tensor.size !== UNKNOWN_DIM && tensor.size < 2 ** 31 ? 'int32' : 'int64';
  return reduceSum(isNonzero.cast(countedAs), over).cast(dtype);
}

export interface ConfusionMatrixOptions {
  /** By default, one more than the greatest label or prediction. */
  readonly numClasses?: TensorLike;
  readonly weights?: TensorLike;
  /** int32 by default. */
  readonly dtype?: DType;
}

/** Element `[i, j]` counts the examples of label `i` that were predicted as `j`. */
export function confusionMatrix(labels: TensorLike, predictions: TensorLike, options?: ConfusionMatrixOptions): Tensor {
  const given = checkOptions('confusionMatrix', options, ['numClasses', 'weights', 'dtype']);
  const { numClasses, weights, dtype = 'int32' } = given;
  const columns = [labels, predictions].map((each) => integers(each).cast('int64').reshape([-1]));
  const pairs = stack(columns, { axis: 1 });
  const classes = toDim(numClasses ?? pairs.reduceMax().maximum(-1).add(1), 'numClasses');
  const amounts = weights === undefined ? onesLike(columns[0], { dtype }) : toTensor(weights, dtype).cast(dtype);
  return scatterNd(pairs, amounts.reshape([-1]), [classes, classes]);
}
