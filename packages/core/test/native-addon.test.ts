import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { loadNativeAddon } from '../src/index.ts';

const DEBIAN = { name: 'linux-x64', glibc: () => '2.31' };
const ALPINE = { name: 'linux-x64', glibc: () => undefined };
const OWN = { 'fast/package.json': JSON.stringify({ version: '1.0.0', prebuilt: { platforms: ['linux-x64'] } }) };

/** A script stands in for the addon, so that it can fail as the system's loader would. */
const prebuilt = (script, version = '1.0.0') => ({
  ...OWN,
  'fast-linux-x64/package.json': JSON.stringify({ version }),
  'fast-linux-x64/addon.cjs': script,
});
const failingWith = (message) => prebuilt(`throw new Error(${JSON.stringify(message)})`);

function load(files, host = DEBIAN, file = 'addon.cjs') {
  const root = mkdtempSync(join(tmpdir(), 'tensorloom-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
    writeFileSync(join(root, 'node_modules', name), text);
  }
  const origin = pathToFileURL(join(root, 'node_modules/fast/dist/index.js')).href;
  return loadNativeAddon({ package: 'fast', file, origin }, host);
}

test('loads the prebuilt copy, unless the package has a build of its own', () => {
  const files = prebuilt('module.exports = "prebuilt"');
  expect(load(files)).toBe('prebuilt');
  expect(load({ ...files, 'fast/build/addon.cjs': 'module.exports = "own"' })).toBe('own');
});

test.each([
  ['a missing platform package', OWN, DEBIAN, /--omit=optional.*npm install fast-linux-x64@1\.0\.0/],
  ['a platform package of another version', prebuilt('', '0.9.0'), DEBIAN, /version 1\.0\.0, got 0\.9\.0/],
  ['a checkout that is not built', { ...OWN, 'fast/src/index.ts': '' }, DEBIAN, /build:native/],
  ['a bundle on its own', {}, DEBIAN, /bundle needs node_modules beside it, with fast-linux-x64/],
  ['a platform with no package', OWN, { ...DEBIAN, name: 'linux-s390x' }, /prebuilt for linux-x64\. For linux-s390x/],
  ['Windows', OWN, { ...ALPINE, name: 'win32-x64' }, /WSL 2/],
  ['musl, where npm skips the package', OWN, ALPINE, /has musl/],
  ['musl, where it was installed anyway', failingWith('Error loading shared library ld-linux'), ALPINE, /has musl/],
  [
    'an old glibc',
    failingWith("libc.so.6: version `GLIBC_2.34' not found"),
    DEBIAN,
    /GLIBC_2\.34.*glibc, 2\.31, is too old/,
  ],
  ['a missing library', failingWith('libdnnl.so: cannot open shared object file'), DEBIAN, /it needs is missing/],
])('explains %s', (_, files, host, explanation) => {
  expect(() => load(files, host)).toThrow(explanation);
});

test('explains a damaged addon', () => {
  const files = { ...OWN, 'fast/build/addon.node': 'not a library '.repeat(100) };
  expect(() => load(files, DEBIAN, 'addon.node')).toThrow(/did not load.*It is damaged/);
});
