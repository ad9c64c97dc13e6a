import Table from 'cli-table3';
import { median } from 'simple-statistics';
import { type Run, TENSORLOOM } from './measurement.ts';

const HEADINGS = { medianMs: 'ms a step', firstStepMs: 'First step, ms', peakRssMb: 'Peak memory, MB' };

type Figure = keyof typeof HEADINGS;

export interface Cell {
  /** The median over the rounds that finished. */
  median?: number;
  failedRounds: number;
}

export interface Row {
  workload: string;
  cells: Record<string, Cell>;
  fastestPeer?: string;
  /** The fastest peer's time over ours: above 1, Tensorloom is faster. */
  speedup?: number;
}

const distinct = (names: string[]): string[] => [...new Set(names)];

/** One row for each workload, in the order they ran. */
export function summarize(runs: Run[], figure: Figure = 'medianMs'): Row[] {
  const contestants = distinct(runs.map((run) => run.peer));
  return distinct(runs.map((run) => run.workload)).map((workload) => {
    const runsOf = (peer: string): Run[] => runs.filter((run) => run.workload === workload && run.peer === peer);
    const cells = Object.fromEntries(contestants.map((peer) => [peer, summarizeCell(runsOf(peer), figure)]));
    return { workload, cells, ...compare(cells) };
  });
}

function summarizeCell(runs: Run[], figure: Figure): Cell {
  const times = runs.filter((run) => run.status === 'timed').map((run) => run[figure]);
  const failedRounds = runs.filter((run) => run.status === 'failed').length;
  return { median: times.length > 0 ? median(times) : undefined, failedRounds };
}

function compare({ [TENSORLOOM]: ours, ...peers }: Record<string, Cell>): Pick<Row, 'fastestPeer' | 'speedup'> {
  const [fastest] = Object.entries(peers)
    .flatMap(([peer, cell]) => (cell.median === undefined ? [] : [{ peer, value: cell.median }]))
    .sort((a, b) => a.value - b.value);
  if (!fastest) return {};
  const speedup = ours.median === undefined ? undefined : fastest.value / ours.median;
  return { fastestPeer: fastest.peer, speedup };
}

export function formatTable(rows: Row[], figure: Figure = 'medianMs'): string {
  const contestants = Object.keys(rows[0].cells);
  const table = new Table({
    head: [HEADINGS[figure], ...contestants, 'the best peer over us'],
    colAligns: ['left', ...contestants.map(() => 'right' as const), 'left'],
    style: { head: [], border: [], compact: true },
  });
  for (const { workload, cells, fastestPeer, speedup } of rows) {
    const verdict = speedup === undefined ? '-' : `${speedup.toFixed(2)}x (${fastestPeer})`;
    table.push([workload, ...contestants.map((peer) => formatCell(cells[peer])), verdict]);
  }
  return table.toString();
}

function formatCell({ median: value, failedRounds }: Cell): string {
  if (value === undefined) return failedRounds > 0 ? 'FAILED' : '-';
  const time = value.toFixed(value < 10 ? 3 : 1);
  return failedRounds > 0 ? `${time} (${failedRounds} FAILED)` : time;
}
