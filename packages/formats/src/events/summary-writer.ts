// An event file is a TFRecord file of `Event` messages, which TensorBoard follows as it grows.
import { hostname } from 'node:os';
import { COUNT, checked, formatShape, gfile, invalidArgument, toTensor } from '@tensorloom/core';
import type { FilePath, TensorLike } from '@tensorloom/core';
import { Schema } from '../proto/message.ts';
import { encodeRecords } from '../records/tfrecord.ts';

const EVENT = new Schema(
  () => `
  message Event { double wall_time = 1; int64 step = 2; string file_version = 3; Summary summary = 5; }
  message Summary { repeated Value value = 1; }
  message Value { string tag = 1; oneof value { float simple_value = 2; Histogram histo = 5; } }
  message Histogram {
    double min = 1; double max = 2; double num = 3; double sum = 4; double sum_squares = 5;
    repeated double bucket_limit = 6; repeated double bucket = 7;
  }`,
).message('Event');

const BUCKETS = 30;

/** Of the finite values. */
function histogramOf(all: Float64Array): object {
  const values = all.filter(Number.isFinite);
  let [min, max, sum, squares] = [values[0] ?? 0, values[0] ?? 0, 0, 0];
  for (const value of values) {
    min = Math.min(min, value);
    max = Math.max(max, value);
    sum += value;
    squares += value * value;
  }
  const width = (max - min) / BUCKETS;
  const bucket = new Array<number>(width > 0 ? BUCKETS : 1).fill(0);
  for (const value of values) bucket[width > 0 ? Math.min(Math.floor((value - min) / width), BUCKETS - 1) : 0]++;
  const limits = bucket.map((_, index) => min + width * (index + 1));
  return { min, max, num: values.length, sum, sum_squares: squares, bucket_limit: limits, bucket };
}

function encodeEvent(fields: object): Uint8Array {
  return EVENT.write({ wall_time: Date.now() / 1000, ...fields }, 'binary');
}

/** Writes figures for TensorBoard into a new file in a folder. It holds no file open, and so needs no closing. */
export class SummaryWriter {
  private readonly path: string;
  private pending: Uint8Array[] = [];
  private started = false;
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly logDir: FilePath) {
    const unique = `${Math.floor(Date.now() / 1000)}.${hostname()}.${crypto.randomUUID().slice(0, 8)}`;
    this.path = gfile.join(logDir, `events.out.tfevents.${unique}.v2`);
  }

  scalar(tag: string, value: TensorLike, step: number): void {
    const tensor = toTensor(value);
    if (tensor.size !== 1) {
      throw invalidArgument(`the value must be one number, got shape ${formatShape(tensor.shape)}.`, 'summary.scalar');
    }
    this.add({ tag, simple_value: Number(tensor.item()) }, step);
  }

  histogram(tag: string, values: TensorLike, step: number): void {
    using wide = toTensor(values).cast('float64');
    this.add({ tag, histo: histogramOf(wide.data('float64')) }, step);
  }

  /** Resolves once all that was given is in the file. Writing starts by itself, but only this reports a failure. */
  flush(): Promise<void> {
    this.written = this.written.then(() => this.writePending());
    return this.written;
  }

  private add(value: object, step: number): void {
    checked('summary', 'the step', step, COUNT);
    const isFirst = this.pending.push(encodeEvent({ step, summary: { value: [value] } })) === 1;
    if (isFirst) this.flush().catch(() => undefined);
  }

  private async writePending(): Promise<void> {
    const events = this.pending;
    if (events.length === 0) return;
    this.pending = [];
    if (!this.started) {
      await gfile.makedirs(this.logDir);
      events.unshift(encodeEvent({ file_version: 'brain.Event:2' }));
      this.started = true;
    }
    await using file = await gfile.create(this.path, { append: true });
    for await (const bytes of encodeRecords(events)) await file.append(bytes);
  }
}
