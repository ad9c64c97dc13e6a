import { lookUp } from '../failure.ts';
import { inTemporaryFolder } from '../files.ts';
import { checkEngines, checkFrozenLockfile } from '../lockfile/check.ts';
import { checkPackedImports } from '../packages/imports.ts';
import { packWorkspace } from '../packages/pack.ts';
import { checkStatusTable, writeStatusTable } from '../reports/status-table.ts';
import { changedFiles, repositoryFiles, repositoryPaths } from '../workspace/git.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { checkApiSnapshots, writeApiSnapshots } from './api-snapshot.ts';
import { checkCaseClashes } from './case-clashes.ts';
import { checkForbiddenDependencies } from './forbidden.ts';
import { checkLicences, writeNotices } from './licences.ts';
import { checkLinks } from './links.ts';
import { runLinters } from './linters.ts';
import { checkTaskGraph } from './task-graph.ts';
import { checkWorkflows } from './workflows.ts';

/** Gives a sentence for each thing that is wrong. */
export type Check = (workspace: Workspace) => Promise<string[]>;

function checkImportsOfAll(workspace: Workspace): Promise<string[]> {
  return inTemporaryFolder(async (scratch) => {
    const tarballs = await packWorkspace(workspace, `${scratch}/tarballs`, `${scratch}/packed`, { native: false });
    return (await Promise.all(tarballs.map(checkPackedImports))).flat();
  });
}

export const FULL_CHECKS: Record<string, Check> = {
  lockfile: checkFrozenLockfile,
  engines: checkEngines,
  forbidden: checkForbiddenDependencies,
  imports: checkImportsOfAll,
  licences: checkLicences,
  api: checkApiSnapshots,
  links: async ({ root }) => checkLinks(root, await repositoryFiles(root)),
  case: async ({ root }) => checkCaseClashes(await repositoryPaths(root)),
  workflows: async ({ root }) => checkWorkflows(root, await repositoryFiles(root)),
  status: checkStatusTable,
  tasks: checkTaskGraph,
  lint: async (workspace) => runLinters(workspace, await repositoryFiles(workspace.root)),
};

export const CHANGED_FILE_CHECKS: Record<string, Check> = {
  lint: async (workspace) =>
    runLinters(workspace, await changedFiles(workspace.root, workspace.config.matrix.baseBranch)),
};

export interface CheckOptions {
  /** All of them, if this is empty. */
  names?: readonly string[];
  changed?: boolean;
}

/** Runs checks to the end, whatever the earlier ones found, and gives the problems of each. */
export async function runChecks(workspace: Workspace, options: CheckOptions = {}): Promise<Record<string, string[]>> {
  const table = options.changed ? CHANGED_FILE_CHECKS : FULL_CHECKS;
  const names = options.names?.length ? options.names : Object.keys(table);
  const checks = names.map((name) => ({ name, check: lookUp(table, name, 'check') }));
  const found: Record<string, string[]> = {};
  for (const { name, check } of checks) {
    found[name] = await check(workspace);
    workspace.log(`${found[name].length === 0 ? 'passed' : 'FAILED'}  ${name}`);
  }
  return found;
}

/** Writes the files that checks compare with: API snapshots, licence notices and the README's status table. */
export async function refresh(workspace: Workspace): Promise<void> {
  await writeApiSnapshots(workspace);
  await writeNotices(workspace);
  await writeStatusTable(workspace);
}
