import { attr, defineOp, input, invalidArgument, type Tensor, type TensorLike } from '@tensorloom/core';
import { bucketsOf } from './buckets.ts';
import { eachTo } from './bytes.ts';

const inputs = { input: input.tensor('string') };
const num_buckets = attr.int(1, 2 ** 63);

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
