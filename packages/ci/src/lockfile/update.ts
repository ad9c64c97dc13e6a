import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { CiError, failIfAny } from '../failure.ts';
import { run } from '../programs.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { LOCKFILE, inCopyOfManifests, nameOfKey, readLockfile, type Lockfile } from './lockfile.ts';

export interface LockfileChange {
  added: string[];
  removed: string[];
}

const RESOLVE_ONLY = ['--lockfile-only', '--ignore-scripts'];

function compare(before: Lockfile, after: Lockfile): LockfileChange {
  const onlyIn = (one: Lockfile, other: Lockfile): string[] =>
    Object.keys(one.packages).filter((key) => !(key in other.packages));
  return { added: onlyIn(after, before), removed: onlyIn(before, after) };
}

/** The allow-listed packages and all that they depend on, which a new version of them may force to move. */
function mayMove({ snapshots }: Lockfile, allowed: string[]): string[] {
  const reached = new Set(Object.keys(snapshots).filter((key) => picomatch.isMatch(nameOfKey(key), allowed)));
  for (const key of reached) {
    const { dependencies, optionalDependencies } = snapshots[key] ?? {};
    for (const edge of Object.entries({ ...dependencies, ...optionalDependencies })) reached.add(edge.join('@'));
  }
  return [...reached].map(nameOfKey);
}

/**
 * `full` resolves everything afresh within the manifests' ranges. `release` moves only `lockfile.releaseUpdates`, and
 * leaves the lockfile alone if anything else would move.
 */
export function updateLockfile({ root, config }: Workspace, mode: 'full' | 'release'): Promise<LockfileChange> {
  const allowed = config.lockfile.releaseUpdates;
  if (mode === 'release' && allowed.length === 0) {
    throw new CiError('A release update moves the packages under lockfile.releaseUpdates, and there are none.');
  }
  return inCopyOfManifests(root, async (cwd) => {
    const before = await readLockfile(cwd);
    if (mode === 'full') {
      await rm(join(cwd, LOCKFILE));
      await run('pnpm', ['install', '--no-frozen-lockfile', ...RESOLVE_ONLY], { cwd });
    } else {
      await run('pnpm', ['update', '--recursive', '--no-save', ...RESOLVE_ONLY, ...allowed], { cwd });
    }
    const after = await readLockfile(cwd);
    const change = compare(before, after);
    if (mode === 'release') {
      const movable = new Set([...mayMove(before, allowed), ...mayMove(after, allowed)]);
      const strays = [...change.added, ...change.removed].filter((key) => !movable.has(nameOfKey(key)));
      failIfAny(strays, 'A release update may move only lockfile.releaseUpdates, but these would move too');
    }
    await copyFile(join(cwd, LOCKFILE), join(root, LOCKFILE));
    return change;
  });
}
