import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isOn } from '../config/environment.ts';
import { CiError, failIfAny } from '../failure.ts';
import { emptyFolder, inTemporaryFolder, readJson } from '../files.ts';
import type { Manifest, Workspace } from '../workspace/workspace.ts';
import { auditTarball } from './audit.ts';
import { checkPackedImports } from './imports.ts';
import { installMain, runImportTest, writeRuntime, type Install } from './install.ts';
import { packWorkspace } from './pack.ts';
import { SIZE_EXIT_CODE, checkSize, checkTarballSize, formatSize } from './size.ts';
import { tarballName, writeTarball, type Tarball } from './tarball.ts';

/** The folders of artifacts, in the output folder and then in staging: npm's tarballs, and the self-contained ones. */
export const ARTIFACT_FOLDERS = ['packages', 'runtime'] as const;

/** No limit holds the runtime's size, and the best level takes twice as long to save 2%. */
const RUNTIME_GZIP_LEVEL = 6;

export function outputFolder({ root, environment }: Workspace, ...names: string[]): string {
  return resolve(root, environment.TLCI_OUTPUT_DIR, ...names);
}

async function verifyTarballs(workspace: Workspace, tarballs: readonly Tarball[]): Promise<void> {
  const { config } = workspace;
  const problems: string[] = [];
  for (const tarball of tarballs) {
    workspace.log(`${formatSize(tarball.bytes).padStart(9)}  ${tarball.manifest.name}@${tarball.manifest.version}`);
    problems.push(...(await auditTarball(tarball, config.platforms)), ...(await checkPackedImports(tarball)));
  }
  failIfAny(problems, 'The packages would not work once installed');
  const oversized = tarballs.flatMap((tarball) => checkTarballSize(tarball, config.packages.sizeLimits));
  failIfAny(oversized, 'The packages are too large', SIZE_EXIT_CODE);
}

async function verifyInstall(workspace: Workspace, install: Install): Promise<void> {
  const { config, environment } = workspace;
  const downloaded = install.downloads.reduce((sum, { bytes }) => sum + bytes, 0);
  workspace.log(
    `${install.main.name}: ${formatSize(install.diskBytes)} on disk, ${formatSize(downloaded)} to download`,
  );
  const limits = config.platforms[environment.TLCI_PLATFORM]?.install;
  if (limits !== undefined) {
    const oversized = [
      ...checkSize('node_modules', install.diskBytes, limits.disk, install.files),
      ...checkSize('The download', downloaded, limits.download, install.downloads),
    ];
    failIfAny(oversized, `An install of ${install.main.name} is too large`, SIZE_EXIT_CODE);
  }
  if (isOn(environment, 'TLCI_IMPORT_TEST')) await runImportTest(workspace, install);
}

/** Packs, checks and installs the built packages, and leaves their tarballs and the runtime's in the output folder. */
export function buildArtifacts(workspace: Workspace, { verify = true } = {}): Promise<void> {
  const { TLCI_PLATFORM: platform, TLCI_RUNTIME_SUFFIX: suffix } = workspace.environment;
  return inTemporaryFolder(async (scratch) => {
    await emptyFolder(outputFolder(workspace, 'runtime'));
    const tarballs = await packWorkspace(workspace, outputFolder(workspace, 'packages'), join(scratch, 'packed'));
    if (verify) await verifyTarballs(workspace, tarballs);
    const install = await installMain(workspace, tarballs, scratch);
    if (verify) await verifyInstall(workspace, install);
    await writeRuntime(install, platform, join(scratch, 'runtime'));
    const runtime = outputFolder(workspace, 'runtime', tarballName(install.main, suffix || `-${platform}`));
    await writeTarball(join(scratch, 'runtime'), runtime, RUNTIME_GZIP_LEVEL);
    workspace.log(`Wrote ${outputFolder(workspace, 'packages')} and ${runtime}`);
  });
}

async function isReplaceable(folder: string): Promise<boolean> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  if (!names.includes('package.json')) return names.length === 0;
  const { bundleDependencies, os } = await readJson<Manifest>(join(folder, 'package.json'));
  return bundleDependencies !== undefined && os !== undefined;
}

/** Writes the runtime as a folder, for this machine alone: nothing is held to a release's rules. */
export async function bundleRuntime(workspace: Workspace, target: string): Promise<void> {
  if (!(await isReplaceable(target))) {
    throw new CiError(`A bundle replaces its folder, and ${target} holds something else. Name a new folder.`);
  }
  return inTemporaryFolder(async (scratch) => {
    const tarballs = await packWorkspace(workspace, join(scratch, 'packages'), join(scratch, 'packed'));
    const install = await installMain(workspace, tarballs, scratch);
    await runImportTest(workspace, install);
    await writeRuntime(install, workspace.environment.TLCI_PLATFORM, target);
  });
}
