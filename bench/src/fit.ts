// Times epochs of `fit`: beside the same steps in a bare loop, and beside Python's Keras on the same saved model.
//
// usage: pnpm bench:fit [--python PATH]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import { median } from 'simple-statistics';
import * as tf from 'tensorloom';
import { describeHardware } from './hardware.ts';
import { withPeer, type Ask } from './ops/peer.ts';
import { WORKLOADS, trainingStep, type Workload } from './workloads.ts';

const EPOCHS = 7;

/** The network of examples/fashion-mnist. */
function example(): Workload {
  const { layers } = tf.keras;
  const model = new tf.keras.Sequential([
    tf.keras.input([28, 28, 1]),
    ...[32, 64].flatMap((filters) => [
      new layers.Conv2D(filters, 3, { activation: 'relu' }),
      new layers.MaxPooling2D(),
    ]),
    new layers.Flatten(),
    new layers.Dropout(0.25),
    new layers.Dense(128, { activation: 'relu' }),
    new layers.Dense(10),
  ]);
  return { ...WORKLOADS.cnn(), model };
}

/** Each with its steps in an epoch. */
const CASES = [
  ['Fashion-MNIST example', example, 94],
  ['mlp', WORKLOADS.mlp, 469],
] as const;

async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function timeCase(workload: Workload, steps: number, file: string, ask: Ask): Promise<number[]> {
  const { model, inputs, labels, optimizer } = workload;
  const batchSize = labels.size;
  const [x, y] = [inputs, labels].map((batch) => tf.concat(new Array<tf.Tensor>(steps).fill(batch), 0));
  const loss = new tf.losses.SparseCategoricalCrossentropy({ fromLogits: true });
  model.compile({ optimizer, loss, metrics: ['accuracy'] });
  await model.save(file);

  const step = trainingStep(workload);
  const times = { bare: [] as number[], fit: [] as number[] };
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    times.bare.push(await milliseconds(() => Array.from({ length: steps }, step)));
    times.fit.push(await milliseconds(() => model.fit(x, y, { batchSize, verbose: 0 })));
  }
  const setup = [
    'import keras',
    `model = keras.saving.load_model(${JSON.stringify(file)})`,
    `x, y = np.random.rand(${x.shape.join()}).astype('float32'), np.random.randint(10, size=${y.size})`,
    `call = lambda: model.fit(x, y, batch_size=${batchSize}, verbose=0)`,
  ].join('\n');
  return [median(times.fit), median(times.bare), (await ask<number>({ setup, seconds: 0 })) / 1000];
}

const { values } = parseArgs({ options: { python: { type: 'string', default: 'python3' } } });
const table = new Table({
  head: ['An epoch', 'fit, ms', 'Bare steps, ms', 'Cost of fit', 'Keras, ms', 'Ratio'],
  style: { head: [], border: [], compact: true },
});
const folder = mkdtempSync(join(tmpdir(), 'tensorloom-bench-'));
try {
  await withPeer(values.python, async (ask) => {
    // Python has finished starting once it answers.
    await ask({ setup: 'import keras\ncall = int', seconds: 0 });
    for (const [name, make, steps] of CASES) {
      const [fit, bare, peer] = await timeCase(make(), steps, join(folder, 'model.keras'), ask);
      const cost = `${(100 * (fit / bare - 1)).toFixed(1)}%`;
      table.push([name, fit.toFixed(0), bare.toFixed(0), cost, peer.toFixed(0), `${(peer / fit).toFixed(2)}x`]);
    }
  });
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`${table.toString()}\nHardware: ${describeHardware()}.`);
