import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { cacheFolder, type Libraries } from './libraries.ts';

const PACKAGES = ['onednn=3.13.4=threadpool*', 'libhwy=1.4.0', 'eigen=3.4.0', 'libstdcxx=16.2.0', 'patchelf=0.19.2'];

/**
 * The bundled libraries get private SONAMEs, as auditwheel gives them. Otherwise the loader would take a copy that the
 * process already holds, and the libstdc++ that Node has loaded is often too old for oneDNN.
 */
const PRIVATE_SONAMES = {
  'libdnnl.so.3': 'libdnnl-tensorloom.so',
  'libhwy.so.1': 'libhwy-tensorloom.so',
  'libstdc++.so.6': 'libstdc++-tensorloom.so',
};

/** Whether the pinned libraries can be installed on this machine. */
export async function canUseConda(): Promise<boolean> {
  if (process.platform !== 'linux' || process.arch !== 'x64') return false;
  const { failed } = await execa('micromamba', ['--version'], { reject: false });
  return !failed;
}

/** Pinned oneDNN, Highway and Eigen from conda-forge, installed on first use. */
export async function condaLibraries(): Promise<Libraries> {
  const prefix = cacheFolder('conda', [PACKAGES, PRIVATE_SONAMES]);
  const bundle = join(prefix, 'bundle');
  if (!existsSync(bundle)) {
    await install(prefix);
    // The bundle appears only once it is whole, so an interrupted install starts again.
    const draft = `${bundle}.draft`;
    await mkdir(draft);
    await bundleLibraries(prefix, draft);
    await bundleLicences(prefix, draft);
    await rename(draft, bundle);
  }
  return {
    hasOneDnn: true,
    compileFlags: ['-DTENSORLOOM_ONEDNN', `-isystem ${prefix}/include`, `-isystem ${prefix}/include/eigen3`],
    linkFlags: [`-L${bundle}`, '-ldnnl-tensorloom', '-lhwy-tensorloom'],
    bundledFiles: (await readdir(bundle)).map((name) => join(bundle, name)),
  };
}

async function install(prefix: string): Promise<void> {
  console.log('Installing oneDNN, Highway and Eigen from conda-forge');
  await rm(prefix, { recursive: true, force: true });
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge', '--prefix', resolve(prefix)];
  const { failed } = await execa('micromamba', ['create', ...options, ...PACKAGES], {
    stdio: 'inherit',
    reject: false,
  });
  if (failed) {
    throw new Error('micromamba could not install the libraries. Set TENSORLOOM_PORTABLE=1 to build without them.');
  }
}

async function bundleLibraries(prefix: string, bundle: string): Promise<void> {
  const patchelf = resolve(prefix, 'bin/patchelf');
  const replacements = Object.entries(PRIVATE_SONAMES).flatMap((names) => ['--replace-needed', ...names]);
  for (const [soname, privateSoname] of Object.entries(PRIVATE_SONAMES)) {
    const library = join(bundle, privateSoname);
    await copyFile(join(prefix, 'lib', soname), library);
    await execa('strip', ['--strip-debug', library]);
    await execa(patchelf, ['--set-soname', privateSoname, library]);
    await execa(patchelf, [...replacements, library]);
    await execa(patchelf, ['--set-rpath', '$ORIGIN', library]);
  }
}

async function bundleLicences(prefix: string, bundle: string): Promise<void> {
  const licences = {
    'LICENSE.onednn': await packageLicence(prefix, 'onednn', 'LICENSE'),
    'LICENSE.onednn-third-party': await packageLicence(prefix, 'onednn', 'THIRD-PARTY-PROGRAMS'),
    'LICENSE.highway': await packageLicence(prefix, 'libhwy', 'LICENSE'),
    'LICENSE.eigen': await packageLicence(prefix, 'eigen', 'COPYING.MPL2'),
    // libstdc++ is under the GPL 3 with an exception, but its package holds only the exception's text.
    'LICENSE.libstdc++': await packageLicence(prefix, 'patchelf', 'COPYING'),
    'LICENSE.libstdc++-exception': join(prefix, 'share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION'),
    'LICENSE.node-addon-api': 'node_modules/node-addon-api/LICENSE.md',
  };
  for (const [name, source] of Object.entries(licences)) await copyFile(source, join(bundle, name));
}

/** conda leaves licences in its package cache. The prefix's record of a package says where that is. */
async function packageLicence(prefix: string, packageName: string, file: string): Promise<string> {
  const records = join(prefix, 'conda-meta');
  const [record] = (await readdir(records)).filter((name) => name.startsWith(`${packageName}-`));
  const metadata = JSON.parse(await readFile(join(records, record), 'utf8')) as { extracted_package_dir: string };
  return join(metadata.extracted_package_dir, 'info/licenses', file);
}
