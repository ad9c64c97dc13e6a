import { appendFile, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa, type Result } from 'execa';

export const ROOT = join(import.meta.dirname, '../..');
export const LOG_FOLDER = resolve(process.env.GPU_LOGS ?? join(ROOT, 'bench/.cache/gpu'));

export interface Row {
  readonly name: string;
  readonly verdict: 'pass' | 'FAIL' | 'missed';
  readonly details: string;
}

export interface Outcome extends Pick<Result, 'failed'> {
  readonly output: string;
}

/** Runs a TypeScript program of this folder on the built packages. */
export const script = (name: string, ...args: string[]): string[] => [
  process.execPath,
  '--import',
  'tsx/esm',
  join(import.meta.dirname, name),
  ...args,
];

/** Runs a command from the repository's root, and adds its output to a log. */
export async function run(
  log: string,
  [program, ...args]: readonly string[],
  environment: Record<string, string> = {},
): Promise<Outcome> {
  const env = { NO_COLOR: '1', TSX_TSCONFIG_PATH: 'tsconfig.base.json', ...environment };
  const { all, failed, shortMessage } = await execa(program, args, { cwd: ROOT, env, all: true, reject: false });
  await mkdir(LOG_FOLDER, { recursive: true });
  await appendFile(
    join(LOG_FOLDER, `${log}.log`),
    [`$ ${program} ${args.join(' ')}`, all, shortMessage, ''].join('\n'),
  );
  return { failed, output: all ?? '' };
}
