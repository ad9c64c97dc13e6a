import Table from 'cli-table3';
import { median } from 'simple-statistics';
import { type Run, TENSORLOOM } from './measurement.ts';

export interface Cell {
  /** The median over the rounds that finished. */
  medianMs?: number;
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
export function summarize(runs: Run[]): Row[] {
  const contestants = distinct(runs.map((run) => run.peer));
  return distinct(runs.map((run) => run.workload)).map((workload) => {
    const runsOf = (peer: string): Run[] => runs.filter((run) => run.workload === workload && run.peer === peer);
    const cells = Object.fromEntries(contestants.map((peer) => [peer, summarizeCell(runsOf(peer))]));
    return { workload, cells, ...compare(cells) };
  });
}

function summarizeCell(runs: Run[]): Cell {
  const times = runs.filter((run) => run.status === 'timed').map((run) => run.medianMs);
  const failedRounds = runs.filter((run) => run.status === 'failed').length;
  return { medianMs: times.length > 0 ? median(times) : undefined, failedRounds };
}

function compare({ [TENSORLOOM]: ours, ...peers }: Record<string, Cell>): Pick<Row, 'fastestPeer' | 'speedup'> {
  const [fastest] = Object.entries(peers)
    .flatMap(([peer, { medianMs }]) => (medianMs === undefined ? [] : [{ peer, medianMs }]))
    .sort((a, b) => a.medianMs - b.medianMs);
  if (!fastest) return {};
  const speedup = ours.medianMs === undefined ? undefined : fastest.medianMs / ours.medianMs;
  return { fastestPeer: fastest.peer, speedup };
}

export function formatTable(rows: Row[]): string {
  const contestants = Object.keys(rows[0].cells);
  const table = new Table({
    head: ['ms a step', ...contestants, 'speed-up over the fastest peer'],
    colAligns: ['left', ...contestants.map(() => 'right' as const), 'left'],
    style: { head: [], border: [], compact: true },
  });
  for (const { workload, cells, fastestPeer, speedup } of rows) {
    const verdict = speedup === undefined ? '-' : `${speedup.toFixed(2)}x (${fastestPeer})`;
    table.push([workload, ...contestants.map((peer) => formatCell(cells[peer])), verdict]);
  }
  return table.toString();
}

function formatCell({ medianMs, failedRounds }: Cell): string {
  if (medianMs === undefined) return failedRounds > 0 ? 'FAILED' : '-';
  const time = medianMs.toFixed(medianMs < 10 ? 3 : 1);
  return failedRounds > 0 ? `${time} (${failedRounds} FAILED)` : time;
}
