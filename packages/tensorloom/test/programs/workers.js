// Runs one scenario with worker threads, and prints what it found as JSON. Each worker runs this file too.
import { log } from 'node:console';
import { once } from 'node:events';
import process from 'node:process';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';
import * as tf from 'tensorloom';

const spin = tf.function(
  (x) =>
    tf.whileLoop(
      (y) => y.reduceSum().greater(0),
      (y) => [y.matmul(y)],
      [x],
    )[0],
);

const JOBS = {
  async square() {
    const [message] = await once(parentPort, 'message');
    const [x, label] = message.map(tf.fromMessage);
    const square = tf.function((a) => a.matmul(a));
    let result;
    for (let i = 0; i < 50; i++) result = i % 2 === 0 ? square(x) : await square.async(x);
    const reply = [result, label].map(tf.toMessage);
    parentPort.postMessage(reply, reply[0].buffers);
  },
  eager() {
    const x = tf.eye(256);
    parentPort.postMessage('started');
    for (;;) x.matmul(x).add(1);
  },
  async offThread() {
    const running = spin.async(tf.eye(256));
    parentPort.postMessage('started');
    await running;
  },
  onThread() {
    spin(tf.zeros([256, 256]));
    parentPort.postMessage('started');
    spin(tf.eye(256));
  },
};

const start = (job) => new Worker(import.meta.filename, { workerData: job });

async function squareInWorker(scale) {
  const worker = start('square');
  const message = [tf.eye(200).multiply(scale), tf.constant([`worker ${scale}`, 'é'])].map(tf.toMessage);
  worker.postMessage(
    message,
    message.flatMap(({ buffers }) => buffers),
  );
  const [result, label] = (await once(worker, 'message'))[0].map(tf.fromMessage);
  return [result.reduceSum().item(), label.array()];
}

async function terminateInMidRun(job) {
  const [worker, bystander] = [start(job), squareInWorker(2)];
  await once(worker, 'message');
  const x = tf.eye(256);
  for (let i = 0; i < 20; i++) x.matmul(x);
  await worker.terminate();
  return [x.matmul(x).reduceSum().item(), (await bystander)[0]];
}

if (!isMainThread) await JOBS[workerData]();
else if (process.argv[2] === 'several') log(JSON.stringify(await Promise.all([1, 2, 3, 4].map(squareInWorker))));
else log(JSON.stringify(await terminateInMidRun(process.argv[2])));
