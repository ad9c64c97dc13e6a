import { chmodSync, existsSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { promote, stage } from '../src/index.ts';
import { tarballName, writeTarball } from '../src/packages/tarball.ts';
import { runProject } from '../src/release/projects.ts';
import { mockRegistry } from './registry.ts';
import { library, repository, temporaryFolder, writeFiles } from './repository.ts';

const commit = 'abc';
const APP = { name: 'app', prebuilt: { platforms: ['linux-x64'] }, optionalDependencies: { 'app-linux-x64': '1.0.0' } };

async function build({ root }, manifest, files = {}) {
  const versioned = { version: '1.0.0', ...manifest };
  const folder = temporaryFolder({ 'package.json': versioned, ...files });
  await writeTarball(folder, join(root, 'build_output/packages', tarballName(versioned)));
}

async function staged(caller = {}) {
  const workspace = await repository(
    {},
    { ...library('app'), token: 'secret\n' },
    { TLCI_PUBLISH: '1', TLCI_ARCHIVE: '1', ...caller },
  );
  await build(workspace, APP);
  await build(workspace, { name: 'app-linux-x64' });
  await stage(workspace, commit);
  const registry = await mockRegistry();
  const options = { commit, registry: registry.url, credentials: { tokenFile: join(workspace.root, 'token') } };
  return { workspace, registry, options, output: join(workspace.root, 'build_output') };
}

test('without credentials, promotion only says what it would do', async () => {
  const { workspace, registry, output } = await staged();
  await promote(workspace, { commit, registry: registry.url });
  expect(workspace.lines.slice(-2)).toEqual([
    'Would publish app-linux-x64@1.0.0 as latest',
    'Would publish app@1.0.0 as latest',
  ]);
  expect([registry.requests, existsSync(join(output, 'archive'))]).toEqual([0, false]);
});

test('a rerun finishes a partial publish, and the archive does not wait for the registry', async () => {
  const { workspace, registry, options, output } = await staged({ TLCI_DIST_TAG: 'nightly' });
  writeFiles(output, { 'archive/nightly/latest/packages/stale.tgz': '' });
  registry.refused.add('app');
  await expect(promote(workspace, options)).rejects.toThrow(/not complete\. Run the same command again.*403/s);
  expect(registry.published).toEqual(['app-linux-x64@1.0.0 nightly']);
  for (const folder of ['1.0.0', 'latest']) {
    expect(readdirSync(join(output, 'archive/nightly', folder, 'packages'))).toEqual([
      'app-1.0.0.tgz',
      'app-linux-x64-1.0.0.tgz',
    ]);
  }

  registry.refused.clear();
  expect(await promote(workspace, options)).toEqual(['app']);
  expect(registry.published).toEqual(['app-linux-x64@1.0.0 nightly', 'app@1.0.0 nightly']);
});

test('each destination has its own switch', async () => {
  const { workspace, registry, options, output } = await staged({ TLCI_PUBLISH: '0' });
  await promote(workspace, options);
  expect([registry.requests, readdirSync(join(output, 'archive/versions'))]).toEqual([0, ['1.0.0', 'latest']]);
});

test('staging keeps what is there', async () => {
  const { workspace, output } = await staged();
  const stagedApp = () => readFileSync(join(output, 'staging/abc/packages/app-1.0.0.tgz'));
  const first = stagedApp();
  await build(workspace, APP, { more: 'files' });
  await stage(workspace, commit);
  expect(stagedApp()).toEqual(first);
});

test('a release that lacks a platform, or mixes versions, is not promoted', async () => {
  const { workspace, registry, options, output } = await staged();
  rmSync(join(output, 'staging/abc/packages/app-linux-x64-1.0.0.tgz'));
  await expect(promote(workspace, options)).rejects.toThrow(/must be whole.*lacks:\n {2}app-linux-x64$/s);
  await build(workspace, { ...APP, version: '1.1.0' });
  await stage(workspace, commit);
  await expect(promote(workspace, options)).rejects.toThrow(/one version.*1\.0\.0 and 1\.1\.0/);
  expect(registry.requests).toBe(0);
});

test('trusted publishing says what it needs', async () => {
  vi.stubEnv('ACTIONS_ID_TOKEN_REQUEST_URL', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { workspace, options } = await staged();
  await expect(promote(workspace, { ...options, credentials: { trusted: true } })).rejects.toThrow(/id-token: write/);
});

test('trusted publishing asks npm for provenance', async () => {
  const { workspace, options } = await staged();
  const programs = temporaryFolder({ npm: '#!/bin/sh\n[ "$1" = view ] || echo "$@" >> "$0.log"\n' });
  chmodSync(join(programs, 'npm'), 0o755);
  vi.stubEnv('PATH', `${programs}:${process.env.PATH}`);
  vi.stubEnv('ACTIONS_ID_TOKEN_REQUEST_URL', options.registry);
  onTestFinished(() => void vi.unstubAllEnvs());
  await promote(workspace, { ...options, credentials: { trusted: true } });
  expect(readFileSync(join(programs, 'npm.log'), 'utf8')).toMatch(/^(publish \S+\.tgz .*--provenance .*\n){2}$/);
});

test("a rehearsal's project fails with its command and output", async () => {
  const projects = { user: { run: ['test -f from-template', 'echo "$VERSION at $npm_config_registry"; false'] } };
  const workspace = await repository(
    { rehearsal: { verdaccio: '6', template: 'start', projects } },
    { 'start/from-template': '' },
  );
  const scratch = temporaryFolder();
  const venue = {
    settings: workspace.config.rehearsal,
    scratch,
    tools: scratch,
    registry: 'loopback',
    variables: { VERSION: '2.0.0' },
  };
  expect(await runProject(workspace, venue, 'user')).toEqual([
    expect.stringMatching(/^user, on Node .*false` failed.*\n2\.0\.0 at loopback$/),
  ]);
});
