import { denseStrides } from '../../tensor/shape.ts';
import type { Layout } from '../layout.ts';

/**
 * A loop runs over a flat range of positions, so reshapes mean nothing to it. A strided load or a reduction needs that
 * range cut into dimensions: a cut is the number of positions inside one step of a dimension. Cuts are ascending, and
 * each divides the next.
 */
export type Cuts = readonly number[];

export function cutsOf({ shape }: Layout): Cuts {
  return denseStrides(shape).reverse();
}

/** Undefined if no one shape has both sets of cuts, as with [2,3] and [3,2]. */
export function mergeCuts(a: Cuts, b: Cuts): Cuts | undefined {
  if (b.every((cut) => a.includes(cut))) return a;
  const merged = [...new Set([...a, ...b])].sort((x, y) => x - y);
  return merged.every((cut, index) => index === 0 || cut % merged[index - 1] === 0) ? merged : undefined;
}

/** The stride of a collapsed layout along the loop dimension that starts at `cut`. */
export function strideAt({ shape, strides }: Layout, cut: number): number {
  const places = denseStrides(shape);
  const axis = places.findIndex((place) => place <= cut);
  return strides[axis] * (cut / places[axis]);
}
