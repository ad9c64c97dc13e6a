import { join } from 'node:path';
import { execa } from 'execa';
import { build } from 'tsup';
import { isBuiltIn, type Measurement, type Run, TENSORLOOM } from './measurement.ts';
import type { Options } from './options.ts';

const BENCH = join(import.meta.dirname, '..');

/** These would hold the peers' BLAS to another CPU's kernels. */
export const PEER_ENVIRONMENT = { OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };

const AVX2_ONLY = {
  TENSORLOOM_MAX_ISA: 'avx2',
  ONEDNN_MAX_CPU_ISA: 'AVX2',
  MKL_ENABLE_INSTRUCTIONS: 'AVX2',
  ATEN_CPU_CAPABILITY: 'avx2',
  XLA_FLAGS: '--xla_cpu_max_isa=AVX2',
};

/** Our timing script as plain JavaScript, so that no loader adds to its memory, and the workloads that Python saves. */
const PREPARED = join(BENCH, '.cache');

type Setting = Pick<Options, 'python' | 'mode' | 'avx2'>;

/** Builds a script under `src`, and gives the path of its JavaScript. */
export async function buildScript(name: string): Promise<string> {
  const entry = { [name]: join(BENCH, `src/${name}.ts`) };
  // This configuration maps no package to its source, so the built packages are what is timed.
  const tsconfig = join(BENCH, '../tsconfig.base.json');
  await build({
    entry,
    tsconfig,
    outDir: PREPARED,
    format: 'esm',
    skipNodeModulesBundle: true,
    config: false,
    silent: true,
  });
  return join(PREPARED, `${name}.js`);
}

export async function prepare(workloads: string[], python: string): Promise<void> {
  await buildScript('time-tensorloom');
  for (const workload of workloads.filter((name) => !isBuiltIn(name))) {
    await execa(python, [join(BENCH, 'peers/save_workload.py'), workload, PREPARED]);
  }
}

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
export async function runOnce(peer: string, workload: string, { python, mode, avx2 }: Setting): Promise<Run> {
  const [program, ...args] =
    peer === TENSORLOOM
      ? [process.execPath, join(PREPARED, 'time-tensorloom.js'), JSON.stringify(mode)]
      : [python, join(BENCH, 'peers/time_peer.py'), peer];
  const result = await execa(program, [...args, workload], {
    env: { ...PEER_ENVIRONMENT, ...(avx2 && AVX2_ONLY) },
    reject: false,
  });
  if (result.failed) {
    const lastLines = result.stderr.split('\n').slice(-40).join('\n');
    return { peer, workload, status: 'failed', reason: `${result.shortMessage}\n${lastLines}`.trim() };
  }
  // Some libraries print to standard output too.
  const line = result.stdout.split('\n').findLast((candidate) => candidate.startsWith('{"peer"'));
  return line ? { status: 'timed', ...(JSON.parse(line) as Measurement) } : { peer, workload, status: 'skipped' };
}
