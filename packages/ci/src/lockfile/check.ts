import semver from 'semver';
import { CiError } from '../failure.ts';
import { run } from '../programs.ts';
import { dependencyClosure } from '../workspace/dependency-graph.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { LOCKFILE, inCopyOfManifests, readLockfile } from './lockfile.ts';

/** The lockfile satisfies the manifests as it stands. */
export function checkFrozenLockfile({ root }: Workspace): Promise<string[]> {
  return inCopyOfManifests(root, async (cwd) => {
    try {
      await run('pnpm', ['install', '--frozen-lockfile', '--lockfile-only', '--ignore-scripts'], { cwd });
      return [];
    } catch (error) {
      if (!(error instanceof CiError)) throw error;
      return [`${LOCKFILE} does not match the manifests. Run \`pnpm install\`. ${error.message}`];
    }
  });
}

/** What users install runs on the oldest version of each major, and each tool on some version of it. */
export async function checkEngines({ root, config, packages }: Workspace): Promise<string[]> {
  const problems = new Map<string, string>();
  const complain = (key: string, range: string, refused: string[], user: string): void => {
    if (refused.length === 0 || problems.has(key)) return;
    problems.set(key, `${key} needs Node ${range}, which leaves out ${refused.join(', ')} (${user}).`);
  };
  for (const published of packages) {
    const own = { path: [published.manifest.name], installed: published };
    for (const { path, installed } of [own, ...(await dependencyClosure(published))]) {
      const range = installed?.manifest.engines?.node;
      if (installed === undefined || range === undefined) continue;
      const refused = config.node.filter((version) => !semver.satisfies(version, range));
      complain(`${installed.manifest.name}@${installed.manifest.version}`, range, refused, path.join(' > '));
    }
  }
  for (const [key, { engines }] of Object.entries((await readLockfile(root)).packages)) {
    const range = engines?.node;
    if (range === undefined || semver.validRange(range) === null) continue;
    const refused = config.node.filter((version) => !semver.intersects(`^${version}`, range));
    complain(key, range, refused, `in ${LOCKFILE}`);
  }
  return [...problems.values()];
}
