// Starts jobs of programs/worker.js, on the built packages.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const WORKER = join(import.meta.dirname, 'programs/worker.js');

export const hasMpi = process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, 'mpirun')));

/** Lets Open MPI 4 and 5 start as root, and with more ranks than cores. */
const PERMISSIONS = {
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
  OMPI_MCA_rmaps_base_oversubscribe: '1',
  PRTE_MCA_rmaps_default_mapping_policy: ':oversubscribe',
};

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'job-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function launch(
  scenario,
  { ranks = 2, folder = newFolder(), command = ['mpirun'], script = WORKER } = {},
) {
  const [program, ...args] = [...command, '-n', String(ranks), process.execPath, script, scenario, folder];
  const job = await execa(program, args, { env: PERMISSIONS, cwd: folder, reject: false, all: true, timeout: 150_000 });
  const results = () => {
    if (job.failed) throw new Error(job.message);
    return Array.from({ length: ranks }, (_, rank) => JSON.parse(readFileSync(join(folder, `${rank}.json`), 'utf8')));
  };
  return { output: job.all, failed: job.failed && !job.timedOut, results };
}
