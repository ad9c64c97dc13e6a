// Each value becomes one of 256 bins: 0 if it is missing, and otherwise 1 more than the number of edges below it.
import { constant, dispose, type Tensor } from '@tensorloom/core';
import { concat, gather, math, random, searchsorted, sort, where } from '@tensorloom/ops';
import type { Settings } from './options.ts';
import type { Feature } from './schema.ts';

/** Quantiles from so many rows are good to a small part of a bin. */
const MAX_SAMPLED_ROWS = 200_000;
/** Rows go through in blocks of about so many cells, so that what is made on the way stays in cache. */
const BLOCK_CELLS = 2 ** 20;

export interface Binning {
  /** `[features, maxBins - 1]`, filled up with infinities. */
  readonly edges: Tensor;
  /** How many bins each feature has, negated for a categorical one. */
  readonly widths: Int32Array;
}

function edgeBetween(below: number, above: number): number {
  const middle = Math.fround(below / 2 + above / 2);
  return middle < above ? middle : below;
}

/** Between all distinct values if there are few, and otherwise at quantiles. */
function edgesOf(sorted: Float32Array, maxBins: number): number[] {
  const present = sorted.subarray(0, sorted.findLastIndex((value) => !Number.isNaN(value)) + 1);
  const steps: number[] = [];
  for (let at = 1; at < present.length && steps.length < maxBins; at++)
    if (present[at] > present[at - 1]) steps.push(at);
  const quantiles = Array.from({ length: maxBins - 1 }, (_, index) =>
    Math.ceil(((index + 1) * present.length) / maxBins),
  );
  const cuts = steps.length < maxBins ? steps : quantiles;
  return [...new Set(cuts.map((at) => edgeBetween(present[at - 1], present[at])))];
}

export function learnBinning(matrix: Tensor, features: readonly Feature[], { maxBins, seed }: Settings): Binning {
  const [rows] = matrix.shape;
  const drawn = (): Tensor => random.statelessUniform([MAX_SAMPLED_ROWS], [seed, -1], { maxval: rows, dtype: 'int32' });
  using sample = rows > MAX_SAMPLED_ROWS ? gather(matrix, drawn()) : matrix.retain();
  using byFeature = sample.transpose();
  using sorted = sort(byFeature);
  const [values, [, count]] = [sorted.data('float32'), sorted.shape];
  const edges = new Float32Array(features.length * (maxBins - 1)).fill(Infinity);
  const widths = Int32Array.from(features, ({ categories }, index) => {
    const own =
      categories?.slice(1).map((_, code) => code + 0.5) ??
      edgesOf(values.subarray(index * count, (index + 1) * count), maxBins);
    edges.set(own, index * (maxBins - 1));
    return (own.length + 2) * (categories ? -1 : 1);
  });
  return { edges: constant(edges, { shape: [features.length, maxBins - 1] }), widths };
}

export function toBins(matrix: Tensor, edges: Tensor): Tensor {
  const byFeature = matrix.transpose();
  return where(math.isNan(byFeature), 0, searchsorted(edges, byFeature).add(1)).cast('uint8').transpose();
}

/** Applies an off-thread function to the rows of a matrix, a block at a time. */
export async function inBlocks(matrix: Tensor, apply: (block: Tensor) => Promise<Tensor>): Promise<Tensor> {
  const [rows, columns] = matrix.shape;
  const size = Math.ceil(BLOCK_CELLS / columns);
  if (rows <= size) return apply(matrix);
  const parts: Tensor[] = [];
  for (let first = 0; first < rows; first += size) {
    using block = matrix.slice([first, 0], [Math.min(size, rows - first), columns]);
    parts.push(await apply(block));
  }
  const whole = concat(parts, 0);
  dispose(parts);
  return whole;
}
