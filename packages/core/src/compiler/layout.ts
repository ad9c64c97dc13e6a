import { denseStrides, sizeOf, type Shape } from '../tensor/shape.ts';
import type { Access } from './plan.ts';

/** A strided window on a dense block of elements. */
export interface Layout extends Access {
  readonly shape: Shape;
}

export function denseLayout(shape: Shape): Layout {
  return { shape, strides: denseStrides(shape), offset: 0 };
}

/** The same elements in the same order, in as few dimensions as can be. */
export function collapse({ shape, strides, offset }: Layout): Layout {
  const extents: number[] = [];
  const steps: number[] = [];
  shape.forEach((extent, axis) => {
    if (extent === 1) return;
    const last = extents.length - 1;
    if (last >= 0 && steps[last] === strides[axis] * extent) {
      extents[last] *= extent;
      steps[last] = strides[axis];
    } else {
      extents.push(extent);
      steps.push(strides[axis]);
    }
  });
  return { shape: extents, strides: steps, offset };
}

/** Whether the elements follow each other in memory. */
export function isContiguous(layout: Layout): boolean {
  const { strides } = collapse(layout);
  return strides.length === 0 || (strides.length === 1 && strides[0] === 1);
}

/** Whether the layout is all of a block of `size` elements, in order: a mere reshape. */
export function isWhole(layout: Layout, size: number): boolean {
  return layout.offset === 0 && sizeOf(layout.shape) === size && isContiguous(layout);
}

/** The least and greatest element that a layout touches. */
export function reachOf({ shape, strides, offset }: Layout): [number, number] {
  const reach: [number, number] = [offset, offset];
  shape.forEach((extent, axis) => (reach[strides[axis] < 0 ? 0 : 1] += (extent - 1) * strides[axis]));
  return reach;
}

/**
 * One layout for `outer` applied to the elements of `inner`. There is none if a step along some outer dimension can
 * carry from one inner dimension into the next, as when a transpose is flattened.
 */
export function compose(outer: Layout, inner: Layout): Layout | undefined {
  const { shape, strides, offset } = collapse(inner);
  const places = denseStrides(shape);
  const digitsOf = (index: number): number[] =>
    places.map((place, axis) => Math.sign(index) * (Math.floor(Math.abs(index) / place) % shape[axis]));
  const elementOf = (digits: readonly number[]): number =>
    digits.reduce((sum, digit, axis) => sum + digit * strides[axis], 0);

  const first = digitsOf(outer.offset);
  const steps = outer.strides.map((stride, axis) => digitsOf(outer.shape[axis] === 1 ? 0 : stride));
  const neverCarries = shape.every((extent, axis) => {
    const [least, most] = reachOf({
      shape: outer.shape,
      strides: steps.map((step) => step[axis]),
      offset: first[axis],
    });
    return least >= 0 && most < extent;
  });
  return neverCarries
    ? { shape: outer.shape, strides: steps.map(elementOf), offset: offset + elementOf(first) }
    : undefined;
}
