// A summary of a stream of numbers in bounded memory, made as Keras makes it so that the quantiles agree.

/** A value that stands for so many of the stream's. A summary is a list of them in order. */
export interface Point {
  readonly value: number;
  readonly weight: number;
}

/** Evenly spaced values of a batch, about `1 / epsilon` of them. */
export function summarize(values: Float32Array, epsilon: number): Point[] {
  const sorted = values.toSorted();
  const weight = Math.max(sorted.length / (1 / epsilon), 1);
  const points: Point[] = [];
  for (let index = Math.floor(weight - 1); index < sorted.length; index += Math.floor(weight)) {
    points.push({ value: sorted[index], weight });
  }
  return points;
}

/** At most `count` points of equal weight, each `step` of the total. */
export function compress(points: readonly Point[], step: number, count = Math.ceil(1 / step)): readonly Point[] {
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

export function merge(first: readonly Point[], second: readonly Point[], epsilon: number): readonly Point[] {
  return compress(
    [...first, ...second].sort((a, b) => a.value - b.value),
    epsilon,
  );
}
