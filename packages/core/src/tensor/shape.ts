import { invalidArgument } from '../errors.ts';

/** The extent of each dimension. While tracing, an extent may be `UNKNOWN_DIM`. */
export type Shape = readonly number[];

/** A shape, or null if even the rank is unknown. */
export type PartialShape = Shape | null;

export const UNKNOWN_DIM = -1;
export const MAX_RANK = 254;

export function isFullyKnown(shape: PartialShape): boolean {
  return shape !== null && !shape.includes(UNKNOWN_DIM);
}

/** The number of elements, or `UNKNOWN_DIM` if that cannot be told. */
export function sizeOf(shape: PartialShape): number {
  if (shape === null) return UNKNOWN_DIM;
  let size = 1;
  let known = true;
  for (const dim of shape) {
    if (dim === 0) return 0;
    if (dim === UNKNOWN_DIM) known = false;
    size *= dim;
  }
  return known ? size : UNKNOWN_DIM;
}

export function sameShape(a: Shape, b: Shape): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let axis = 0; axis < a.length; axis++) if (a[axis] !== b[axis]) return false;
  return true;
}

export function formatShape(shape: PartialShape): string {
  return shape === null ? '[...]' : `[${shape.map((dim) => (dim === UNKNOWN_DIM ? '?' : dim)).join(',')}]`;
}

export function unknownDims(rank: number): number[] {
  return new Array<number>(rank).fill(UNKNOWN_DIM);
}

/** Strides, in elements, of a dense row-major tensor. */
export function denseStrides(shape: Shape): number[] {
  const strides = new Array<number>(shape.length);
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) strides[axis] = stride;
  return strides;
}

/** `[0, 1, ..., rank - 1]` */
export function allAxes(rank: number): number[] {
  return Array.from({ length: rank }, (_, axis) => axis);
}

/** Checks a shape that a user gave. `least` is `UNKNOWN_DIM` where a dimension may be left open. */
export function checkShape(shape: unknown, least = 0): Shape {
  if (!Array.isArray(shape) || !shape.every((dim) => Number.isSafeInteger(dim) && (dim as number) >= least)) {
    const open = least === UNKNOWN_DIM ? ', or -1 for unknown' : '';
    const given = Array.isArray(shape) ? `[${shape.join(',')}]` : String(shape);
    throw invalidArgument(`a shape must be a list of non-negative integers${open}, got ${given}.`);
  }
  if (shape.length > MAX_RANK) {
    throw invalidArgument(`a shape may have at most ${MAX_RANK} dimensions, got ${shape.length}.`);
  }
  return shape as Shape;
}

/** Turns an axis that may count from the end into one that counts from the start. */
export function normalizeAxis(axis: number, rank: number, name = 'axis'): number {
  if (!Number.isInteger(axis) || axis < -rank || axis >= rank) {
    throw invalidArgument(`${name} must be in [${-rank}, ${rank}), got ${axis}.`);
  }
  return axis < 0 ? axis + rank : axis;
}

export function compatibleDims(a: number, b: number): boolean {
  return a === b || a === UNKNOWN_DIM || b === UNKNOWN_DIM;
}

/** Whether some tensor could have both shapes. */
export function compatibleShapes(a: PartialShape, b: PartialShape): boolean {
  if (a === null || b === null) return true;
  return a.length === b.length && a.every((dim, axis) => compatibleDims(dim, b[axis]));
}

/** What is known of a dimension that two sources describe. `what` names the pair in the error. */
export function mergeDims(a: number, b: number, what: string): number {
  if (!compatibleDims(a, b)) throw invalidArgument(`${what} must match, got ${a} and ${b}.`);
  return a === UNKNOWN_DIM ? b : a;
}

export function mergeShapes(a: PartialShape, b: PartialShape, what = 'shapes'): PartialShape {
  if (!compatibleShapes(a, b)) {
    throw invalidArgument(`${what} must match, got ${formatShape(a)} and ${formatShape(b)}.`);
  }
  if (a === null || b === null) return a ?? b;
  return a.map((dim, axis) => (dim === UNKNOWN_DIM ? b[axis] : dim));
}

/** What holds of a tensor that has one shape or the other. */
export function commonShape(a: PartialShape, b: PartialShape): PartialShape {
  if (a === null || b === null || a.length !== b.length) return null;
  return a.map((dim, axis) => (dim === b[axis] ? dim : UNKNOWN_DIM));
}

/** NumPy's broadcasting. */
export function broadcastShapes(a: Shape, b: Shape): Shape;
export function broadcastShapes(a: PartialShape, b: PartialShape): PartialShape;
export function broadcastShapes(a: PartialShape, b: PartialShape): PartialShape {
  if (a === null || b === null) return null;
  const rank = Math.max(a.length, b.length);
  return allAxes(rank).map((axis) => {
    const x = a[axis - rank + a.length] ?? 1;
    const y = b[axis - rank + b.length] ?? 1;
    if (x === 1 || y === 1) return x * y;
    if (compatibleDims(x, y)) return x === UNKNOWN_DIM ? y : x;
    throw invalidArgument(
      `shapes must broadcast, got ${formatShape(a)} and ${formatShape(b)}. ` +
        'Counted from the end, dimensions must be equal or 1.',
    );
  });
}
