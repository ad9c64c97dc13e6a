import { describe, expect, it } from 'vitest';
import { expectSame, operand, runKernel } from './run-kernel.ts';

function philox(key, counter, count, offset = 0, stride = 1) {
  const inputs = [operand('uint32', [2], key), operand('uint32', [4], counter)];
  return runKernel('philox', { count, offset, stride }, inputs, [{ dtype: 'uint32', shape: [count] }])[0];
}

const ONES = 0xffffffff;

export function describePhilox() {
  describe('philox', () => {
    it('gives the known answers that Random123 publishes', () => {
      expect(philox([0, 0], [0, 0, 0, 0], 4)).toEqual([0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
      expect(philox([ONES, ONES], [ONES, ONES, ONES, ONES], 4)).toEqual([
        0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd,
      ]);
      expect(philox([0xa4093822, 0x299f31d0], [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], 4)).toEqual([
        0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1,
      ]);
    });

    it('takes the blocks that an offset and a stride name, across a carry', () => {
      const counter = [ONES - 20, ONES, 0, 0];
      const wanted = philox([7, 9], counter, 4 * 5 * 40).filter((_, word) => (word >> 2) % 5 === 2);
      expectSame(philox([7, 9], counter, 4 * 40, 2, 5), wanted);
    });

    it.each([0n, 2n ** 32n - 3n, 2n ** 64n - 3n, 2n ** 96n - 20_000n, 2n ** 128n - 3n])(
      'counts up from %s',
      (first) => {
        const words = (counter) => [0n, 32n, 64n, 96n].map((shift) => Number(BigInt.asUintN(32, counter >> shift)));
        const stream = philox([7, 9], words(first), 100_003);
        for (const block of [0, 1, 2, 3, 4, 9, 8333, 8334, 19_999, 20_000, 25_000]) {
          const part = stream.slice(4 * block, 4 * block + 4);
          expectSame(part, philox([7, 9], words(first + BigInt(block)), part.length));
        }
      },
    );
  });
}
