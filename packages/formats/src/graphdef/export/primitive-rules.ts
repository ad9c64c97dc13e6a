// The primitives in TensorFlow's ops. They are met only in expansions, so their shapes are concrete.
import {
  allAxes,
  bytesPerElement,
  constant,
  isComplex,
  sizeOf,
  type ConvolutionAttrs,
  type Op,
  type PlainDType,
  type PoolAttrs,
  type PrimitiveAttrs,
  type PrimitiveName,
  type Tensor,
  type WindowPlacement,
} from '@tensorloom/core';
import { concat, fill, gather, math, range, rawOps, slice, where, zeros } from '@tensorloom/ops';
import type { Rule } from './adjoint.ts';
import { assertAll, runOrigins, sortRows } from './op-rules.ts';
import { applyScalar } from './scalar-rules.ts';

type PrimitiveRule<Name extends PrimitiveName> = (
  inputs: readonly Tensor[],
  attrs: PrimitiveAttrs[Name],
) => Tensor | readonly Tensor[] | undefined;

const bitcast: PrimitiveRule<'bitcast'> = ([x], { dtype, shape }) => {
  if (x.dtype === dtype) return x.reshape(shape);
  if (x.dtype === 'bool' || dtype === 'bool') return undefined;
  const parts = bytesPerElement(dtype) / bytesPerElement(x.dtype as PlainDType);
  return rawOps.Bitcast({ input: parts > 1 ? x.reshape([-1, parts]) : x, type: dtype }).reshape(shape);
};

const stridedSlice: PrimitiveRule<'slice'> = ([x], { start, step, shape }) => {
  if (sizeOf(shape) === 0) return zeros(shape, { dtype: x.dtype });
  if (x.rank === 0) return x;
  const end = start.map((first, axis) => first + shape[axis] * step[axis]);
  // An end below 0 would count from the other side.
  const end_mask = end.reduce((mask, last, axis) => (last < 0 ? mask | (1 << axis) : mask), 0);
  return rawOps.StridedSlice({ input: x, begin: start, end, strides: step, end_mask });
};

const reduce: PrimitiveRule<'reduce'> = ([input], { combine, axes }) => {
  const [greatest, least] = input.dtype === 'bool' ? [rawOps.Any, rawOps.All] : [rawOps.Max, rawOps.Min];
  const op = { sum: rawOps.Sum, product: rawOps.Prod, max: greatest, min: least }[combine];
  return op({ input, reduction_indices: axes });
};

const pad: PrimitiveRule<'pad'> = ([x, filler], { before, after, interior }) => {
  if (interior.every((gap) => gap === 0)) {
    const paddings = before.map((amount, axis) => [amount, after[axis]]);
    return rawOps.PadV2({ input: x, paddings, constant_values: filler });
  }
  const end = x.shape.map((dim, axis) => before[axis] + dim + Math.max(dim - 1, 0) * interior[axis]);
  const shape = end.map((last, axis) => last + after[axis]);
  const strides = interior.map((gap) => gap + 1);
  const place = (dy: Tensor): Tensor => rawOps.StridedSliceGrad({ shape, begin: before, end, strides, dy });
  if (filler.knownValues()?.[0] === 0) return place(x);
  return where(place(fill(x.shape, 1)).greater(0), place(x), filler);
};

