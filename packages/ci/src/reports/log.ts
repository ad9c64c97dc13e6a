// A job's log is the output of its steps, between the marks that are written and read here.
import { STATUSES, excerptOf, wentWrong, type StepResult } from './step-result.ts';

const START = /^== Start: (.+)$/m;

export function startMark(name: string, command: string): string {
  return `\n== Start: ${name}\n$ ${command.trim().split('\n').join('; ')}\n`;
}

export function endMark(name: string, status: StepResult['status'], seconds: number): string {
  return `\n== End: ${name} (${status}, ${seconds.toFixed(1)} s)\n`;
}

function parseStep(name: string, text: string): StepResult {
  const [, command, output] = /^\n(?:\$ (.*)\n)?([^]*)/.exec(text) ?? [undefined, undefined, ''];
  const end = [...output.matchAll(/^== End: (.+) \((.+), ([\d.]+) s\)$/gm)].findLast(([, ended]) => ended === name);
  const status = STATUSES.find((known) => known === end?.[2]) ?? 'unfinished';
  const excerpt = wentWrong({ status }) ? excerptOf(output.slice(0, end?.index)) : undefined;
  return { name, status, command, seconds: end && Number(end[3]), excerpt };
}

export function parseLog(log: string): StepResult[] {
  const [, ...parts] = log.replaceAll('\r\n', '\n').split(START);
  return parts.flatMap((name, index) => (index % 2 === 0 ? parseStep(name, parts[index + 1]) : []));
}
