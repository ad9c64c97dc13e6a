import {
  NUMERIC,
  PLAIN,
  REAL,
  attr,
  bytesPerElement,
  compatibleDims,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  isComplex,
  isHalf,
  isInteger,
  realDType,
  toTensor,
  type DType,
  type PartialShape,
  type PlainDType,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { finiteRange } from '../base/limits.ts';
import * as prim from '../base/primitives.ts';
import { identity } from './shape.ts';

const FRACTION_BITS: Partial<Record<DType, number>> = { float16: 10, bfloat16: 7, float32: 23, float64: 52 };

/** Zeroes the bits of each fraction that `dtype` has no room for, so that casting to it has nothing to round. */
function truncated(x: Tensor, dtype: DType): Tensor {
  if (isComplex(x.dtype)) return prim.apply('complex', truncated(x.real(), dtype), truncated(x.imag(), dtype));
  const excess = (FRACTION_BITS[x.dtype] ?? 0) - (FRACTION_BITS[realDType(dtype)] ?? Infinity);
  if (excess <= 0) return x;
  const word = `int${8 * bytesPerElement(x.dtype as PlainDType)}` as DType;
  return prim.apply('select', x.isNan(), x, bitcast(prim.apply('and', bitcast(x, word), -(2 ** excess)), x.dtype));
}

export const Cast = defineOp('Cast', {
  inputs: { x: input.tensor('SrcT', PLAIN) },
  attrs: { DstT: attr.type(PLAIN), Truncate: attr.bool().or(false) },
  outputs: ['y'],
  scalar: 'cast',
  scalarUnless: 'Truncate',
  infer: ({ x, DstT }) => ({ dtype: DstT, shape: x.staticShape }),
  knownValues: ({ x, DstT }) => {
    const values = isInteger(x.dtype) && (DstT === 'int32' || DstT === 'int64') ? x.knownValues() : undefined;
    return values?.map((value) => (value !== null && Math.abs(value) < 2 ** 31 ? value : null));
  },
  expand: ({ x, DstT, Truncate }) =>
    prim.call('apply', [Truncate ? truncated(x, DstT) : x], { fn: 'cast', dtype: DstT }),
});

/** Converts to another dtype. Floats become integers by rounding toward zero. */
export function cast(x: TensorLike, dtype: DType): Tensor {
  // Plain numbers are doubles, and must not pass through float32 on their way.
  const tensor = toTensor(x, typeof [x].flat(Infinity as 1)[0] === 'number' ? 'float64' : undefined);
  return tensor.dtype === dtype ? identity(tensor) : Cast({ x: tensor, DstT: dtype as PlainDType });
}

/** As `cast`, with a value that the new dtype cannot hold replaced by the nearest that it can. */
export function saturateCast(x: TensorLike, dtype: DType): Tensor {
  const tensor = toTensor(x);
  const bounded = [tensor.dtype, dtype].every((each) => (REAL as readonly DType[]).includes(each));
  // A cast from floats to integers saturates by itself.
  if (!bounded || (isInteger(dtype) && !isInteger(tensor.dtype))) return cast(tensor, dtype);
  const [[least, most], [ownLeast, ownMost]] = [finiteRange(dtype), finiteRange(tensor.dtype)];
  const wide = isHalf(tensor.dtype) ? cast(tensor, 'float32') : tensor;
  const raised = least > ownLeast ? wide.maximum(least) : wide;
  return cast(most < ownMost ? raised.minimum(most) : raised, dtype);
}

function bitcastShape({ dtype, staticShape: dims }: Tensor, target: PlainDType): PartialShape {
  const ratio = bytesPerElement(target) / bytesPerElement(dtype as PlainDType);
  if (dims === null || ratio === 1) return dims;
  if (ratio < 1) return [...dims, 1 / ratio];
  if (compatibleDims(dims.at(-1) ?? 0, ratio)) return dims.slice(0, -1);
  throw invalidArgument(`the last axis must hold the ${ratio} ${dtype} of one ${target}, got ${formatShape(dims)}.`);
}

export const Bitcast = defineOp('Bitcast', {
  inputs: { input: input.tensor('T', NUMERIC) },
  attrs: { type: attr.type(NUMERIC) },
  infer: ({ input: x, type }) => ({ dtype: type, shape: bitcastShape(x, type) }),
  expand: ({ input: x, type }) => prim.call('bitcast', [x], { dtype: type, shape: bitcastShape(x, type) as Shape }),
  host: ({ input: x, type }) => x.share(bitcastShape(x, type) as Shape, type),
});

/** The same bytes as another dtype. A narrower dtype adds a last axis, and a wider one consumes it. */
export function bitcast(x: TensorLike, dtype: DType): Tensor {
  return Bitcast({ input: x, type: dtype as (typeof NUMERIC)[number] });
}
