import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { WORKFLOWS, readWorkflow } from '../checks/workflows.ts';
import type { Config } from '../config/schema.ts';
import { CiError } from '../failure.ts';
import type { Workspace } from '../workspace/workspace.ts';

type Row = Config['checks']['status'][number];

const TABLE = /(<!-- status -->)([^]*)(<!-- \/status -->)/;
const NO_PLACE = 'README.md needs <!-- status --> and <!-- /status --> around its status table.';

async function hasJob(root: string, { workflow, job }: Row): Promise<boolean> {
  const path = `${WORKFLOWS}/${workflow}`;
  return existsSync(join(root, path)) && Object.hasOwn((await readWorkflow(root, path)).jobs ?? {}, job);
}

/** A Markdown table with a badge for each configured job that a workflow really has. */
export async function statusTable({ root, config }: Workspace): Promise<string> {
  const rows = [['Build', 'Status', 'Artifacts']];
  for (const row of config.checks.status) {
    // GitHub resolves this against the README's address, so it holds in any fork.
    const page = `../../actions/workflows/${row.workflow}`;
    if (await hasJob(root, row)) rows.push([row.title, `[![status](${page}/badge.svg)](${page})`, row.artifacts]);
  }
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  const format = (cells: string[]): string => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  return rows.toSpliced(1, 0, rule).map(format).join('\n');
}

export async function writeStatusTable(workspace: Workspace): Promise<void> {
  if (workspace.config.checks.status.length === 0) return;
  const path = join(workspace.root, 'README.md');
  const [readme, table] = [await readFile(path, 'utf8'), await statusTable(workspace)];
  if (!TABLE.test(readme)) throw new CiError(NO_PLACE);
  await writeFile(
    path,
    readme.replace(TABLE, (_, start, _old, end) => `${start}\n\n${table}\n\n${end}`),
  );
}

export async function checkStatusTable(workspace: Workspace): Promise<string[]> {
  const { root, config } = workspace;
  if (config.checks.status.length === 0) return [];
  const problems: string[] = [];
  for (const row of config.checks.status) {
    if (!(await hasJob(root, row)))
      problems.push(`'${row.title}' stands for ${row.job} in ${row.workflow}, which does not exist.`);
  }
  const shown = TABLE.exec(await readFile(join(root, 'README.md'), 'utf8'))?.[2];
  if (shown === undefined) problems.push(NO_PLACE);
  else if (shown.replaceAll('\r', '').trim() !== (await statusTable(workspace))) {
    problems.push("README.md's status table is not that of the workflows. Run `tensorloom-ci refresh`.");
  }
  return problems;
}
