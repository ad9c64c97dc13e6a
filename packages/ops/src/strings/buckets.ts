import { Tensor, hostBackend, stringsOf, withBackend, type KernelAttrs } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { sharingTensor } from './bytes.ts';
import { results } from './scratch.ts';

/** The bytes, lengthened to one of a few sizes, so that batches of different text share a plan. */
function paddedTensor(bytes: Uint8Array): Tensor {
  const step = Math.max(256, 2 ** (29 - Math.clz32(bytes.length)));
  const padded = results.bytes(step * Math.ceil(bytes.length / step));
  padded.set(bytes);
  return Tensor.fromBytes(padded, { dtype: 'uint8', shape: [padded.length] });
}

/** JavaScript has no quick 64-bit arithmetic, so a kernel does the hashing. A count of 0 keeps whole hashes. */
export function bucketsOf(
  x: Tensor,
  count: number,
  attrs: KernelAttrs['hashStrings'],
  key: readonly bigint[] = [0n, 0n],
): Tensor {
  const { bytes, starts, ends } = stringsOf(x);
  return withBackend(hostBackend(), () => {
    const ranges = [starts, ends].map((positions) => sharingTensor(positions, 'int32'));
    const settings = Tensor.fromBytes(BigUint64Array.of(BigInt(count), ...key), { dtype: 'uint64', shape: [3] });
    const buckets = prim.call('hashStrings', [paddedTensor(bytes), ...ranges, settings], attrs);
    return buckets.concrete('hashStrings').share(x.shape, 'int64');
  });
}
