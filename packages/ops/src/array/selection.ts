import {
  PLAIN,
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
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { scalarOf, shaped } from '../base/shapes.ts';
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

const countTrue = defineOp('_CountTrue', {
  inputs: { mask: input.tensor('bool') },
  infer: () => ({ dtype: 'int64', shape: [] }),
  expand: ({ mask }) => prim.cast(prim.cast(mask, mask.size < 2 ** 31 ? 'int32' : 'int64').reduceSum(), 'int64'),
});

export const Where = defineOp('Where', {
  inputs: { input: input.tensor('T', PLAIN) },
  outputs: ['index'],
  infer: ({ input: x }) => ({ dtype: 'int64', shape: [UNKNOWN_DIM, x.staticShape?.length ?? UNKNOWN_DIM] }),
  expand({ input: x }) {
    const mask = x.dtype === 'bool' ? x : x.notEqual(0);
    return prim.call('nonzero', [mask], { count: scalarOf(countTrue({ mask })) });
  },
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
