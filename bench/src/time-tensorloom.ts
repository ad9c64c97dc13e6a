// Times Tensorloom by the protocol of peers/time_peer.py, and prints the same JSON line.
//
// usage: node time-tensorloom.js MODE_AS_JSON WORKLOAD    (beside the files that Python saved for it, if any)
import { median } from 'simple-statistics';
import * as tf from 'tensorloom';
import { isBuiltIn, type Measurement, type Mode, TENSORLOOM } from './measurement.ts';
import { trainingStep, WORKLOADS } from './workloads.ts';

const BUDGET_MS = Number(process.env.PEER_SECONDS ?? 2) * 1000;
const WARM_UP_STEPS = 2;
const MINIMUM_SAMPLES = 5;

function milliseconds(step: () => unknown): number {
  const start = performance.now();
  step();
  return performance.now() - start;
}

async function loadedStep(name: string, mode: Mode): Promise<() => unknown> {
  const model = await tf.keras.loadModel(`${import.meta.dirname}/${name}.keras`);
  const { inputs, labels } = await tf.loadTensors(`${import.meta.dirname}/${name}.npz`);
  if (labels !== undefined) return trainingStep({ model, inputs, labels, optimizer: model.optimizer }, mode);
  const forward = (x: tf.Tensor): tf.Tensor => model.apply(x);
  const step = mode.eager ? forward : tf.function(forward);
  return () => step(inputs).data();
}

const [mode, workload] = [JSON.parse(process.argv[2]) as Mode, process.argv[3]];
if (mode.threads !== undefined) tf.config.setThreads(mode.threads);
const step = isBuiltIn(workload) ? trainingStep(WORKLOADS[workload](), mode) : await loadedStep(workload, mode);
const firstStepMs = milliseconds(step);
for (let i = 0; i < WARM_UP_STEPS; i++) step();

const samples: number[] = [];
let totalMs = 0;
while (samples.length < MINIMUM_SAMPLES || totalMs < BUDGET_MS) {
  const sample = milliseconds(step);
  samples.push(sample);
  totalMs += sample;
}

const measurement: Measurement = {
  peer: TENSORLOOM,
  workload,
  medianMs: Number(median(samples).toFixed(3)),
  firstStepMs: Math.round(firstStepMs),
  peakRssMb: Math.floor(process.resourceUsage().maxRSS / 1024),
};
console.log(JSON.stringify(measurement));
