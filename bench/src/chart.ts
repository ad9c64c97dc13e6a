import type { Row } from './summary.ts';

const [WIDTH, LEFT, RIGHT, ROW, TOP] = [640, 90, 150, 26, 40];

/** A bar for each workload's speed-up over its fastest peer, beside a line at that peer's speed. */
export function drawSpeedups(rows: Row[]): string {
  const most = Math.max(1, ...rows.map(({ speedup = 0 }) => speedup));
  const x = (ratio: number): number => Math.round(LEFT + (ratio / most) * (WIDTH - LEFT - RIGHT));
  const height = TOP + rows.length * ROW + 10;
  const bars = rows.flatMap(({ workload, speedup, fastestPeer }, index) => {
    if (speedup === undefined) return [];
    const y = TOP + index * ROW;
    return [
      `<text x="${LEFT - 8}" y="${y + 14}" text-anchor="end">${workload}</text>`,
      `<rect x="${LEFT}" y="${y}" width="${x(speedup) - LEFT}" height="${ROW - 7}" fill="#0072b2"/>`,
      `<text x="${x(Math.max(speedup, 1)) + 6}" y="${y + 14}">${speedup.toFixed(2)}x ${fastestPeer}</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="white"/>',
    `<text x="${LEFT}" y="22" font-weight="bold">Speed over the fastest peer, which the line marks</text>`,
    ...bars,
    `<path d="M${x(1)} ${TOP - 6}V${height - 10}" stroke="#d55e00" stroke-width="2"/>`,
    '</svg>\n',
  ].join('\n');
}
