import { extent, nice, ticks } from 'd3-array';
import { htmlEscape } from 'escape-goat';
import type { Logs } from './callback.ts';

export interface EpochLogs {
  readonly epoch: number;
  readonly logs: Logs;
}

const PANEL = { width: 420, height: 280, left: 64, right: 404, top: 44, bottom: 236 };
const MAX_COLUMNS = 2;
const TICKS = 5;
const SERIES = [
  { prefix: '', label: 'training', color: '#0072b2' },
  { prefix: 'val_', label: 'validation', color: '#d55e00' },
];

interface Axis {
  readonly marks: readonly number[];
  place(value: number): string;
}

function axisOver(values: readonly number[], from: number, to: number): Axis {
  const [least = 0, most = 1] = extent(values);
  const margin = least === most ? Math.abs(least) / 10 || 1 : 0;
  const [low, high] = nice(least - margin, most + margin, TICKS);
  return {
    marks: ticks(low, high, TICKS),
    place: (value) => (from + ((value - low) / (high - low)) * (to - from)).toFixed(1),
  };
}

function text(x: number | string, y: number | string, content: string | number, style: string): string {
  return `<text x="${x}" y="${y}" ${style}>${htmlEscape(String(content))}</text>`;
}

function panel(name: string, epochs: readonly EpochLogs[]): string[] {
  const { left, right, top, bottom } = PANEL;
  const lines = SERIES.map((series) => ({
    ...series,
    points: epochs
      .map(({ epoch, logs }) => [epoch + 1, logs[series.prefix + name]])
      .filter(([, value]) => Number.isFinite(value)),
  })).filter(({ points }) => points.length > 0);
  const column = (index: number): number[] => lines.flatMap(({ points }) => points.map((point) => point[index]));
  const [x, y] = [axisOver(column(0), left, right), axisOver(column(1), bottom, top)];
  return [
    text(left, top - 20, name, 'font-size="14" font-weight="bold"'),
    text((left + right) / 2, bottom + 34, 'epoch', 'text-anchor="middle"'),
    ...x.marks.filter(Number.isInteger).map((mark) => text(x.place(mark), bottom + 16, mark, 'text-anchor="middle"')),
    ...y.marks.flatMap((mark) => [
      `<path d="M${left} ${y.place(mark)}H${right}" stroke="#ddd"/>`,
      text(left - 6, y.place(mark), Number(mark.toPrecision(6)), 'dy="4" text-anchor="end"'),
    ]),
    ...lines.flatMap(({ label, color, points }, index) => {
      const places = points.map(([epoch, value]) => `${x.place(epoch)} ${y.place(value)}`);
      const dots = places.map((place) => `M${place}h0`).join('');
      return [
        `<polyline points="${places.join(' ')}" fill="none" stroke="${color}" stroke-width="2"/>`,
        `<path d="${dots}" stroke="${color}" stroke-width="5" stroke-linecap="round"/>`,
        text(right - 64 * (lines.length - 1 - index), top - 8, label, `fill="${color}" text-anchor="end"`),
      ];
    }),
  ];
}

/** An SVG document with a panel for each figure. */
export function plotEpochs(epochs: readonly EpochLogs[]): string {
  const names = [...new Set(epochs.flatMap(({ logs }) => Object.keys(logs).map((name) => name.replace(/^val_/, ''))))];
  const columns = Math.min(names.length, MAX_COLUMNS);
  const [width, height] = [columns * PANEL.width, Math.ceil(names.length / MAX_COLUMNS) * PANEL.height];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
    ' role="img" font-family="sans-serif" font-size="11">',
    '<title>Training history</title>',
    '<rect width="100%" height="100%" fill="white"/>',
    ...names.flatMap((name, index) => [
      `<g transform="translate(${(index % columns) * PANEL.width} ${Math.floor(index / columns) * PANEL.height})">`,
      ...panel(name, epochs),
      '</g>',
    ]),
    '</svg>\n',
  ].join('\n');
}
