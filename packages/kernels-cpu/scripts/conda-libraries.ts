import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { cacheFolder, type Libraries } from './libraries.ts';
import type { Target } from './target.ts';

interface Recipe {
  /** conda's name for the platform. */
  subdir: string;
  packages: string[];
  /** The shared libraries to bundle, by SONAME. */
  libraries: string[];
}

const GCC_PACKAGES = ['libstdcxx=16.2.0', 'libgcc=16.2.0'];
const GCC_LIBRARIES = ['libstdc++.so.6', 'libgcc_s.so.1'];

const RECIPES: Partial<Record<string, Recipe>> = {
  'linux-x64': {
    subdir: 'linux-64',
    packages: ['onednn=3.13.4=threadpool*', 'libhwy=1.4.0', ...GCC_PACKAGES],
    libraries: ['libdnnl.so.3', 'libhwy.so.1', ...GCC_LIBRARIES],
  },
  'linux-arm64': {
    subdir: 'linux-aarch64',
    packages: ['libhwy=1.3.0', ...GCC_PACKAGES],
    libraries: ['libhwy.so.1', ...GCC_LIBRARIES],
  },
  'darwin-arm64': { subdir: 'osx-arm64', packages: ['libhwy=1.3.0'], libraries: ['libhwy.1.dylib'] },
};

const IS_LINUX = process.platform === 'linux';

/** For the machine that builds. Eigen is headers alone, so any platform's copy serves. */
const HOST_PACKAGES = ['eigen=3.4.0', ...(IS_LINUX ? ['patchelf=0.19.2'] : [])];

/** Two conda prefixes, and the files that are taken from them to go beside the addon. */
interface Folders {
  host: string;
  target: string;
  bundle: string;
}

/**
 * Bundled libraries get private SONAMEs, as auditwheel gives them. Otherwise the loader would take a copy that the
 * process already holds, and the libstdc++ that Node has loaded is often too old for oneDNN.
 */
function privateName(soname: string): string {
  return soname.replace(/\.so\.\d+$/, '-tensorloom.so');
}

/** Whether the pinned libraries can be installed on this machine. */
export async function canUseConda(target: Target): Promise<boolean> {
  if (!(target.name in RECIPES)) return false;
  const { failed } = await execa('micromamba', ['--version'], { reject: false });
  return !failed;
}

/** Pinned Highway, Eigen and, for x64, oneDNN from conda-forge, installed on first use. */
export async function condaLibraries(target: Target): Promise<Libraries> {
  const recipe = RECIPES[target.name] as Recipe;
  const root = cacheFolder('conda', [recipe, HOST_PACKAGES]);
  const folders = { host: join(root, 'host'), target: join(root, 'target'), bundle: join(root, 'bundle') };
  const hasOneDnn = recipe.libraries.some((name) => name.startsWith('libdnnl'));
  if (!existsSync(folders.bundle)) {
    console.log(`Installing ${hasOneDnn ? 'oneDNN, ' : ''}Highway and Eigen from conda-forge`);
    await rm(root, { recursive: true, force: true });
    await install(folders.host, HOST_PACKAGES);
    await install(folders.target, ['--platform', recipe.subdir, ...recipe.packages]);
    // The bundle appears only once it is whole, so an interrupted install starts again.
    const draft = { ...folders, bundle: `${folders.bundle}.draft` };
    await mkdir(draft.bundle);
    for (const soname of recipe.libraries) await bundleLibrary(soname, recipe, target, draft);
    await bundleLicences(hasOneDnn, draft);
    await rename(draft.bundle, folders.bundle);
  }
  // conda's Highway looks for libc++ along the run path, and macOS has one.
  const runPaths = IS_LINUX ? [] : ['-Wl,-rpath,@loader_path', '-Wl,-rpath,/usr/lib'];
  return {
    hasOneDnn,
    compileFlags: [
      ...(hasOneDnn ? ['-DTENSORLOOM_ONEDNN'] : []),
      `-isystem ${folders.target}/include`,
      `-isystem ${folders.host}/include/eigen3`,
    ],
    linkFlags: [...recipe.libraries.map((soname) => join(folders.bundle, privateName(soname))), ...runPaths],
    bundledFiles: (await readdir(folders.bundle)).map((name) => join(folders.bundle, name)),
  };
}

async function install(prefix: string, request: string[]): Promise<void> {
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge', '--prefix', resolve(prefix)];
  const { failed } = await execa('micromamba', ['create', ...options, ...request], { stdio: 'inherit', reject: false });
  if (failed) {
    throw new Error('micromamba could not install the libraries. Set TENSORLOOM_PORTABLE=1 to build without them.');
  }
}

async function bundleLibrary(soname: string, recipe: Recipe, target: Target, folders: Folders): Promise<void> {
  const library = join(folders.bundle, privateName(soname));
  await copyFile(join(folders.target, 'lib', soname), library);
  if (!IS_LINUX) return;
  const patchelf = resolve(folders.host, 'bin/patchelf');
  const replacements = recipe.libraries.flatMap((name) => ['--replace-needed', name, privateName(name)]);
  await execa(`${target.toolPrefix}strip`, ['--strip-unneeded', library]);
  await execa(patchelf, ['--set-soname', privateName(soname), library]);
  await execa(patchelf, [...replacements, library]);
  await execa(patchelf, ['--set-rpath', '$ORIGIN', library]);
}

async function bundleLicences(hasOneDnn: boolean, { host, target, bundle }: Folders): Promise<void> {
  const licences: Record<string, string> = {
    highway: await packageLicence(target, 'libhwy', 'LICENSE'),
    eigen: await packageLicence(host, 'eigen', 'COPYING.MPL2'),
    'node-addon-api': 'node_modules/node-addon-api/LICENSE.md',
  };
  if (hasOneDnn) {
    licences.onednn = await packageLicence(target, 'onednn', 'LICENSE');
    licences['onednn-third-party'] = await packageLicence(target, 'onednn', 'THIRD-PARTY-PROGRAMS');
  }
  if (IS_LINUX) {
    // GCC's libraries are under the GPL 3 with an exception, but their packages hold only the exception's text.
    licences.gcc = await packageLicence(host, 'patchelf', 'COPYING');
    licences['gcc-exception'] = join(target, 'share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION');
  }
  for (const [name, source] of Object.entries(licences)) await copyFile(source, join(bundle, `LICENSE.${name}`));
}

/** conda leaves licences in its package cache. The prefix's record of a package says where that is. */
async function packageLicence(prefix: string, packageName: string, file: string): Promise<string> {
  const records = join(prefix, 'conda-meta');
  const [record] = (await readdir(records)).filter((name) => name.startsWith(`${packageName}-`));
  const metadata = JSON.parse(await readFile(join(records, record), 'utf8')) as { extracted_package_dir: string };
  return join(metadata.extracted_package_dir, 'info/licenses', file);
}
