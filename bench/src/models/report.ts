import Table from 'cli-table3';
import { geometricMean } from 'simple-statistics';

export interface ModelTimings {
  readonly loadMs: number;
  /** The first call with each of the case's inputs, in all. It is where compiling happens. */
  readonly firstMs: number;
  /** The mean over the case's inputs, once warm. */
  readonly runMs: number;
}

export interface ModelRow {
  readonly name: string;
  readonly kind: string;
  readonly peer: 'TensorFlow' | 'TF.js wasm';
  readonly ours: ModelTimings;
  readonly theirs: ModelTimings | { readonly error: string };
}

/** A quicker model measures only the cost of a call. */
const LEAST_COUNTED_MS = 1;

const FIGURES: Readonly<Record<string, (timings: ModelTimings) => number>> = {
  run: ({ runMs }) => runMs,
  load: ({ loadMs }) => loadMs,
  'load and first runs': ({ loadMs, firstMs }) => loadMs + firstMs,
};

export function cellsOf({ name, kind, ours, theirs }: ModelRow): string[] {
  const compare = (figure: (timings: ModelTimings) => number): string => {
    const show = (timings: ModelTimings): string => figure(timings).toFixed(figure(timings) < 10 ? 2 : 0);
    if ('error' in theirs) return show(ours);
    return `${show(ours)} vs ${show(theirs)} (${(figure(theirs) / figure(ours)).toFixed(1)}x)`;
  };
  return [name, kind, ...Object.values(FIGURES).map(compare)];
}

function summarize(peer: string, rows: readonly ModelRow[]): string[] {
  const pairs = rows.flatMap(({ name, ours, theirs }) =>
    'error' in theirs || theirs.runMs < LEAST_COUNTED_MS ? [] : [{ name, ours, theirs }],
  );
  if (pairs.length === 0) return [];
  const lines = Object.entries(FIGURES).map(([label, figure]) => {
    const ratios = pairs.map(({ ours, theirs }) => figure(theirs) / figure(ours));
    const least = Math.min(...ratios);
    const worst = `least ${least.toFixed(2)}x (${pairs[ratios.indexOf(least)].name})`;
    return `  ${label}: ${geometricMean(ratios).toFixed(2)}x by geometric mean, ${worst}`;
  });
  return [`Against ${peer}, over the ${pairs.length} models that take it ${LEAST_COUNTED_MS} ms or more:`, ...lines];
}

export function formatReport(rows: readonly ModelRow[]): string {
  const head = ['Model', 'Format', ...Object.keys(FIGURES).map((label) => `${label}, ms`)];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows.map(cellsOf));
  const summaries = [...new Set(rows.map(({ peer }) => peer))].flatMap((peer) =>
    summarize(
      peer,
      rows.filter((row) => row.peer === peer),
    ),
  );
  const untimed = rows.flatMap(({ name, peer, theirs }) =>
    'error' in theirs ? [`${peer} on ${name}: ${theirs.error}`] : [],
  );
  return [table.toString(), ...summaries, ...untimed].join('\n');
}
