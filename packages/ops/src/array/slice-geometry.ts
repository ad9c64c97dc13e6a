// What the bounds and masks of StridedSlice mean for a shape.
import {
  UNKNOWN_DIM,
  formatShape,
  invalidArgument,
  mergeDims,
  sizeOf,
  type PartialShape,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';

export type MaskName = 'begin_mask' | 'end_mask' | 'ellipsis_mask' | 'new_axis_mask' | 'shrink_axis_mask';
export type SliceSpec = Readonly<Record<'begin' | 'end' | 'strides', Tensor> & Record<MaskName, number>>;

/** The elements taken along one axis of the input. */
interface Run {
  readonly start: number;
  readonly step: number;
  readonly count: number;
}

export interface SliceGeometry {
  readonly start: number[];
  readonly step: number[];
  /** The extents taken, before axes are added and dropped. */
  readonly block: number[];
  readonly shape: number[];
  /** Single indices that are known only at run time, by their axis and their place in `begin`. */
  readonly moving: { readonly axis: number; readonly entry: number }[];
}

/** Whether copying a block takes so long that compiling a plan for its place is the lesser cost. */
export function deservesOwnPlan(block: Shape): boolean {
  return sizeOf(block) >= 2 ** 18;
}

const has = (mask: number, entry: number): boolean => entry < 32 && ((mask >> entry) & 1) === 1;

function kindOf(spec: SliceSpec, entry: number): 'ellipsis' | 'newAxis' | 'index' | 'range' {
  if (has(spec.ellipsis_mask, entry)) return 'ellipsis';
  if (has(spec.new_axis_mask, entry)) return 'newAxis';
  return has(spec.shrink_axis_mask, entry) ? 'index' : 'range';
}

/** Python's `first:last:step`. A bound that is left out is undefined, and one that is not known is null. */
function rangeRun(
  dim: number,
  first: number | null | undefined,
  last: number | null | undefined,
  step: number | null,
): Run {
  if (dim === UNKNOWN_DIM || first === null || last === null || step === null) {
    return { start: 0, step: 1, count: UNKNOWN_DIM };
  }
  const [least, most] = step > 0 ? [0, dim] : [-1, dim - 1];
  const clamp = (bound: number): number => Math.min(Math.max(bound < 0 ? bound + dim : bound, least), most);
  const start = clamp(first ?? -Infinity * step);
  const count = Math.max(0, Math.ceil((clamp(last ?? Infinity * step) - start) / step));
  return count === 0 ? { start: 0, step: 1, count } : { start, step: count === 1 ? 1 : step, count };
}

function indexRun(dim: number, index: number, axis: number): Run {
  if (dim !== UNKNOWN_DIM && (index < -dim || index >= dim)) {
    throw invalidArgument(`an index of axis ${axis} must be in [${-dim}, ${dim}), got ${index}.`);
  }
  return { start: index < 0 ? index + dim : index, step: 1, count: 1 };
}

/** Undefined if a trace knows too little. With `pinned`, no index is left moving in an expansion. */
export function sliceGeometry(dims: PartialShape, spec: SliceSpec, pinned = false): SliceGeometry | undefined {
  const length = (['begin', 'end', 'strides'] as const)
    .map((name) => withRank(spec[name], 1, name)[0])
    .reduce((all, each) => mergeDims(all, each, "the lengths of 'begin', 'end' and 'strides'"));
  if (length === UNKNOWN_DIM || dims === null) return undefined;
  const kinds = Array.from({ length }, (_, entry) => kindOf(spec, entry));
  const ellipses = kinds.filter((kind) => kind === 'ellipsis').length;
  if (ellipses > 1) throw invalidArgument(`there may be one ellipsis, got ${ellipses}.`);
  const named = kinds.filter((kind) => kind === 'index' || kind === 'range').length;
  if (named > dims.length) {
    throw invalidArgument(`shape ${formatShape(dims)} takes at most ${dims.length} subscripts, got ${named}.`);
  }

  const isBounded = (mask: number): boolean => kinds.some((kind, entry) => kind === 'range' && !has(mask, entry));
  const firsts = pinned || isBounded(spec.begin_mask) ? spec.begin.knownValues() : spec.begin.fixedValues();
  const lasts = isBounded(spec.end_mask) ? spec.end.knownValues() : undefined;
  const steps = spec.strides.knownValues();
  const geometry: SliceGeometry = { start: [], step: [], block: [], shape: [], moving: [] };
  const take = ({ start, step, count }: Run, kept = true): void => {
    geometry.start.push(start);
    geometry.step.push(step);
    geometry.block.push(count);
    if (kept) geometry.shape.push(count);
  };
  (ellipses === 0 ? [...kinds, 'ellipsis'] : kinds).forEach((kind, entry) => {
    const axis = geometry.block.length;
    const [first, last, step] = [firsts, lasts, steps].map((values) => values?.[entry] ?? null);
    if (kind === 'newAxis') {
      geometry.shape.push(1);
    } else if (kind === 'ellipsis') {
      for (const count of dims.slice(axis, axis + dims.length - named)) take({ start: 0, step: 1, count });
    } else if (step === 0) {
      throw invalidArgument(`a step must not be 0, got one for axis ${axis}.`);
    } else if (kind === 'range') {
      const [from, to] = [has(spec.begin_mask, entry), has(spec.end_mask, entry)];
      take(rangeRun(dims[axis], from ? undefined : first, to ? undefined : last, step));
    } else {
      if (first === null) geometry.moving.push({ axis, entry });
      take(indexRun(dims[axis], first ?? 0, axis), false);
    }
  });
  return geometry;
}
