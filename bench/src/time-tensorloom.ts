// Times Tensorloom by the protocol of peers/time_peer.py, and prints the same JSON line for each workload.
//
// usage: tsx time-tensorloom.ts [WORKLOAD ...]
import { median } from 'simple-statistics';
import { type Measurement, TENSORLOOM } from './measurement.ts';
import { chooseWorkloads } from './options.ts';
import { trainingStep, WORKLOADS } from './workloads.ts';

const BUDGET_MS = Number(process.env.PEER_SECONDS ?? 2) * 1000;
const WARM_UP_STEPS = 2;
const MINIMUM_SAMPLES = 5;

function milliseconds(step: () => unknown): number {
  const start = performance.now();
  step();
  return performance.now() - start;
}

for (const workload of chooseWorkloads(process.argv.slice(2))) {
  const step = trainingStep(WORKLOADS[workload]());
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
}