/** Makes each (batch, index) pair a row, which is what TensorFlow's scatters pick. */
const scatter: PrimitiveRule<'scatter'> = ([base, indices, updates], { combine, skipNegative }) => {
  const [batch, outer, extent, inner] = base.shape;
  if (base.size === 0 || updates.size === 0) return base;
  const swap = (x: Tensor): Tensor => rawOps.Transpose({ x, perm: [0, 2, 1, 3] });
  const [rows, changes] = [base, updates].map((each) => swap(each).reshape([-1, outer * inner]));
  const count = batch * extent;
  const starts = range(constant(batch, { dtype: indices.dtype })).multiply(extent);
  const moved = indices.add(starts.expandDims(1));
  // What is skipped goes to a spare row.
  const ids = (skipNegative ? where(indices.less(0), count, moved) : moved).reshape([-1]);
  const tensor = concat([rows, slice(rows, [0, 0], [1, -1])], 0);
  const { TensorScatterAdd, TensorScatterMax, TensorScatterMin, TensorScatterUpdate } = rawOps;
  const ops = { sum: TensorScatterAdd, max: TensorScatterMax, min: TensorScatterMin, replace: TensorScatterUpdate };
  const combined =
    combine === 'product'
      ? tensor.multiply(math.unsortedSegmentProd(changes, ids, count + 1))
      : ops[combine]({ tensor, indices: ids.expandDims(1), updates: changes });
  return swap(slice(combined, [0, 0], [count, -1]).reshape([batch, extent, outer, inner]));
};

const sparseMatmul: PrimitiveRule<'sparseMatmul'> = ([rows, columns, weights, dense], { height }) => {
  const swap = (x: Tensor): Tensor => rawOps.Transpose({ x, perm: [1, 0, 2] });
  const terms = gather(swap(dense), columns).multiply(weights.reshape([weights.size, 1, 1]));
  return swap(math.unsortedSegmentSum(terms, rows, height));
};

const scan: PrimitiveRule<'scan'> = ([x], { combine, reverse, exclusive }) => {
  if (combine === 'max' || combine === 'min') return undefined;
  const op = { sum: rawOps.Cumsum, product: rawOps.Cumprod, logSumExp: rawOps.CumulativeLogsumexp }[combine];
  return op({ x, axis: 1, reverse, exclusive });
};

interface Planar {
  readonly strides: number[];
  readonly padding: 'EXPLICIT';
  readonly explicit_paddings: number[];
}

/** Only TensorFlow's 2-D windows take any padding. */
function planar({ strides, padBefore, padAfter }: WindowPlacement): Planar | undefined {
  const amounts = allAxes(2).flatMap((axis) => [padBefore[axis], padAfter[axis]]);
  if (strides.length !== 2) return undefined;
  return { strides: [1, ...strides, 1], padding: 'EXPLICIT', explicit_paddings: [0, 0, ...amounts, 0, 0] };
}

function convolving(
  attrs: ConvolutionAttrs,
  call: (attrs: Planar & { dilations: number[] }) => Tensor,
): Tensor | undefined {
  const placement = planar(attrs);
  return placement && call({ ...placement, dilations: [1, ...attrs.dilations, 1] });
}

function pooling(attrs: PoolAttrs, call: (attrs: Planar & { ksize: number[] }) => Tensor): Tensor | undefined {
  const placement = planar(attrs);
  return placement && call({ ...placement, ksize: [1, ...attrs.window, 1] });
}

const fft: PrimitiveRule<'fft'> = ([x], { real, inverse, length }) => {
  const swap = (tensor: Tensor): Tensor => rawOps.Transpose({ x: tensor, perm: [0, 2, 1] });
  const [input, fft_length] = [swap(x), [length]];
  if (!real) return swap((inverse ? rawOps.IFFT : rawOps.FFT)({ input }));
  if (inverse) return swap(rawOps.IRFFT({ input, fft_length, Treal: x.dtype === 'complex64' ? 'float32' : 'float64' }));
  return swap(rawOps.RFFT({ input, fft_length, Tcomplex: x.dtype === 'float32' ? 'complex64' : 'complex128' }));
};

const structuredSolve: PrimitiveRule<'structuredSolve'> = (
  [given, rhs],
  { structure, unitDiagonal, perturbSingular },
) => {
  if (structure === 'tridiagonal') {
    return rawOps.TridiagonalSolve({ diagonals: given, rhs, perturb_singular: perturbSingular });
  }
  const diagonal = (): Tensor => fill(given.shape.slice(0, -1), constant(1, { dtype: given.dtype }));
  const matrix = unitDiagonal ? rawOps.MatrixSetDiag({ input: given, diagonal: diagonal() }) : given;
  return rawOps.MatrixTriangularSolve({ matrix, rhs, lower: structure === 'lower' });
};

