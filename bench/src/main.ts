// Times Tensorloom and its peers in turn, and prints their medians side by side.
import { writeFileSync } from 'node:fs';
import { drawSpeedups } from './chart.ts';
import { describeHardware } from './hardware.ts';
import type { Run } from './measurement.ts';
import { type Options, parseOptions, USAGE } from './options.ts';
import { prepare, runOnce, schedule } from './run.ts';
import { formatTable, summarize } from './summary.ts';

function describeRun(run: Run): string {
  switch (run.status) {
    case 'timed':
      return `${run.medianMs} ms (first step ${run.firstStepMs} ms, peak ${run.peakRssMb} MB)`;
    case 'skipped':
      return 'cannot run this workload';
    case 'failed':
      return `FAILED\n${run.reason}`;
  }
}

async function benchmark(options: Options): Promise<void> {
  const { workloads, peers, python, rounds, json, chart } = options;
  await prepare(workloads, python);
  const runs: Run[] = [];
  for (const { peer, workload } of schedule(workloads, peers, rounds)) {
    const run = await runOnce(peer, workload, options);
    runs.push(run);
    console.error(`${workload}, ${peer}: ${describeRun(run)}`);
  }

  const hardware = describeHardware();
  const summary = summarize(runs);
  const costs = (['firstStepMs', 'peakRssMb'] as const).map((figure) => formatTable(summarize(runs, figure), figure));
  if (chart) writeFileSync(chart, drawSpeedups(summary));
  console.log(`${[formatTable(summary), ...costs].join('\n')}\nRounds: ${rounds}. Hardware: ${hardware}.`);
  if (json) writeFileSync(json, `${JSON.stringify({ hardware, rounds, summary, runs }, null, 2)}\n`);
  if (runs.some((run) => run.status === 'failed')) {
    throw new Error('Some runs failed, for the reasons above. The ratios leave them out.');
  }
}

try {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else await benchmark(options);
} catch (error) {
  console.error(`bench: ${(error as Error).message}`);
  process.exitCode = 1;
}
