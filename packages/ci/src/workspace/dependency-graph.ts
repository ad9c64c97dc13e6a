import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readJson } from '../files.ts';
import { dependenciesOf, type Manifest, type Package } from './workspace.ts';

export interface Dependency {
  /** The names on a shortest way to it, from the package that the walk began at. The last is its own. */
  path: string[];
  /** Nothing, for one that is declared but not installed here. */
  installed: Package | undefined;
}

async function findInstalled(name: string, from: string): Promise<Package | undefined> {
  const manifest = join(from, 'node_modules', name, 'package.json');
  if (existsSync(manifest)) {
    return { folder: await realpath(dirname(manifest)), manifest: await readJson<Manifest>(manifest) };
  }
  return from === dirname(from) ? undefined : findInstalled(name, dirname(from));
}

/** All that a package needs at run time, as it is installed in the workspace. */
export async function dependencyClosure(start: Package): Promise<Dependency[]> {
  const reached: Dependency[] = [{ path: [start.manifest.name], installed: start }];
  const seen = new Set([start.folder]);
  for (const { path, installed } of reached) {
    if (installed === undefined) continue;
    for (const name of dependenciesOf(installed.manifest)) {
      const found = await findInstalled(name, installed.folder);
      if (seen.has(found?.folder ?? name)) continue;
      seen.add(found?.folder ?? name);
      reached.push({ path: [...path, name], installed: found });
    }
  }
  return reached.slice(1);
}
