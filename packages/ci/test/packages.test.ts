import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOST_PLATFORM } from '../src/config/environment.ts';
import { listFiles } from '../src/files.ts';
import { buildArtifacts, bundleRuntime } from '../src/index.ts';
import { auditBinary, auditTarball } from '../src/packages/audit.ts';
import { parseOtool } from '../src/packages/binary.ts';
import { checkPackedImports } from '../src/packages/imports.ts';
import { checkTarballSize } from '../src/packages/size.ts';
import { readPackedManifest, writeTarball } from '../src/packages/tarball.ts';
import { compileLibrary, library, repository, temporaryFolder } from './repository.ts';

const IS_LINUX = process.platform === 'linux';
const RULES = { systemLibraries: ['libc.so.6'], symbolVersions: { GLIBC: '2.17' } };
const FOR_HOST = { os: [process.platform], cpu: [process.arch] };

async function unpacked(folder, manifest) {
  return { folder, files: await listFiles(folder), manifest: { name: 'app', ...manifest } };
}

describe('a size limit', () => {
  const files = [10, 9e6, 30].map((bytes, index) => ({ path: `file${index}`, bytes }));
  const tarball = { manifest: { name: '@scope/app-linux-x64' }, bytes: 2e6, files };

  test('may be reached, and names the largest files once it is passed', () => {
    expect(checkTarballSize(tarball, { '@scope/*-linux-x64': 2e6, '**': 1 })).toEqual([]);
    const [problem] = checkTarballSize(tarball, { '**': 2e6 - 1 });
    expect(problem).toMatch(/is 2\.0 MB, over its limit.*\n +9\.0 MB {2}file1\n.*file2\n.*file0/);
  });

  test('must be set', () => {
    expect(checkTarballSize(tarball, {}).join()).toMatch(/has no size limit/);
  });
});

describe.runIf(IS_LINUX)('the audit', () => {
  async function audit(build, manifest = FOR_HOST) {
    const folder = temporaryFolder();
    compileLibrary(join(folder, 'libhelper.so'));
    compileLibrary(join(folder, 'addon.node'), build);
    return (await auditTarball(await unpacked(folder, manifest), { [HOST_PLATFORM]: RULES })).join('\n');
  }
  const usingHelper = ['-L.', '-lhelper'];

  test('passes an addon that bundles what it links', async () => {
    expect(await audit({ flags: [...usingHelper, '-Wl,-rpath,$ORIGIN'] })).toBe('');
  });

  test.each([
    [{ flags: ['-lm'] }, /^app: addon\.node links libm\.so\.6, which is neither bundled nor/],
    [{ flags: usingHelper }, /no run path/],
    [{ flags: ['-Wl,-rpath,/opt/build/lib'] }, /looks for libraries in \/opt\/build\/lib/],
    [
      { source: '#include <sys/random.h>\nlong draw(void* into) { return getrandom(into, 1, 0); }' },
      /needs GLIBC_2\.25 of libc\.so\.6, and the floor is GLIBC_2\.17/,
    ],
  ])('fails an addon built with %j', async (build, problem) => {
    expect(await audit(build)).toMatch(problem);
  });

  test.each([
    [{}, /native code in a package for every platform/],
    [{ os: ['linux'], cpu: ['s390x'] }, /addon\.node was built for linux-/],
    [{ ...FOR_HOST, scripts: { postinstall: 'node download.js' } }, /script for postinstall/],
  ])('fails a package with the manifest %j', async (manifest, problem) => {
    expect(await audit({}, manifest)).toMatch(problem);
  });
});

test("the audit reads a Mach-O file's load commands", () => {
  const command = (name, field) => `Load command 1\n  cmd ${name}\n  cmdsize 56\n  ${field} (offset 24)\n`;
  const links = parseOtool(
    command('LC_LOAD_DYLIB', 'name @rpath/libhwy.1.dylib') +
      command('LC_LOAD_DYLIB', 'name /opt/homebrew/lib/libz.dylib') +
      command('LC_RPATH', 'path @loader_path'),
  );
  expect(auditBinary({ path: 'addon.node', ...links }, new Set(['libhwy.1.dylib']), RULES)).toEqual([
    expect.stringContaining('links /opt/homebrew/lib/libz.dylib'),
  ]);
});

test('packed files and dependencies must cover every import and entry point', async () => {
  const folder = temporaryFolder({
    'dist/index.js': `import 'node:fs'; import './chunk.js'; import 'declared/part.js'; import 'hoisted';
      export * from './forgotten.js'; // import 'commented';
      const lazy = () => createRequire2(import.meta.url)('@scope/lazy/index.js'), later = () => import('#inner');`,
    'dist/chunk.js': '',
    'dist/index.d.ts': "export * from './chunk.ts'; export type Typed = import('typed').Type;",
  });
  const dependencies = { declared: '1', '@types/typed': '1' };
  const problems = await checkPackedImports(
    await unpacked(folder, { dependencies, exports: { import: './dist/gone.js' } }),
  );
  expect(problems.map((problem) => problem.split(',')[0])).toEqual([
    'app: package.json points to ./dist/gone.js',
    'app: dist/index.d.ts imports ./chunk.ts',
    'app: dist/index.js imports hoisted',
    'app: dist/index.js imports ./forgotten.js',
    'app: dist/index.js imports @scope/lazy/index.js',
    'app: dist/index.js imports #inner',
  ]);
});

