import {
  INDEX,
  REAL,
  UNKNOWN_DIM,
  attr,
  attributeTo,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  normalizeAxis,
  primitive,
  sizeOf,
  type PartialShape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';

const POSITIONS = ['int16', 'int32', 'int64'] as const;

/** The first `count` values along the last axis once it is sorted, and where they came from. */
function sortedPrefix(x: Tensor, count: number, descending: boolean): Tensor[] {
  const rows = prim.reshape(x, [sizeOf(x.shape.slice(0, -1)), x.shape[x.rank - 1]]);
  return primitive('sort', [rows], { descending, count }).map((part) => prim.reshape(part, x.shape.with(-1, count)));
}

/** The input's shape, having checked that its last axis is `spare` longer than the given number, or more. */
function rankedShape(x: Tensor, number: number | undefined, name: string, spare: number): PartialShape {
  const dims = withRankAtLeast(x, 1, 'input');
  const extent = dims?.at(-1) ?? UNKNOWN_DIM;
  const most = extent === UNKNOWN_DIM ? Infinity : extent - spare;
  if (number === undefined || (number >= 0 && number <= most)) return dims;
  throw invalidArgument(`'${name}' must be in [0, ${most}] for this last axis, got ${number}.`);
}

export const TopKV2 = defineOp('TopKV2', {
  inputs: { input: input.tensor('T', REAL), k: input.value('Tk', POSITIONS) },
  attrs: { sorted: attr.bool().or(true), index_type: attr.type(POSITIONS).or('int32') },
  outputs: ['values', 'indices'],
  infer({ input: x, k, index_type }) {
    const count = knownScalar(k, 'k');
    const shape = rankedShape(x, count, 'k', 0)?.with(-1, count ?? UNKNOWN_DIM) ?? null;
    if (index_type === 'int16' && (x.staticShape?.at(-1) ?? 0) > 2 ** 15) {
      throw invalidArgument(`int16 indices reach 32768 elements, got ${x.shape.at(-1)}. Ask for int32.`);
    }
    return [shaped(x, shape), { dtype: index_type, shape }];
  },
  expand({ input: x, k, index_type }) {
    const [values, indices] = sortedPrefix(x, scalarOf(k), true);
    return [values, prim.cast(indices, index_type)];
  },
});

export interface TopKOptions {
  /** Whether the order matters. The results are sorted either way. */
  readonly sorted?: boolean;
  /** int32 by default. */
  readonly indexType?: (typeof POSITIONS)[number];
}

/** The `k` greatest values along the last axis, greatest first, and their indices. Ties go to the lower index. */
export function topK(x: TensorLike, k: TensorLike = 1, options?: TopKOptions): { values: Tensor; indices: Tensor } {
  const { sorted, indexType } = checkOptions('topK', options, ['sorted', 'indexType']);
  const [values, indices] = TopKV2({ input: x, k, sorted, index_type: indexType });
  return { values, indices };
}

export const NthElement = defineOp('NthElement', {
  inputs: { input: input.tensor('T', REAL), n: input.value('int32') },
  attrs: { reverse: attr.bool().or(false) },
  outputs: ['values'],
  infer: ({ input: x, n }) => shaped(x, rankedShape(x, knownScalar(n, 'n'), 'n', 1)?.slice(0, -1) ?? null),
  expand({ input: x, n, reverse }) {
    const [values] = sortedPrefix(x, scalarOf(n) + 1, reverse);
    return prim.reshape(prim.sliceAxis(values, x.rank - 1, scalarOf(n), 1), x.shape.slice(0, -1));
  },
});

const sortOp = defineOp('_Sort', {
  inputs: { input: input.tensor('T', REAL) },
  attrs: { axis: attr.int(), direction: attr.oneOf('ASCENDING', 'DESCENDING'), positions: attr.bool() },
  infer({ input: x, axis, positions }) {
    if (x.staticShape !== null) normalizeAxis(axis, x.rank);
    return { dtype: positions ? 'int32' : x.dtype, shape: x.staticShape };
  },
  expand({ input: x, axis: given, direction, positions }) {
    const [axis, last] = [normalizeAxis(given, x.rank), x.rank - 1];
    const [values, indices] = sortedPrefix(prim.moveAxis(x, axis, last), x.shape[axis], direction === 'DESCENDING');
    return prim.moveAxis(positions ? indices : values, last, axis);
  },
});

export interface SortOptions {
  /** The last by default. */
  readonly axis?: number;
  /** ASCENDING by default. */
  readonly direction?: 'ASCENDING' | 'DESCENDING';
  /** Whether equal values must keep their order. They do either way. */
  readonly stable?: boolean;
}

function sortFunction(name: string, positions: boolean): (x: TensorLike, options?: SortOptions) => Tensor {
  return (x, options) => {
    const { axis = -1, direction = 'ASCENDING' } = checkOptions(name, options, ['axis', 'direction', 'stable']);
    try {
      return sortOp({ input: x, axis, direction, positions });
    } catch (error) {
      throw attributeTo(name, error);
    }
  };
}

/** Sorts along an axis. NaN counts as the greatest value. */
export const sort = sortFunction('sort', false);
/** The int32 indices that would sort an axis. */
export const argsort = sortFunction('argsort', true);

export const InvertPermutation = defineOp('InvertPermutation', {
  inputs: { x: input.tensor('T', INDEX) },
  outputs: ['y'],
  infer: ({ x }) => shaped(x, withRank(x, 1, 'x')),
  expand({ x }) {
    const positions = prim.iota(x.shape, 0, x.dtype as 'int32' | 'int64');
    const inverse = prim.scatter(prim.full(x.shape, -1, x.dtype), x, positions, 'replace');
    prim.check(inverse.greaterEqual(0), 'a permutation must hold each index once, got one twice.');
    return inverse;
  },
});

/** The permutation `y` for which `y[x[i]] = i`. */
export function invertPermutation(x: TensorLike): Tensor {
  return InvertPermutation({ x });
}
