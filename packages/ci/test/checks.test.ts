import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkCaseClashes } from '../src/checks/case-clashes.ts';
import { refresh, runChecks } from '../src/index.ts';
import { changedFiles } from '../src/workspace/git.ts';
import { commit, compileLibrary, git, library, repository, writeFiles } from './repository.ts';

const IS_LINUX = process.platform === 'linux';
const check = async (workspace, name, changed) => (await runChecks(workspace, { names: [name], changed }))[name];
const installed = (name, manifest) => ({
  [`node_modules/${name}/package.json`]: { name, version: '1.0.0', ...manifest },
});
const PREBUILT = { prebuilt: { folder: 'build', platforms: [] } };

describe('linting', () => {
  async function branched() {
    const linters = { strict: { files: '**/*.js', run: '! grep --with-filename bad "$@"' } };
    const workspace = await repository({ checks: { linters } }, { 'old.js': 'bad', 'gone.js': 'a', 'moved.js': 'b' });
    git(workspace.root, 'switch', '--quiet', '--create', 'topic');
    return workspace;
  }

  test('of changed files passes on none, and sees only those', async () => {
    const workspace = await branched();
    expect(await check(workspace, 'lint', true)).toEqual([]);
    writeFiles(workspace.root, { 'né w.js': 'bad', 'notes.txt': 'bad' });
    expect(await check(workspace, 'lint', true)).toEqual([expect.stringMatching(/^strict: .*:\n\.\/né w\.js:bad$/)]);
    expect((await check(workspace, 'lint')).join()).toContain('old.js:bad');
  });

  test('takes renamed files but not deleted ones, and measures pull_branch from its first parent', async () => {
    const { root } = await branched();
    git(root, 'rm', '--quiet', 'gone.js');
    git(root, 'mv', 'moved.js', 'arrived.js');
    commit(root);
    writeFiles(root, { 'last.js': '' });
    commit(root);
    expect(await changedFiles(root, 'main')).toEqual(['arrived.js', 'last.js']);
    await expect(changedFiles(root, 'trunk')).rejects.toThrow(/from trunk, which this clone lacks/);
    git(root, 'branch', '--move', 'pull_branch');
    expect(await changedFiles(root, 'main')).toEqual(['last.js']);
  });
});

describe('a forbidden dependency', () => {
  const checks = { forbidden: { CUDA: { packages: ['*cuda*'], libraries: ['libcudart*'], except: ['*-cuda'] } } };

  test('is found at the end of any chain of manifests', async () => {
    const workspace = await repository(
      { checks },
      {
        ...library('cpu', { dependencies: { helper: '1' } }),
        ...library('kernels-cuda', { dependencies: { 'cuda-runtime': '1' } }),
        ...installed('helper', { optionalDependencies: { 'cuda-runtime': '1' } }),
      },
    );
    expect(await check(workspace, 'forbidden')).toEqual(['cpu reaches CUDA: cpu > helper > cuda-runtime']);
  });

  test.runIf(IS_LINUX)('is found among the libraries that an addon links', async () => {
    const workspace = await repository({ checks }, library('cpu', PREBUILT));
    const build = join(workspace.root, 'packages/cpu/build');
    compileLibrary(join(build, 'libcudart.so'));
    compileLibrary(join(build, 'addon.node'), { flags: ['-L.', '-lcudart'] });
    expect(await check(workspace, 'forbidden')).toEqual(['cpu reaches CUDA: cpu > addon.node > libcudart.so']);
  });
});

test('a file that is imported but left out of `files` fails the imports check', async () => {
  const files = library('app', { files: ['index.js'] }, { 'index.js': "import './part.js';", 'part.js': '' });
  expect((await check(await repository({}, files), 'imports')).join()).toMatch(/index\.js imports \.\/part\.js/);
});

describe('licence notices', () => {
  const native = { Fast: { licence: 'MIT', libraries: ['libfast*'], notices: ['LICENSE.fast'] } };
  const config = (rules) => ({
    packages: { main: 'app' },
    checks: { licences: { file: 'NOTICES.md', allowed: ['MIT'], native, ...rules } },
  });
  const files = {
    ...library('app', { dependencies: { used: '1' } }, { 'dist/index.js': '// ../../node_modules/inlined/index.js\n' }),
    ...installed('used', { license: '(MIT OR GPL-3.0-only)' }),
    ...installed('inlined', { license: 'MIT' }),
    'NOTICES.md': '- `Fast`: MIT\n- `dropped`: MIT\n',
  };

  test('may be neither missing nor surplus, and are refreshed', async () => {
    const workspace = await repository(config(), files);
    expect((await check(workspace, 'licences')).join('\n')).toMatch(/lacks inlined.*\n.*lacks used.*\n.*names dropped/);
    await refresh(workspace);
    expect(await check(workspace, 'licences')).toEqual([]);
  });

  test('have an allow-list each way', async () => {
    const workspace = await repository(config({ allowMissing: ['used', 'inlined'], allowSurplus: ['dropped'] }), files);
    expect(await check(workspace, 'licences')).toEqual([]);
  });

  test.each(['AGPL-3.0-only', 'SEE LICENSE IN terms.txt'])('do not excuse %s', async (license) => {
    const workspace = await repository(config(), { ...files, ...installed('used', { license }) });
    await refresh(workspace);
    expect(await check(workspace, 'licences')).toEqual([
      expect.stringContaining(`used is under ${license}, which is not`),
    ]);
  });

  test.runIf(IS_LINUX)('match the libraries of a native build', async () => {
    const workspace = await repository(config(), library('app', PREBUILT, { 'build/LICENSE.old': '' }));
    for (const name of ['libfast.so', 'libother.so']) compileLibrary(join(workspace.root, 'packages/app/build', name));
    await refresh(workspace);
    expect(await check(workspace, 'licences')).toEqual([
      'app bundles libfast.so without LICENSE.fast.',
      'app bundles libother.so, which is not under checks.licences.native.',
      'app holds LICENSE.old, which belongs to nothing that it bundles.',
    ]);
  });
});