test('the same files give the same tarball', async () => {
  const [first, second, output] = [temporaryFolder({ a: '1' }), temporaryFolder({ a: '1' }), temporaryFolder()];
  await writeTarball(first, join(output, 'first.tgz'));
  await writeTarball(second, join(output, 'second.tgz'));
  expect(readFileSync(join(output, 'first.tgz'))).toEqual(readFileSync(join(output, 'second.tgz')));
});

describe('packing', () => {
  const packages = { main: 'app', sizeLimits: { '**': '1MB' }, sharedFiles: ['LICENSE'], importTest: 'try.mjs' };
  const files = {
    LICENSE: 'Terms',
    'try.mjs': "import { answer } from 'app'; if (answer !== 42) throw 'Wrong answer';",
  };

  test.runIf(IS_LINUX)('splits off the native build, stamps the version, and makes a runtime', async () => {
    const prebuilt = { folder: 'build', platforms: [HOST_PLATFORM, 'haiku-x64'] };
    const workspace = await repository(
      { packages, platforms: { [HOST_PLATFORM]: RULES } },
      { ...files, ...library('app', { dependencies: { fast: '1.0.0' } }), ...library('fast', { prebuilt, files: [] }) },
      { TLCI_VERSION: '2.0.0-nightly.1' },
    );
    compileLibrary(join(workspace.root, 'packages/fast/build/addon.node'));
    await buildArtifacts(workspace);

    const manifestOf = (name) => readPackedManifest(join(workspace.root, 'build_output', name));
    const version = '2.0.0-nightly.1';
    expect((await manifestOf(`packages/app-${version}.tgz`)).dependencies).toEqual({ fast: version });
    expect((await manifestOf(`packages/fast-${version}.tgz`)).optionalDependencies).toEqual({
      [`fast-${HOST_PLATFORM}`]: version,
    });
    expect(await manifestOf(`packages/fast-${HOST_PLATFORM}-${version}.tgz`)).toMatchObject({
      ...FOR_HOST,
      libc: ['glibc'],
    });
    expect(await manifestOf(`runtime/app-${version}-${HOST_PLATFORM}.tgz`)).toMatchObject({
      bundleDependencies: ['fast'],
    });
  });

  test('makes a dated nightly for another platform', async () => {
    const prebuilt = { folder: 'build', platforms: ['aix-ppc64'] };
    const app = library('app', { prebuilt, files: [] }, { 'build/addon.node': '' });
    const workspace = await repository(
      { packages },
      { ...files, ...app },
      { TLCI_PLATFORM: 'aix-ppc64', TLCI_CHANNEL: 'nightly' },
    );
    await buildArtifacts(workspace, { verify: false });
    const runtimes = readdirSync(join(workspace.root, 'build_output/runtime'));
    expect(runtimes).toEqual([expect.stringMatching(/^app-1\.0\.1-nightly\.\d{8}-aix-ppc64\.tgz$/)]);
  });

  test('fails if the import test does', async () => {
    const workspace = await repository(
      { packages },
      { ...files, ...library('app', {}, { 'index.js': 'export const answer = 0;' }) },
    );
    await expect(buildArtifacts(workspace)).rejects.toThrow(/`node try\.mjs` failed.*Wrong answer/s);
  });

  test('exits with 2 if the install is over a limit', async () => {
    const platforms = { [HOST_PLATFORM]: { install: { disk: '1k', download: '100' } } };
    const workspace = await repository({ packages, platforms }, { ...files, ...library('app') });
    const message = expect.stringMatching(
      /node_modules is .* over.*app\/package\.json.*download is .*app-1\.0\.0\.tgz/s,
    );
    await expect(buildArtifacts(workspace)).rejects.toMatchObject({ exitCode: 2, message });
  });

  test('into a folder replaces only an earlier bundle', async () => {
    const workspace = await repository({ packages }, { ...files, ...library('app') });
    await expect(bundleRuntime(workspace, workspace.root)).rejects.toThrow(/holds something else/);
    expect(existsSync(join(workspace.root, 'LICENSE'))).toBe(true);
    await bundleRuntime(workspace, join(workspace.root, 'bundle'));
    expect(readdirSync(join(workspace.root, 'bundle'))).toEqual([
      'LICENSE',
      'index.js',
      'node_modules',
      'package.json',
    ]);
  });
});
