import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { CiError, failIfAny } from '../failure.ts';
import { ARTIFACT_FOLDERS, outputFolder } from '../packages/artifacts.ts';
import { readPackedManifest } from '../packages/tarball.ts';
import { dependenciesOf, type Manifest, type Workspace } from '../workspace/workspace.ts';

export interface StagedPackage {
  path: string;
  manifest: Manifest;
}

export interface StagedRelease {
  folder: string;
  version: string;
  /** Each comes after those that it depends on. */
  packages: StagedPackage[];
}

export function stagingFolder({ root, environment }: Workspace, commit: string): string {
  return resolve(root, environment.TLCI_STAGING_DIR, commit);
}

async function tarballsIn(folder: string): Promise<string[]> {
  return existsSync(folder) ? (await readdir(folder)).filter((name) => name.endsWith('.tgz')).sort() : [];
}

/** Adds this build's artifacts to those of its commit. What another build has staged is kept. */
export async function stage(workspace: Workspace, commit: string): Promise<void> {
  if ((await tarballsIn(outputFolder(workspace, 'packages'))).length === 0) {
    throw new CiError(`There is nothing to stage in ${outputFolder(workspace)}. Run \`tensorloom-ci pack\` first.`);
  }
  for (const kind of ARTIFACT_FOLDERS) {
    const folder = join(stagingFolder(workspace, commit), kind);
    await mkdir(folder, { recursive: true });
    for (const name of await tarballsIn(outputFolder(workspace, kind))) {
      const target = join(folder, name);
      if (existsSync(target)) continue;
      // A copy that was cut short must not pass for a staged file.
      await copyFile(outputFolder(workspace, kind, name), `${target}.${process.pid}`);
      await rename(`${target}.${process.pid}`, target);
    }
  }
  workspace.log(`Staged in ${stagingFolder(workspace, commit)}`);
}

function inDependencyOrder(packages: readonly StagedPackage[]): StagedPackage[] {
  const [entered, ordered] = [new Set<StagedPackage>(), [] as StagedPackage[]];
  const visit = (staged: StagedPackage): void => {
    if (entered.has(staged)) return;
    entered.add(staged);
    const names = dependenciesOf(staged.manifest);
    packages.filter(({ manifest }) => names.includes(manifest.name)).forEach(visit);
    ordered.push(staged);
  };
  packages.forEach(visit);
  return ordered;
}

function platformPackagesOf({ name, prebuilt, optionalDependencies = {} }: Manifest): string[] {
  return (prebuilt?.platforms ?? [])
    .map((platform) => `${name}-${platform}`)
    .filter((each) => each in optionalDependencies);
}

/** What is staged for a commit, which must be one whole release. */
export async function readStaged(workspace: Workspace, commit: string): Promise<StagedRelease> {
  const folder = stagingFolder(workspace, commit);
  const paths = (await tarballsIn(join(folder, 'packages'))).map((name) => join(folder, 'packages', name));
  const packages = await Promise.all(paths.map(async (path) => ({ path, manifest: await readPackedManifest(path) })));

  const staged = new Set(packages.map(({ manifest }) => manifest.name));
  const expected = [
    ...workspace.packages.map(({ manifest }) => manifest.name),
    ...packages.flatMap(({ manifest }) => platformPackagesOf(manifest)),
  ];
  const missing = new Set(expected.filter((name) => !staged.has(name)));
  failIfAny([...missing], `A release must be whole, and ${folder} lacks`);
  const versions = [...new Set(packages.map(({ manifest }) => manifest.version))];
  if (versions.length !== 1) {
    throw new CiError(`A release has one version, and ${folder} holds ${versions.join(' and ') || 'none'}.`);
  }
  return { folder, version: versions[0], packages: inDependencyOrder(packages) };
}
