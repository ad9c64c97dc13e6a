// Checks and times the CUDA backend on a GPU, and prints one table.
//
// usage: main.ts [STAGE ...]
import { describeBackend } from '@tensorloom/kernels-cuda';
import Table from 'cli-table3';
import { LOG_FOLDER, type Row } from './commands.ts';
import { conformance, gradients, kernels, sanitizer, training } from './correctness.ts';
import { bandwidth, gpt2, workloads } from './speed.ts';

const STAGES: Record<string, () => Promise<Row[]>> = {
  training,
  kernels,
  conformance,
  gradients,
  sanitizer,
  bandwidth,
  workloads,
  gpt2,
};

async function main(names: readonly string[]): Promise<boolean> {
  const unknown = names.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown !== undefined)
    throw new Error(`A stage must be one of ${Object.keys(STAGES).join(', ')}, got ${unknown}.`);
  for (const [name, value] of Object.entries(describeBackend())) console.log(`${name.padEnd(10)}${value}`);
  const rows: Row[] = [];
  for (const name of names) {
    const results = await STAGES[name]();
    // A run that is cut short has still shown what it found.
    for (const row of results) console.error(`${row.verdict}: ${row.name}: ${row.details}`);
    rows.push(...results);
  }
  const table = new Table({ head: ['Check', 'Verdict', 'Details'], style: { head: [], border: [], compact: true } });
  table.push(...rows.map(({ name, verdict, details }) => [name, verdict, details]));
  console.log(`${table.toString()}\nLogs are in ${LOG_FOLDER}`);
  return rows.every(({ verdict }) => verdict === 'pass');
}

try {
  process.exitCode = (await main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES))) ? 0 : 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
