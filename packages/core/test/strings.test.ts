import { PackedStrings, StringWriter, constant, stringsOf } from '@tensorloom/core';
import { describe, expect, it } from 'vitest';

const bytesOfLength = (length) => Uint8Array.from({ length }, (_, i) => 7 * i + length);

describe('packed strings', () => {
  it('keep every length intact through a writer that grows', () => {
    const strings = Array.from({ length: 300 }, (_, length) => bytesOfLength(length));
    const packed = PackedStrings.of(strings);
    const out = new StringWriter(0, 0);
    for (let i = 299; i >= 0; i--) out.appendString(packed, i).end();
    expect(out.finish().copies()).toEqual(strings.toReversed());
  });

  it('copy from the very end of bytes that have no room after them', () => {
    const source = PackedStrings.of([bytesOfLength(20).subarray(3, 13)]);
    expect(new StringWriter().append(source, 7, 10).written()).toEqual(bytesOfLength(20).slice(10, 13));
  });

  it('share bytes with a large selection, and let go of them for a small one', () => {
    const packed = PackedStrings.of(Array.from({ length: 100 }, () => bytesOfLength(1000)));
    expect(packed.gather(new Int32Array(50).map((_, i) => 2 * i)).bytes).toBe(packed.bytes);
    const one = packed.gather(Int32Array.of(42));
    expect(one.bytes.buffer.byteLength).toBeLessThan(1100);
    expect(one.at(0)).toEqual(bytesOfLength(1000));
  });

  it('refuse a total that their positions cannot hold', () => {
    const exhausted = expect.objectContaining({ code: 'ResourceExhausted', message: expect.stringMatching(/2 GiB/) });
    expect(() => constant(new Array(2048).fill(new Uint8Array(2 ** 20)), { dtype: 'string' })).toThrow(exhausted);
    expect(() => new StringWriter().appendText('a').reserve(2 ** 31 - 1)).toThrow(exhausted);
  });

  it('hold one copy of a value that fills a shape', () => {
    const filled = constant('é'.repeat(500), { shape: [1000] });
    expect(stringsOf(filled).bytes.length).toBeLessThan(1100);
    expect(filled.array()[999]).toBe('é'.repeat(500));
  });

  it('are isolated from the arrays that go in and come out', () => {
    const given = Uint8Array.of(97, 98);
    const tensor = constant([given], { dtype: 'string' });
    given.fill(0);
    tensor.data('string')[0].fill(0);
    expect(tensor.array()).toEqual(['ab']);
  });
});
