// Times Tensorloom on GPU:0, and prints the JSON line of time_torch.py.
//
// usage: time-tensorloom.ts WORKLOAD
import { gpuStatistics } from '@tensorloom/kernels-cuda';
import { median } from 'simple-statistics';
import * as tf from 'tensorloom';
import { isBuiltIn } from '../src/measurement.ts';
import { WORKLOADS, ids, trainingStep, transformerBlock } from '../src/workloads.ts';
import { SIZES } from './sizes.ts';

const BUDGET_MS = Number(process.env.PEER_SECONDS ?? 2) * 1000;
/** Enough for a plan to be captured as a graph. */
const WARM_UP_STEPS = 8;
const { layers, optimizers } = tf.keras;

function gpt2(): () => unknown {
  const { vocabulary, width, heads, depth, batch, length } = SIZES.gpt2;
  tf.keras.setGlobalPolicy('mixed_bfloat16');
  const tokens = tf.keras.input([length], { dtype: 'int32' });
  let x = new layers.Embedding(vocabulary, width).apply(tokens);
  for (let block = 0; block < depth; block++) x = transformerBlock(x, width, heads);
  const logits = new layers.Dense(vocabulary).apply(new layers.LayerNormalization().apply(x));
  const model = new tf.keras.Model(tokens, new layers.Activation('linear', { dtype: 'float32' }).apply(logits));
  const [inputs, labels] = [ids(vocabulary, [batch, length]), ids(vocabulary, [batch, length])];
  return trainingStep({ model, inputs, labels, optimizer: new optimizers.AdamW() });
}

function streaming(kernel: (x: tf.Tensor) => tf.Tensor): () => unknown {
  const [x, traced] = [tf.random.normal(SIZES.stream), tf.function(kernel)];
  const marker = tf.random.normal([1]);
  return () => {
    for (let i = 0; i < SIZES.repeats; i++) traced(x).dispose();
    // This is queued behind them, so reading it waits for them all.
    return marker.add(1).item();
  };
}

function layerNormalization(): () => unknown {
  const layer = new layers.LayerNormalization();
  return streaming((x) => layer.apply(x));
}

const OWN_WORKLOADS: Record<string, () => () => unknown> = {
  gpt2,
  elementwise: () => streaming((x) => tf.tanh(x.multiply(0.5).add(1)).multiply(x)),
  softmax: () => streaming((x) => tf.nn.softmax(x)),
  layerNormalization,
};

function time(workload: string): number {
  const step = isBuiltIn(workload) ? trainingStep(WORKLOADS[workload]()) : OWN_WORKLOADS[workload]();
  for (let i = 0; i < WARM_UP_STEPS; i++) step();
  const samples: number[] = [];
  for (const end = performance.now() + BUDGET_MS; samples.length < 5 || performance.now() < end;) {
    const start = performance.now();
    step();
    samples.push(performance.now() - start);
  }
  return median(samples);
}

const workload = process.argv[2];
const medianMs = tf.device('GPU:0', () => time(workload));
console.log(JSON.stringify({ workload, medianMs, ...gpuStatistics() }));
