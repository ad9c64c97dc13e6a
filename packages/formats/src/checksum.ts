import { createRequire } from 'node:module';
import type Crc32c from 'crc-32/crc32c.js';

let library: typeof Crc32c | undefined;

/** The CRC-32C of some bytes end to end, rotated and offset, so that data which holds checksums is still checked well. */
export function checksum(...pieces: readonly Uint8Array[]): number {
  library ??= createRequire(import.meta.url)('crc-32/crc32c.js') as typeof Crc32c;
  let crc = 0;
  for (const piece of pieces) crc = library.buf(piece, crc);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}
