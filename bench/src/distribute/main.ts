// Times resnet20 on one and two ranks, beside PyTorch's DistributedDataParallel. Each rank has one thread, one core
// and a batch of 64.
//
// usage: pnpm bench:distribute [--python PATH]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import { execa } from 'execa';
import { median } from 'simple-statistics';
import { describeHardware } from '../hardware.ts';
import { PEER_ENVIRONMENT, buildScript } from '../run.ts';

const [ROUNDS, BATCH] = [3, 64];

const { values } = parseArgs({ options: { python: { type: 'string', default: 'python3' } } });
const worker = await buildScript('distribute/worker');
const folder = mkdtempSync(join(tmpdir(), 'tensorloom-bench-'));
const peer = join(import.meta.dirname, '../../peers/time_ddp.py');
const contestants = [1, 2].flatMap((ranks) => [
  { name: 'Tensorloom', ranks, command: [process.execPath, worker], times: [] as number[] },
  { name: 'PyTorch DDP', ranks, command: [values.python, peer, join(folder, 'rendezvous')], times: [] as number[] },
]);

let exchanged: number | undefined;
try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const { ranks, command, times } of contestants) {
      const launch = ['-n', String(ranks), '--bind-to', 'hwthread', '--map-by', 'hwthread', ...command];
      const { stdout } = await execa('mpirun', launch, { env: { ...PEER_ENVIRONMENT, GLOO_SOCKET_IFNAME: 'lo' } });
      const { stepMs, bytes } = JSON.parse(stdout) as { stepMs: number; bytes?: number };
      times.push(stepMs);
      exchanged ??= bytes;
      rmSync(join(folder, 'rendezvous'), { force: true });
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}

const table = new Table({
  head: ['', 'Ranks', 'Step, ms', 'Samples a second'],
  style: { head: [], border: [], compact: true },
});
const rates = contestants.map(({ name, ranks, times }) => {
  const rate = (1000 * BATCH * ranks) / median(times);
  table.push([name, ranks, median(times).toFixed(1), rate.toFixed(0)]);
  return rate;
});
const [alone, , ours, theirs] = rates;
console.log(`${table.toString()}
Two ranks are ${(ours / alone).toFixed(2)}x one, and ${(ours / theirs).toFixed(2)}x PyTorch's two.
A step exchanges ${exchanged} bytes. Hardware: ${describeHardware()}.`);
