import {
  INDEX,
  REAL,
  Tensor,
  attr,
  checkOptions,
  constant,
  defineOp,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  toTensor,
  type AttrDef,
  type InputDef,
  type OpFunction,
  type TensorLike,
} from '@tensorloom/core';
import { dimsOf, productOf, vectorOf } from '../array/dimensions.ts';
import * as prim from '../base/primitives.ts';
import { withRank } from '../base/shapes.ts';

type BoundOp = OpFunction<
  Record<'sorted_inputs' | 'values', InputDef<false>>,
  { out_type: AttrDef<'int32' | 'int64', true> },
  ['output']
>;

function defineBound(name: string, side: 'left' | 'right'): BoundOp {
  return defineOp(name, {
    inputs: { sorted_inputs: input.tensor('T', REAL), values: input.tensor('T', REAL) },
    attrs: { out_type: attr.type(INDEX).or('int32') },
    infer({ sorted_inputs, values, out_type }) {
      const [[rows], [valueRows, count]] = [withRank(sorted_inputs, 2, 'sorted_inputs'), withRank(values, 2, 'values')];
      return { dtype: out_type, shape: [mergeDims(rows, valueRows, 'the numbers of rows'), count] };
    },
    expand: ({ sorted_inputs, values, out_type }) =>
      prim.cast(prim.call('searchSorted', [sorted_inputs, values], { side }), out_type),
  });
}

export const LowerBound = defineBound('LowerBound', 'left');
export const UpperBound = defineBound('UpperBound', 'right');

export interface SearchsortedOptions {
  /** Which side of equal elements a value goes. Left by default. */
  readonly side?: 'left' | 'right';
  /** int32 by default. */
  readonly outType?: 'int32' | 'int64';
}

function asMatrix(x: Tensor, leading: number): Tensor {
  const dims = dimsOf(x);
  return x.reshape(vectorOf([productOf(dims.slice(0, leading)), productOf(dims.slice(leading))]));
}

/** Where each value would go along the last axis of `sorted` to keep it in order. The other axes are a batch. */
export function searchsorted(sorted: TensorLike, values: TensorLike, options?: SearchsortedOptions): Tensor {
  const { side = 'left', outType } = checkOptions('searchsorted', options, ['side', 'outType']);
  if (!['left', 'right'].includes(side)) {
    throw invalidArgument(`'side' must be 'left' or 'right', got '${side}'.`, 'searchsorted');
  }
  const table = toTensor(sorted, values instanceof Tensor ? values.dtype : undefined);
  const sought = toTensor(values, table.dtype);
  const batch = table.shape.slice(0, -1);
  mergeShapes(batch, sought.shape.slice(0, batch.length), 'the batch dimensions');
  const [sorted_inputs, rows] = [table, sought].map((each) => asMatrix(each, batch.length));
  const places = (side === 'left' ? LowerBound : UpperBound)({ sorted_inputs, values: rows, out_type: outType });
  return places.reshape(vectorOf(dimsOf(sought)));
}

export const Bucketize = defineOp('Bucketize', {
  inputs: { input: input.tensor('T', ['int32', 'int64', 'float32', 'float64']) },
  attrs: { boundaries: attr.list(attr.float()) },
  infer({ input: x, boundaries }) {
    if (boundaries.some((boundary, i) => boundary < boundaries[i - 1])) {
      throw invalidArgument(`'boundaries' must be sorted, got [${boundaries.join(',')}].`);
    }
    return { dtype: 'int32', shape: x.staticShape };
  },
  expand({ input: x, boundaries }) {
    const dtype = x.dtype === 'float32' ? x.dtype : 'float64';
    return searchsorted(constant(boundaries, { dtype }), prim.cast(x, dtype), { side: 'right' });
  },
});
