import { copyFile, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, run, script, type Outcome, type Row } from './commands.ts';

const CASES = join(ROOT, 'packages/ops/test/conformance/cases');
const VITEST = [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '--config',
  'packages/kernels-cuda/test/suites/vitest.config.ts',
  '--reporter',
  'dot',
];

function testRow(name: string, outcomes: readonly Outcome[]): Row {
  const count = (word: string): number =>
    outcomes.reduce(
      (sum, { output }) => sum + Number(new RegExp(`^ +Tests .*?(\\d+) ${word}`, 'm').exec(output)?.[1] ?? 0),
      0,
    );
  const passes = outcomes.every(({ failed }) => !failed) && count('passed') > 0;
  return {
    name,
    verdict: passes ? 'pass' : 'FAIL',
    details: `${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`,
  };
}

/** Each family of ops has a process of its own, because most of the time goes to compiling one kernel after another. */
export async function conformance(): Promise<Row[]> {
  const runFamily = async (file: string): Promise<Outcome> => {
    const folder = await mkdtemp(join(tmpdir(), 'tensorloom-cases-'));
    await copyFile(join(CASES, file), join(folder, file));
    const outcome = await run('conformance', [...VITEST, 'conformance.test'], { TENSORLOOM_CASES: folder });
    await rm(folder, { recursive: true });
    return outcome;
  };
  return [testRow('ops recorded from TensorFlow', await Promise.all((await readdir(CASES)).map(runFamily)))];
}

export async function kernels(): Promise<Row[]> {
  return [testRow('kernel and runtime tests', [await run('kernels', [...VITEST, 'packages/kernels-'])])];
}

export async function gradients(): Promise<Row[]> {
  return [testRow('gradient tests', [await run('gradients', VITEST, { SUITES: 'packages/gradients/test/*.test.ts' })])];
}

export async function training(): Promise<Row[]> {
  const { failed, output } = await run('training', script('train.ts'));
  return [{ name: 'training run', verdict: failed ? 'FAIL' : 'pass', details: /^accuracy.*/m.exec(output)?.[0] ?? '' }];
}

export async function sanitizer(): Promise<Row[]> {
  const check = async (tool: string): Promise<Row> => {
    // Racecheck is slow, and NVIDIA's own kernels are not ours to check.
    const options = [
      '--tool',
      tool,
      '--target-processes',
      'all',
      '--error-exitcode',
      '1',
      '--report-api-errors',
      'no',
      '--kernel-name',
      'regex=^k[0-9a-f]{32}$',
    ];
    const command = [
      'compute-sanitizer',
      ...options,
      ...VITEST,
      'kernels-cuda/test/loops',
      'kernels-cuda/test/kernels',
    ];
    const outcome = await run('sanitizer', command, { TENSORLOOM_CUDA_POOL: '0', TENSORLOOM_CUDA_GRAPHS: '0' });
    const summary = /(?:ERROR|RACECHECK) SUMMARY: (.*)/.exec(outcome.output)?.[1] ?? 'it did not run';
    return { ...testRow(`compute-sanitizer ${tool}`, [outcome]), details: summary };
  };
  return Promise.all(['memcheck', 'racecheck', 'synccheck'].map(check));
}
