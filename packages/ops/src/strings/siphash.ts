/** Up to four little-endian bytes from `at`. */
function wordAt(text: Uint8Array, at: number): number {
  let word = 0;
  for (let i = Math.min(at + 4, text.length) - 1; i >= at; i--) word = (word << 8) | text[i];
  return word;
}

/** The carry out of the 32-bit addition `a + b`, whose result is `sum`. */
const carry = (a: number, b: number, sum: number): number => ((a & b) | ((a | b) & ~sum)) >>> 31;

/**
 * SipHash-2-4 of `text`, into the two words of `digest`. `key` has four words, and low words come first.
 * The state stays in 32-bit locals, since bigints or objects would be several times slower.
 */
export function sipHash(key: Int32Array, text: Uint8Array, digest: Int32Array): void {
  let aLow = key[0] ^ 0x70736575;
  let aHigh = key[1] ^ 0x736f6d65;
  let bLow = key[2] ^ 0x6e646f6d;
  let bHigh = key[3] ^ 0x646f7261;
  let cLow = key[0] ^ 0x6e657261;
  let cHigh = key[1] ^ 0x6c796765;
  let dLow = key[2] ^ 0x79746573;
  let dHigh = key[3] ^ 0x74656462;
  const blocks = (text.length >>> 3) + 1;
  // The pass after the last block takes in nothing, and finalises.
  for (let block = 0; block <= blocks; block++) {
    const low = wordAt(text, 8 * block);
    const high = wordAt(text, 8 * block + 4) | (block === blocks - 1 ? text.length << 24 : 0);
    dLow ^= low;
    dHigh ^= high;
    if (block === blocks) cLow ^= 0xff;
    for (let round = block === blocks ? 4 : 2; round > 0; round--) {
      // a += b; b = (b <<< 13) ^ a
      let sum = (aLow + bLow) | 0;
      aHigh = (aHigh + bHigh + carry(aLow, bLow, sum)) | 0;
      aLow = sum;
      let old = bLow;
      bLow = ((bLow << 13) | (bHigh >>> 19)) ^ aLow;
      bHigh = ((bHigh << 13) | (old >>> 19)) ^ aHigh;
      // c += d; d = (d <<< 16) ^ c
      sum = (cLow + dLow) | 0;
      cHigh = (cHigh + dHigh + carry(cLow, dLow, sum)) | 0;
      cLow = sum;
      old = dLow;
      dLow = ((dLow << 16) | (dHigh >>> 16)) ^ cLow;
      dHigh = ((dHigh << 16) | (old >>> 16)) ^ cHigh;
      // a = (a <<< 32) + d; d = (d <<< 21) ^ a
      sum = (aHigh + dLow) | 0;
      aHigh = (aLow + dHigh + carry(aHigh, dLow, sum)) | 0;
      aLow = sum;
      old = dLow;
      dLow = ((dLow << 21) | (dHigh >>> 11)) ^ aLow;
      dHigh = ((dHigh << 21) | (old >>> 11)) ^ aHigh;
      // c += b; b = (b <<< 17) ^ c; c <<<= 32
      sum = (cLow + bLow) | 0;
      cLow = (cHigh + bHigh + carry(cLow, bLow, sum)) | 0;
      cHigh = sum;
      old = bLow;
      bLow = ((bLow << 17) | (bHigh >>> 15)) ^ cHigh;
      bHigh = ((bHigh << 17) | (old >>> 15)) ^ cLow;
    }
    aLow ^= low;
    aHigh ^= high;
  }
  digest[0] = aLow ^ bLow ^ cLow ^ dLow;
  digest[1] = aHigh ^ bHigh ^ cHigh ^ dHigh;
}
