import { sizeOf } from '@tensorloom/core';
import type { Kernels } from './kernel.ts';

const ALGORITHMS = { fingerprint64: 'Fingerprint', sipHash: 'SipHash' };

export const BITS: Kernels<'philox' | 'hashStrings'> = {
  philox(writer, [key, counter], [output], { count, offset, stride }) {
    writer.each(Math.ceil(count / 4), 'bits.cuh', 'philox', [key.at, counter.at, output.at, count, offset, stride]);
  },

  hashStrings(writer, inputs, [output], { algorithm }) {
    const site = writer.site(() => 'each string must lie inside the bytes, got one that does not.');
    const args = [...inputs.map(({ at }) => at), output.at, sizeOf(inputs[0].shape), site];
    writer.each(sizeOf(output.shape), 'bits.cuh', `hashStrings<${ALGORITHMS[algorithm]}>`, args);
  },
};
