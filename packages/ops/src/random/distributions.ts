// Turns Philox bits into samples, as TensorFlow does, so that a key and a counter give the same numbers.
import { allAxes, isHalf, sizeOf, type DType, type Shape, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';

/** Where in Philox's sequence a draw starts: uint32 tensors of shapes `[2]` and `[4]`. */
export interface Stream {
  readonly key: Tensor;
  readonly counter: Tensor;
  /** Uses only every `stride`th block of four words, from block `offset` on. */
  readonly stride?: number;
  readonly offset?: number;
}

/** One of `count` streams that together use each block of `stream` once. */
export function substream(stream: Stream, index: number, count: number): Stream {
  const { stride = 1, offset = 0 } = stream;
  return { ...stream, stride: stride * count, offset: offset + stride * index };
}

/** The dtype that samples are computed in. */
export function workingDType(dtype: DType): DType {
  return isHalf(dtype) ? 'float32' : dtype;
}

const FRACTION_BITS: Readonly<Partial<Record<DType, number>>> = { bfloat16: 7, float16: 10, float32: 23, float64: 52 };

function words({ key, counter, stride = 1, offset = 0 }: Stream, count: number): Tensor {
  return prim.call('philox', [key, counter], { count, stride, offset });
}

/** Pairs of words as uint64. */
function longWords(stream: Stream, count: number, order: 'lowFirst' | 'highFirst'): Tensor {
  const pairs = prim.call('bitcast', [words(stream, 2 * count)], { dtype: 'uint64', shape: [count] });
  if (order === 'lowFirst') return pairs;
  return prim.apply('or', prim.apply('leftShift', pairs, 32), prim.apply('rightShift', pairs, 32));
}

/** Floats in [0, 1), with every bit of the fraction random. */
export function uniformFloats(stream: Stream, shape: Shape, dtype: DType): Tensor {
  const bits = FRACTION_BITS[dtype] as number;
  const source = dtype === 'float64' ? longWords(stream, sizeOf(shape), 'highFirst') : words(stream, sizeOf(shape));
  const signed = prim.cast(source, dtype === 'float64' ? 'int64' : 'int32');
  const fraction = prim.cast(prim.apply('and', signed, 2 ** bits - 1), workingDType(dtype));
  return prim.reshape(prim.cast(fraction.multiply(2 ** -bits), dtype), shape);
}

/** Unsigned integers as wide as `dtype`, with every bit random. */
export function uniformBits(stream: Stream, shape: Shape, dtype: DType): Tensor {
  const count = sizeOf(shape);
  return prim.reshape(dtype.endsWith('64') ? longWords(stream, count, 'lowFirst') : words(stream, count), shape);
}

export function uniformIntegers(stream: Stream, shape: Shape, min: Tensor, max: Tensor): Tensor {
  prim.check(min.less(max), "'minval' must be less than 'maxval', got an empty range.");
  const bits = uniformBits(stream, shape, min.dtype);
  const span = prim.cast(max.subtract(min), bits.dtype);
  return prim.cast(prim.apply('truncateMod', bits, span), min.dtype).add(min);
}

/** Box and Muller's transform, which makes two normal samples of two uniform ones. */
export function boxMuller(first: Tensor, second: Tensor): [Tensor, Tensor] {
  const radius = first.maximum(1e-7).log().multiply(-2).sqrt();
  const angle = second.multiply(2 * Math.PI);
  return [angle.sin().multiply(radius), angle.cos().multiply(radius)];
}

/** The normal samples that `rows` runs of `width` uniform ones give, as a vector for each place in the run. */
function normalColumns(stream: Stream, rows: number, width: number, dtype: DType): Tensor[] {
  const uniform = uniformFloats(stream, [rows, width], workingDType(dtype));
  const column = (index: number): Tensor => prim.sliceAxis(uniform, 1, index, 1);
  return allAxes(width / 2).flatMap((pair) => boxMuller(column(2 * pair), column(2 * pair + 1)));
}

function interleave(columns: readonly Tensor[], shape: Shape, dtype: DType): Tensor {
  const samples = prim.concat(columns, 1);
  const wanted = prim.sliceAxis(prim.reshape(samples, [samples.size]), 0, 0, sizeOf(shape));
  return prim.reshape(prim.cast(wanted, dtype), shape);
}

export function normalFloats(stream: Stream, shape: Shape, dtype: DType): Tensor {
  return interleave(normalColumns(stream, Math.ceil(sizeOf(shape) / 2), 2, dtype), shape, dtype);
}

/** TensorFlow sets this many blocks aside for each sample that it draws by rejection. */
const BLOCKS_PER_SAMPLE = 64;

/**
 * Normal samples as TensorFlow truncates them: each group of them is the first that lie within two of
 * zero in a stretch of its own. A group runs out of the candidates made here about once in 5e9, and ends in a zero.
 */
export function truncatedNormalFloats(stream: Stream, shape: Shape, dtype: DType): Tensor {
  const [width, blocks] = dtype === 'float64' ? [2, 5] : [4, 3];
  const groups = Math.ceil(sizeOf(shape) / width);
  const candidates = allAxes(blocks).flatMap((block) =>
    normalColumns(substream(stream, block, width * BLOCKS_PER_SAMPLE), groups, width, dtype),
  );
  const pushIfInside = (queue: Tensor[], candidate: Tensor): Tensor[] => {
    const inside = candidate.abs().less(2);
    return queue.map((held, place) => prim.apply('select', inside, queue[place - 1] ?? candidate, held));
  };
  const empty = new Array<Tensor>(width).fill(prim.zero(workingDType(dtype)));
  return interleave(candidates.reduceRight(pushIfInside, empty), shape, dtype);
}
