import { existsSync } from 'node:fs';
import { join } from 'node:path';
import getReleasePlan from '@changesets/get-release-plan';
import semver from 'semver';
import { CiError } from '../failure.ts';
import type { Workspace } from './workspace.ts';

function onlyVersion(versions: string[]): string {
  const distinct = [...new Set(versions)];
  if (distinct.length === 1) return distinct[0];
  throw new CiError(
    `The packages must share one version, got ${distinct.join(', ')}. Put them in one \`fixed\` group.`,
  );
}

export function currentVersion({ packages }: Workspace): string {
  return onlyVersion(packages.map(({ manifest }) => manifest.version));
}

/** The version that `changeset version` would give. With no changeset waiting, it is the current one. */
export async function nextVersion(workspace: Workspace): Promise<string> {
  if (!existsSync(join(workspace.root, '.changeset'))) return currentVersion(workspace);
  const { releases } = await getReleasePlan(workspace.root);
  const planned = new Map(releases.map(({ name, newVersion }) => [name, newVersion]));
  return onlyVersion(workspace.packages.map(({ manifest }) => planned.get(manifest.name) ?? manifest.version));
}

/** It sorts after the last release and before the next. */
export function nightlyVersion(current: string, next: string, date: Date): string {
  const coming = next === current ? (semver.inc(current, 'patch') as string) : next;
  return `${coming.replace(/-.*/, '')}-nightly.${date.toISOString().slice(0, 10).replaceAll('-', '')}`;
}

export async function versionToPack(workspace: Workspace): Promise<string> {
  const { TLCI_VERSION: given, TLCI_CHANNEL: channel } = workspace.environment;
  if (given !== '') return given;
  const current = currentVersion(workspace);
  return channel === 'nightly' ? nightlyVersion(current, await nextVersion(workspace), new Date()) : current;
}
