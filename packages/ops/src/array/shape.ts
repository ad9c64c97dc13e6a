import {
  INDEX,
  UNKNOWN_DIM,
  allAxes,
  attr,
  broadcastShapes,
  checkOptions,
  compatibleDims,
  constant,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  isComplex,
  mergeShapes,
  normalizeAxis,
  sizeOf,
  toTensor,
  unknownDims,
  type InputDef,
  type KnownValues,
  type OpFunction,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import {
  distinctAxes,
  knownNumbers,
  knownScalar,
  numbersOf,
  scalarOf,
  shapeFrom,
  shaped,
  withRank,
} from '../base/shapes.ts';
import { range } from './creation.ts';

function definePassThrough(name: string): OpFunction<{ input: InputDef<false> }, Record<never, never>, ['output']> {
  return defineOp(name, {
    inputs: { input: input.tensor('T') },
    infer: ({ input: x }) => x.type,
    knownValues: ({ input: x }) => x.knownValues(),
    expand: ({ input: x }) => x,
    host: ({ input: x }) => x,
  });
}

export const Identity = definePassThrough('Identity');
export const Snapshot = definePassThrough('Snapshot');
export const StopGradient = definePassThrough('StopGradient');

/** A new tensor with the same elements. It copies nothing. */
export function identity(x: TensorLike): Tensor {
  return Identity({ input: x });
}

/** The same elements, through which no gradient flows. */
export function stopGradient(x: TensorLike): Tensor {
  return StopGradient({ input: x });
}

export const IdentityN = defineOp('IdentityN', {
  inputs: { input: input.mixedList('T') },
  outputs: ['output[]'],
  infer: ({ input: xs }) => [xs.map(({ type }) => type)],
  expand: ({ input: xs }) => [[...xs]],
  host: ({ input: xs }) => [[...xs]],
});

/** `identity` of each tensor, as one op. */
export function identityN(tensors: readonly TensorLike[]): Tensor[] {
  return IdentityN({ input: tensors })[0];
}

export const EnsureShape = defineOp('EnsureShape', {
  inputs: { input: input.tensor('T') },
  attrs: { shape: attr.shape() },
  infer: ({ input: x, shape: expected }) =>
    shaped(x, mergeShapes(expected, x.staticShape, "the expected shape and the tensor's")),
  knownValues: ({ input: x }) => x.knownValues(),
  expand: ({ input: x }) => x,
  host: ({ input: x }) => x,
});

/** Checks the shape, in which -1 allows any extent, and lets a trace know it from here on. */
export function ensureShape(x: TensorLike, expected: PartialShape): Tensor {
  return EnsureShape({ input: x, shape: expected });
}

const orNull = (dim: number): number | null => (dim === UNKNOWN_DIM ? null : dim);
const outType = { out_type: attr.type(INDEX).or('int32') };

export interface ShapeOptions {
  /** int32 by default. */
  readonly outType?: 'int32' | 'int64';
}

const ShapeOp = defineOp('Shape', {
  inputs: { input: input.tensor('T') },
  attrs: outType,
  infer: ({ input: x, out_type }) => ({ dtype: out_type, shape: [x.staticShape?.length ?? UNKNOWN_DIM] }),
  knownValues: ({ input: x }): KnownValues | undefined => x.staticShape?.map(orNull),
  host: ({ input: x, out_type }) => constant(x.shape, { dtype: out_type }),
  expand: ({ input: x, out_type }) => constant(x.shape, { dtype: out_type }),
});
export { ShapeOp as Shape };

/** The shape as a tensor. Use it in a traced function for dimensions that `x.shape` does not know. */
export function shape(x: TensorLike, options?: ShapeOptions): Tensor {
  return ShapeOp({ input: x, out_type: checkOptions('shape', options, ['outType']).outType });
}

export const Size = defineOp('Size', {
  inputs: { input: input.tensor('T') },
  attrs: outType,
  infer: ({ out_type }) => ({ dtype: out_type, shape: [] }),
  knownValues: ({ input: x }) => [orNull(x.size)],
  expand: ({ input: x, out_type }) => constant(x.size, { dtype: out_type }),
});

/** The number of elements, as a tensor. */
export function size(x: TensorLike, options?: ShapeOptions): Tensor {
  return Size({ input: x, out_type: checkOptions('size', options, ['outType']).outType });
}

export const Rank = defineOp('Rank', {
  inputs: { input: input.tensor('T') },
  infer: () => ({ dtype: 'int32', shape: [] }),
  knownValues: ({ input: x }) => [x.staticShape?.length ?? null],
  expand: ({ input: x }) => constant(x.rank, { dtype: 'int32' }),
});

/** The number of dimensions, as a tensor. */
export function rank(x: TensorLike): Tensor {
  return Rank({ input: x });
}

function reshapedShape(x: Tensor, target: Tensor): PartialShape {
  const dims = shapeFrom(target, 'shape', UNKNOWN_DIM);
  const given = knownNumbers(target);
  if (dims === null || given === undefined) return dims;
  const wildcard = given.indexOf(-1);
  if (given.lastIndexOf(-1) !== wildcard)
    throw invalidArgument(`at most one dimension may be -1, got [${given.join(',')}].`);
  if (x.size === UNKNOWN_DIM) return dims;
  const rest = sizeOf(given.filter((dim) => dim !== -1));
  // Zeros on both sides say nothing of the wildcard, so it is found from the other dimensions.
  const nonzeroSize = (extents: Shape): number => sizeOf(extents.filter((dim) => dim > 0));
  const missing = rest === 0 && x.size === 0 ? nonzeroSize(x.shape) / nonzeroSize(given) : x.size / rest;
  if (wildcard < 0 ? rest === x.size : Number.isInteger(missing))
    return wildcard < 0 ? dims : dims.with(wildcard, missing);
  throw invalidArgument(
    `the new shape must hold the ${x.size} elements of ${formatShape(x.staticShape)}, got [${given.join(',')}].`,
  );
}

export const Reshape = defineOp('Reshape', {
  inputs: { tensor: input.tensor('T'), shape: input.value('Tshape') },
  infer: ({ tensor, shape: target }) => shaped(tensor, reshapedShape(tensor, target)),
  knownValues: ({ tensor }) => tensor.knownValues(),
  expand: ({ tensor, shape: target }) => prim.reshape(tensor, reshapedShape(tensor, target) as Shape),
  host: ({ tensor, shape: target }) => tensor.share(reshapedShape(tensor, target) as Shape),
});

/** The same elements in another shape, in which one dimension may be -1. It copies nothing. */
export function reshape(x: TensorLike, newShape: TensorLike): Tensor {
  return Reshape({ tensor: x, shape: newShape });
}

const withNewAxis = (dims: Shape, axis: number): Shape => dims.toSpliced(normalizeAxis(axis, dims.length + 1), 0, 1);

export const ExpandDims = defineOp('ExpandDims', {
  inputs: { input: input.tensor('T'), dim: input.value('Tdim') },
  infer({ input: x, dim }) {
    const axis = knownScalar(dim, 'dim');
    return shaped(x, x.staticShape && (axis === undefined ? unknownDims(x.rank + 1) : withNewAxis(x.shape, axis)));
  },
  knownValues: ({ input: x }) => x.knownValues(),
  expand: ({ input: x, dim }) => prim.reshape(x, withNewAxis(x.shape, scalarOf(dim))),
});

/** Inserts an axis of extent 1. */
export function expandDims(x: TensorLike, axis: TensorLike): Tensor {
  return ExpandDims({ input: x, dim: axis });
}

function squeezedShape(dims: PartialShape, given: readonly number[]): PartialShape {
  if (dims === null) return null;
  if (given.length === 0) return dims.includes(UNKNOWN_DIM) ? null : dims.filter((dim) => dim !== 1);
  const axes = given.map((axis) => normalizeAxis(axis, dims.length));
  const wide = axes.find((axis) => !compatibleDims(dims[axis], 1));
  if (wide !== undefined) throw invalidArgument(`axis ${wide} must have extent 1, got shape ${formatShape(dims)}.`);
  return dims.filter((_, axis) => !axes.includes(axis));
}

export const Squeeze = defineOp('Squeeze', {
  inputs: { input: input.tensor('T') },
  attrs: { squeeze_dims: attr.list(attr.int()).or([]) },
  infer: ({ input: x, squeeze_dims }) => shaped(x, squeezedShape(x.staticShape, squeeze_dims)),
  knownValues: ({ input: x }) => x.knownValues(),
  expand: ({ input: x, squeeze_dims }) => prim.reshape(x, squeezedShape(x.shape, squeeze_dims) as Shape),
});

/** Drops the given axes of extent 1, or all such axes. */
export function squeeze(x: TensorLike, options?: { readonly axis?: number | readonly number[] }): Tensor {
  const { axis = [] } = checkOptions('squeeze', options, ['axis']);
  return Squeeze({ input: x, squeeze_dims: [axis].flat() });
}

function permutationOf(given: readonly number[], dimensions: number): number[] {
  if (given.length === dimensions) return distinctAxes(given, dimensions, 'entry of perm');
  throw invalidArgument(`'perm' must name each of ${dimensions} axes, got [${given.join(',')}].`);
}

function transposedShape(x: Tensor, perm: Tensor): PartialShape {
  const [length] = withRank(perm, 1, 'perm');
  const dims = x.staticShape ?? (length === UNKNOWN_DIM ? null : unknownDims(length));
  const given = knownNumbers(perm);
  if (dims === null || given === undefined) return dims && unknownDims(dims.length);
  return permutationOf(given, dims.length).map((axis) => dims[axis]);
}

const permuted = { x: input.tensor('T'), perm: input.value('Tperm') };

export const Transpose = defineOp('Transpose', {
  inputs: permuted,
  outputs: ['y'],
  infer: ({ x, perm }) => shaped(x, transposedShape(x, perm)),
  expand: ({ x, perm }) => prim.transpose(x, permutationOf(numbersOf(perm), x.rank)),
});

export const ConjugateTranspose = defineOp('ConjugateTranspose', {
  inputs: permuted,
  outputs: ['y'],
  infer: ({ x, perm }) => shaped(x, transposedShape(x, perm)),
  expand: ({ x, perm }) => Transpose({ x: isComplex(x.dtype) ? x.conj() : x, perm }),
});

export interface TransposeOptions {
  /** For each axis of the result, the axis of `x` that it is. By default the axes are reversed. */
  readonly perm?: TensorLike;
  readonly conjugate?: boolean;
}

/** Reorders the axes. */
export function transpose(x: TensorLike, options?: TransposeOptions): Tensor {
  const { perm, conjugate } = checkOptions('transpose', options, ['perm', 'conjugate']);
  const tensor = toTensor(x);
  const reversed = (): TensorLike =>
    tensor.staticShape === null ? range(rank(tensor).subtract(1), -1, { delta: -1 }) : allAxes(tensor.rank).reverse();
  return (conjugate ? ConjugateTranspose : Transpose)({ x: tensor, perm: perm ?? reversed() });
}

export const BroadcastTo = defineOp('BroadcastTo', {
  inputs: { input: input.tensor('T'), shape: input.value('Tidx') },
  infer({ input: x, shape: target }) {
    const dims = shapeFrom(target, 'shape');
    const fits = (dim: number, back: number): boolean =>
      dim === 1 || compatibleDims(dim, dims?.at(-1 - back) as number);
    if (dims !== null && x.staticShape !== null && (x.rank > dims.length || !x.shape.toReversed().every(fits))) {
      throw invalidArgument(`the input must broadcast to ${formatShape(dims)}, got ${formatShape(x.shape)}.`);
    }
    return shaped(x, dims);
  },
  expand: ({ input: x, shape: target }) => prim.broadcast(x, numbersOf(target)),
});

/** Repeats `x` along new leading axes, and along axes of extent 1. */
export function broadcastTo(x: TensorLike, newShape: TensorLike): Tensor {
  return BroadcastTo({ input: x, shape: newShape });
}

export const BroadcastGradientArgs = defineOp('BroadcastGradientArgs', {
  inputs: { s0: input.value('T'), s1: input.value('T') },
  outputs: ['r0', 'r1'],
  infer({ s0, s1 }) {
    broadcastShapes(shapeFrom(s0, 's0'), shapeFrom(s1, 's1'));
    return [shaped(s0, [UNKNOWN_DIM]), shaped(s0, [UNKNOWN_DIM])];
  },
  expand({ s0, s1 }) {
    const [a, b] = [numbersOf(s0), numbersOf(s1)];
    const axes = a.join() === b.join() ? [] : allAxes(Math.max(a.length, b.length));
    const summed = (dims: Shape): Tensor =>
      constant(
        axes.filter((axis) => (dims[axis - axes.length + dims.length] ?? 1) === 1),
        { dtype: s0.dtype },
      );
    return [summed(a), summed(b)];
  },
});
