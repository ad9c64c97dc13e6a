import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatIdx, parseIdx } from '../idx.ts';

const FILE = Buffer.of(0, 0, 8, 2, 0, 0, 0, 2, 0, 0, 0, 3, 1, 2, 3, 4, 5, 255);

test.each([
  ['unpacked', FILE],
  ['gzipped', gzipSync(FILE)],
])('reads a file that is %s', (_, contents) => {
  const { shape, values } = parseIdx(contents, 'file');
  expect(shape).toEqual([2, 3]);
  expect([...values]).toEqual([1, 2, 3, 4, 5, 255]);
});

test('reads back what it writes', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 3 }), fc.uint8Array({ maxLength: 600, size: 'max' }), (copies, row) => {
      const array = { shape: [copies, row.length], values: Buffer.concat(Array(copies).fill(row)) };
      expect(parseIdx(formatIdx(array), 'file')).toEqual(array);
    }),
  );
});

test('rejects a file cut at any byte', () => {
  for (let length = 0; length < FILE.length; length++) {
    expect(() => parseIdx(FILE.subarray(0, length), 'file')).toThrow(/^file: the file is truncated/);
  }
});

test.each([
  ['a cut gzip stream', gzipSync(FILE).subarray(0, 20), 'file: the gzip data is damaged'],
  ['a web page', Buffer.from('<!DOCTYPE html>'), 'starts with 0x000008, got 0x3c2144'],
  ['an array of floats', Buffer.of(0, 0, 0x0d, 0, 0, 0, 0, 0), 'got 0x00000d'],
  ['bytes after the values', Buffer.concat([FILE, Buffer.of(0)]), 'shape [2,3] takes 18 bytes, got 19'],
])('rejects %s', (_, contents, message) => {
  expect(() => parseIdx(contents, 'file')).toThrow(message);
});
