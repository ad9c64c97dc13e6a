import type { Step } from '../compiler/plan.ts';
import { memory } from '../device/devices.ts';
import { TensorloomError } from '../errors.ts';
import { formatShape } from '../tensor/shape.ts';
import { formatType } from '../tensor/tensor.ts';
import { Recording, activeRecording, setActiveRecording, type Totals } from './recording.ts';

/** `bytes` is the size of all that the calls wrote. */
export interface ProfileRow extends Readonly<Totals> {
  readonly name: string;
}

const TABLE_ROWS = 15;
const NAME_WIDTH = 88;

function describeStep(step: Step): string {
  if (step.kind === 'kernel') return `${step.label}: ${step.kernel} ${step.inputs.map(formatType).join(' ')}`;
  if (step.kind !== 'loop') return `${step.label}: ${step.kind}`;
  const { batch, rows, columns, instructions } = step.loop;
  const work = instructions.flatMap((each) => ('fn' in each ? [each.fn] : 'combine' in each ? [each.combine] : []));
  return `${step.label}: loop ${formatShape([...batch, ...rows, ...columns])} ${[...new Set(work)].join(' ') || 'copy'}`;
}

function rowsOf<Key>(totals: ReadonlyMap<Key, Totals>, nameOf: (key: Key) => string): ProfileRow[] {
  const rows = [...totals].map(([key, sums]) => ({ name: nameOf(key), ...sums }));
  return rows.sort((a, b) => b.milliseconds - a.milliseconds);
}

function formatTable(heading: string, rows: readonly ProfileRow[]): string {
  const total = rows.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  const line = (name: string, ...figures: string[]): string =>
    `${figures.map((figure) => figure.padStart(10)).join('')}  ${name.slice(0, NAME_WIDTH)}`;
  const lines = rows.slice(0, TABLE_ROWS).map(({ name, calls, milliseconds, bytes }) => {
    const share = `${((100 * milliseconds) / (total || 1)).toFixed(1)}%`;
    return line(name, milliseconds.toFixed(3), share, String(calls), (bytes / 2 ** 20).toFixed(2));
  });
  if (rows.length > TABLE_ROWS) lines.push(line(`and ${rows.length - TABLE_ROWS} more`, '', '', '', ''));
  return [line(heading, 'ms', 'share', 'calls', 'MiB out'), ...lines].join('\n');
}

/** Where the time and memory of some work went. Printing it gives tables. */
export class Profile<Result = unknown> {
  /** From start to end, tracing and compiling included. */
  readonly milliseconds: number;
  /** The most memory that the current device held at once. */
  readonly peakBytes: number = memory().peakBytes;
  /** Slowest first. A fused step of a traced function counts for one of its ops. */
  readonly ops: readonly ProfileRow[];
  /** Each kernel and fused loop, slowest first. */
  readonly steps: readonly ProfileRow[];

  /** @internal */
  constructor(
    readonly result: Result,
    private readonly recording: Recording,
  ) {
    this.milliseconds = recording.now();
    this.ops = rowsOf(recording.byOp, (name) => name);
    this.steps = rowsOf(recording.byStep, describeStep);
  }

  /** JSON that Perfetto and `chrome://tracing` open. */
  toChromeTrace(): string {
    const traceEvents = this.recording.events.map(({ start, duration, op, bytes, step }) => ({
      name: step === undefined ? op : describeStep(step),
      cat: step === undefined ? 'op' : 'step',
      ph: 'X',
      ts: start * 1000,
      dur: duration * 1000,
      pid: process.pid,
      tid: 0,
      args: { bytes },
    }));
    return JSON.stringify({ traceEvents, displayTimeUnit: 'ms' });
  }

  toString(): string {
    const summary = `${this.milliseconds.toFixed(3)} ms, at most ${(this.peakBytes / 2 ** 20).toFixed(2)} MiB live`;
    return [summary, formatTable('op', this.ops), formatTable('step', this.steps)].join('\n\n');
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}

/** Times every op and fused step until `body` ends, or its promise settles. Meanwhile all plans run on this thread. */
export function profile<Result>(body: () => Promise<Result>): Promise<Profile<Result>>;
export function profile<Result>(body: () => Result): Profile<Result>;
export function profile(body: () => unknown): Profile | Promise<Profile> {
  if (activeRecording() !== undefined) {
    const reason = 'one profile may be taken at a time, got a second. Wait for the first to end.';
    throw new TensorloomError('FailedPrecondition', reason, { op: 'profile' });
  }
  memory({ resetPeak: true });
  const recording = new Recording();
  const stop = (): void => setActiveRecording(undefined);
  setActiveRecording(recording);
  let outcome: unknown;
  try {
    outcome = body();
  } finally {
    if (!(outcome instanceof Promise)) stop();
  }
  if (!(outcome instanceof Promise)) return new Profile(outcome, recording);
  return outcome.finally(stop).then((result: unknown) => new Profile(result, recording));
}
