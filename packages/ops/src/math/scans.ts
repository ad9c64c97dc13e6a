import {
  FLOAT,
  NUMERIC,
  attr,
  checkOptions,
  defineOp,
  input,
  normalizeAxis,
  type AttrDef,
  type DType,
  type InputDef,
  type OpFunction,
  type PrimitiveAttrs,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf } from '../base/shapes.ts';

type ScanOp = OpFunction<
  Record<'x' | 'axis', InputDef<false>>,
  Record<'exclusive' | 'reverse', AttrDef<boolean, true>>,
  ['out']
>;

function defineScan(name: string, dtypes: readonly DType[], combine: PrimitiveAttrs['scan']['combine']): ScanOp {
  return defineOp(name, {
    inputs: { x: input.tensor('T', dtypes), axis: input.value('Tidx') },
    attrs: { exclusive: attr.bool().or(false), reverse: attr.bool().or(false) },
    outputs: ['out'],
    infer({ x, axis }) {
      const given = knownScalar(axis, 'axis');
      if (x.staticShape !== null && given !== undefined) normalizeAxis(given, x.rank);
      return x.type;
    },
    expand: ({ x, axis, exclusive, reverse }) =>
      prim.scan(x, combine, normalizeAxis(scalarOf(axis), x.rank), { exclusive, reverse }),
  });
}

export interface ScanOptions {
  /** 0 by default. */
  readonly axis?: TensorLike;
  /** Leave each element out of its own total. */
  readonly exclusive?: boolean;
  /** Start from the end. */
  readonly reverse?: boolean;
}

function scanFunction(name: string, op: ScanOp): (x: TensorLike, options?: ScanOptions) => Tensor {
  return (x, options) => {
    const { axis = 0, exclusive, reverse } = checkOptions(name, options, ['axis', 'exclusive', 'reverse']);
    return op({ x, axis, exclusive, reverse });
  };
}

export const Cumsum = defineScan('Cumsum', NUMERIC, 'sum');
/** Running sums along an axis. */
export const cumsum = scanFunction('cumsum', Cumsum);

export const Cumprod = defineScan('Cumprod', NUMERIC, 'product');
/** Running products along an axis. */
export const cumprod = scanFunction('cumprod', Cumprod);

export const CumulativeLogsumexp = defineScan('CumulativeLogsumexp', FLOAT, 'logSumExp');
/** `log(cumsum(exp(x)))`, without overflow. */
export const cumulativeLogsumexp = scanFunction('cumulativeLogsumexp', CumulativeLogsumexp);
