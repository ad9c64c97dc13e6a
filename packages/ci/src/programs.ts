import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { CiError } from './failure.ts';

export interface RunOptions {
  cwd: string;
  env?: Record<string, string | undefined>;
  /** Folders to search for programs before the PATH. */
  paths?: readonly string[];
}

/** What npx, pnpm and their shims leave in the environment. It would tie a child to the repository that started it. */
const LAUNCHER_VARIABLE = /^(NODE_PATH|npm_(?!config_(registry|userconfig|cafile|https?_proxy|proxy|noproxy)$).*)$/;

/** Bash, in which a failed command or an undeclared variable ends the script. */
export const STRICT_SHELL = ['-euo', 'pipefail', '-c'];

export function childEnvironment({ env, paths = [] }: Omit<RunOptions, 'cwd'>): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !LAUNCHER_VARIABLE.test(name));
  // Windows spells it Path.
  const pathName = inherited.find(([name]) => name.toUpperCase() === 'PATH')?.[0] ?? 'PATH';
  return { ...Object.fromEntries(inherited), [pathName]: [...paths, process.env.PATH].join(delimiter), ...env };
}

/** Runs a program and gives its standard output. If it fails, the error holds all that it printed. */
export async function run(program: string, args: readonly string[], options: RunOptions): Promise<string> {
  const env = childEnvironment(options);
  const result = await execa(program, args, { cwd: options.cwd, env, extendEnv: false, all: true, reject: false });
  if (!result.failed) return result.stdout;
  if (result.code === 'ENOENT') throw new CiError(`${program} is needed, but is not on the PATH.`);
  const command = program === 'bash' ? args[STRICT_SHELL.length] : [program, ...args.slice(0, 4)].join(' ');
  throw new CiError(`\`${command}\` failed (${result.signal ?? `exit code ${result.exitCode}`}):\n${result.all}`);
}

/** `args` are the script's `"$@"`. */
export function runShell(script: string, options: RunOptions, args: readonly string[] = []): Promise<string> {
  return run('bash', [...STRICT_SHELL, script, 'bash', ...args], options);
}

/** Installs a conda-forge package under the repository's `.cache`, once, and gives the folder of its programs. */
export async function condaPrograms(root: string, spec: string): Promise<string> {
  const prefix = join(root, '.cache/programs', spec.replaceAll(/[^\w.-]+/g, '-'));
  const finished = join(prefix, '.installed');
  if (!existsSync(finished)) {
    await rm(prefix, { recursive: true, force: true });
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run('micromamba', ['create', '--yes', '--quiet', ...channel, '--prefix', prefix, spec], { cwd: root });
    await writeFile(finished, '');
  }
  return join(prefix, 'bin');
}
