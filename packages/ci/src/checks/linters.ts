import { join } from 'node:path';
import picomatch from 'picomatch';
import { CiError } from '../failure.ts';
import { condaPrograms, runShell } from '../programs.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Keeps a command line well under the system's limit. */
const FILES_PER_CALL = 1000;

/** Runs each linter on those of `files` that are its own. One that has none is not even installed. */
export async function runLinters({ root, config }: Workspace, files: readonly string[]): Promise<string[]> {
  const problems: string[] = [];
  for (const [name, linter] of Object.entries(config.checks.linters)) {
    const isOwn = picomatch(linter.files, { dot: true });
    const own = files.filter((file) => isOwn(file)).map((file) => `./${file}`);
    if (own.length === 0) continue;
    const paths = [linter.conda ? await condaPrograms(root, linter.conda) : join(root, 'node_modules/.bin')];
    for (let start = 0; start < own.length; start += FILES_PER_CALL) {
      try {
        await runShell(linter.run, { cwd: root, paths }, own.slice(start, start + FILES_PER_CALL));
      } catch (error) {
        if (!(error instanceof CiError)) throw error;
        problems.push(`${name}: ${error.message}`);
      }
    }
  }
  return problems;
}
