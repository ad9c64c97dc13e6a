import {
  Tensor,
  allAxes,
  attributeTo,
  describeValue,
  invalidArgument,
  isInteger,
  toTensor,
  type TensorLike,
} from '@tensorloom/core';
import { dimOf } from './dimensions.ts';
import { gather } from './gather.ts';
import { gatherNd } from './gather-nd.ts';
import { stack } from './joining.ts';
import { where } from './selection.ts';
import { ensureShape, transpose } from './shape.ts';
import type { MaskName } from './slice-geometry.ts';
import { unstack } from './splitting.ts';
import { StridedSlice } from './strided-slice.ts';

type Bound = number | '';

/** An index, a range such as `'1:-1'` or `'::2'`, `'...'`, null for a new axis, or an integer or boolean tensor. */
export type Subscript = number | `${Bound}:${Bound}` | `${Bound}:${Bound}:${Bound}` | '...' | null | Tensor;

const RANGE = /^\s*(-?\d+)?\s*:\s*(-?\d+)?\s*(?::\s*(-?\d+)?\s*)?$/;
const MAX_SUBSCRIPTS = 32;

const clampToInt32 = (bound: number): number => Math.max(-(2 ** 31), Math.min(bound, 2 ** 31 - 1));

function basicSlice(x: Tensor, subscripts: readonly Subscript[]): Tensor {
  if (subscripts.length > MAX_SUBSCRIPTS) {
    throw invalidArgument(`there may be ${MAX_SUBSCRIPTS} subscripts, got ${subscripts.length}.`);
  }
  const masks = { begin_mask: 0, end_mask: 0, ellipsis_mask: 0, new_axis_mask: 0, shrink_axis_mask: 0 };
  const rows = subscripts.map((subscript, entry) => {
    const flag = (name: MaskName, value = 0): number => {
      masks[name] |= 1 << entry;
      return value;
    };
    if (subscript === null || subscript === '...') return [flag(subscript ? 'ellipsis_mask' : 'new_axis_mask'), 0, 1];
    if (typeof subscript === 'number' && Number.isInteger(subscript)) {
      return [flag('shrink_axis_mask', subscript), subscript + 1, 1];
    }
    const range = typeof subscript === 'string' ? RANGE.exec(subscript) : null;
    if (range === null) {
      const kinds = "an integer, a range such as '1:-1', '...', null or a tensor";
      throw invalidArgument(`a subscript must be ${kinds}, got ${describeValue(subscript)}.`);
    }
    const [, first, last, step] = range as (string | undefined)[];
    return [first ?? flag('begin_mask'), last ?? flag('end_mask'), step ?? 1].map(Number);
  });
  const [begin, end, strides] = [0, 1, 2].map((column) => Int32Array.from(rows, (row) => clampToInt32(row[column])));
  return StridedSlice({ input: x, begin, end, strides, ...masks });
}

/** How many axes of the input a subscript stands for, the ellipsis aside. */
function axesNamed(subscript: Subscript): number {
  if (!(subscript instanceof Tensor)) return subscript === null || subscript === '...' ? 0 : 1;
  if (isInteger(subscript.dtype)) return 1;
  if (subscript.dtype === 'bool' && subscript.rank > 0) return subscript.rank;
  throw invalidArgument(
    `a tensor subscript must hold integers, or be a mask of rank 1 or more, got ${subscript.dtype}.`,
  );
}

/** The indices that a tensor subscript stands for: one tensor for each axis of `x` that it covers, from `axis` on. */
function indicesOf(x: Tensor, subscript: Tensor, axis: number): Tensor[] {
  if (subscript.dtype === 'bool') {
    return unstack(where(ensureShape(subscript, x.shape.slice(axis, axis + subscript.rank))), { axis: 1 });
  }
  const index = subscript.dtype === 'int32' ? subscript : subscript.cast('int64');
  const extent = dimOf(x, axis);
  return [where(index.less(0), index.add(extent instanceof Tensor ? extent.cast(index.dtype) : extent), index)];
}

/** Indexes several axes at once. The indices broadcast together, and their axes go to `place`. */
function gatherTogether(x: Tensor, axes: readonly number[], indices: readonly Tensor[], place: number): Tensor {
  if (indices.every(({ rank }) => rank === 0)) {
    return indices.reduce((rest, index, taken) => gather(rest, index, { axis: axes[taken] - taken }), x);
  }
  if (axes.length === 1 && place === axes[0]) return gather(x, indices[0], { axis: place });
  const wide = indices.map((index) => index.cast('int64'));
  const zeros = wide.reduce((all, index) => all.add(index)).multiply(0);
  const coordinates = stack(
    wide.map((index) => index.add(zeros)),
    { axis: -1 },
  );
  const others = allAxes(x.rank).filter((axis) => !axes.includes(axis));
  const picked = gatherNd(transpose(x, { perm: [...axes, ...others] }), coordinates);
  const order = allAxes(picked.rank);
  const front = order.splice(0, zeros.rank);
  return place === 0 ? picked : transpose(picked, { perm: order.toSpliced(place, 0, ...front) });
}

function tensorSlice(x: Tensor, subscripts: readonly Subscript[]): Tensor {
  const skipped = x.rank - subscripts.reduce<number>((sum, subscript) => sum + axesNamed(subscript), 0);
  const plain = subscripts.flatMap((each) =>
    each instanceof Tensor ? new Array<':'>(axesNamed(each)).fill(':') : [each],
  );
  const rest = skipped >= 0 && plain.every((each) => each === ':') ? x : basicSlice(x, plain);
  const [axes, indices]: [number[], Tensor[]] = [[], []];
  let axis = 0;
  for (const subscript of subscripts) {
    if (subscript instanceof Tensor) {
      for (const index of indicesOf(rest, subscript, axis)) {
        axes.push(axis++);
        indices.push(index);
      }
    } else if (typeof subscript !== 'number') {
      axis += subscript === '...' ? skipped : 1;
    }
  }
  // As in NumPy, indices with a range between them have no place of their own, and their axes go first.
  const isIndex = subscripts.map((each) => each instanceof Tensor || typeof each === 'number');
  const adjacent = !isIndex.slice(isIndex.indexOf(true), isIndex.lastIndexOf(true)).includes(false);
  return gatherTogether(rest, axes, indices, adjacent ? axes[0] : 0);
}

/** NumPy's `x[...]`: `x.get(0, '1:-1', '::2', '...', null)` is `x[0, 1:-1, ::2, ..., None]`. */
export function get(x: TensorLike, ...subscripts: Subscript[]): Tensor {
  try {
    const slice = subscripts.some((subscript) => subscript instanceof Tensor) ? tensorSlice : basicSlice;
    return slice(toTensor(x), subscripts);
  } catch (error) {
    throw attributeTo('get', error);
  }
}
