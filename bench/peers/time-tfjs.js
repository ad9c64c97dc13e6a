// Times TensorFlow.js's wasm backend on saved models, as time_models.py does TensorFlow. Its packages are installed in
// the folder that the first argument names.
import { Buffer } from 'node:buffer';
import console from 'node:console';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { gunzipSync } from 'node:zlib';
import { median } from 'simple-statistics';

const MINIMUM_SAMPLES = 3;

const require = createRequire(resolve(process.argv[2], 'package.json'));
const tf = require('@tensorflow/tfjs-core');
const { loadGraphModel } = require('@tensorflow/tfjs-converter');
const { loadLayersModel } = require('@tensorflow/tfjs-layers');
require('@tensorflow/tfjs-backend-wasm');
await tf.setBackend('wasm');

function tensorOf({ dtype, shape, base64, strings }) {
  const bytesOf = (text) => new Uint8Array(Buffer.from(text, 'base64'));
  if (strings) return tf.tensor(strings.map(bytesOf), shape, 'string');
  return tf.tensor(
    new { float32: Float32Array, int32: Int32Array, bool: Uint8Array }[dtype](bytesOf(base64).buffer),
    shape,
    dtype,
  );
}

async function load(path, kind) {
  const json = JSON.parse(readFileSync(path, 'utf8'));
  const shards = json.weightsManifest.flatMap(({ paths }) =>
    paths.map((name) => readFileSync(join(dirname(path), name))),
  );
  const weightSpecs = json.weightsManifest.flatMap(({ weights }) => weights);
  const handler = tf.io.fromMemory({ ...json, weightSpecs, weightData: new Uint8Array(Buffer.concat(shards)).buffer });
  if (kind === 'TF.js layers') {
    const model = await loadLayersModel(handler);
    return { model, run: (inputs) => model.predict(inputs, { batchSize: inputs[0].shape[0] }) };
  }
  const model = await loadGraphModel(handler);
  let isDynamic = false;
  const run = (inputs) => {
    try {
      return isDynamic ? model.executeAsync(inputs) : model.execute(inputs);
    } catch {
      // It refuses a graph with control flow, which only the slower call runs.
      isDynamic = true;
      return model.executeAsync(inputs);
    }
  };
  return { model, run };
}

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

async function measure({ folder, kind, seconds }) {
  const { model: path, runs } = JSON.parse(gunzipSync(readFileSync(join(folder, 'case.json.gz'))));
  const feeds = runs.map(({ inputs }) =>
    Array.isArray(inputs)
      ? inputs.map(tensorOf)
      : Object.fromEntries(Object.entries(inputs).map(([name, each]) => [name, tensorOf(each)])),
  );
  const [loadMs, { model, run }] = await timed(() => load(join(folder, path), kind));
  const runAll = async () => {
    for (const feed of feeds) tf.dispose(await run(feed));
  };
  const [firstMs] = await timed(runAll);
  const samples = [];
  const end = performance.now() + seconds * 1000;
  while (samples.length < MINIMUM_SAMPLES || performance.now() < end) samples.push((await timed(runAll))[0]);
  model.dispose();
  tf.dispose(feeds);
  return { loadMs, firstMs, runMs: median(samples) / feeds.length };
}

for await (const line of createInterface({ input: process.stdin })) {
  const answer = await measure(JSON.parse(line)).catch((error) => ({ error: error.message.split('\n')[0] }));
  console.log(JSON.stringify(answer));
}
