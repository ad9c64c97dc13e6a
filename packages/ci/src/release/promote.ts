import { cp, rename, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isOn } from '../config/environment.ts';
import { failIfAny } from '../failure.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { publish, type Credentials } from './publish.ts';
import { readStaged, type StagedRelease } from './staging.ts';

export interface PromoteOptions {
  commit: string;
  registry?: string;
  /** Without them, it is a dry run that writes nothing and calls no registry. */
  credentials?: Credentials;
}

/** The version's own folder and its mirror. A prerelease or a fix to an old line must not replace `latest`. */
function archiveFolders({ root, environment }: Workspace, version: string): string[] {
  const { TLCI_ARCHIVE_DIR: archive, TLCI_DIST_TAG: tag } = environment;
  const [channel, mirror] = tag === 'nightly' ? ['nightly', 'latest'] : ['versions', tag];
  return [version, mirror].map((name) => resolve(root, archive, channel, name));
}

async function archive(workspace: Workspace, release: StagedRelease): Promise<void> {
  for (const folder of archiveFolders(workspace, release.version)) {
    const draft = `${folder}.draft`;
    await rm(draft, { recursive: true, force: true });
    await cp(release.folder, draft, { recursive: true });
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
    workspace.log(`Archived in ${folder}`);
  }
}

/** Takes what is staged for a commit to the archive and to the registry, and gives the names that it published. */
export async function promote(
  workspace: Workspace,
  { commit, registry, credentials }: PromoteOptions,
): Promise<string[]> {
  const { environment, log } = workspace;
  const distTag = environment.TLCI_DIST_TAG;
  const [archives, publishes] = [isOn(environment, 'TLCI_ARCHIVE'), isOn(environment, 'TLCI_PUBLISH')];
  const release = await readStaged(workspace, commit);
  if (credentials === undefined) {
    log('A dry run, since no credentials were given.');
    for (const folder of archives ? archiveFolders(workspace, release.version) : []) log(`Would archive in ${folder}`);
    for (const { manifest } of publishes ? release.packages : []) {
      log(`Would publish ${manifest.name}@${manifest.version} as ${distTag}`);
    }
    return [];
  }
  if (!publishes) log('Publishing nothing, since TLCI_PUBLISH is off.');
  // Each destination is tried, whatever becomes of the other.
  const [archived, published] = await Promise.allSettled([
    archives ? archive(workspace, release) : undefined,
    publishes ? publish(release.packages, { distTag, registry, credentials, log }) : [],
  ]);
  const failures = [archived, published].flatMap((result) =>
    result.status === 'rejected' ? result.reason.message : [],
  );
  failIfAny(failures, 'The release is not complete. Run the same command again to finish it');
  return published.status === 'fulfilled' ? published.value : [];
}
