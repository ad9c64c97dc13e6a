import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as tar from 'tar';
import { listFiles, type SizedFile } from '../files.ts';
import type { Manifest } from '../workspace/workspace.ts';

/** A packed package, and the folder that holds the same files. */
export interface Tarball {
  path: string;
  bytes: number;
  folder: string;
  files: SizedFile[];
  manifest: Manifest;
}

/** As npm names it. */
export function tarballName({ name, version }: Pick<Manifest, 'name' | 'version'>, suffix = ''): string {
  return `${name.replace('@', '').replace('/', '-')}-${version}${suffix}.tgz`;
}

/** The same files give the same bytes, whenever and by whomever they are packed. */
export async function writeTarball(folder: string, file: string, level = 9): Promise<SizedFile[]> {
  const files = await listFiles(folder);
  await mkdir(dirname(file), { recursive: true });
  // tar reads a name that starts with @ as another archive.
  const paths = files.map(({ path }) => (path.startsWith('@') ? `./${path}` : path));
  const reproducible = { portable: true, mtime: new Date(0) };
  await tar.create({ file, cwd: folder, prefix: 'package', gzip: { level }, ...reproducible }, paths);
  return files;
}

export async function extractTarball(file: string, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await tar.extract({ file, cwd: folder, strip: 1, strict: true });
}

export async function readPackedManifest(file: string): Promise<Manifest> {
  const chunks: Buffer[] = [];
  await tar.list({
    file,
    strict: true,
    filter: (path) => path === 'package/package.json',
    onReadEntry: (entry) => void entry.on('data', (chunk) => chunks.push(chunk)),
  });
  return JSON.parse(Buffer.concat(chunks).toString()) as Manifest;
}
