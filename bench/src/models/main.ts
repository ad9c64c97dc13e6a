// Times loading and running each model of a folder, beside TensorFlow or, for its own formats, TensorFlow.js.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from 'simple-statistics';
import * as tf from 'tensorloom';
import { describeHardware } from '../hardware.ts';
import { withProcess, type Ask } from '../ops/peer.ts';
import { casesIn, type ModelCase } from './cases.ts';
import { cellsOf, formatReport, type ModelRow, type ModelTimings } from './report.ts';

const USAGE = `usage: pnpm bench:models DIR [PATTERN] [--python PATH] [--tfjs FOLDER] [--seconds N] [--json FILE]

DIR has a folder for each model, as docs/performance.md describes. --tfjs names a folder in which the core, converter,
layers and backend-wasm packages of @tensorflow/tfjs are installed. Each model is timed for --seconds (1 by default).`;

const MINIMUM_SAMPLES = 5;
const PEERS = join(import.meta.dirname, '../../peers');

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The protocol of `measure` in peers/time_models.py. */
async function measure({ path, options, feeds }: ModelCase, seconds: number): Promise<[string, ModelTimings]> {
  const start = performance.now();
  const model = await tf.loadModel<tf.LoadedModel>(path, options);
  const loadMs = performance.now() - start;
  const runAll = async (): Promise<void> => {
    for (const feed of feeds) tf.dispose(await model.run(feed as never));
  };
  const firstMs = await timed(runAll);
  const samples: number[] = [];
  const end = performance.now() + seconds * 1000;
  while (samples.length < MINIMUM_SAMPLES || performance.now() < end) samples.push(await timed(runAll));
  const kind = model instanceof tf.GraphModel ? model.format : path.endsWith('.json') ? 'TF.js layers' : 'Keras';
  return [kind, { loadMs, firstMs, runMs: median(samples) / feeds.length }];
}

async function benchmark(cases: Iterable<ModelCase>, seconds: number, tensorFlow: Ask, tfjs: Ask): Promise<ModelRow[]> {
  const rows: ModelRow[] = [];
  // As the peers' imports are, that of Keras is left out of the first model's time.
  void tf.keras.Model;
  for (const each of cases) {
    const [kind, ours] = await measure(each, seconds);
    const isTfjs = kind.startsWith('TF.js');
    const theirs = await (isTfjs ? tfjs : tensorFlow)<ModelRow['theirs']>({ folder: each.folder, kind, seconds });
    rows.push({ name: each.name, kind, peer: isTfjs ? 'TF.js wasm' : 'TensorFlow', ours, theirs });
    console.error(cellsOf(rows[rows.length - 1]).join(' | '));
    tf.dispose(each.feeds);
  }
  return rows;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: 'string' },
    tfjs: { type: 'string' },
    seconds: { type: 'string', default: '1' },
    json: { type: 'string' },
    help: { type: 'boolean' },
  },
});

/** Starts a peer and waits until it has loaded, if its option was given. */
function withOptional<Result>(option: 'python' | 'tfjs', command: string[], body: (ask: Ask) => Promise<Result>) {
  if (values[option] === undefined) return body(async () => ({ error: `not timed without --${option}` }) as never);
  return withProcess(command, async (ask) => (await ask({}), body(ask)));
}

try {
  const [zoo, pattern = ''] = positionals;
  if (values.help || zoo === undefined || !(Number(values.seconds) > 0)) throw new Error(USAGE);
  const rows = await withOptional('python', [values.python as string, join(PEERS, 'time_models.py')], (tensorFlow) =>
    withOptional('tfjs', [process.execPath, join(PEERS, 'time-tfjs.js'), values.tfjs as string], (tfjs) =>
      benchmark(casesIn(zoo, new RegExp(pattern)), Number(values.seconds), tensorFlow, tfjs),
    ),
  );
  if (rows.length === 0) throw new Error(`no model in '${zoo}' matches '${pattern}'.`);
  console.log(`${formatReport(rows)}\nHardware: ${describeHardware()}.`);
  if (values.json) writeFileSync(values.json, `${JSON.stringify(rows, null, 2)}\n`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = values.help ? 0 : 1;
}
