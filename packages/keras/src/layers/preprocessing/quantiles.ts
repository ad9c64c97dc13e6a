// The quantiles of a stream of numbers in bounded memory. Those of one batch are the ones that Keras finds.

/** Each merge shifts a summary a little, so batches are pooled up to this many values, and merged finely. */
const POOL_SIZE = 2 ** 20;
const REFINEMENT = 100;

/** A value that stands for so many of the stream's. A summary is a list of them in order. */
interface Point {
  readonly value: number;
  readonly weight: number;
}

/** Evenly spaced values of a batch, about `1 / epsilon` of them. */
function summarize(values: Float32Array, epsilon: number): Point[] {
  const sorted = values.toSorted();
  const weight = Math.max(sorted.length / (1 / epsilon), 1);
  const points: Point[] = [];
  for (let index = Math.floor(weight - 1); index < sorted.length; index += Math.floor(weight)) {
    points.push({ value: sorted[index], weight });
  }
  return points;
}

/** At most `count` points of equal weight, each `step` of the total. */
function compress(points: readonly Point[], step: number, count = Math.ceil(1 / step)): readonly Point[] {
  if (points.length * step < 1) return points;
  let total = 0;
  const reached = points.map(({ weight }) => (total += weight));
  let [upper, before] = [0, 0];
  return Array.from({ length: count }, (_, index) => {
    const wanted = Math.min(Math.max((index + 1) * step * total, reached[0]), total);
    while (reached[upper] < wanted) upper++;
    const lower = Math.max(upper - 1, 0);
    const shortfall = (reached[upper] - wanted) / points[upper].weight;
    const value = points[upper].value - shortfall * (points[upper].value - points[lower].value);
    const weight = wanted - before;
    before = wanted;
    return { value: Math.fround(value), weight };
  });
}

export class Quantiles {
  private summary: readonly Point[] = [];
  private pool: Float32Array[] = [];
  private pooled = 0;

  /** `epsilon` is the part of the values by which a quantile may be off. */
  constructor(private readonly epsilon: number) {}

  add(values: Float32Array): void {
    if (this.pooled >= POOL_SIZE) this.drain(this.epsilon / REFINEMENT);
    this.pool.push(values.slice());
    this.pooled += values.length;
  }

  /** The values that cut all that was added into `count` equal parts. There are fewer if the values are too few. */
  boundaries(count: number): number[] {
    this.drain(this.epsilon);
    const tops = compress(this.summary, 1 / count, count);
    return tops.slice(0, -1).map(({ value }) => value);
  }

  private drain(epsilon: number): void {
    const values = new Float32Array(this.pooled);
    for (const batch of this.pool) values.set(batch, (this.pooled -= batch.length));
    const points = [...summarize(values, epsilon), ...this.summary].sort((a, b) => a.value - b.value);
    [this.summary, this.pool] = [compress(points, epsilon), []];
  }
}
