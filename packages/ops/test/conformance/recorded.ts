// Reads the op cases that were recorded from TensorFlow, and compares results with them.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decodeData, isInexact, mapLeaves } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect } from 'vitest';

const FOLDER = process.env.TENSORLOOM_CASES ?? join(import.meta.dirname, 'cases');

/** Each op's cases, by its name. */
export const CASES = new Map();
for (const file of readdirSync(FOLDER)) {
  const lines = gunzipSync(readFileSync(join(FOLDER, file)))
    .toString()
    .trim()
    .split('\n');
  for (const recorded of lines.map((line) => JSON.parse(line))) {
    CASES.set(recorded.op, [...(CASES.get(recorded.op) ?? []), recorded]);
  }
}

const bytesOf = (base64) => Uint8Array.from(Buffer.from(base64, 'base64'));

export function toTensor(recorded) {
  if (Array.isArray(recorded)) return recorded.map(toTensor);
  const { dtype, shape, base64, strings } = recorded;
  if (strings) return tf.constant(strings.map(bytesOf), { dtype, shape });
  return tf.Tensor.fromBytes(bytesOf(base64), { dtype, shape });
}

export function valuesOf({ dtype, base64, strings }) {
  return strings ?? decodeData(bytesOf(base64), dtype);
}

/** A signature for `inputs` in which each shape is what `blur` makes of it. */
export function signatureOf(inputs, blur) {
  return [mapLeaves(inputs, ({ dtype, shape }) => ({ dtype, shape: blur(shape) }))];
}

/** A float may differ by `tolerance` times its own size plus the largest, which is at least `leastScale`. */
export function expectMatch(label, tensor, expected, tolerance, leastScale = 0) {
  expect(`${tensor?.dtype}[${tensor?.shape}]`, label).toBe(`${expected.dtype}[${expected.shape}]`);
  const got = expected.strings ? tensor.data().map((item) => Buffer.from(item).toString('base64')) : tensor.data();
  const want = valuesOf(expected);
  const inexact = isInexact(expected.dtype);
  const largest = (most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most);
  const scale = inexact ? want.reduce(largest, leastScale) : 0;
  const wrong = want.findIndex((value, index) => {
    if (got[index] === value || Object.is(got[index], value)) return false;
    return !(
      inexact &&
      Number.isFinite(value) &&
      Math.abs(got[index] - value) <= tolerance * (Math.abs(value) + scale)
    );
  });
  if (wrong >= 0) expect.fail(`${label}[${wrong}]: got ${got[wrong]}, expected ${want[wrong]}`);
}
