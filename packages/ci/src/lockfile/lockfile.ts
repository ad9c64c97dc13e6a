import { existsSync } from 'node:fs';
import { cp, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { getPackages } from '@manypkg/get-packages';
import { parse } from 'yaml';
import { inTemporaryFolder } from '../files.ts';

export const LOCKFILE = 'pnpm-lock.yaml';

type Edges = Partial<Record<'dependencies' | 'optionalDependencies', Record<string, string>>>;

/** The parts of pnpm's lockfile that are read here. Keys are `name@version`; a snapshot's may end in its peers. */
export interface Lockfile {
  packages: Record<string, { engines?: { node?: string } }>;
  snapshots: Record<string, Edges>;
}

export async function readLockfile(root: string): Promise<Lockfile> {
  const { packages = {}, snapshots = {} } = parse(await readFile(join(root, LOCKFILE), 'utf8')) as Partial<Lockfile>;
  return { packages, snapshots };
}

export function nameOfKey(key: string): string {
  return key.slice(0, key.indexOf('@', 1));
}

/** Runs `work` on a copy of the manifests and the lockfile, where pnpm sees no node_modules and can harm nothing. */
export function inCopyOfManifests<Result>(root: string, work: (copy: string) => Promise<Result>): Promise<Result> {
  return inTemporaryFolder(async (copy) => {
    const manifests = (await getPackages(root)).packages.map(({ dir }) => join(relative(root, dir), 'package.json'));
    for (const path of ['package.json', 'pnpm-workspace.yaml', '.npmrc', 'patches', LOCKFILE, ...manifests]) {
      if (existsSync(join(root, path))) await cp(join(root, path), join(copy, path), { recursive: true });
    }
    return work(copy);
  });
}
