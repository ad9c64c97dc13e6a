import { median } from 'simple-statistics';

/** Microseconds a call. */
export interface Timings {
  readonly eager: number;
  readonly traced: number;
}

const MINIMUM_SAMPLES = 5;
const SAMPLE_MS = 1;

/** The protocol of `median_microseconds` in peers/time_ops.py. Quick calls are timed in batches. */
export function medianMicroseconds(call: () => void, seconds: number): number {
  const timeBatch = (calls: number): number => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) call();
    return performance.now() - start;
  };
  timeBatch(2);
  const calls = Math.ceil(SAMPLE_MS / Math.max(timeBatch(1), 1e-3));
  const samples: number[] = [];
  const end = performance.now() + seconds * 1000;
  while (samples.length < MINIMUM_SAMPLES || performance.now() < end) samples.push(timeBatch(calls) / calls);
  return median(samples) * 1000;
}
