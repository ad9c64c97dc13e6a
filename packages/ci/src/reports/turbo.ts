import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CiError } from '../failure.ts';
import { excerptOf, statusOfExit, wentWrong, type StepResult } from './step-result.ts';

interface Task {
  taskId: string;
  task: string;
  command?: string;
  logFile?: string;
  execution?: { startTime?: number; endTime?: number; exitCode?: number | null } | null;
}

/** Reads what `turbo run --summarize` wrote. The tasks' logs are under `root`. */
export async function parseTurboSummary(summary: unknown, root: string): Promise<StepResult[]> {
  const tasks = (summary as { tasks?: Task[] } | null)?.tasks;
  if (!Array.isArray(tasks)) throw new CiError('A Turborepo summary has a list of tasks, and this JSON has none.');
  const results: StepResult[] = [];
  for (const { taskId, task, command, logFile, execution } of tasks) {
    if (command === '<NONEXISTENT>') continue;
    const { startTime, endTime, exitCode } = execution ?? {};
    const status = statusOfExit(exitCode, task.startsWith('build'));
    const hasExcerpt = wentWrong({ status }) && logFile && existsSync(resolve(root, logFile));
    const excerpt = hasExcerpt ? excerptOf(await readFile(resolve(root, logFile), 'utf8')) : undefined;
    const seconds = startTime && endTime ? (endTime - startTime) / 1000 : undefined;
    results.push({ name: taskId, status, command, seconds, excerpt });
  }
  return results;
}
