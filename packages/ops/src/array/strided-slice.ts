import {
  attr,
  checkOptions,
  defineOp,
  input,
  mergeShapes,
  type PartialShape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shapeFrom, shaped } from '../base/shapes.ts';
import { vectorOf, type Dim } from './dimensions.ts';
import { onesLike } from './creation.ts';
import { BroadcastTo } from './shape.ts';
import { deservesOwnPlan, sliceGeometry, type SliceGeometry, type SliceSpec } from './slice-geometry.ts';
import { Slice } from './slicing.ts';

const bound = input.value('Index', ['int16', 'int32', 'int64']);
const bounds = { begin: bound, end: bound, strides: bound };
const mask = attr.int().or(0);
const masks = { begin_mask: mask, end_mask: mask, ellipsis_mask: mask, new_axis_mask: mask, shrink_axis_mask: mask };

function pinnedGeometry(dims: PartialShape, spec: SliceSpec): SliceGeometry {
  return sliceGeometry(dims, spec, true) as SliceGeometry;
}

export const StridedSlice = defineOp('StridedSlice', {
  inputs: { input: input.tensor('T'), ...bounds },
  attrs: masks,
  infer: ({ input: x, ...spec }) => shaped(x, sliceGeometry(x.staticShape, spec)?.shape ?? null),
  knownValues({ input: x, ...spec }) {
    const values = x.staticShape?.length === 1 && x.size <= 256 ? x.knownValues() : undefined;
    if (values === undefined || knownNumbers(spec.begin) === undefined) return undefined;
    const geometry = sliceGeometry([values.length], spec);
    if (geometry === undefined || geometry.block[0] < 0) return undefined;
    return Array.from({ length: geometry.block[0] }, (_, i) => values[geometry.start[0] + i * geometry.step[0]]);
  },
  expand({ input: x, ...spec }) {
    const { start, step, block, shape, moving } = sliceGeometry(x.shape, spec) as SliceGeometry;
    let rest = x;
    for (const { axis, entry } of moving) {
      const index = prim.cast(prim.sliceAxis(spec.begin, 0, entry, 1), 'int64');
      rest = prim.gather(rest, prim.apply('select', index.less(0), index.add(x.shape[axis]), index), axis);
    }
    return prim.reshape(prim.slice(rest, start, block, step), shape);
  },
  // Slice takes its start at run time, so a loop that moves an index or a range needs one plan.
  host({ input: x, ...spec }) {
    const { start, step, block, shape } = pinnedGeometry(x.shape, spec);
    const stepped = step.map((stride) => stride !== 1);
    if (stepped.includes(true) && deservesOwnPlan(block)) return prim.slice(x, start, block, step).reshape(shape);
    const begin = start.map((first, axis) => (stepped[axis] ? 0 : first));
    const size = block.map((count, axis) => (stepped[axis] ? x.shape[axis] : count));
    const cut = size.every((count, axis) => count === x.shape[axis]) ? x : Slice({ input: x, begin, size });
    const offsets = start.map((first, axis) => first - begin[axis]);
    const result = stepped.includes(true) ? prim.slice(cut, offsets, block, step) : cut;
    return result.concrete('StridedSlice').share(shape);
  },
});

export const StridedSliceGrad = defineOp('StridedSliceGrad', {
  inputs: { shape: bound, ...bounds, dy: input.tensor('T') },
  attrs: masks,
  infer({ shape, dy, ...spec }) {
    const dims = shapeFrom(shape, 'shape');
    mergeShapes(sliceGeometry(dims, spec)?.shape ?? null, dy.staticShape, "the shapes of the slice and of 'dy'");
    return shaped(dy, dims);
  },
  expand({ shape, dy, ...spec }) {
    const { start, step, block } = pinnedGeometry(numbersOf(shape), spec);
    return prim.unslice(prim.reshape(dy, block), start, numbersOf(shape), step);
  },
});

export const TensorStridedSliceUpdate = defineOp('TensorStridedSliceUpdate', {
  inputs: { input: input.tensor('T'), ...bounds, value: input.tensor('T') },
  attrs: masks,
  infer(args) {
    sliceGeometry(args.input.staticShape, args);
    return args.input.type;
  },
  expand({ input: x, value, ...spec }) {
    const { start, step, block, shape } = pinnedGeometry(x.shape, spec);
    const place = (part: Tensor): Tensor => prim.unslice(prim.reshape(part, block), start, x.shape, step);
    const updates = place(BroadcastTo({ input: value, shape }));
    return prim.apply('select', place(prim.full(block, true, 'bool')), updates, x);
  },
});

export interface StridedSliceOptions {
  /** 1 on every axis by default. */
  readonly strides?: TensorLike | readonly Dim[];
  /** Bit `i` of a mask speaks of entry `i` of the bounds. */
  readonly beginMask?: number;
  readonly endMask?: number;
  readonly ellipsisMask?: number;
  readonly newAxisMask?: number;
  readonly shrinkAxisMask?: number;
}

const OPTION_NAMES = ['strides', 'beginMask', 'endMask', 'ellipsisMask', 'newAxisMask', 'shrinkAxisMask'] as const;

/** Slices by bounds, strides and masks. `x.get()` says the same more readably. */
export function stridedSlice(
  x: TensorLike,
  begin: TensorLike | readonly Dim[],
  end: TensorLike | readonly Dim[],
  options?: StridedSliceOptions,
): Tensor {
  const given = checkOptions('stridedSlice', options, OPTION_NAMES);
  const starts = vectorOf(begin);
  const matching = (vector: Tensor): Tensor => (vector.dtype === starts.dtype ? vector : vector.cast(starts.dtype));
  const unitSteps = starts.size < 0 ? onesLike(starts) : new Array<number>(starts.size).fill(1);
  return StridedSlice({
    input: x,
    begin: starts,
    end: matching(vectorOf(end)),
    strides: matching(vectorOf(given.strides ?? unitSteps)),
    begin_mask: given.beginMask,
    end_mask: given.endMask,
    ellipsis_mask: given.ellipsisMask,
    new_axis_mask: given.newAxisMask,
    shrink_axis_mask: given.shrinkAxisMask,
  });
}
