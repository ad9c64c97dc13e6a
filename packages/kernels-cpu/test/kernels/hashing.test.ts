import { describe, expect, it } from 'vitest';
import { operand, runKernel } from './run-kernel.ts';

const BYTES = Array.from({ length: 15 }, (_, i) => i);

function hash(algorithm, starts, ends, settings = [0n, 0n, 0n]) {
  const shape = [starts.length];
  const ranges = [operand('int32', shape, starts), operand('int32', shape, ends)];
  const inputs = [operand('uint8', [BYTES.length], BYTES), ...ranges, operand('uint64', [3], settings)];
  return [...runKernel('hashStrings', { algorithm }, inputs, [{ dtype: 'uint64', shape }], { exact: true })[0]];
}

describe('hashStrings', () => {
  it("gives the example in SipHash's paper, whole or in buckets", () => {
    const key = [0x0706050403020100n, 0x0f0e0d0c0b0a0908n];
    expect(hash('sipHash', [0], [15], [0n, ...key])).toEqual([0xa129ca6149be45e5n]);
    expect(hash('sipHash', [0], [15], [1000n, ...key])).toEqual([0xa129ca6149be45e5n % 1000n]);
  });

  it('gives the same on several threads', () => {
    const ends = Array.from({ length: 20_000 }, (_, i) => i % 16);
    const each = hash('fingerprint64', new Array(16).fill(0), ends.slice(0, 16));
    expect(new Set(each).size).toBe(16);
    expect(hash('fingerprint64', new Array(ends.length).fill(0), ends)).toEqual(ends.map((end) => each[end]));
  });

  it.each([
    [-1, 3],
    [4, 3],
    [0, 16],
  ])('refuses the range from %i to %i', (start, end) => {
    expect(() => hash('fingerprint64', [start], [end])).toThrow(/inside the bytes/);
  });
});
