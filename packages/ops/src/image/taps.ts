// What each way of resizing reads along one axis. Positions are rounded to float32 where TensorFlow rounds them.
import { allAxes } from '@tensorloom/core';

const single = Math.fround;

/** A pixel of the input, and its share in a pixel of the output. */
export type Tap = readonly [index: number, weight: number];

/** The taps of each of `target` pixels, made from `source` pixels. */
export type Sampling = (source: number, target: number, axis: number) => (readonly Tap[])[];

export interface Alignment {
  readonly align_corners: boolean;
  readonly half_pixel_centers?: boolean;
}

function scaleOf(source: number, target: number, { align_corners }: Alignment): number {
  return single(align_corners && target > 1 ? (source - 1) / (target - 1) : source / target);
}

/** Where each output pixel lies in the input, measured from the centre of its first pixel. */
function positions(source: number, target: number, alignment: Alignment): number[] {
  const scale = scaleOf(source, target, alignment);
  const half = alignment.half_pixel_centers ? 0.5 : 0;
  return allAxes(target).map((pixel) => single((pixel + half) * scale) - half);
}

function clamp(index: number, extent: number): number {
  return Math.max(0, Math.min(index, extent - 1));
}

function between(first: number, last: number): number[] {
  return allAxes(last - first + 1).map((step) => first + step);
}

function normalized(taps: readonly Tap[]): Tap[] {
  const total = taps.reduce((sum, [, weight]) => sum + weight, 0);
  return Math.abs(total) < 1e-35 ? [] : taps.map(([index, weight]) => [index, weight / total]);
}

export function nearest(alignment: Alignment): Sampling {
  const pick = alignment.align_corners || alignment.half_pixel_centers ? Math.round : Math.floor;
  return (source, target) => positions(source, target, alignment).map((at) => [[clamp(pick(at), source), 1]]);
}

export function bilinear(alignment: Alignment): Sampling {
  return (source, target) =>
    positions(source, target, alignment).map((at) => {
      const before = Math.floor(at);
      return [
        [clamp(before, source), 1 - (at - before)],
        [clamp(before + 1, source), at - before],
      ];
    });
}

/** Keys's cubic, whose slope at a distance of 1 is `a`. */
function cubic(x: number, a: number): number {
  if (x >= 2) return 0;
  return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : ((a * x - 5 * a) * x + 8 * a) * x - 4 * a;
}

/** TensorFlow reads bicubic weights from a table with this many entries a pixel. */
const CUBIC_STEPS = 1024;

export function bicubic(alignment: Alignment): Sampling {
  return (source, target) =>
    positions(source, target, alignment).map((exact) => {
      const at = Math.round(exact * CUBIC_STEPS) / CUBIC_STEPS;
      const near = between(Math.floor(at) - 1, Math.floor(at) + 2);
      if (!alignment.half_pixel_centers)
        return near.map((index) => [clamp(index, source), cubic(Math.abs(index - at), -0.75)]);
      const inside = near.filter((index) => index >= 0 && index < source);
      return normalized(inside.map((index) => [index, cubic(Math.abs(index - at), -0.5)]));
    });
}

export function area(alignment: Alignment): Sampling {
  return (source, target) => {
    const scale = scaleOf(source, target, alignment);
    return allAxes(target).map((pixel) => {
      if (scale === 0) return [[0, 1]];
      const [start, end] = [single(pixel * scale), single((pixel + 1) * scale)];
      return between(Math.floor(start), Math.ceil(end) - 1).map((index) => [
        clamp(index, source),
        (Math.min(index + 1, end) - Math.max(index, start)) / scale,
      ]);
    });
  };
}

interface Filter {
  readonly radius: number;
  /** The weight at a distance that is within the radius. */
  at(distance: number): number;
}

function lanczos(radius: number): Filter {
  const sinc = (x: number): number => Math.sin(Math.PI * x) / (Math.PI * x);
  return { radius, at: (x) => (x <= 1e-3 ? 1 : sinc(x) * sinc(x / radius)) };
}

export const FILTERS = {
  lanczos1: lanczos(1),
  lanczos3: lanczos(3),
  lanczos5: lanczos(5),
  gaussian: { radius: 1.5, at: (x) => Math.exp(-2 * x * x) },
  box: { radius: 1, at: (x) => (Math.sign(0.5 - x) + 1) / 2 },
  triangle: { radius: 1, at: (x) => 1 - x },
  keyscubic: { radius: 2, at: (x) => cubic(x, -0.5) },
  mitchellcubic: {
    radius: 2,
    at: (x) => (x < 1 ? ((7 / 6) * x - 2) * x * x + 8 / 9 : (((-7 / 18) * x + 2) * x - 10 / 3) * x + 16 / 9),
  },
} as const satisfies Record<string, Filter>;

/** `scales` and `shifts` have an entry for each axis. Antialiasing widens the filter when the image shrinks. */
export function filtered(
  filter: Filter,
  scales: readonly number[],
  shifts: readonly number[],
  antialias: boolean,
): Sampling {
  return (source, target, axis) => {
    const step = single(1 / scales[axis]);
    const width = antialias ? Math.max(step, 1) : 1;
    return allAxes(target).map((pixel) => {
      const at = single(single((pixel + 0.5) * step) - single(shifts[axis] * step));
      if (!(at >= 0 && at <= source)) return [];
      const reach = filter.radius * width;
      const near = between(clamp(Math.ceil(at - reach - 0.5), source), clamp(Math.floor(at + reach - 0.5), source));
      return normalized(
        near.map((index) => {
          const distance = single(Math.abs(index + 0.5 - at) / width);
          return [index, distance < filter.radius ? filter.at(distance) : 0];
        }),
      );
    });
  };
}
