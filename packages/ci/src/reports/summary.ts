import { readFile } from 'node:fs/promises';
import xml from 'xmlbuilder';
import { CiError, listed } from '../failure.ts';
import { parseLog } from './log.ts';
import { wentWrong, type StepResult } from './step-result.ts';
import { parseTurboSummary } from './turbo.ts';

const JUNIT_ELEMENTS = {
  passed: undefined,
  'tests failed': 'failure',
  'build failed': 'error',
  unfinished: 'error',
  skipped: 'skipped',
} as const satisfies Record<StepResult['status'], string | undefined>;

/** Reads a job's log or, from a `.json` file, a Turborepo summary. */
export async function readResults(path: string, root: string): Promise<StepResult[]> {
  const text = new TextDecoder().decode(await readFile(path));
  if (!path.endsWith('.json')) return parseLog(text);
  try {
    return await parseTurboSummary(JSON.parse(text), root);
  } catch (error) {
    if (error instanceof SyntaxError) throw new CiError(`${path} is not whole JSON (${error.message}).`);
    throw error;
  }
}

export function formatText(results: readonly StepResult[], { excerpts = true } = {}): string {
  const lines = results.flatMap(({ name, status, command, seconds, excerpt }, index) => {
    const time = seconds === undefined ? '' : `${seconds.toFixed(1)} s`;
    const heading = `${String(index + 1).padStart(2)}. ${status.padEnd(12)} ${time.padStart(8)}  ${name}`;
    const details = wentWrong({ status }) ? [command && `$ ${command}`, excerpts && excerpt] : [];
    return [heading, ...details.flatMap((detail) => (detail ? listed([detail]) : []))];
  });
  return [`Steps: ${results.length}, of which ${results.filter(wentWrong).length} went wrong`, ...lines].join('\n');
}

export function formatJUnit(results: readonly StepResult[], suiteName: string): string {
  const count = (element: string): number => results.filter(({ status }) => JUNIT_ELEMENTS[status] === element).length;
  const totals = {
    tests: results.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
  };
  const document = xml.create('testsuites', { encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' }).att(totals);
  const suite = document.ele('testsuite', { name: suiteName, ...totals });
  for (const { name, status, command, seconds = 0, excerpt = '' } of results) {
    const testCase = suite.ele('testcase', { name, classname: suiteName, time: seconds });
    const element = JUNIT_ELEMENTS[status];
    if (element) testCase.ele(element, { message: command ? `${status}: ${command}` : status }).txt(excerpt);
  }
  return `${document.end({ pretty: true })}\n`;
}
