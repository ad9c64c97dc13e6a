import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { openWorkspace } from '../src/index.ts';

export function temporaryFolder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'ci-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

/** An object is written as JSON. */
export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

export function git(root, ...args) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  return execaSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd: root }).stdout;
}

export function commit(root) {
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message', 'Change');
}

/** The files of a workspace package that exports one number. */
export function library(name, manifest = {}, files = {}) {
  const all = {
    'package.json': { name, version: '1.0.0', type: 'module', main: 'index.js', ...manifest },
    'index.js': 'export const answer = 42;',
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([path, content]) => [`packages/${name}/${path}`, content]));
}

/** A pnpm monorepo with one commit. What it logs is in `lines`. */
export async function repository(config = {}, files = {}, caller = {}) {
  const root = temporaryFolder({
    'package.json': { name: 'root', private: true },
    'pnpm-workspace.yaml': 'packages: [packages/*]',
    '.gitignore': 'node_modules\nbuild_output\n',
    'ci.config.yaml': stringify({ node: ['20.19.0', '22.12.0'], ...config }),
    ...files,
  });
  git(root, 'init', '--quiet', '--initial-branch=main');
  commit(root);
  const lines = [];
  return { ...(await openWorkspace(root, { caller, log: (line) => lines.push(line) })), lines };
}

/** Compiles a shared library whose one function calls into each library that `flags` name. */
export function compileLibrary(path, { source = 'int answer() { return 42; }', flags = [] } = {}) {
  mkdirSync(dirname(path), { recursive: true });
  const args = ['-shared', '-fPIC', '-x', 'c', '-', '-o', path, '-Wl,--no-as-needed', ...flags];
  execaSync('cc', args, { input: source, cwd: dirname(path) });
}
