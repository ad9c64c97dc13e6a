// The primitives as plain functions, for expansions and gradient rules. Shapes must be concrete.
import {
  Tensor,
  broadcastShapes,
  constant,
  primitive,
  sameShape,
  sizeOf,
  toTensor,
  type DType,
  type Element,
  type PlainDType,
  type PrimitiveAttrs,
  type PrimitiveName,
  type Reduction,
  type ScalarFunction,
  type Shape,
} from '@tensorloom/core';

/** Calls a primitive that has one result. */
export function call<Name extends PrimitiveName>(
  name: Name,
  inputs: readonly Tensor[],
  attrs: PrimitiveAttrs[Name],
): Tensor {
  return primitive(name, inputs, attrs)[0];
}

export function reshape(x: Tensor, shape: Shape): Tensor {
  return sameShape(x.shape, shape) ? x : call('reshape', [x], { shape });
}

export function broadcast(x: Tensor, shape: Shape): Tensor {
  return sameShape(x.shape, shape) ? x : call('broadcast', [x], { shape });
}

export function transpose(x: Tensor, permutation: readonly number[]): Tensor {
  return permutation.every((axis, index) => axis === index) ? x : call('transpose', [x], { permutation });
}

/** Swaps the last two axes. */
export function transposeMatrices(x: Tensor): Tensor {
  return moveAxis(x, x.rank - 1, x.rank - 2);
}

export function moveAxis(x: Tensor, from: number, to: number): Tensor {
  return transpose(x, [...x.shape.keys()].toSpliced(from, 1).toSpliced(to, 0, from));
}

export function slice(x: Tensor, start: readonly number[], shape: Shape, step = shape.map(() => 1)): Tensor {
  return call('slice', [x], { start, step, shape });
}

/** `count` elements of one axis, and all of the others. */
export function sliceAxis(x: Tensor, axis: number, start: number, count: number, step = 1): Tensor {
  const only = (value: number, otherwise: number): number[] =>
    x.shape.map((_, each) => (each === axis ? value : otherwise));
  return slice(x, only(start, 0), x.shape.with(axis, count), only(step, 1));
}

export function concat(parts: readonly Tensor[], axis: number): Tensor {
  return parts.length === 1 ? parts[0] : call('concat', parts, { axis });
}

export function pad(
  x: Tensor,
  before: readonly number[],
  after: readonly number[],
  { interior = before.map(() => 0), filler = zero(x.dtype) }: { interior?: readonly number[]; filler?: Tensor } = {},
): Tensor {
  const none = [...before, ...after, ...interior].every((amount) => amount === 0);
  return none ? x : call('pad', [x, filler], { before, after, interior });
}

/** The adjoint of `slice`: puts `block` back where it was taken from a tensor of `shape`, among zeros. */
export function unslice(block: Tensor, start: readonly number[], shape: Shape, step: readonly number[]): Tensor {
  if (block.size === 0) return zeros(shape, block.dtype);
  const counts = block.shape;
  const lastOf = counts.map((count, axis) => (step[axis] < 0 ? count - 1 : 0));
  const ascending = slice(block, lastOf, counts, step.map(Math.sign));
  const before = start.map((first, axis) => first + lastOf[axis] * step[axis]);
  const after = counts.map((count, axis) => shape[axis] - before[axis] - (count - 1) * Math.abs(step[axis]) - 1);
  const interior = step.map((stride, axis) => (counts[axis] > 1 ? Math.abs(stride) - 1 : 0));
  return pad(ascending, before, after, { interior });
}

export function reduce(x: Tensor, combine: Reduction, axes: readonly number[], keepDims = false): Tensor {
  const reduced = axes.length === 0 ? x : call('reduce', [x], { combine, axes });
  return keepDims
    ? reshape(
        reduced,
        x.shape.map((dim, axis) => (axes.includes(axis) ? 1 : dim)),
      )
    : reduced;
}

/** `[outer, extent, inner]` around one axis, which is the form that kernels along an axis take. */
export function around(shape: Shape, axis: number): [number, number, number] {
  return [sizeOf(shape.slice(0, axis)), shape[axis], sizeOf(shape.slice(axis + 1))];
}

/** Each element's index along `axis` of a shape. Other dimensions are 1, so the result broadcasts to that shape. */
export function iota(shape: Shape, axis = 0, dtype: 'int32' | 'int64' = 'int32'): Tensor {
  const positions = call('iota', [], { dtype, size: shape[axis] });
  return reshape(
    positions,
    shape.map((dim, each) => (each === axis ? dim : 1)),
  );
}

/** Zero, false or the empty string. */
export function zero(dtype: DType): Tensor {
  return toTensor(dtype === 'string' ? '' : 0, dtype);
}

export function full(shape: Shape, value: Element, dtype: DType): Tensor {
  return broadcast(constant(value, { dtype }), shape);
}

