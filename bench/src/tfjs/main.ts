// Times unmodified TensorFlow.js programs on @tensorloom/tfjs-backend, on the wasm backend and on tfjs-node.
//
// usage: pnpm bench:tfjs [PATTERN] [--seconds N] [--no-tfjs-node]
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import { median } from 'simple-statistics';
import { describeHardware } from '../hardware.ts';
import { prepareEngines, type Outcome } from './engines.ts';

const WARM_UPS = 4;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '2' }, 'no-tfjs-node': { type: 'boolean', default: false } },
});
const native = !values['no-tfjs-node'];
const schedule = { pattern: positionals[0] ?? '', warmUps: WARM_UPS, runs: 3, seconds: Number(values.seconds) };

const run = await prepareEngines({ native });
const ours = await run('tensorloom', schedule);
const wasm = await run('wasm', schedule);
const tfjsNode = native ? await run('tensorflow', schedule) : {};

const timesOf = (outcome?: Outcome): number[] | undefined =>
  outcome && 'times' in outcome ? outcome.times : undefined;

function steady(outcome?: Outcome): number | undefined {
  const times = timesOf(outcome);
  return times && median(times.slice(WARM_UPS));
}

const table = new Table({
  head: ['Milliseconds', 'Tensorloom', 'wasm', 'Ratio', 'tfjs-node', 'Ratio', 'First run: ours, wasm, tfjs-node'],
  style: { head: [], border: [], compact: true },
});
const failures: string[] = [];
for (const name of Object.keys(ours)) {
  const outcomes = { Tensorloom: ours[name], wasm: wasm[name], 'tfjs-node': tfjsNode[name] };
  const [own, ...peers] = Object.values(outcomes).map(steady);
  const compared = peers.flatMap((peer) => [peer?.toFixed(1) ?? '', peer && own ? `${(peer / own).toFixed(2)}x` : '']);
  const firsts = Object.values(outcomes).map((outcome) => timesOf(outcome)?.[0].toFixed(0) ?? '-');
  table.push([name, own?.toFixed(1) ?? '', ...compared, firsts.join(', ')]);
  for (const [engine, outcome] of Object.entries(outcomes)) {
    if (outcome && 'error' in outcome) failures.push(`${name}, on ${engine}: ${outcome.error}`);
  }
}
console.log([table.toString(), ...failures, `Hardware: ${describeHardware()}.`].join('\n'));
