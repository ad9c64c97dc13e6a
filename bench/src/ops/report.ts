import Table from 'cli-table3';
import { geometricMean } from 'simple-statistics';
import type { Timings } from './timing.ts';

export interface Row {
  readonly family: string;
  readonly name: string;
  readonly size: 'small' | 'large';
  readonly ours: Timings;
  readonly theirs: Timings;
}

const MODES = ['eager', 'traced'] as const;
const SIZES = ['small', 'large'] as const;

/** How many times faster than TensorFlow. */
const speedup = ({ ours, theirs }: Row, mode: keyof Timings): number => theirs[mode] / ours[mode];

export function formatRow(row: Row): string {
  const figures = MODES.map(
    (mode) =>
      `${mode} ${row.ours[mode].toFixed(1)} vs ${row.theirs[mode].toFixed(1)} µs (${speedup(row, mode).toFixed(2)}x)`,
  );
  return `${row.family}/${row.name}, ${row.size}: ${figures.join(', ')}`;
}

function summarize(label: string, rows: readonly Row[]): string[] {
  const ofSize = (size: Row['size']): Row[] => rows.filter((row) => row.size === size);
  const means = SIZES.flatMap((size) =>
    MODES.map((mode) => geometricMean(ofSize(size).map((row) => speedup(row, mode)))),
  );
  const worst = Math.min(...ofSize('large').flatMap((row) => MODES.map((mode) => speedup(row, mode))));
  return [label, String(ofSize('large').length), ...[...means, worst].map((ratio) => `${ratio.toFixed(2)}x`)];
}

/** Geometric means of the speed-up over TensorFlow, by family, and each large case that is slower. */
export function formatReport(rows: readonly Row[]): string {
  const head = ['Family', 'Cases', ...SIZES.flatMap((size) => MODES.map((mode) => `${size}, ${mode}`)), 'worst large'];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const family of new Set(rows.map((row) => row.family))) {
    table.push(
      summarize(
        family,
        rows.filter((row) => row.family === family),
      ),
    );
  }
  table.push(summarize('all', rows));
  const slower = rows.filter((row) => row.size === 'large' && MODES.some((mode) => speedup(row, mode) < 1));
  return [table.toString(), ...slower.map((row) => `Slower: ${formatRow(row)}`)].join('\n');
}
