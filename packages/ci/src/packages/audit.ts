import { posix } from 'node:path';
import type { PlatformRules } from '../config/schema.ts';
import { findBinaries, type Binary } from './binary.ts';
import type { Tarball } from './tarball.ts';

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall'];
const PORTABLE_RUN_PATH = /^(\$ORIGIN|@loader_path)(\/|$)|^\/usr\/lib$/;

const isNewer = (version: string, limit: string): boolean => version.localeCompare(limit, 'en', { numeric: true }) > 0;

/** Whether a binary loads on every system that `rules` describe, given the libraries that are beside it. */
export function auditBinary(binary: Binary, bundled: ReadonlySet<string>, rules: PlatformRules): string[] {
  const problems = binary.libraries
    .filter((library) => !bundled.has(library) && !rules.systemLibraries.includes(library))
    .map((library) => `links ${library}, which is neither bundled nor under systemLibraries.`);
  for (const path of binary.runPaths.filter((runPath) => !PORTABLE_RUN_PATH.test(runPath))) {
    problems.push(`looks for libraries in ${path}, a folder of the machine that built it.`);
  }
  if (binary.runPaths.length === 0 && binary.libraries.some((library) => bundled.has(library))) {
    problems.push('links a bundled library, but has no run path to find it by.');
  }
  for (const { library, version } of binary.symbolVersions) {
    const [, family, number] = /^(.*)_([\d.]+)$/.exec(version) ?? [];
    const limit = rules.symbolVersions[family];
    if (!bundled.has(library) && limit !== undefined && isNewer(number, limit)) {
      problems.push(`needs ${version} of ${library}, and the floor is ${family}_${limit}. Build on an older system.`);
    }
  }
  return problems.map((problem) => `${binary.path} ${problem}`);
}

/** Installing a package runs nothing, and any native code in it is for the platform it names and loads there. */
export async function auditTarball(tarball: Tarball, platforms: Record<string, PlatformRules>): Promise<string[]> {
  const { name, scripts = {}, os, cpu } = tarball.manifest;
  const problems = INSTALL_SCRIPTS.filter((script) => script in scripts).map(
    (script) => `it has a script for ${script}.`,
  );
  if (tarball.files.some(({ path }) => path === 'binding.gyp')) problems.push('binding.gyp would compile at install.');

  const binaries = await findBinaries(tarball.folder);
  const bundled = new Set(binaries.map(({ path }) => posix.basename(path)));
  const platform = os && cpu && `${os.join()}-${cpu.join()}`;
  if (platform && binaries.length === 0) problems.push(`it is for ${platform}, but holds no native code.`);
  for (const binary of binaries) {
    if (!platform) {
      problems.push(
        `${binary.path} is native code in a package for every platform. Declare its folder as \`prebuilt\`.`,
      );
    } else if (binary.platform !== platform) {
      problems.push(`${binary.path} was built for ${binary.platform}.`);
    } else if (!(platform in platforms)) {
      problems.push(`${binary.path} cannot be audited, since ${platform} is not under \`platforms\`.`);
    } else {
      problems.push(...auditBinary(binary, bundled, platforms[platform]));
    }
  }
  return problems.map((problem) => `${name}: ${problem}`);
}
