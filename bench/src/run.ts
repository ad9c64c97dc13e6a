import { join } from 'node:path';
import { execa } from 'execa';
import { type Measurement, type Run, TENSORLOOM } from './measurement.ts';

const BENCH = join(import.meta.dirname, '..');

/** These would hold the peers' BLAS to another CPU's kernels. */
export const PEER_ENVIRONMENT = { OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };

const ENVIRONMENT = {
  ...PEER_ENVIRONMENT,
  // This configuration maps no package to its source, so the built packages are what is timed.
  TSX_TSCONFIG_PATH: join(BENCH, '../tsconfig.base.json'),
};

/**
 * The order of processes. A workload's contestants run back to back, and each round starts one further down the list,
 * so that drift in the machine's speed hits all alike.
 */
export function schedule(workloads: string[], peers: string[], rounds: number): { peer: string; workload: string }[] {
  const contestants = [TENSORLOOM, ...peers];
  return workloads.flatMap((workload) =>
    Array.from({ length: rounds }, (_, round) =>
      contestants.map((_, place) => ({ peer: contestants[(round + place) % contestants.length], workload })),
    ).flat(),
  );
}

/** Times one contestant on one workload, in a process of its own. */
export async function runOnce(peer: string, workload: string, python: string): Promise<Run> {
  const [program, ...args] =
    peer === TENSORLOOM
      ? [process.execPath, '--import', import.meta.resolve('tsx/esm'), join(BENCH, 'src/time-tensorloom.ts')]
      : [python, join(BENCH, 'peers/time_peer.py'), peer];
  const result = await execa(program, [...args, workload], { env: ENVIRONMENT, reject: false });
  if (result.failed) {
    const lastLines = result.stderr.split('\n').slice(-40).join('\n');
    return { peer, workload, status: 'failed', reason: `${result.shortMessage}\n${lastLines}`.trim() };
  }
  // Some libraries print to standard output too.
  const line = result.stdout.split('\n').findLast((candidate) => candidate.startsWith('{"peer"'));
  return line ? { status: 'timed', ...(JSON.parse(line) as Measurement) } : { peer, workload, status: 'skipped' };
}
