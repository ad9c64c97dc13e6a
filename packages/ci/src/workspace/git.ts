import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CiError } from '../failure.ts';
import { run } from '../programs.ts';

async function gitList(root: string, command: string, ...args: string[]): Promise<string[]> {
  return (await run('git', [command, '-z', ...args], { cwd: root })).split('\0').filter(Boolean);
}

export function currentCommit(root: string): Promise<string> {
  return run('git', ['rev-parse', 'HEAD'], { cwd: root });
}

export async function tags(root: string): Promise<string[]> {
  return (await run('git', ['tag'], { cwd: root })).split('\n');
}

/** What git tracks or would add, whether or not it is on the disk. */
export function repositoryPaths(root: string): Promise<string[]> {
  return gitList(root, 'ls-files', '--cached', '--others', '--exclude-standard', '--deduplicate');
}

export async function repositoryFiles(root: string): Promise<string[]> {
  return (await repositoryPaths(root)).filter((path) => existsSync(join(root, path)));
}

async function baseOfChange(root: string, baseBranch: string): Promise<string> {
  const git = (...args: string[]): Promise<string> => run('git', args, { cwd: root });
  // A pull request that is checked out under this name has been merged into its base.
  if ((await git('branch', '--show-current')) === 'pull_branch') return 'HEAD^';
  const candidates = [`refs/remotes/origin/${baseBranch}`, `refs/heads/${baseBranch}`];
  const existing = (await git('for-each-ref', '--format=%(refname)', ...candidates)).split('\n');
  const base = candidates.find((name) => existing.includes(name));
  if (base === undefined) throw new CiError(`Changes are measured from ${baseBranch}, which this clone lacks.`);
  return git('merge-base', base, 'HEAD');
}

/** What was added, copied, modified, renamed or changed in type since the base, committed or not. */
export async function changedFiles(root: string, baseBranch: string): Promise<string[]> {
  const changed = await gitList(
    root,
    'diff',
    '--name-only',
    '--diff-filter=ACMRT',
    await baseOfChange(root, baseBranch),
  );
  return [...changed, ...(await gitList(root, 'ls-files', '--others', '--exclude-standard'))];
}
