// The functions of `keras.ops` and `tf` that stored models apply between their layers.
import { Tensor, allAxes, invalidArgument, isFloat, isRecord, toTensor } from '@tensorloom/core';
import type { DType, TensorLike } from '@tensorloom/core';
import * as ops from '@tensorloom/ops';
import * as activations from '../activations/activations.ts';
import { inDType, type Tensors } from './tensors.ts';

type Run = (args: readonly unknown[], named: Readonly<Record<string, unknown>>) => Tensors;

/** `parameters` lists them in order, each with the names that it has in Keras and in TensorFlow. */
function operation(parameters: string, run: (...values: never[]) => Tensors): Run {
  const names = parameters.split(' ').map((each) => each.split('|'));
  return (args, named) => {
    const values = names.map((aliases, index) => [args[index], ...aliases.map((name) => named[name])]);
    return run(...(values.map((candidates) => candidates.find((value) => (value ?? null) !== null)) as never[]));
  };
}

/** As in NumPy, integers give way to floats. */
function promoted(values: readonly TensorLike[]): Tensor[] {
  const dtypes = values.flatMap((value) => (value instanceof Tensor ? [value.dtype] : []));
  const hasFraction = values.some((value) => typeof value === 'number' && !Number.isInteger(value));
  const dtype =
    dtypes.find(isFloat) ?? (hasFraction ? 'float32' : (dtypes.find((each) => each !== 'bool') ?? dtypes[0]));
  return values.map((value) => inDType(toTensor(value, dtype), dtype));
}

function each<Fn>(table: Readonly<Record<string, Fn>>, toRun: (fn: Fn) => Run): Record<string, Run> {
  return Object.fromEntries(Object.entries(table).map(([name, fn]) => [name, toRun(fn)]));
}

function pick<Fn>(namespace: object, names: string): Record<string, Fn> {
  return Object.fromEntries(names.split(' ').map((name) => [name, (namespace as Record<string, Fn>)[name]]));
}

const { math, nn } = ops;
const floating = (x: Tensor): Tensor => (isFloat(x.dtype) ? x : x.cast('float32'));
const divide = (a: Tensor, b: Tensor): Tensor => floating(a).divide(floating(b));

const UNARY: Record<string, (x: Tensor) => Tensor> = {
  ...pick(math, 'abs negative sqrt rsqrt square exp log log1p expm1 sin cos floor ceil round sign erf reciprocal'),
  ...pick(activations, 'relu relu6 sigmoid tanh silu swish selu softplus softsign hardSigmoid hardSilu'),
  ...pick(ops, 'identity stopGradient shape logicalNot'),
  absolute: math.abs,
};

const BINARY: Record<string, (a: Tensor, b: Tensor) => Tensor> = {
  ...pick(math, 'add subtract multiply maximum minimum pow squaredDifference divideNoNan logicalAnd logicalOr'),
  ...pick(math, 'equal notEqual greater greaterEqual less lessEqual floordiv'),
  ...{ divide, trueDivide: divide, truediv: divide, floorDivide: math.floordiv, mod: math.floormod },
  ...{ power: math.pow, eq: math.equal, ne: math.notEqual, biasAdd: math.add },
};

type Reduce = (x: Tensor, options: { axis?: number[]; keepdims?: boolean }) => Tensor;

const REDUCTIONS: Record<string, Reduce> = {
  ...{ sum: math.reduceSum, mean: math.reduceMean, max: math.reduceMax, min: math.reduceMin, prod: math.reduceProd },
  ...{ var: math.reduceVariance, variance: math.reduceVariance, std: math.reduceStd, logsumexp: math.reduceLogsumexp },
  any: (x, options) => math.reduceAny(x.cast('bool'), options),
  all: (x, options) => math.reduceAll(x.cast('bool'), options),
};

/** A list may mix numbers and scalar tensors. */
function vectorOf(list: readonly (number | Tensor)[] | Tensor): Tensor {
  return list instanceof Tensor ? list : ops.stack(list.map((item) => inDType(toTensor(item, 'int32'), 'int32')));
}

function indexOf(key: unknown): Parameters<Tensor['get']>[number] {
  if (!isRecord(key)) return key as never;
  if (key.class_name === '__ellipsis__') return '...';
  const { start, stop, step } = (key.config ?? key) as Record<string, unknown>;
  if ([start, stop, step].some((bound) => bound instanceof Tensor)) {
    throw invalidArgument('the bounds of a slice must be numbers, got a tensor.');
  }
  return [start, stop, step].map((bound) => bound ?? '').join(':') as never;
}

const concatenate = operation('xs|values axis', (xs: Tensor[], axis = 0) => ops.concat(promoted(xs), axis));
const clip = operation('x|t x_min|clip_value_min x_max|clip_value_max', ops.clipByValue);
const like = (fill: (x: Tensor) => Tensor): Run =>
  operation('x|input dtype', (x: Tensor, dtype?: DType) => inDType(fill(x), dtype ?? x.dtype));
const cast = operation('x|value dtype', (x: Tensor, dtype?: DType) => inDType(x, dtype ?? x.dtype));