test('a link must lead to a real path and heading', async () => {
  const workspace = await repository(
    {},
    {
      'docs/a b.md': '# The `tf.data` API\n\n[up](../README.md) [root](/docs/) `[code](nowhere)` [self](#absent)',
      'README.md': `[a](docs/a%20b.md#the-tfdata-api) [site](https://example.com/x) ![image](gone.png)
        [case](Docs/a%20b.md) [heading](docs/a%20b.md#api)`,
    },
  );
  expect(await check(workspace, 'links')).toEqual([
    'README.md links to gone.png, but the repository has no gone.png.',
    'README.md links to Docs/a%20b.md, but the repository has no Docs/a b.md.',
    'README.md links to docs/a%20b.md#api, but docs/a b.md has no such heading.',
    'docs/a b.md links to #absent, but docs/a b.md has no such heading.',
  ]);
});

test('files and folders may not differ only by case', () => {
  expect(checkCaseClashes(['a.md', 'A.md', 'src/x', 'Src/y', 'b'])).toEqual([
    'a.md and A.md differ only by case.',
    'src and Src differ only by case.',
  ]);
});

test('the API snapshot shows a change to a signature, a member or a namespace, but not a private one', async () => {
  const api = (type, hidden) =>
    library(
      'app',
      { types: 'index.d.ts' },
      {
        'index.d.ts': `export * as math from './math.js';
        import * as math from './math.js';
        export declare const nested: { math: typeof math };
        export declare const picked: Pick<typeof math, 'add'>;
        /** ${hidden} */ export declare class Box { private ${hidden}; size(): ${type}; }`,
        'math.d.ts': `export declare function add(a: ${type}): void;`,
      },
    );
  const workspace = await repository({ checks: { apiSnapshots: 'api' } }, api('number', 'one'));
  expect((await check(workspace, 'api')).join()).toMatch(/differs from api\/app\.api\.txt/);
  await refresh(workspace);
  expect(readFileSync(join(workspace.root, 'api/app.api.txt'), 'utf8')).toContain('  math: typeof math\n');
  writeFiles(workspace.root, api('number', 'two'));
  expect(await check(workspace, 'api')).toEqual([]);

  writeFiles(workspace.root, api('string', 'two'));
  const [problem] = await check(workspace, 'api');
  expect(problem.split('\n').filter((line) => line.startsWith('+'))).toEqual([
    '+   size(): string',
    '+ function math.add(a: string): void',
    '+   add: (a: string) => void',
  ]);
});

test('a workflow must pin its actions and ask for little', async () => {
  const steps = `[{ uses: actions/checkout@v5 }, { uses: 'a/b@${'0'.repeat(40)}' }, { run: ls }]`;
  const workspace = await repository(
    {},
    {
      '.github/workflows/loose.yml': `permissions: write-all\njobs: { a: { steps: ${steps} } }`,
      '.github/workflows/silent.yml': 'jobs: { a: { uses: ./.github/workflows/loose.yml } }',
    },
  );
  expect(await check(workspace, 'workflows')).toEqual([
    expect.stringMatching(/loose\.yml must state read-only permissions/),
    expect.stringMatching(/loose\.yml uses actions\/checkout@v5\. Pin it/),
    expect.stringMatching(/silent\.yml must state read-only permissions/),
  ]);
});

test('the README has status rows only for jobs that exist', async () => {
  const status = ['cpu', 'tpu'].map((name) => ({
    title: name,
    workflow: `${name}.yml`,
    job: 'test',
    artifacts: 'Logs',
  }));
  const workflows = Object.fromEntries(
    status.map(({ workflow }) => [`.github/workflows/${workflow}`, 'jobs: { test: {} }']),
  );
  const workspace = await repository(
    { checks: { status } },
    { ...workflows, 'README.md': '<!-- status --><!-- /status -->' },
  );
  await refresh(workspace);
  expect(await check(workspace, 'status')).toEqual([]);

  rmSync(join(workspace.root, '.github/workflows/tpu.yml'));
  expect((await check(workspace, 'status')).join('\n')).toMatch(
    /test in tpu\.yml, which does not exist.\n.*status table/,
  );
  await refresh(workspace);
  const readme = readFileSync(join(workspace.root, 'README.md'), 'utf8');
  expect([readme.includes('cpu.yml/badge.svg'), readme.includes('tpu')]).toEqual([true, false]);
});

test('a task graph that Turborepo cannot plan fails', async () => {
  const workspace = await repository(
    { checks: { turboTasks: ['build'] } },
    {
      ...library('app', { scripts: { build: 'true', other: 'true' } }),
      'package.json': { name: 'root', private: true, packageManager: 'pnpm@10.0.0' },
      'turbo.json': { tasks: { build: { dependsOn: ['other'] }, other: { dependsOn: ['build'] } } },
    },
  );
  symlinkSync(join(import.meta.dirname, '../../../node_modules'), join(workspace.root, 'node_modules'));
  expect((await check(workspace, 'tasks')).join()).toMatch(/cyclic dependency/i);
});
