import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runChecks, updateLockfile } from '../src/index.ts';
import { run } from '../src/programs.ts';
import { mockRegistry } from './registry.ts';
import { library, repository, temporaryFolder, writeFiles } from './repository.ts';

/** A repository that is locked to version 1.0.0 of two libraries, both of which have a newer one. */
async function locked() {
  const registry = await mockRegistry();
  const cache = temporaryFolder();
  vi.stubEnv('npm_config_registry', registry.url);
  vi.stubEnv('XDG_CACHE_HOME', cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['moving', 'still', 'helper']) registry.add(name, '1.0.0');
  const files = library('app', { dependencies: { moving: '^1.0.0', still: '^1.0.0' } });
  const workspace = await repository({ lockfile: { releaseUpdates: ['moving'] } }, files);
  await run('pnpm', ['install', '--lockfile-only'], { cwd: workspace.root });
  registry.add('moving', '1.1.0', { dependencies: { helper: '1.0.0' } });
  registry.add('still', '1.1.0');
  rmSync(join(cache, 'pnpm'), { recursive: true, force: true });
  return workspace;
}

test('a release update moves only the allow-listed packages, and a full one moves all', async () => {
  const workspace = await locked();
  expect(await updateLockfile(workspace, 'release')).toEqual({
    added: ['helper@1.0.0', 'moving@1.1.0'],
    removed: ['moving@1.0.0'],
  });
  expect(await updateLockfile(workspace, 'full')).toEqual({ added: ['still@1.1.0'], removed: ['still@1.0.0'] });
});

test('a manifest that has moved on fails the frozen check, and a release update will not follow it', async () => {
  const workspace = await locked();
  const lockfile = () => readFileSync(join(workspace.root, 'pnpm-lock.yaml'), 'utf8');
  const before = lockfile();
  expect(await runChecks(workspace, { names: ['lockfile'] })).toEqual({ lockfile: [] });

  writeFiles(workspace.root, library('app', { dependencies: { moving: '^1.0.0', still: '^1.1.0' } }));
  expect((await runChecks(workspace, { names: ['lockfile'] })).lockfile.join()).toMatch(/does not match.*still/s);
  await expect(updateLockfile(workspace, 'release')).rejects.toThrow(/would move too:\n {2}still@1\.1\.0/);
  expect(lockfile()).toBe(before);
});

test('the engines check names a package and the versions of Node that it leaves out', async () => {
  const workspace = await repository(
    {},
    {
      ...library('app', { dependencies: { parser: '1' } }),
      'node_modules/parser/package.json': { name: 'parser', version: '1.0.0', engines: { node: '^20.19 || >=22.13' } },
      'pnpm-lock.yaml': `packages:
        bundler@2.0.0: { engines: { node: '>=22' } }
        linter@1.0.0: { engines: { node: '^20.20 || >=22.13' } }`,
    },
  );
  expect((await runChecks(workspace, { names: ['engines'] })).engines).toEqual([
    'parser@1.0.0 needs Node ^20.19 || >=22.13, which leaves out 22.12.0 (app > parser).',
    'bundler@2.0.0 needs Node >=22, which leaves out 20.19.0 (in pnpm-lock.yaml).',
  ]);
});
