import { createRequire } from 'node:module';
import { crc32 } from 'node:zlib';
import type * as Fflate from 'fflate';
import type { Budget } from './budget.ts';
import { damaged, inFile } from './failures.ts';

const fflate = (): typeof Fflate => createRequire(import.meta.url)('fflate') as typeof Fflate;

const END_OF_DIRECTORY = 'PK\x05\x06';
const END_OF_DIRECTORY_64 = 'PK\x06\x06';
const DIRECTORY_ENTRY = 0x02014b50;
const DIRECTORY_ENTRY_BYTES = 46;

export const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

export function isZip(bytes: Uint8Array): boolean {
  return ['PK\x03\x04', END_OF_DIRECTORY].includes(asBuffer(bytes).toString('latin1', 0, 4));
}

/** The CRC-32 of each member, in the directory's order. fflate reads past them. */
function recordedChecksums(zip: Buffer): number[] {
  const end = zip.lastIndexOf(END_OF_DIRECTORY, undefined, 'latin1');
  if (end < 0) throw damaged('a zip file must end with its directory, got none. The file may be cut short.');
  let at = zip.readUInt32LE(end + 16);
  if (at === 0xffffffff) at = Number(zip.readBigUInt64LE(zip.lastIndexOf(END_OF_DIRECTORY_64, end, 'latin1') + 48));
  const checksums: number[] = [];
  while (zip.readUInt32LE(at) === DIRECTORY_ENTRY) {
    checksums.push(zip.readUInt32LE(at + 16));
    at += DIRECTORY_ENTRY_BYTES + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return checksums;
}

/** The members of a zip file by name, each checked against its checksum. */
export function unzip(bytes: Uint8Array, path: string, budget: Budget): Map<string, Uint8Array> {
  return inFile(path, () => {
    const checksums = recordedChecksums(asBuffer(bytes));
    const expected = new Map<string, number>();
    // A first pass unpacks nothing, so that a file past the limit is refused at once.
    const weigh = ({ name, size, originalSize }: Fflate.UnzipFileInfo): boolean => {
      if (expected.has(name) || expected.size === checksums.length) {
        throw damaged(`the directory must list each member once, got '${name}' again.`);
      }
      expected.set(name, checksums[expected.size]);
      budget.unpack(Math.max(size, originalSize), path);
      return false;
    };
    fflate().unzipSync(bytes, { filter: weigh });
    const members = new Map(Object.entries(fflate().unzipSync(bytes)));
    for (const [name, member] of members) {
      if (crc32(member) === expected.get(name)) continue;
      throw damaged(`each member must match its checksum, got '${name}', which does not.`);
    }
    return members;
  });
}

/** A zip file of these members, which is the same for the same members. */
export function zip(members: Readonly<Record<string, Uint8Array>>, compress = false): Uint8Array {
  return fflate().zipSync(members, { level: compress ? 6 : 0, mtime: new Date(2000, 0, 1) });
}
