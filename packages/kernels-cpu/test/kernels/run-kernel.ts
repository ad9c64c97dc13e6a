import { bytesPerElement, denseStrides, sizeOf } from '@tensorloom/core';
import { expect } from 'vitest';
import { cpuBackend } from '../../src/index.ts';
import { readElements, uploadElements } from '../loop/sketch.ts';

/** Numbers in [0, 1) that are the same for the same seed. */
export function randomNumbers(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const random = randomNumbers(1);

export const randomInteger = (low, high) => low + Math.floor(random() * (high - low + 1));

export const operand = (dtype, shape, values) => ({ dtype, shape, values });

/** Small integers, whose sums are exact in any order, so that a result is either equal to its reference or wrong. */
export function integers(dtype, shape, low = dtype.startsWith('u') ? 0 : -3, high = 3) {
  const values = Array.from({ length: sizeOf(shape) }, () =>
    dtype === 'bool' ? random() < 0.5 : randomInteger(low, high),
  );
  return operand(dtype, shape, values);
}

export function fractions(dtype, shape) {
  const values = Array.from({ length: sizeOf(shape) }, () => Math.fround(2 * random() - 1));
  return operand(dtype, shape, values);
}

/** Every position in a shape, in row-major order. */
export function positionsOf(shape) {
  const extend = (positions, size) => positions.flatMap((at) => Array.from({ length: size }, (_, i) => [...at, i]));
  return shape.reduce(extend, [[]]);
}

export const offsetOf = (position, strides) => position.reduce((sum, at, axis) => sum + at * strides[axis], 0);

/**
 * Runs a plan of one kernel step, and returns the values of each result. 64-bit integers come back as numbers unless
 * `exact` is set. With `inPlace`, the first result is written over the first input.
 */
export function runKernel(kernel, attrs, inputs, results, { threads = 3, inPlace = false, exact = false } = {}) {
  const placed = (space) => (given, at) => ({
    space,
    at,
    byteLength: (given.values?.length ?? sizeOf(given.shape)) * bytesPerElement(given.dtype),
    dtype: given.dtype,
    shape: given.shape,
    offset: given.offset ?? 0,
    strides: given.strides ?? denseStrides(given.shape),
  });
  const sources = inputs.map(placed('input'));
  const targets = inPlace
    ? [sources[0]]
    : results.map(({ dtype, shape }, at) => placed('output')({ dtype, shape }, at));
  cpuBackend.threads.set(threads);
  const plan = cpuBackend.compile({
    inputs: sources.map(({ byteLength }, at) => ({ byteLength, mutable: inPlace && at === 0 })),
    outputs: inPlace ? [] : targets.map(({ byteLength }) => byteLength),
    arenaBytes: 0,
    steps: [{ kind: 'kernel', label: 'Op', kernel, attrs, inputs: sources, outputs: targets }],
  });
  // Results reuse these blocks, so an element that the kernel leaves unwritten shows.
  const stale = targets.map(({ byteLength }) => cpuBackend.upload(new Uint8Array(byteLength).fill(0x7f)));
  const buffers = inputs.map(({ values, dtype }) => uploadElements(values, dtype));
  for (const buffer of stale) cpuBackend.release(buffer);
  const outputs = plan.run(buffers);
  plan.dispose();
  return (inPlace ? [buffers[0]] : outputs).map((buffer, at) =>
    readElements(buffer, results[at].dtype).map((value) =>
      typeof value === 'bigint' && !exact ? Number(value) : value,
    ),
  );
}

/** Like `toEqual`, but quick on long arrays, blind to the sign of zero, and reporting only the first difference. */
export function expectSame(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const at = actual.findIndex((value, i) => value !== expected[i] && !Object.is(value, expected[i]));
  if (at >= 0) expect(actual[at], `element ${at}`).toEqual(expected[at]);
}

/** The greatest difference, as a share of the greatest expected magnitude. */
export function relativeError(actual, expected) {
  const greatest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return greatest(actual.map((value, i) => value - expected[i])) / greatest(expected);
}
