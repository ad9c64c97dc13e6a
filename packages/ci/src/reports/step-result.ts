import { stripVTControlCharacters } from 'node:util';

/** How a step ended. `unfinished` is one that was killed, or that a log shows no end for. */
export const STATUSES = ['passed', 'tests failed', 'build failed', 'unfinished', 'skipped'] as const;

export interface StepResult {
  name: string;
  status: (typeof STATUSES)[number];
  command?: string;
  seconds?: number;
  /** The end of what it printed, if it went wrong. */
  excerpt?: string;
}

const EXCERPT_LINES = 20;

export function wentWrong({ status }: Pick<StepResult, 'status'>): boolean {
  return status !== 'passed' && status !== 'skipped';
}

export function excerptOf(output: string): string {
  return stripVTControlCharacters(output).trim().split('\n').slice(-EXCERPT_LINES).join('\n');
}

/** A shell reports a command that a signal killed as 128 and the signal's number. */
export function statusOfExit(exitCode: number | null | undefined, isBuild: boolean): StepResult['status'] {
  if (exitCode === 0) return 'passed';
  if (exitCode == null || (exitCode > 128 && exitCode < 160)) return 'unfinished';
  return isBuild ? 'build failed' : 'tests failed';
}
