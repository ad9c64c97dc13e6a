// Builds the addon into build/, with the libraries it bundles beside it.
//
//   TENSORLOOM_PORTABLE=1    use the system's Highway and Eigen, and no oneDNN
//   TENSORLOOM_TARGET        linux-arm64 cross-compiles, with Debian's g++-aarch64-linux-gnu
//   TENSORLOOM_NATIVE_DIR    another output folder, as an absolute path. The loader reads it too
//   TENSORLOOM_WERROR=1      fail on a warning
//   CXX, CXXFLAGS, LDFLAGS   as make takes them
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { lock } from 'proper-lockfile';
import { canUseConda, condaLibraries } from './conda-libraries.ts';
import { CACHE, cacheFolder, type Libraries } from './libraries.ts';
import { systemLibraries } from './system-libraries.ts';
import { chooseTarget, type Target } from './target.ts';

const BUNDLED_FILE = /^LICENSE\.(?!md$|txt$)|-tensorloom\.so$|^libhwy.*\.dylib$/;

async function chooseLibraries(target: Target): Promise<Libraries> {
  if (process.env.TENSORLOOM_PORTABLE !== '1' && (await canUseConda(target))) return condaLibraries(target);
  if (target.isCross) throw new Error(`Building for ${target.name} needs micromamba, which fetches its libraries.`);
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
async function compile(target: Target, libraries: Libraries): Promise<string> {
  const { CXX = target.isCross ? `${target.toolPrefix}g++` : undefined, CXXFLAGS } = process.env;
  const compileFlags = [...libraries.compileFlags, ...target.compileFlags];
  const flavour = libraries.hasOneDnn ? 'onednn' : 'portable';
  const objects = cacheFolder(`objects-${flavour}`, [compileFlags, CXX, CXXFLAGS]);
  const env = {
    CXX,
    OBJECTS_DIR: objects,
    SOURCES: (await findSources(libraries)).join(' '),
    LIBRARY_CXXFLAGS: compileFlags.join(' '),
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

/** The whole folder is packed, so it must not keep what another kind of build bundled. */
async function removeStale(folder: string, current: string[]): Promise<void> {
  const kept = new Set(current.map((file) => basename(file)));
  for (const name of await readdir(folder)) {
    if (BUNDLED_FILE.test(name) && !kept.has(name)) await rm(join(folder, name));
  }
}

async function build(): Promise<void> {
  const output = process.env.TENSORLOOM_NATIVE_DIR || 'build';
  const target = chooseTarget();
  const libraries = await chooseLibraries(target);
  const addon = await compile(target, libraries);
  const files = [...libraries.bundledFiles, addon];
  await mkdir(output, { recursive: true });
  for (const file of files) await publish(file, output);
  await removeStale(output, files);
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
