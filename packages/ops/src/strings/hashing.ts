import { Tensor, attr, defineOp, input, invalidArgument, type TensorLike } from '@tensorloom/core';
import { eachTo, stringsOf } from './bytes.ts';
import { fingerprint64 } from './farmhash.ts';
import { sipHash } from './siphash.ts';

const inputs = { input: input.tensor('string') };
const num_buckets = attr.int(1, 2 ** 63);

function bucketsOf(x: Tensor, count: number, hash: (text: Uint8Array) => bigint): Tensor {
  const strings = stringsOf(x);
  const buckets = new BigUint64Array(strings.length);
  const divisor = BigInt(count);
  for (let i = 0; i < strings.length; i++) buckets[i] = hash(strings[i]) % divisor;
  return Tensor.fromBytes(buckets, { dtype: 'int64', shape: x.shape });
}

export const StringToHashBucketFast = defineOp('StringToHashBucketFast', {
  inputs,
  attrs: { num_buckets },
  infer: eachTo('int64'),
  host: ({ input: x, num_buckets: count }) => bucketsOf(x, count, fingerprint64),
});

/** An int64 bucket for each string, the same as TensorFlow's. It is easy to find strings that collide. */
export function toHashBucketFast(x: TensorLike, numBuckets: number): Tensor {
  return StringToHashBucketFast({ input: x, num_buckets: numBuckets });
}

const digest = new BigUint64Array(new ArrayBuffer(8));
const digestWords = new Int32Array(digest.buffer);

export const StringToHashBucketStrong = defineOp('StringToHashBucketStrong', {
  inputs,
  attrs: { num_buckets, key: attr.list(attr.bigint()) },
  infer(args) {
    if (args.key.length === 2) return eachTo('int64')(args);
    throw invalidArgument(`the key must have two integers, got ${args.key.length}.`);
  },
  host({ input: x, num_buckets: count, key }) {
    const keyWords = new Int32Array(BigInt64Array.from(key).buffer);
    return bucketsOf(x, count, (text) => {
      sipHash(keyWords, text, digestWords);
      return digest[0];
    });
  },
});

/** As `toHashBucketFast`, but collisions are hard to find without the key, which is two 64-bit integers. */
export function toHashBucketStrong(x: TensorLike, numBuckets: number, key: readonly (number | bigint)[]): Tensor {
  return StringToHashBucketStrong({ input: x, num_buckets: numBuckets, key: key as readonly bigint[] });
}
