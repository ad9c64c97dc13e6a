import {
  Tensor,
  attr,
  defineOp,
  hostBackend,
  input,
  invalidArgument,
  stringsOf,
  withBackend,
  type KernelAttrs,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { eachTo, sharingTensor } from './bytes.ts';
import { results } from './scratch.ts';

const inputs = { input: input.tensor('string') };
const num_buckets = attr.int(1, 2 ** 63);

/** The bytes, lengthened to one of a few sizes, so that batches of different text share a plan. */
function paddedTensor(bytes: Uint8Array): Tensor {
  const step = Math.max(256, 2 ** (29 - Math.clz32(bytes.length)));
  const padded = results.bytes(step * Math.ceil(bytes.length / step));
  padded.set(bytes);
  return Tensor.fromBytes(padded, { dtype: 'uint8', shape: [padded.length] });
}

/** JavaScript has no quick 64-bit arithmetic, so a kernel does the hashing. */
function bucketsOf(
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

export const StringToHashBucketFast = defineOp('StringToHashBucketFast', {
  inputs,
  attrs: { num_buckets },
  infer: eachTo('int64'),
  host: ({ input: x, num_buckets: count }) => bucketsOf(x, count, { algorithm: 'fingerprint64' }),
});

/** An int64 bucket for each string, the same as TensorFlow's. It is easy to find strings that collide. */
export function toHashBucketFast(x: TensorLike, numBuckets: number): Tensor {
  return StringToHashBucketFast({ input: x, num_buckets: numBuckets });
}

export const StringToHashBucketStrong = defineOp('StringToHashBucketStrong', {
  inputs,
  attrs: { num_buckets, key: attr.list(attr.bigint()) },
  infer(args) {
    if (args.key.length === 2) return eachTo('int64')(args);
    throw invalidArgument(`the key must have two integers, got ${args.key.length}.`);
  },
  host: ({ input: x, num_buckets: count, key }) => bucketsOf(x, count, { algorithm: 'sipHash' }, key),
});

/** As `toHashBucketFast`, but collisions are hard to find without the key, which is two 64-bit integers. */
export function toHashBucketStrong(x: TensorLike, numBuckets: number, key: readonly (number | bigint)[]): Tensor {
  return StringToHashBucketStrong({ input: x, num_buckets: numBuckets, key: key as readonly bigint[] });
}
