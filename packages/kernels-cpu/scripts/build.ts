// Builds the addon into build/, with the libraries it bundles beside it.
//
//   TENSORLOOM_PORTABLE=1    use the system's Highway and Eigen, and no oneDNN
//   TENSORLOOM_NATIVE_DIR    another output folder: absolute, or relative to this package
//   CXX, CXXFLAGS, LDFLAGS   as make takes them
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { lock } from 'proper-lockfile';
import { canUseConda, condaLibraries } from './conda-libraries.ts';
import { CACHE, cacheFolder, type Libraries } from './libraries.ts';
import { systemLibraries } from './system-libraries.ts';

async function chooseLibraries(): Promise<Libraries> {
  if (process.env.TENSORLOOM_PORTABLE !== '1' && (await canUseConda())) return condaLibraries();
  console.log('Portable build, without oneDNN. The faster one needs x64 Linux with micromamba on PATH.');
  return systemLibraries();
}

async function findSources({ hasOneDnn }: Libraries): Promise<string[]> {
  const files = await readdir('native', { recursive: true });
  return files
    .filter((file) => file.endsWith('.cc') && (hasOneDnn || !file.startsWith('onednn/')))
    .map((file) => join('native', file))
    .sort();
}

/** Compiles what has changed, and returns the path of the linked addon. */
async function compile(libraries: Libraries): Promise<string> {
  const { CXX, CXXFLAGS } = process.env;
  const flavour = libraries.hasOneDnn ? 'onednn' : 'portable';
  const objects = cacheFolder(`objects-${flavour}`, [libraries.compileFlags, CXX, CXXFLAGS]);
  const env = {
    OBJECTS_DIR: objects,
    SOURCES: (await findSources(libraries)).join(' '),
    LIBRARY_CXXFLAGS: libraries.compileFlags.join(' '),
    LIBRARY_LDFLAGS: libraries.linkFlags.join(' '),
  };
  const options = ['--file=scripts/Makefile', '--no-builtin-rules', `--jobs=${availableParallelism()}`];
  await execa('make', options, { env, stdio: 'inherit' });
  return join(objects, 'tensorloom.node');
}

/** Replaces by rename: writing into a library would crash any process that has it loaded. */
async function publish(source: string, folder: string): Promise<void> {
  const target = join(folder, basename(source));
  if (existsSync(target) && (await readFile(target)).equals(await readFile(source))) return;
  await copyFile(source, `${target}.draft`);
  await rename(`${target}.draft`, target);
}

async function build(): Promise<void> {
  const output = process.env.TENSORLOOM_NATIVE_DIR || 'build';
  const libraries = await chooseLibraries();
  const addon = await compile(libraries);
  await mkdir(output, { recursive: true });
  for (const file of [...libraries.bundledFiles, addon]) await publish(file, output);
  console.log(`Built ${join(output, basename(addon))}`);
}

process.chdir(join(import.meta.dirname, '..'));
await mkdir(CACHE, { recursive: true });
// Builds share the cache, so they take turns. The lock of a killed build goes stale by itself.
const unlock = await lock(CACHE, {
  lockfilePath: join(CACHE, 'lock'),
  stale: 30_000,
  retries: { retries: 3600, factor: 1, minTimeout: 500 },
});
try {
  await build();
} catch (error) {
  console.error(`Native build failed. ${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  await unlock();
}
