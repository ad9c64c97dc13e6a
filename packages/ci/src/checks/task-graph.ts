import { join } from 'node:path';
import { CiError } from '../failure.ts';
import { run } from '../programs.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Turborepo can plan the whole build, without running it. */
export async function checkTaskGraph({ root, config }: Workspace): Promise<string[]> {
  const tasks = config.checks.turboTasks;
  if (tasks.length === 0) return [];
  const options = { cwd: root, paths: [join(root, 'node_modules/.bin')], env: { TURBO_TELEMETRY_DISABLED: '1' } };
  try {
    await run('turbo', ['run', ...tasks, '--dry-run=json'], options);
    return [];
  } catch (error) {
    if (!(error instanceof CiError)) throw error;
    return [error.message];
  }
}
