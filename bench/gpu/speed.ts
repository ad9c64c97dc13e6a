// Each timing has a process of its own, and the card to itself.
import { join } from 'node:path';
import { WORKLOAD_NAMES } from '../src/measurement.ts';
import { run, script, type Row } from './commands.ts';
import { SIZES, gpt2Flops } from './sizes.ts';

const GOALS = { overEager: 2, overCompiled: 1, ofCopyRate: 0.85 };

/** NaN if the command failed. */
async function medianMs(command: readonly string[]): Promise<number> {
  const { output } = await run('speed', command);
  const line = output.split('\n').findLast((each) => each.startsWith('{"workload"'));
  return line === undefined ? NaN : (JSON.parse(line) as { medianMs: number }).medianMs;
}

const ours = (workload: string): Promise<number> => medianMs(script('time-tensorloom.ts', workload));

const torch = (mode: 'eager' | 'compiled', workload: string): Promise<number> =>
  medianMs([process.env.PYTHON ?? 'python3', join(import.meta.dirname, 'time_torch.py'), mode, workload]);

const verdictOf = (times: readonly number[], meetsGoal: boolean): Row['verdict'] =>
  times.some(Number.isNaN) ? 'FAIL' : meetsGoal ? 'pass' : 'missed';

const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;

async function sideBySide(name: string): Promise<Row & { own: number }> {
  const times = [await ours(name), await torch('eager', name), await torch('compiled', name)];
  const [own, overEager, overCompiled] = [times[0], times[1] / times[0], times[2] / times[0]];
  const verdict = verdictOf(times, overEager >= GOALS.overEager && overCompiled >= GOALS.overCompiled);
  return {
    name,
    own,
    verdict,
    details: `${own.toFixed(3)} ms, ${overEager.toFixed(2)}x eager PyTorch, ${overCompiled.toFixed(2)}x torch.compile`,
  };
}

export async function workloads(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of WORKLOAD_NAMES) rows.push(await sideBySide(name));
  return rows;
}

export async function gpt2(): Promise<Row[]> {
  const { own, verdict, details } = await sideBySide('gpt2');
  const cardRate = (2 * SIZES.matmul ** 3 * SIZES.repeats) / (await torch('eager', 'matmul'));
  const share = `${percent(gpt2Flops(SIZES.gpt2) / own / cardRate)} of ${(cardRate / 1e9).toFixed(0)} TFLOP/s`;
  return [{ name: 'GPT-2 small, bfloat16', verdict, details: `${details}, ${share}` }];
}

export async function bandwidth(): Promise<Row[]> {
  const copy = await torch('eager', 'copy');
  const copyRate = (2 * 4 * SIZES.stream[0] * SIZES.stream[1] * SIZES.repeats) / copy;
  const rows: Row[] = [];
  for (const name of ['elementwise', 'softmax', 'layerNormalization']) {
    const share = copy / (await ours(name));
    const details = `${percent(share)} of a copy's ${(copyRate / 1e6).toFixed(0)} GB/s`;
    rows.push({ name, verdict: verdictOf([share], share >= GOALS.ofCopyRate), details });
  }
  return rows;
}
