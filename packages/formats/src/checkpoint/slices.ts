// A partitioned variable is saved as slices, each under a key that spells its name and place in TensorFlow's OrderedCode.
import { invalidArgument, type Shape } from '@tensorloom/core';
import type { SliceExtent } from '../proto/checkpoint.ts';

/** A length of -1 is the whole axis. */
export type Region = readonly (readonly [start: number, length: number])[];

const WHOLE = -1;

export function regionOf(extents: readonly SliceExtent[]): Region {
  return extents.map(({ start, length, has_length }) => [Number(start), has_length ? Number(length) : WHOLE]);
}

/** Parses what a Restore op is given, such as `10 4 0,5:-`: the whole shape, and then the part. */
export function parseRegion(spec: string): Region {
  return (spec.split(' ').at(-1) as string).split(':').map((axis) => {
    const [, start = 0, length = WHOLE] = /^(?:-|(\d+),(\d+))$/.exec(axis) ?? [];
    if (axis === '-' || length !== WHOLE) return [Number(start), Number(length)];
    throw invalidArgument(`a slice must be like '10 4 0,5:-', got '${spec}'.`);
  });
}

export function boundsOf(region: Region, shape: Shape): { begin: number[]; size: number[] } {
  return {
    begin: region.map(([start]) => start),
    size: region.map(([, length], axis) => (length === WHOLE ? shape[axis] : length)),
  };
}

/** Two's complement in the fewest bytes that leave room for a leading bit for each byte. */
function signedCode(value: number): string {
  let length = 1;
  while (Math.max(value, -value - 1) >= 2 ** (7 * length - 1)) length++;
  const marks = ((1n << BigInt(length)) - 1n) << BigInt(7 * length);
  const digits = (BigInt.asUintN(8 * length, BigInt(value)) ^ marks).toString(16).padStart(2 * length, '0');
  return Buffer.from(digits, 'hex').toString('latin1');
}

/** Both keys are bytes as latin1 text. */
export function sliceKey(key: string, region: Region): string {
  const rank = region.length === 0 ? '\0' : String.fromCharCode(1, region.length);
  return `\0${key}\0\x01${rank}${region.flat().map(signedCode).join('')}`;
}
