// Times every op family through its public functions, eager and traced, on small and large inputs, beside TensorFlow.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';
import { describeHardware } from '../hardware.ts';
import type { BySize, OpCase } from './case.ts';
import { withPeer, type Ask } from './peer.ts';
import { formatReport, formatRow, type Row } from './report.ts';
import { medianMicroseconds, type Timings } from './timing.ts';

const USAGE = `usage: pnpm bench:ops [PATTERN] [--python PATH] [--seconds N] [--json FILE]

PATTERN is a regular expression over "family/case". Each figure is timed for --seconds (0.2 by default).`;

async function loadCases(pattern: RegExp): Promise<{ family: string; opCase: OpCase }[]> {
  const folder = join(import.meta.dirname, 'families');
  const families = readdirSync(folder).map(async (file) => {
    const { default: cases } = (await import(join(folder, file))) as { default: OpCase[] };
    return cases.map((opCase) => ({ family: file.replace('.ts', ''), opCase }));
  });
  return (await Promise.all(families)).flat().filter(({ family, opCase }) => pattern.test(`${family}/${opCase.name}`));
}

function describeInput(tensor: tf.Tensor, path: string): object {
  const { dtype, shape } = tensor;
  const strings = dtype === 'string' ? tensor.data('string') : undefined;
  writeFileSync(path, strings === undefined ? tensor.bytes() : Buffer.concat(strings));
  return { dtype, shape, path, lengths: strings?.map(({ length }) => length) };
}

async function benchmark(pattern: RegExp, ask: Ask, seconds: number, folder: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { family, opCase } of await loadCases(pattern)) {
    for (const size of ['small', 'large'] as const) {
      const by: BySize = (small, large) => (size === 'large' ? large : small);
      tf.random.setSeed(0);
      const inputs = opCase.inputs(by);
      const files = Object.entries(inputs).map(([name, tensor]) => [name, describeInput(tensor, join(folder, name))]);
      const theirs = await ask<Timings>({
        expression: opCase.peer,
        prelude: opCase.prelude,
        inputs: Object.fromEntries(files),
        size,
        seconds,
      });
      const eager = (): unknown => opCase.ours(inputs, by);
      const traced = tf.function((given: typeof inputs) => opCase.ours(given, by));
      // Results are freed at once on both sides: by hand here, and by reference counting in Python.
      const ours = {
        eager: medianMicroseconds(() => tf.dispose(eager()), seconds),
        traced: medianMicroseconds(() => tf.dispose(traced(inputs)), seconds),
      };
      const row = { family, name: opCase.name, size, ours, theirs };
      console.error(formatRow(row));
      rows.push(row);
      tf.dispose(inputs);
    }
  }
  return rows;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: 'string', default: 'python3' },
    seconds: { type: 'string', default: '0.2' },
    json: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'tensorloom-bench-'));
try {
  if (values.help || !(Number(values.seconds) > 0)) throw new Error(USAGE);
  const rows = await withPeer(values.python, (ask) =>
    benchmark(new RegExp(positionals[0] ?? ''), ask, Number(values.seconds), folder),
  );
  if (rows.length === 0) throw new Error(`no case matches '${positionals[0]}'.`);
  console.log(`${formatReport(rows)}\nHardware: ${describeHardware()}.`);
  if (values.json) writeFileSync(values.json, `${JSON.stringify(rows, null, 2)}\n`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = values.help ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