const realPart = (x: Tensor): Tensor => (isComplex(x.dtype) ? x.real() : x);

/** For the others, TensorFlow has nothing that is sure to give the same result. */
const RULES: { readonly [Name in PrimitiveName]?: PrimitiveRule<Name> } = {
  apply: (operands, { fn, dtype }) => applyScalar(fn, operands, dtype),
  iota: (_, { dtype, size }) => range(constant(size, { dtype })),
  reshape: ([x], { shape }) => x.reshape(shape),
  bitcast,
  broadcast: ([x], { shape }) => x.broadcastTo(shape),
  transpose: ([x], { permutation }) => rawOps.Transpose({ x, perm: permutation }),
  slice: stridedSlice,
  reduce,
  matmul: ([x, y]) => rawOps.BatchMatMulV2({ x, y }),
  convolution: ([input, filter], attrs) => convolving(attrs, (rest) => rawOps.Conv2D({ input, filter, ...rest })),
  convolutionInputGradient: ([out_backprop, filter], attrs) =>
    convolving(attrs, (rest) =>
      rawOps.Conv2DBackpropInput({ input_sizes: attrs.inputShape, filter, out_backprop, ...rest }),
    ),
  convolutionFilterGradient: ([input, out_backprop], attrs) =>
    convolving(attrs, (rest) =>
      rawOps.Conv2DBackpropFilter({ input, filter_sizes: attrs.filterShape, out_backprop, ...rest }),
    ),
  maxPool: ([input], attrs) => pooling(attrs, (rest) => rawOps.MaxPool({ input, ...rest })),
  maxPoolGradient: ([input, grad], attrs) =>
    pooling(attrs, (rest) =>
      rawOps.MaxPoolGrad({ orig_input: input, orig_output: rawOps.MaxPool({ input, ...rest }), grad, ...rest }),
    ),
  pad,
  concat: (parts, { axis }) => concat(parts, axis),
  gather: ([source, indices]) => gather(source, indices, { axis: 2, batchDims: 1 }),
  gatherRuns: ([source, starts, advances, splits], { count }) =>
    gather(source, runOrigins(starts, advances, splits, constant(count, { dtype: 'int64' }))),
  nonzero: ([input]) => rawOps.Where({ input }),
  sparseMatmul,
  scatter,
  scan,
  argExtreme: ([input], { kind }) => (kind === 'max' ? rawOps.ArgMax : rawOps.ArgMin)({ input, dimension: 1 }),
  sort: ([rows], { descending, count }) => sortRows(rows, descending).map((each) => slice(each, [0, 0], [-1, count])),
  searchSorted: ([sorted_inputs, values], { side }) =>
    (side === 'left' ? rawOps.LowerBound : rawOps.UpperBound)({ sorted_inputs, values }),
  cholesky: ([input]) => rawOps.Cholesky({ input }),
  qr: ([input], { full }) => rawOps.Qr({ input, full_matrices: full }),
  svd([input], { vectors }) {
    const [values, ...bases] = rawOps.Svd({ input, compute_uv: vectors !== 'none', full_matrices: vectors === 'full' });
    return [realPart(values), ...(vectors === 'none' ? [] : bases)];
  },
  eigh([input], { vectors }) {
    const [values, basis] = rawOps.SelfAdjointEigV2({ input, compute_v: vectors });
    return [realPart(values), ...(vectors ? [basis] : [])];
  },
  structuredSolve,
  fft,
  check: ([condition], { message }) => assertAll(condition, message),
};

export function primitiveRule({ primitive }: Op): Rule | undefined {
  const rule = RULES[primitive as PrimitiveName] as PrimitiveRule<never> | undefined;
  if (rule === undefined) return undefined;
  return (inputs, attrs) => {
    const outputs = rule(inputs, attrs as never);
    return outputs && [outputs].flat();
  };
}