const OPERATIONS: Record<string, Run> = {
  ...each(UNARY, (fn) => operation('x|features|input', (x: Tensor) => fn(x))),
  ...each(BINARY, (fn) =>
    operation('x1|x|value x2|y|bias', (...pair: Tensor[]) => fn(...(promoted(pair) as [Tensor, Tensor]))),
  ),
  ...each(REDUCTIONS, (fn) =>
    operation('x|input_tensor axis keepdims', (x: Tensor, axis?: number[], keepdims?: boolean) =>
      fn(x, { axis, keepdims }),
    ),
  ),
  ...each({ softmax: activations.softmax, logSoftmax: activations.logSoftmax }, (fn) =>
    operation('x|logits axis', (x: Tensor, axis?: number) => fn(x, { axis })),
  ),
  ...{ concatenate, concat: concatenate, clip, clipByValue: clip, cast, convertToTensor: cast },
  ...{ zerosLike: like(ops.zerosLike), onesLike: like(ops.onesLike) },
  getitem: operation('x key|slice_spec', (x: Tensor, key: unknown = null) => x.get(...[key].flat().map(indexOf))),
  expandDims: operation('x|input axis', ops.expandDims),
  squeeze: operation('x|input axis', (x: Tensor, axis?: number) =>
    x.squeeze({ axis: axis === undefined ? axis : [axis].flat() }),
  ),
  reshape: operation('x|tensor newshape|shape', (x: Tensor, shape: Tensor) => x.reshape(vectorOf(shape))),
  broadcastTo: operation('x|input shape', (x: Tensor, shape: Tensor) => ops.broadcastTo(x, vectorOf(shape))),
  tile: operation('x|input repeats|multiples', (x: Tensor, times: Tensor) => x.tile(vectorOf(times))),
  repeat: operation('x|input repeats axis', (x: Tensor, times: number, axis?: number) =>
    ops.repeat(x, times, { axis }),
  ),
  transpose: operation('x|a axes|perm', (x: Tensor, perm?: number[]) => x.transpose({ perm })),
  swapaxes: operation('x axis1 axis2', (x: Tensor, a: number, b: number) => {
    const axes = allAxes(x.rank);
    return x.transpose({ perm: axes.with(a, axes.at(b) as number).with(b, axes.at(a) as number) });
  }),
  stack: operation('x|values axis', (xs: Tensor[], axis?: number) => ops.stack(promoted(xs), { axis })),
  unstack: operation('x|value num axis', (x: Tensor, num?: number, axis?: number) => ops.unstack(x, { num, axis })),
  split: (args, named) => {
    const [x, axis] = [args[0] as Tensor, (named.axis ?? 0) as number];
    const cuts = named.indices_or_sections as number | number[] | undefined;
    const sizes = Array.isArray(cuts) ? [...cuts.map((cut, index) => cut - (cuts[index - 1] ?? 0)), -1] : cuts;
    return ops.split(x, sizes ?? (named.num_or_size_splits as number), { axis });
  },
  pad: operation(
    'x|tensor constant_values pad_width|paddings mode',
    (x: Tensor, value: number, widths: number[][], mode = 'constant') =>
      ops.pad(x, widths, { mode: (mode as string).toUpperCase() as 'CONSTANT', constantValues: value }),
  ),
  where: operation('condition x1|x x2|y', (condition: Tensor, ...pair: Tensor[]) =>
    ops.where(
      condition.cast('bool'),
      ...((pair.some((x) => x instanceof Tensor) ? promoted(pair) : pair) as [Tensor, Tensor]),
    ),
  ),
  matmul: operation(
    'x1|a x2|b transpose_a transpose_b',
    (a: Tensor, b: Tensor, transposeA?: boolean, transposeB?: boolean) =>
      ops.matmul(a, toTensor(b, a.dtype), { transposeA, transposeB }),
  ),
  einsum: (args, { subscripts }) => ops.einsum(subscripts as string, ...(args as Tensor[])),
  argmax: operation('x|input axis output_type', (x: Tensor, axis?: number, dtype: DType = 'int32') =>
    x.argmax({ axis }).cast(dtype),
  ),
  oneHot: operation(
    'x|indices num_classes|depth axis dtype',
    (x: Tensor, depth: number, axis?: number, dtype: DType = 'float32') => ops.oneHot(x, depth, { axis }).cast(dtype),
  ),
  gelu: operation('x|features approximate', (x: Tensor, approximate?: boolean) => nn.gelu(x, { approximate })),
  leakyRelu: operation('x|features negative_slope|alpha', (x: Tensor, alpha = 0.2) => nn.leakyRelu(x, { alpha })),
  l2Normalize: operation('x axis', (x: Tensor, axis?: number) => math.l2Normalize(x, { axis })),
  resize: operation(
    'images size interpolation|method antialias',
    (x: Tensor, size: Tensor, method?: 'bilinear', antialias?: boolean) =>
      ops.image.resize(x, vectorOf(size), { method, antialias }),
  ),
};

const BY_PLAIN_NAME = new Map(Object.entries(OPERATIONS).map(([name, run]) => [name.toLowerCase(), run]));

/** `name` is a class of `keras.ops`, such as `TrueDivide`, or a function of `tf`, such as `math.reduce_mean`. */
export function findOperation(name: string): Run | undefined {
  return BY_PLAIN_NAME.get(name.replaceAll(/^.*\.(reduce_)?|_/g, '').toLowerCase());
}
