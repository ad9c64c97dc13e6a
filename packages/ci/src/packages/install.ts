import { existsSync } from 'node:fs';
import { copyFile, cp, lstat, readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import cacache from 'cacache';
import { failIfAny } from '../failure.ts';
import { listFiles, readJson, writeJson, type SizedFile } from '../files.ts';
import { run } from '../programs.ts';
import { dependenciesOf, mainPackage, type Manifest, type Workspace } from '../workspace/workspace.ts';
import { platformFields } from './pack.ts';
import type { Tarball } from './tarball.ts';

/** The main package, installed from its tarballs in an otherwise empty project. */
export interface Install {
  folder: string;
  main: Manifest;
  files: SizedFile[];
  /** As `du` counts it, in whole blocks. */
  diskBytes: number;
  downloads: SizedFile[];
}

function tarballsNeededBy(name: string, tarballs: readonly Tarball[]): Tarball[] {
  const needed = new Set(tarballs.filter(({ manifest }) => manifest.name === name));
  for (const { manifest: user } of needed) {
    const names = Object.keys({ ...user.dependencies, ...user.optionalDependencies });
    for (const tarball of tarballs) if (names.includes(tarball.manifest.name)) needed.add(tarball);
  }
  return [...needed];
}

async function diskUsage(folder: string): Promise<number> {
  const entries = await Promise.all(
    (await readdir(folder, { recursive: true })).map((path) => lstat(join(folder, path))),
  );
  return entries.reduce((sum, { blocks, size }) => sum + Math.max(blocks * 512, size), 0);
}

/** The cache starts empty, so what it holds afterwards is what a user downloads. */
export async function installMain(
  workspace: Workspace,
  tarballs: readonly Tarball[],
  scratch: string,
): Promise<Install> {
  const { name } = mainPackage(workspace).manifest;
  const [folder, cache] = [join(scratch, 'project'), join(scratch, 'npm-cache')];
  const own = tarballsNeededBy(name, tarballs);
  const specsOf = (isNative: boolean): Record<string, string> => {
    const chosen = own.filter(({ manifest }) => (manifest.os !== undefined) === isNative);
    return Object.fromEntries(chosen.map(({ manifest, path }) => [manifest.name, `file:${path}`]));
  };
  // npm installs a package for another platform only as an optional one.
  const project = { private: true, dependencies: specsOf(false), optionalDependencies: specsOf(true) };
  await writeJson(join(folder, 'package.json'), project);

  const platform = Object.entries(platformFields(workspace.environment.TLCI_PLATFORM));
  const options = [...platform.map(([field, [value]]) => `--${field}=${value}`), `--cache=${cache}`];
  await run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...options], { cwd: folder });
  const modules = join(folder, 'node_modules');
  const skipped = own.map(({ manifest }) => manifest.name).filter((each) => !existsSync(join(modules, each)));
  failIfAny(skipped, 'npm did not install');

  const cached = Object.values(await cacache.ls(join(cache, '_cacache')));
  const fetched = cached.filter(({ key }) => /https?:.*\.tgz$/.test(key));
  const downloads = [
    ...own.map(({ path, bytes }) => ({ path: basename(path), bytes })),
    ...fetched.map(({ key, size }) => ({ path: basename(key), bytes: size })),
  ];
  return {
    folder,
    main: own[0].manifest,
    files: await listFiles(modules),
    diskBytes: await diskUsage(modules),
    downloads,
  };
}

export async function runImportTest({ root, config }: Workspace, { folder, main }: Install): Promise<void> {
  await run('node', ['--input-type=module', '--eval', 'await import(process.argv[1])', main.name], { cwd: folder });
  const { importTest } = config.packages;
  if (importTest === undefined) return;
  await copyFile(join(root, importTest), join(folder, basename(importTest)));
  await run('node', [basename(importTest)], { cwd: folder });
}

/** Writes the main package with all that it depends on inside it, so that it installs with no registry at all. */
export async function writeRuntime({ folder, main }: Install, platform: string, target: string): Promise<void> {
  const modules = join(folder, 'node_modules');
  const leftOut = [main.name, '.bin', '.package-lock.json'].map((name) => join(modules, name));
  await rm(target, { recursive: true, force: true });
  await cp(join(modules, main.name), target, { recursive: true });
  await cp(modules, join(target, 'node_modules'), { recursive: true, filter: (path) => !leftOut.includes(path) });
  const manifest = await readJson<Manifest>(join(target, 'package.json'));
  const bundleDependencies = dependenciesOf({ ...manifest, peerDependencies: {} });
  await writeJson(join(target, 'package.json'), { ...manifest, ...platformFields(platform), bundleDependencies });
}
