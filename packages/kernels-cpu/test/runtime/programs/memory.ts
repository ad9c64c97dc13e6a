// Loops that never yield. Each prints how much memory it took.
import { runInNewContext } from 'node:vm';
import { fillPlan } from '../plans.ts';
import { cpuBackend } from '../../../src/index.ts';

const MB = 2 ** 20;

function keepLast(kept, count, make) {
  const recent = new Array(kept);
  for (let i = 0; i < count; i++) recent[i % kept] = make();
}

/** Each step holds `sizes` until it ends. */
function holdAndDrop(sizes, release = false) {
  const plans = sizes.map((size) => cpuBackend.compile(fillPlan(size)));
  const step = () => {
    const held = plans.map((plan) => plan.run([])[0]);
    if (release) held.forEach((buffer) => cpuBackend.release(buffer));
  };
  for (let i = 0; i < 5; i++) step();
  const early = cpuBackend.counters();
  for (let i = 0; i < 150; i++) step();
  return { early, stepMb: sizes.reduce((a, b) => a + b) / MB };
}

const megabyte = cpuBackend.compile(fillPlan(MB));

const SCENARIOS = {
  forgetful: () => keepLast(1, 100_000, () => megabyte.run([])),
  keepsFifty: () => keepLast(50, 100_000, () => megabyte.run([])),
  offThread: () => keepLast(1, 10_000, () => megabyte.start([]).outputs),
  tiny() {
    const bytes = new Uint8Array(4);
    keepLast(1, 2_000_000, () => cpuBackend.upload(bytes));
  },
  steps30: () => holdAndDrop(new Array(30).fill(MB)),
  steps100: () => holdAndDrop(new Array(25).fill(4 * MB)),
  mixedSteps: () => holdAndDrop(Array.from({ length: 60 }, (_, i) => (1 + ((i * 37) % 41)) * 65536)),
  releasedSteps: () => holdAndDrop(new Array(100).fill(MB), true),
  released: () => keepLast(1, 5000, () => cpuBackend.release(megabyte.run([])[0])),
  changingSizes() {
    for (let i = 1; i <= 300; i++) cpuBackend.release(cpuBackend.compile(fillPlan(i * 131072)).run([])[0]);
  },
  collected() {
    holdAndDrop(new Array(25).fill(4 * MB));
    cpuBackend.collect();
  },
};

const startMb = process.memoryUsage.rss() / MB;
const result = SCENARIOS[process.argv[2]]();
const peakMb = process.resourceUsage().maxRSS / 1024;
console.log(
  JSON.stringify({
    ...result,
    ...cpuBackend.counters(),
    peakMb,
    growthMb: peakMb - startMb,
    remainingMb: process.memoryUsage.rss() / MB - startMb,
    exposesCollector: 'gc' in globalThis || runInNewContext('typeof gc') !== 'undefined',
  }),
);
