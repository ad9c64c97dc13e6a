// The sum of two sparse tensors: each entry of the second is added to its match in the first, or else put between them.
import {
  NUMERIC,
  REAL,
  UNKNOWN_DIM,
  constant,
  defineOp,
  input,
  mergeDims,
  mergeShapes,
  sizeOf,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { stopGradient } from '../array/shape.ts';
import * as prim from '../base/primitives.ts';
import { numbersOf, scalarOf, shapeFrom, shaped, withRank } from '../base/shapes.ts';
import {
  checkParts,
  column,
  inversePermutation,
  positions,
  rowMajorOrder,
  runNumbers,
  startsRun,
} from './coordinates.ts';
import { SparseReorder } from './structure.ts';

const [int64, dims, numbers] = [input.tensor('int64'), input.value('int64'), input.tensor('T', NUMERIC)];

/** A number for each entry of two tensors, which compare as their places do in row-major order. */
function keysOf(a: Tensor, b: Tensor, shape: Shape): Tensor[] {
  if (sizeOf(shape) <= Number.MAX_SAFE_INTEGER) return [positions(a, shape), positions(b, shape)];
  const all = prim.concat([a, b], 0);
  const order = rowMajorOrder(all, shape);
  const ranks = prim.gather(runNumbers(startsRun(prim.gather(all, order))), inversePermutation(order));
  return [prim.sliceAxis(ranks, 0, 0, a.shape[0]), prim.sliceAxis(ranks, 0, a.shape[0], b.shape[0])];
}

function isAscending(keys: Tensor): Tensor {
  if (keys.size < 2) return constant(true);
  const [earlier, later] = [0, 1].map((start) => prim.sliceAxis(keys, 0, start, keys.size - 1));
  return earlier.lessEqual(later).reduceAll();
}

/** For each entry of `b`: its place among those of `a`, and whether that holds another. Both must be `ordered`. */
const matchEntries = defineOp('_MatchEntries', {
  inputs: { a: int64, b: int64, shape: dims },
  outputs: ['places', 'unmatched', 'ordered'],
  infer: ({ b }) => [
    { dtype: 'int32', shape: [b.shape[0]] },
    { dtype: 'bool', shape: [b.shape[0]] },
    { dtype: 'bool', shape: [] },
  ],
  expand({ a, b, shape }) {
    const [first, second] = keysOf(a, b, numbersOf(shape));
    const rows = [first, second].map((keys) => prim.reshape(keys, [1, keys.size]));
    const places = prim.reshape(prim.call('searchSorted', rows, { side: 'left' }), second.shape);
    const unmatched =
      first.size === 0
        ? prim.full(second.shape, true, 'bool')
        : prim.gather(first, places.minimum(first.size - 1)).notEqual(second);
    return [places, unmatched, isAscending(first).logicalAnd(isAscending(second))];
  },
});

/** Puts the rows of `b` that `picks` names among those of `a`, each before the row at its place. */
const insertRows = defineOp('_InsertRows', {
  inputs: { a: input.tensor('T'), b: input.tensor('T'), picks: int64, places: input.tensor('int32') },
  infer: ({ a, picks }) => shaped(a, a.shape.with(0, a.shape[0] + picks.size)),
  expand({ a, b, picks, places }) {
    const [count, steps] = [a.shape[0] + picks.size, prim.iota([picks.size])];
    const targets = prim.gather(places, picks).add(steps);
    const isOld = prim.scatter(prim.full([count], 1, 'int32'), targets, prim.zeros(steps.shape, 'int32'), 'replace');
    const olds = prim.scan(isOld, 'sum', 0, { exclusive: true });
    const origins = prim.scatter(olds, targets, prim.cast(picks, 'int32').add(a.shape[0]), 'replace');
    return prim.gather(prim.concat([a, b], 0), origins);
  },
});

interface Entries {
  readonly indices: Tensor;
  readonly values: Tensor;
}

function reordered({ indices, values }: Entries, shape: Tensor): Entries {
  const sorted = SparseReorder({ input_indices: indices, input_values: values, input_shape: shape });
  return { indices: sorted[0], values: sorted[1] };
}

function sumOf(a: Entries, b: Entries, shape: Tensor, threshold: Tensor): Entries {
  const [places, unmatched, ordered] = matchEntries({ a: a.indices, b: b.indices, shape });
  if (!ordered.concrete('SparseAdd').item()) return sumOf(reordered(a, shape), reordered(b, shape), shape, threshold);
  const [targets, picks] = [where(unmatched, -1, places), where(unmatched).reshape([-1])];
  const addAtMatches = (base: Tensor, terms: Tensor): Tensor =>
    prim.scatter(base, targets, terms, 'sum', { skipNegative: true });
  const merge = (ofA: Tensor, ofB: Tensor): Tensor =>
    picks.size === 0 ? ofA : insertRows({ a: ofA, b: ofB, picks, places });
  const [indices, values] = [merge(a.indices, b.indices), merge(addAtMatches(a.values, b.values), b.values)];
  if (!(scalarOf(threshold) > 0)) return { indices, values };

  // Only a sum of two entries is held to the threshold.
  const [noneOfA, noneOfB] = [a, b].map((each) => prim.zeros(each.values.shape, 'bool'));
  const isSum = merge(addAtMatches(noneOfA, unmatched.logicalNot()), noneOfB);
  const magnitudes = stopGradient(values).abs();
  const vanishes = isSum.logicalAnd(magnitudes.less(prim.cast(threshold, magnitudes.dtype)));
  const kept = column(where(vanishes.logicalNot()), 0);
  return { indices: prim.gather(indices, kept), values: prim.gather(values, kept) };
}

export const SparseAdd = defineOp('SparseAdd', {
  inputs: {
    ...{ a_indices: int64, a_values: numbers, a_shape: dims },
    ...{ b_indices: int64, b_values: numbers, b_shape: dims },
    thresh: input.tensor('Treal', REAL),
  },
  outputs: ['sum_indices', 'sum_values', 'sum_shape'],
  infer({ a_indices, a_values, a_shape, b_indices, b_values, b_shape, thresh }) {
    const rank = mergeDims(
      checkParts(a_indices, a_values, a_shape)[1],
      checkParts(b_indices, b_values, b_shape)[1],
      'the ranks',
    );
    mergeShapes(shapeFrom(a_shape, 'a_shape'), shapeFrom(b_shape, 'b_shape'));
    withRank(thresh, 0, 'thresh');
    return [shaped(a_indices, [UNKNOWN_DIM, rank]), shaped(a_values, [UNKNOWN_DIM]), shaped(a_shape, [rank])];
  },
  expand({ a_indices, a_values, a_shape, b_indices, b_values, thresh }) {
    const [a, b] = [
      { indices: a_indices, values: a_values },
      { indices: b_indices, values: b_values },
    ];
    const { indices, values } = sumOf(a, b, a_shape, thresh);
    return [indices, values, a_shape];
  },
});
