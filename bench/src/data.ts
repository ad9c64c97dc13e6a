// Times whole passes of input pipelines beside tf.data in Python.
//
// usage: pnpm bench:data [--python PATH]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import { median } from 'simple-statistics';
import * as tf from 'tensorloom';
import { describeHardware } from './hardware.ts';
import { withPeer } from './ops/peer.ts';

interface PipelineCase {
  readonly name: string;
  readonly ours: AsyncIterable<unknown>;
  /** A Python expression for the same dataset. */
  readonly theirs: string;
}

const ROWS = 100_000;
const COLUMNS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
const BATCH = 256;
const PASSES = 5;

async function writeFiles(folder: string): Promise<{ csv: string; records: string }> {
  const paths = { csv: join(folder, 'table.csv'), records: join(folder, 'table.tfrecord') };
  const rows = tf.random.normal([ROWS, COLUMNS.length]).array() as number[][];
  const lines = [COLUMNS, ...rows.map((row) => row.map((value) => value.toFixed(5)))].map((cells) => cells.join());
  await tf.io.gfile.write(paths.csv, lines.join('\n'));
  const examples = rows.map((row, index) => tf.io.encodeExample({ x: Float32Array.from(row), y: BigInt(index) }));
  await tf.data.writeTFRecords(paths.records, examples);
  return paths;
}

function pipelines({ csv, records }: { csv: string; records: string }): PipelineCase[] {
  const features = {
    x: new tf.io.FixedLenFeature([COLUMNS.length], 'float32'),
    y: new tf.io.FixedLenFeature([], 'int64'),
  };
  const peerFeatures = `{"x": tf.io.FixedLenFeature([${COLUMNS.length}], tf.float32), "y": tf.io.FixedLenFeature([], tf.int64)}`;
  const peerLines = `tf.data.TextLineDataset(${JSON.stringify(csv)}).skip(1).batch(${BATCH})`;
  const ours = tf.data.csv(csv, COLUMNS).batch(BATCH);
  return [
    {
      name: 'CSV, beside CsvDataset',
      ours,
      theirs: `tf.data.experimental.CsvDataset(${JSON.stringify(csv)}, [0.0] * ${COLUMNS.length}, header=True).batch(${BATCH})`,
    },
    {
      name: 'CSV, beside decode_csv of batches',
      ours,
      theirs: `${peerLines}.map(lambda lines: tf.io.decode_csv(lines, [0.0] * ${COLUMNS.length}), tf.data.AUTOTUNE)`,
    },
    {
      name: 'TFRecord, parsed in batches',
      ours: tf.data
        .tfRecords(records)
        .batch(BATCH)
        .map((batch) => tf.io.parseExample(batch, features)),
      theirs: `tf.data.TFRecordDataset(${JSON.stringify(records)}).batch(${BATCH}).map(lambda batch: tf.io.parse_example(batch, ${peerFeatures}), tf.data.AUTOTUNE)`,
    },
    {
      name: 'Tensor slices, shuffled',
      ours: tf.data.Dataset.fromTensorSlices(tf.ones([ROWS, 64]))
        .shuffle(10_000)
        .batch(BATCH),
      theirs: `tf.data.Dataset.from_tensor_slices(tf.ones([${ROWS}, 64])).shuffle(10000).batch(${BATCH})`,
    },
  ];
}

async function passMilliseconds(dataset: AsyncIterable<unknown>): Promise<number> {
  const times: number[] = [];
  for (let pass = 0; pass < PASSES; pass++) {
    const start = performance.now();
    for await (const batch of dataset) tf.dispose(batch);
    times.push(performance.now() - start);
  }
  return median(times);
}

const { values } = parseArgs({ options: { python: { type: 'string', default: 'python3' } } });
const table = new Table({
  head: [`A pass over ${ROWS} rows`, 'Tensorloom, ms', 'tf.data, ms', 'Ratio'],
  style: { head: [], border: [], compact: true },
});
const folder = mkdtempSync(join(tmpdir(), 'tensorloom-bench-'));
try {
  const cases = pipelines(await writeFiles(folder));
  await withPeer(values.python, async (ask) => {
    for (const { name, ours, theirs } of cases) {
      const setup = `dataset = ${theirs}.prefetch(tf.data.AUTOTUNE)\ncall = lambda: sum(1 for _ in dataset)`;
      const [peer, own] = [(await ask<number>({ setup, seconds: 1 })) / 1000, await passMilliseconds(ours)];
      table.push([name, own.toFixed(1), peer.toFixed(1), `${(peer / own).toFixed(2)}x`]);
    }
  });
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`${table.toString()}\nHardware: ${describeHardware()}.`);
