import type * as FarmHash from 'farmhash-modern';
import { lazyLibrary } from './libraries.ts';

const library = lazyLibrary<typeof FarmHash>('farmhash-modern');

const BLOCK = 64;
const [K0, K1, K2] = [0xc3a5c85c97cb3127n, 0xb492b66fbe98f273n, 0x9ae16a3b2f90404fn];
const SEED = 81n;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint): bigint => wrap((wrap(value) >> bits) | (value << (64n - bits)));
const shiftMix = (value: bigint): bigint => wrap(value ^ (wrap(value) >> 47n));

function mixPair(u: bigint, v: bigint, factor: bigint): bigint {
  return wrap(shiftMix((v ^ shiftMix((u ^ v) * factor)) * factor) * factor);
}

/** The fingerprint of two or more whole blocks. */
function fingerprintOfBlocks(text: Uint8Array): bigint {
  const words = new BigUint64Array(new Uint8Array(text).buffer);
  const mixFour = (at: number, first: bigint, second: bigint): bigint[] => {
    const start = first + words[at];
    const sum = start + words[at + 1] + words[at + 2];
    return [wrap(sum + words[at + 3]), wrap(rotate(second + start + words[at + 3], 21n) + rotate(sum, 44n) + start)];
  };
  let x = SEED * K2 + words[0];
  let y = SEED * K1 + 113n;
  let z = shiftMix(y * K2 + 113n) * K2;
  let v = [0n, 0n];
  let w = [0n, 0n];
  let [factor, weight] = [K1, 1n];
  for (let at = 0; at < words.length; at += 8) {
    if (at + 8 === words.length) {
      [factor, weight] = [K1 + ((z & 0xffn) << 1n), 9n];
      w[0] += BigInt(BLOCK - 1);
      v[0] += w[0];
      w[0] += v[0];
    }
    x = (rotate(x + y + v[0] + words[at + 1], 37n) * factor) ^ (w[1] * weight);
    y = rotate(y + v[1] + words[at + 6], 42n) * factor + v[0] * weight + words[at + 5];
    z = rotate(z + w[0], 33n) * factor;
    v = mixFour(at, v[1] * factor, x + w[0]);
    w = mixFour(at + 4, z + w[1], y + words[at + 2]);
    [x, z] = [z, x];
  }
  return mixPair(mixPair(v[0], w[0], factor) + shiftMix(y) * K0 + z, mixPair(v[1], w[1], factor) + x, factor);
}

/** FarmHash's Fingerprint64. The library gives another value for lengths of 128, 192, 256 and so on. */
export function fingerprint64(text: Uint8Array): bigint {
  return text.length > BLOCK && text.length % BLOCK === 0 ? fingerprintOfBlocks(text) : library().fingerprint64(text);
}
