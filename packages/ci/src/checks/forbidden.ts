import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { findBinaries } from '../packages/binary.ts';
import { dependencyClosure } from '../workspace/dependency-graph.ts';
import type { Package, Workspace } from '../workspace/workspace.ts';

/** What the native code of a package links, as `file > library`. */
async function linksOf({ folder, manifest }: Package): Promise<string[][]> {
  const native = manifest.prebuilt ? join(folder, manifest.prebuilt.folder) : folder;
  const isThirdParty = folder.includes('node_modules');
  if (!(manifest.prebuilt || isThirdParty) || !existsSync(native)) return [];
  return (await findBinaries(native)).flatMap(({ path, libraries }) => libraries.map((library) => [path, library]));
}

/** No package reaches what is forbidden to it, by any chain of manifests or by a library that native code links. */
export async function checkForbiddenDependencies({ config, packages }: Workspace): Promise<string[]> {
  const problems: string[] = [];
  const linksByFolder = new Map<string, string[][]>();
  for (const [subject, rule] of Object.entries(config.checks.forbidden)) {
    const complain = (path: string[]): number => problems.push(`${path[0]} reaches ${subject}: ${path.join(' > ')}`);
    for (const start of packages.filter(({ manifest }) => !picomatch.isMatch(manifest.name, rule.except))) {
      const own = { path: [start.manifest.name], installed: start };
      for (const { path, installed } of [own, ...(await dependencyClosure(start))]) {
        if (picomatch.isMatch(path[path.length - 1], rule.packages)) complain(path);
        if (installed === undefined) continue;
        const links = linksByFolder.get(installed.folder) ?? (await linksOf(installed));
        linksByFolder.set(installed.folder, links);
        for (const [file, library] of links) {
          if (picomatch.isMatch(posix.basename(library), rule.libraries)) complain([...path, file, library]);
        }
      }
    }
  }
  return problems;
}
