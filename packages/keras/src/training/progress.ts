import { Presets, SingleBar } from 'cli-progress';
import type { Logs } from '../callbacks/callback.ts';
import type { Verbosity } from './options.ts';
import { isChief } from './replicas.ts';

const REFRESH_MS = 100;

function formatLogs(logs: Logs): string[] {
  return Object.entries(logs).map(([name, value]) => {
    const tiny = value !== 0 && Math.abs(value) < 1e-3;
    return `${name}: ${tiny ? value.toExponential(3) : value.toFixed(4)}`;
  });
}

/** Shows one pass: on a terminal as a bar that is cleared at the end, and everywhere as one line of results. */
export class Progress implements Disposable {
  private readonly bar: SingleBar | undefined;
  private readonly startedAt = performance.now();
  private shownAt = -Infinity;

  constructor(
    private readonly title: string,
    steps: number | undefined,
    private readonly verbose: Verbosity,
  ) {
    if (verbose !== 1 || !isChief() || !process.stdout.isTTY) return;
    const format = `${title} ${steps === undefined ? 'step {value}' : '{bar} {value}/{total} - {eta_formatted} left'} - {logs}`;
    // With linewrap, the library cuts long lines itself, so an interrupt leaves the terminal as it was.
    const style = { format, barsize: 20, stream: process.stdout, clearOnComplete: true, linewrap: true };
    this.bar = new SingleBar(style, Presets.shades_classic);
    this.bar.start(steps ?? Number.MAX_SAFE_INTEGER, 0, { logs: '' });
  }

  /** `readLogs` is called only when they will be shown. */
  update(stepsDone: number, readLogs: () => Logs = () => ({})): void {
    if (this.bar === undefined || performance.now() - this.shownAt < REFRESH_MS) return;
    this.shownAt = performance.now();
    this.bar.update(stepsDone, { logs: formatLogs(readLogs()).join(' - ') });
  }

  report(logs: Logs): void {
    this.bar?.stop();
    if (this.verbose === 0 || !isChief()) return;
    const seconds = (performance.now() - this.startedAt) / 1000;
    console.log([this.title, `${seconds.toFixed(1)}s`, ...formatLogs(logs)].join(' - '));
  }

  [Symbol.dispose](): void {
    this.bar?.stop();
  }
}
