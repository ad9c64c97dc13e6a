import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { listFiles } from '../files.ts';
import { run } from '../programs.ts';

/** A shared library or a program, and what it asks of the system's loader. */
export interface Binary {
  /** Relative to the folder that was searched. */
  path: string;
  /** Such as linux-x64. */
  platform: string;
  libraries: string[];
  runPaths: string[];
  /** Such as GLIBC_2.34 of libc.so.6. */
  symbolVersions: { library: string; version: string }[];
}

type Links = Omit<Binary, 'path' | 'platform'>;

const ELF = {
  magic: 0x464c457f,
  cpus: new Map([
    [0x3e, 'x64'],
    [0xb7, 'arm64'],
  ]),
};
const MACH_O = {
  magic: 0xfeedfacf,
  cpus: new Map([
    [0x01000007, 'x64'],
    [0x0100000c, 'arm64'],
  ]),
};

const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, capture]) => capture);

/** Reads what `readelf --dynamic --version-info` prints. */
export function parseReadelf(text: string): Links {
  const needs = text.split(/^Version needs section/m)[1] ?? '';
  return {
    libraries: captures(text, /\(NEEDED\).*\[(.*)\]/g),
    runPaths: captures(text, /\(R(?:UN)?PATH\).*\[(.*)\]/g).flatMap((paths) => paths.split(':')),
    symbolVersions: needs
      .split('File: ')
      .slice(1)
      .flatMap((part) => captures(part, /Name: (\S+)/g).map((version) => ({ library: part.split(' ')[0], version }))),
  };
}

/** Reads what `otool -l` prints. */
export function parseOtool(text: string): Links {
  return {
    libraries: captures(text, /cmd LC_LOAD_DYLIB\n.*\n\s*name (.*) \(offset/g).map((name) =>
      name.replace('@rpath/', ''),
    ),
    runPaths: captures(text, /cmd LC_RPATH\n.*\n\s*path (.*) \(offset/g),
    symbolVersions: [],
  };
}

async function readHeader(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    return (await file.read(Buffer.alloc(20), 0, 20, 0)).buffer;
  } finally {
    await file.close();
  }
}

/** The ELF and Mach-O files under a folder, whatever their names. */
export async function findBinaries(folder: string): Promise<Binary[]> {
  const options = { cwd: folder, env: { LC_ALL: 'C' } };
  const binaries: Binary[] = [];
  for (const { path } of await listFiles(folder)) {
    const file = join(folder, path);
    const header = await readHeader(file);
    if (header.readUInt32LE(0) === ELF.magic) {
      const links = parseReadelf(await run('readelf', ['--wide', '--dynamic', '--version-info', file], options));
      binaries.push({ path, platform: `linux-${ELF.cpus.get(header.readUInt16LE(18)) ?? 'other'}`, ...links });
    } else if (header.readUInt32LE(0) === MACH_O.magic) {
      const links = parseOtool(await run('otool', ['-l', file], options));
      binaries.push({ path, platform: `darwin-${MACH_O.cpus.get(header.readUInt32LE(4)) ?? 'other'}`, ...links });
    }
  }
  return binaries;
}