export function zeros(shape: Shape, dtype: DType): Tensor {
  return broadcast(zero(dtype), shape);
}

/** Applies a scalar function to operands that it first broadcasts. Numbers take the dtype of the last tensor. */
export function apply(fn: ScalarFunction, ...operands: (Tensor | number)[]): Tensor {
  const { dtype } = operands.findLast((operand) => operand instanceof Tensor) as Tensor;
  const tensors = operands.map((operand) => toTensor(operand, dtype));
  const shape = tensors.reduce<Shape>((all, tensor) => broadcastShapes(all, tensor.shape), []);
  return call(
    'apply',
    tensors.map((tensor) => broadcast(tensor, shape)),
    { fn },
  );
}

export function cast(x: Tensor, dtype: DType): Tensor {
  return x.dtype === dtype ? x : call('apply', [x], { fn: 'cast', dtype: dtype as PlainDType });
}

/** Takes slices along `axis`. The first `batchDims` dimensions are shared by `source` and `indices`. */
export function gather(source: Tensor, indices: Tensor, axis = 0, batchDims = 0): Tensor {
  const [batch, outer, extent, inner] = indexedShape(source.shape, axis, batchDims);
  const picks = indices.shape.slice(batchDims);
  const flat = [reshape(source, [batch, outer, extent, inner]), reshape(asIndices(indices), [batch, sizeOf(picks)])];
  return reshape(call('gather', flat, {}), source.shape.toSpliced(axis, 1, ...picks));
}

export interface Runs {
  readonly starts: Tensor;
  /** Whether a run goes on from its start, or else repeats that one slice. */
  readonly advances: Tensor | boolean;
  /** Where each run begins in the result, and where the last one ends. */
  readonly splits: Tensor;
}

/** Takes `count` slices along the first axis, in runs. */
export function gatherRuns(source: Tensor, { starts, advances, splits }: Runs, count: number): Tensor {
  const operands = [
    reshape(source, [source.shape[0], sizeOf(source.shape.slice(1))]),
    cast(starts, 'int64'),
    broadcast(toTensor(advances), starts.shape),
    cast(splits, 'int64'),
  ];
  return reshape(call('gatherRuns', operands, { count }), source.shape.with(0, count));
}

export interface ScatterOptions {
  readonly axis?: number;
  readonly batchDims?: number;
  /** Leave out an update whose index is negative, and do not refuse it. */
  readonly skipNegative?: boolean;
}

/** The reverse of `gather`: combines `updates` into `base` at the indices, in order. */
export function scatter(
  base: Tensor,
  indices: Tensor,
  updates: Tensor,
  combine: Reduction | 'replace',
  { axis = 0, batchDims = 0, skipNegative = false }: ScatterOptions = {},
): Tensor {
  const [batch, outer, extent, inner] = indexedShape(base.shape, axis, batchDims);
  const count = sizeOf(indices.shape.slice(batchDims));
  // No kernel runs for an empty result, so none would refuse the indices.
  if (extent === 0 && count > 0) {
    const skipped = skipNegative ? asIndices(indices).less(0) : full([], false, 'bool');
    check(skipped, 'an index must be in range, got one for an axis that is empty.');
  }
  const flat = [
    reshape(base, [batch, outer, extent, inner]),
    reshape(asIndices(indices), [batch, count]),
    reshape(updates, [batch, outer, count, inner]),
  ];
  return reshape(call('scatter', flat, { combine, skipNegative }), base.shape);
}

function indexedShape(shape: Shape, axis: number, batchDims: number): number[] {
  return [sizeOf(shape.slice(0, batchDims)), ...around(shape.slice(batchDims), axis - batchDims)];
}

function asIndices(indices: Tensor): Tensor {
  return indices.dtype === 'int32' ? indices : cast(indices, 'int64');
}

export function scan(
  x: Tensor,
  combine: Reduction | 'logSumExp',
  axis: number,
  { reverse = false, exclusive = false } = {},
): Tensor {
  return reshape(call('scan', [reshape(x, around(x.shape, axis))], { combine, reverse, exclusive }), x.shape);
}

/** Multiplies the last two axes, and broadcasts the others. */
export function matmul(a: Tensor, b: Tensor): Tensor {
  const batch = broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2));
  const [[m, k], [, n]] = [a.shape.slice(-2), b.shape.slice(-2)];
  // One right-hand matrix makes one large product, whose gradient needs no sum over the batch.
  if (sizeOf(b.shape.slice(0, -2)) === 1) {
    return reshape(call('matmul', [reshape(a, [sizeOf(batch) * m, k]), reshape(b, [k, n])], {}), [...batch, m, n]);
  }
  return call('matmul', [broadcast(a, [...batch, m, k]), broadcast(b, [...batch, k, n])], {});
}

/** Fails the run with InvalidArgument unless every element of `condition` is true. */
export function check(condition: Tensor, message: string): void {
  primitive('check', [condition], { message });
}
