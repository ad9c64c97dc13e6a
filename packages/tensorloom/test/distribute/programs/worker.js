// One rank of a job. It writes what it found to FOLDER/RANK.json.
//
// usage: mpirun node worker.js SCENARIO FOLDER
import { readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import * as tf from 'tensorloom';
import { TRAININGS, trainAll, variableModes } from './trainings.js';

const [scenario, folder] = process.argv.slice(2);
const strategy = new tf.distribute.MultiWorkerMirroredStrategy({ timeout: 60, bucketBytes: 64 });
const { rank } = strategy;

/** Only the chief has the seed of the run in one process. The others must get their weights and orders from it. */
const seed = rank + 1;

function trainWithBackup(...more) {
  const { BackupAndRestore, CSVLogger, ModelCheckpoint, TensorBoard } = tf.keras.callbacks;
  const own = join(folder, `files-${rank}`);
  const callbacks = [
    new BackupAndRestore(join(own, 'backup'), { saveFreq: 1 }),
    new CSVLogger(join(own, 'log.csv')),
    new ModelCheckpoint(join(own, 'model.keras')),
    new TensorBoard(join(own, 'events')),
    ...more,
  ];
  tf.random.setSeed(seed);
  return strategy.scope(() => Object.values(TRAININGS)[0]({ callbacks, verbose: 2 }));
}

function signalAt(signal, step) {
  let steps = 0;
  return { onTrainBatchBegin: () => rank === 1 && ++steps === step && process.kill(process.pid, signal) };
}

const SCENARIOS = {
  train: async () => ({
    outcomes: await strategy.scope(() => trainAll(seed)),
    modes: variableModes(strategy),
    draws: strategy.run(() => tf.random.uniform([2], { seed: 1 })).array(),
    network: process.platform === 'linux' ? readlinkSync('/proc/self/ns/net') : '',
  }),
  killed: () => trainWithBackup(signalAt('SIGKILL', 7)),
  resumed: () => trainWithBackup(),
  otherShapes: () => strategy.scope(() => new tf.Variable(tf.zeros([3 + rank]), { name: 'bias' })),
  leavesEarly: () => (rank === 0 ? strategy.reduce('sum', tf.constant(1)) : null),
  stalled() {
    const impatient = new tf.distribute.MultiWorkerMirroredStrategy({ timeout: 1 });
    if (rank === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    return impatient.reduce('sum', tf.constant(1));
  },
};

writeFileSync(join(folder, `${rank}.json`), JSON.stringify(await SCENARIOS[scenario]()));
