// Compares tf.trees with scikit-learn and LightGBM, all at their shared defaults: 100 trees of 31 leaves.
//
// usage: pnpm bench:trees [--python PATH]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import { mean } from 'simple-statistics';
import * as tf from 'tensorloom';
import { describeHardware } from './hardware.ts';
import { withProcess, type Ask } from './ops/peer.ts';

const DATA_SETS = { diabetes: false, breast_cancer: true, wine: true, digits: true };
const [SIZES, FEATURES] = [[250_000, 1_000_000], 50] as const;
const style = { head: [], border: [], compact: true };

interface Folded {
  x: number[][];
  y: number[];
  folds: [train: number[], test: number[]][];
  error: number;
}

interface Timing {
  fit: number;
  predict: number;
  error: number;
}

const meanSquare = (predicted: tf.Tensor, y: tf.TensorLike): number =>
  predicted.subtract(y).square().reduceMean().item();

async function heldOutError({ x, y, folds }: Folded, classifies: boolean): Promise<number> {
  const errors: number[] = [];
  for (const fold of folds) {
    const [[trainX, trainY], [testX, testY]] = fold.map(
      (rows) => [rows.map((row) => x[row]), rows.map((row) => y[row])] as const,
    );
    const forest = classifies ? new tf.trees.Classifier() : new tf.trees.Regressor();
    const { val_loss } = await forest.fit(trainX, trainY, { validationData: [testX, testY] });
    errors.push(val_loss?.at(-1) as number);
  }
  return mean(errors);
}

async function compareErrors(ask: Ask): Promise<string> {
  const table = new Table({ head: ['Held-out loss, 5 folds', 'Tensorloom', 'scikit-learn', 'Difference'], style });
  for (const [name, classifies] of Object.entries(DATA_SETS)) {
    const data = await ask<Folded>({ name, classifies });
    const ours = await heldOutError(data, classifies);
    table.push([
      name,
      ours.toPrecision(5),
      data.error.toPrecision(5),
      `${(100 * (ours / data.error - 1)).toFixed(2)}%`,
    ]);
  }
  return table.toString();
}

async function timeOurs(x: tf.Tensor, y: tf.Tensor): Promise<Timing> {
  const forest = new tf.trees.Regressor();
  const start = performance.now();
  await forest.fit(x, y);
  const fitted = performance.now();
  const predicted = await forest.predict(x);
  await predicted.read();
  return {
    fit: (fitted - start) / 1000,
    predict: (performance.now() - fitted) / 1000,
    error: meanSquare(predicted, y),
  };
}

async function compareTimes(ask: Ask, file: string): Promise<string> {
  const table = new Table({
    head: ['', 'Rows', 'Training, s', 'Prediction, s', 'Squared error', 'Tensors at most, MB'],
    style,
  });
  for (const rows of SIZES) {
    using x = tf.random.statelessNormal([rows, FEATURES], [1, 2]);
    using y = tf.function((all: tf.Tensor) => {
      const mixed = all.matmul(tf.random.statelessNormal([FEATURES, 2], [3, 4]).multiply(0.3));
      return mixed
        .tanh()
        .reduceProd({ axis: 1 })
        .add(all.slice([0, 0], [-1, 8]).sin().reduceSum({ axis: 1 }));
    })(x);
    await tf.saveTensors(file, { x, y });
    const show = (name: string, { fit, predict, error }: Timing, peak = ''): number =>
      table.push([name, rows, fit.toFixed(2), predict.toFixed(2), error.toFixed(4), peak]);
    tf.memory({ collect: true, resetPeak: true });
    show('Tensorloom', await timeOurs(x, y), (tf.memory().peakBytes / 2 ** 20).toFixed(0));
    for (const peer of ['scikit-learn', 'lightgbm']) show(peer, await ask<Timing>({ peer, file }));
  }
  return table.toString();
}

const { values } = parseArgs({ options: { python: { type: 'string', default: 'python3' } } });
const folder = mkdtempSync(join(tmpdir(), 'tensorloom-bench-'));
try {
  await withProcess([values.python, join(import.meta.dirname, '../peers/time_trees.py')], async (ask) => {
    console.log(await compareErrors(ask));
    console.log(await compareTimes(ask, join(folder, 'data.npz')));
  });
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`Hardware: ${describeHardware()}.`);
