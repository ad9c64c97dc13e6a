import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';

interface WorkflowJob {
  uses?: string;
  steps?: { uses?: string }[];
}

export interface Workflow {
  permissions?: string | Record<string, string>;
  jobs?: Record<string, WorkflowJob>;
}

export const WORKFLOWS = '.github/workflows';

export async function readWorkflow(root: string, path: string): Promise<Workflow> {
  return (parse(await readFile(join(root, path), 'utf8')) ?? {}) as Workflow;
}

/** Each action is pinned to a commit, and write access is given to single jobs and never to a whole workflow. */
export async function checkWorkflows(root: string, files: readonly string[]): Promise<string[]> {
  const problems: string[] = [];
  for (const file of files.filter((path) => path.startsWith(`${WORKFLOWS}/`) && /\.ya?ml$/.test(path))) {
    const { permissions, jobs = {} } = await readWorkflow(root, file);
    if (permissions === undefined || JSON.stringify(permissions).includes('write')) {
      problems.push(`${file} must state read-only permissions at its top. Give write access to the job that needs it.`);
    }
    for (const { uses } of Object.values(jobs).flatMap((job) => [job, ...(job.steps ?? [])])) {
      if (uses && !/^\.\/|@[0-9a-f]{40}$/.test(uses)) problems.push(`${file} uses ${uses}. Pin it to a commit hash.`);
    }
  }
  return problems;
}
