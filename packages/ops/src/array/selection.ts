import {
  PLAIN,
  Tensor,
  UNKNOWN_DIM,
  broadcastShapes,
  checkOptions,
  compatibleShapes,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeShapes,
  normalizeAxis,
  toTensor,
  type DType,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shaped } from '../base/shapes.ts';
import { requireAll } from '../debugging/require.ts';
import { range } from './creation.ts';
import { dimsOf, integers, productOf, vectorOf } from './dimensions.ts';
import { gather } from './gather.ts';
import { expandDims, reshape, shape as shapeOf } from './shape.ts';

const choices = { condition: input.tensor('bool'), t: input.tensor('T'), e: input.tensor('T') };

export const SelectV2 = defineOp('SelectV2', {
  inputs: choices,
  scalar: 'select',
  infer: ({ condition, t, e }) =>
    shaped(t, broadcastShapes(condition.staticShape, broadcastShapes(t.staticShape, e.staticShape))),
  expand: ({ condition, t, e }) => prim.apply('select', condition, t, e),
});

export const Select = defineOp('Select', {
  inputs: choices,
  infer({ condition, t, e }) {
    const dims = mergeShapes(t.staticShape, e.staticShape, "the shapes of 't' and 'e'");
    const allowed = [[], dims?.slice(0, 1) ?? null, dims];
    if (allowed.some((each) => compatibleShapes(each, condition.staticShape))) return shaped(t, dims);
    const rule = `be a scalar, or match ${formatShape(dims)} or its first axis`;
    throw invalidArgument(`'condition' must ${rule}, got ${formatShape(condition.staticShape)}.`);
  },
  expand({ condition, t, e }) {
    const aligned = t.shape.map((_, axis) => condition.shape[axis] ?? 1);
    return prim.apply('select', prim.reshape(condition, aligned), t, e);
  },
});

/** Lists the columns at which one row of a mask is set, and gives their number. */
function listColumns(mask: Uint8Array, start: number, width: number, columns: Int32Array): number {
  let found = 0;
  // Writing every column and keeping some avoids a branch that a random mask would mispredict.
  for (let column = 0; column < width; column++) {
    columns[found] = column;
    found = (found + mask[start + column]) | 0;
  }
  return found;
}

/** Writes the coordinates of one row's ones. Each is the low word of an int64. */
function writeCoordinates(
  words: Int32Array,
  first: number,
  place: Int32Array,
  columns: Int32Array,
  found: number,
): void {
  const stride = 2 * place.length + 2;
  for (let axis = 0; axis < place.length; axis++) {
    for (let i = 0, at = first * stride + 2 * axis; i < found; i++, at += stride) words[at] = place[axis];
  }
  for (let i = 0, at = (first + 1) * stride - 2; i < found; i++, at += stride) words[at] = columns[i];
}

function trueCoordinates(condition: Tensor): Tensor {
  const { shape, rank, size } = condition;
  const count = Number(
    condition
      .cast(size < 2 ** 31 ? 'int32' : 'int64')
      .reduceSum()
      .item(),
  );
  const [mask, words] = [condition.bytes(), new Int32Array(2 * rank * count)];
  if (words.length > 0) {
    const width = shape[rank - 1];
    const [place, columns] = [new Int32Array(rank - 1), new Int32Array(width + 1)];
    for (let start = 0, written = 0; written < count; start += width) {
      const found = listColumns(mask, start, width, columns);
      writeCoordinates(words, written, place, columns, found);
      written += found;
      for (let axis = rank - 2; axis >= 0 && ++place[axis] === shape[axis]; axis--) place[axis] = 0;
    }
  }
  return Tensor.fromBytes(words, { dtype: 'int64', shape: [count, rank] });
}

export const Where = defineOp('Where', {
  inputs: { input: input.tensor('T', PLAIN) },
  outputs: ['index'],
  infer: ({ input: x }) => ({ dtype: 'int64', shape: [UNKNOWN_DIM, x.staticShape?.length ?? UNKNOWN_DIM] }),
  host: ({ input: x }) => trueCoordinates(x.dtype === 'bool' ? x : x.notEqual(0)),
});

/**
 * `x` where the condition holds and `y` elsewhere, with all three broadcast. With the condition alone: the coordinates
 * of its true or nonzero elements, one row each.
 */
export function where(condition: TensorLike, ...choices: [] | [x: TensorLike, y: TensorLike]): Tensor {
  return choices.length === 0 ? Where({ input: condition }) : SelectV2({ condition, t: choices[0], e: choices[1] });
}

/** The slices of `x` at which `mask` is true. The axes that the mask covers, from `axis` on, become one. */
export function booleanMask(x: TensorLike, mask: TensorLike, options?: { readonly axis?: number }): Tensor {
  const [tensor, keep] = [toTensor(x), toTensor(mask, 'bool')];
  const axis = normalizeAxis(checkOptions('booleanMask', options, ['axis']).axis ?? 0, tensor.rank);
  const dims = dimsOf(tensor);
  const covered = tensor.shape.slice(axis, axis + keep.rank);
  const rule = `the mask must match ${formatShape(tensor.shape)} from axis ${axis} on`;
  if (keep.rank === 0 || !compatibleShapes(covered, keep.shape)) {
    throw invalidArgument(`${rule}, got ${formatShape(keep.shape)}.`, 'booleanMask');
  }
  const extents = dims.slice(axis, axis + keep.rank);
  if ([...covered, ...keep.shape].includes(UNKNOWN_DIM)) {
    requireAll(shapeOf(keep).equal(vectorOf(extents)), `${rule}, got another shape.`, 'booleanMask');
  }
  const rows = reshape(tensor, vectorOf(dims.toSpliced(axis, keep.rank, productOf(extents))));
  return gather(rows, reshape(where(reshape(keep, [-1])), [-1]), { axis });
}

export interface SequenceMaskOptions {
  /** The extent of the new axis. By default, the greatest length. */
  readonly maxlen?: TensorLike;
  /** bool by default. */
  readonly dtype?: DType;
}

/** True at the first `lengths[...]` places along a new last axis. */
export function sequenceMask(lengths: TensorLike, options?: SequenceMaskOptions): Tensor {
  const { maxlen, dtype = 'bool' } = checkOptions('sequenceMask', options, ['maxlen', 'dtype']);
  const counts = integers(lengths);
  const mask = range(maxlen ?? counts.reduceMax().maximum(0), { dtype: counts.dtype }).less(expandDims(counts, -1));
  return dtype === 'bool' ? mask : mask.cast(dtype);
}
