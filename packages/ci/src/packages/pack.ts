import { existsSync } from 'node:fs';
import { copyFile, cp, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { CiError } from '../failure.ts';
import { emptyFolder, readJson, writeJson } from '../files.ts';
import { githubRepositoryUrl } from '../matrix/github.ts';
import { run } from '../programs.ts';
import { versionToPack } from '../workspace/versions.ts';
import { DEPENDENCY_FIELDS, type Manifest, type Package, type Workspace } from '../workspace/workspace.ts';
import { extractTarball, tarballName, writeTarball, type Tarball } from './tarball.ts';

export function platformFields(platform: string): { os: string[]; cpu: string[]; libc?: string[] } {
  const [os, cpu] = platform.split('-');
  return { os: [os], cpu: [cpu], ...(os === 'linux' && { libc: ['glibc'] }) };
}

/** npm's provenance needs the manifest to name the repository that built it. */
function repositoryOf({ root }: Workspace, { folder, manifest }: Package): unknown {
  const url = githubRepositoryUrl(process.env);
  if (url === undefined) return manifest.repository;
  return { type: 'git', url: `git+${url}.git`, directory: relative(root, folder).replaceAll(sep, '/') };
}

/** A package depends only on the platform packages that are made with it, so none is looked for that does not exist. */
function platformDependencies({ environment }: Workspace, manifest: Manifest): Record<string, string> {
  const released = [environment.TLCI_PLATFORM, ...environment.TLCI_RELEASE_PLATFORMS.split(' ')];
  const platforms = manifest.prebuilt?.platforms.filter((platform) => released.includes(platform)) ?? [];
  return Object.fromEntries(platforms.map((platform) => [`${manifest.name}-${platform}`, manifest.version]));
}

function publishedManifest(workspace: Workspace, source: Package, packed: Manifest, version: string): Manifest {
  const manifest: Manifest = { ...packed, version, repository: repositoryOf(workspace, source) };
  delete manifest.devDependencies;
  for (const dependencies of DEPENDENCY_FIELDS.map((field) => manifest[field])) {
    for (const { manifest: sibling } of workspace.packages) {
      if (dependencies?.[sibling.name] !== undefined) dependencies[sibling.name] = version;
    }
  }
  if (manifest.prebuilt) {
    manifest.optionalDependencies = { ...manifest.optionalDependencies, ...platformDependencies(workspace, manifest) };
  }
  return manifest;
}

function platformManifest(owner: Manifest, platform: string): Manifest {
  const { name, version, license, repository, engines } = owner;
  const description = `The prebuilt native code of ${name} for ${platform}`;
  const fields = platformFields(platform);
  // Yarn keeps packages zipped unless they ask, and the system's loader needs real files.
  return {
    name: `${name}-${platform}`,
    version,
    description,
    license,
    repository,
    engines,
    ...fields,
    preferUnplugged: true,
  };
}

/**
 * Packs every published package, and the native builds of `TLCI_PLATFORM` as packages of their own, into `output`.
 * The files of each stay under `scratch`.
 */
export async function packWorkspace(
  workspace: Workspace,
  output: string,
  scratch: string,
  { native = true } = {},
): Promise<Tarball[]> {
  const { root, config, environment } = workspace;
  const version = await versionToPack(workspace);
  await emptyFolder(output);
  const finish = async (folder: string, manifest: Manifest): Promise<Tarball> => {
    await writeJson(join(folder, 'package.json'), manifest);
    for (const name of config.packages.sharedFiles) {
      if (!existsSync(join(folder, name))) await copyFile(join(root, name), join(folder, name));
    }
    const path = join(output, tarballName(manifest));
    const files = await writeTarball(folder, path);
    return { path, bytes: (await stat(path)).size, folder, files, manifest };
  };
  const packOne = async (source: Package): Promise<Tarball[]> => {
    const folder = join(scratch, source.manifest.name);
    await emptyFolder(folder);
    await run('pnpm', ['pack', '--out', `${folder}.tgz`], { cwd: source.folder });
    await extractTarball(`${folder}.tgz`, folder);
    const manifest = publishedManifest(
      workspace,
      source,
      await readJson<Manifest>(join(folder, 'package.json')),
      version,
    );
    const tarball = await finish(folder, manifest);

    const platform = environment.TLCI_PLATFORM;
    if (!native || !manifest.prebuilt?.platforms.includes(platform)) return [tarball];
    const build = join(source.folder, manifest.prebuilt.folder);
    if (!existsSync(build)) throw new CiError(`${manifest.name} has no native build in ${build}. Build it first.`);
    await cp(build, `${folder}-${platform}`, { recursive: true, dereference: true });
    return [await finish(`${folder}-${platform}`, platformManifest(manifest, platform)), tarball];
  };
  // All must end before the caller may remove their folders.
  const results = await Promise.allSettled(workspace.packages.map(packOne));
  return results.flatMap((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}
