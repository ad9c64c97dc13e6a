import { isComplex, type Tensor } from '@tensorloom/core';
import { math, onesLike, range, rank, rawOps, shape, size, where, zerosLike } from '@tensorloom/ops';
import { defineAdjoint, fromStart, unbroadcast } from './adjoint.ts';

const conjugate = (x: Tensor): Tensor => (isComplex(x.dtype) ? x.conj() : x);

defineAdjoint(rawOps.MatMul, ({ a: left, b: right, transpose_a, transpose_b }, dy) => {
  const product = (a: Tensor, b: Tensor, flipA: boolean, flipB: boolean): Tensor =>
    rawOps.MatMul({ a, b, transpose_a: flipA, transpose_b: flipB });
  const [a, b] = [left, right].map(conjugate);
  return {
    a: () => (transpose_a ? product(b, dy, transpose_b, true) : product(dy, b, false, !transpose_b)),
    b: () => (transpose_b ? product(dy, a, true, transpose_a) : product(a, dy, !transpose_a, false)),
  };
});

for (const op of [rawOps.BatchMatMul, rawOps.BatchMatMulV2]) {
  defineAdjoint(op, ({ x, y, adj_x, adj_y }, dy) => {
    const product = (left: Tensor, right: Tensor, flipLeft: boolean, flipRight: boolean): Tensor =>
      rawOps.BatchMatMulV2({ x: left, y: right, adj_x: flipLeft, adj_y: flipRight });
    return {
      x: () => unbroadcast(adj_x ? product(y, dy, adj_y, true) : product(dy, y, false, !adj_y), x),
      y: () => unbroadcast(adj_y ? product(dy, x, true, adj_x) : product(x, dy, !adj_x, false), y),
    };
  });
}

defineAdjoint(rawOps.Einsum, ({ inputs, equation }, dy) => {
  const [left, output] = equation.split('->') as [string, string?];
  const terms = left.split(',');
  // With an ellipsis anywhere but first, a broadcast would add axes in the middle.
  const isSimple = (term: string, index: number): boolean => {
    const letters = [...term.replace(/^\.\.\./, '')];
    const elsewhere = `${output}${terms[1 - index] ?? ''}`;
    return letters.every(
      (letter, at) => letter !== '.' && letters.indexOf(letter) === at && elsewhere.includes(letter),
    );
  };
  if (output === undefined || !terms.every(isSimple)) return undefined;
  const gradientOf = (input: Tensor, index: number): Tensor => {
    const result = output.includes('...') && !terms[index].includes('...') ? `...${terms[index]}` : terms[index];
    const operands = [dy, ...inputs.toSpliced(index, 1).map(conjugate)];
    const spelled = `${[output, ...terms.toSpliced(index, 1)].join(',')}->${result}`;
    return unbroadcast(rawOps.Einsum({ inputs: operands, equation: spelled }), input);
  };
  return { inputs: () => inputs.map(gradientOf) };
});

/** Gives a reduction's result its reduced axes back, with extent 1. */
function withKeptAxes(reduced: Tensor, input: Tensor, axes: Tensor): Tensor {
  const named = fromStart(axes, rank(input)).reshape([-1, 1]);
  const isReduced = range(rank(input)).equal(named).reduceAny({ axis: 0 });
  return reduced.reshape(where(isReduced, 1, shape(input)));
}

function spread(dy: Tensor, input: Tensor, axes: Tensor): Tensor {
  return withKeptAxes(dy, input, axes).broadcastTo(shape(input));
}

defineAdjoint(rawOps.Sum, ({ input, reduction_indices: axes }, dy) => ({ input: () => spread(dy, input, axes) }));

defineAdjoint(rawOps.Mean, ({ input, reduction_indices: axes }, dy) => ({
  input() {
    const wide = { outType: 'int64' } as const;
    const count = size(input, wide).floordiv(size(dy, wide).maximum(1));
    return spread(dy.divide(count.cast(dy.dtype)), input, axes);
  },
}));

// Elements that tie share the gradient.
for (const op of [rawOps.Max, rawOps.Min]) {
  defineAdjoint(op, ({ input, reduction_indices: axis }, dy) => ({
    input() {
      const winners = input.equal(op({ input, reduction_indices: axis, keep_dims: true })).cast(dy.dtype);
      return winners.multiply(withKeptAxes(dy, input, axis).divide(winners.reduceSum({ axis, keepdims: true })));
    },
  }));
}

defineAdjoint(rawOps.Prod, ({ input, reduction_indices: axis }, dy) => ({
  input() {
    // The product of the others, found without dividing by zero.
    const isZero = input.equal(0);
    const nonzero = where(isZero, onesLike(input), input);
    const ownZeros = isZero.cast('int32');
    const otherZeros = ownZeros.reduceSum({ axis, keepdims: true }).subtract(ownZeros);
    const others = where(otherZeros.greater(0), 0, nonzero.reduceProd({ axis, keepdims: true }).divide(nonzero));
    return withKeptAxes(dy, input, axis).multiply(conjugate(others));
  },
}));

defineAdjoint(rawOps.EuclideanNorm, ({ input, reduction_indices }, dy) => ({
  input() {
    const norm = rawOps.EuclideanNorm({ input, reduction_indices, keep_dims: true });
    return input.multiply(withKeptAxes(dy, input, reduction_indices).divide(norm));
  },
}));

defineAdjoint(rawOps.Cumsum, (args, dy) => ({ x: () => rawOps.Cumsum({ ...args, x: dy, reverse: !args.reverse }) }));
defineAdjoint(rawOps.L2Loss, ({ t }, dy) => ({ t: () => math.multiply(t, dy) }));
defineAdjoint(rawOps.Sign, (_, dy) => (isComplex(dy.dtype) ? undefined : { x: () => zerosLike(dy) }));
defineAdjoint(rawOps.Reciprocal, ({ x }, dy) => ({ x: () => rawOps.ReciprocalGrad({ y: x.reciprocal(), dy }) }));
defineAdjoint(rawOps.SegmentSum, ({ segment_ids }, dy) => ({ data: () => dy.gather(segment_ids) }));
defineAdjoint(rawOps.MatrixBandPart, (args, dy) => ({ input: () => rawOps.MatrixBandPart({ ...args, input: dy }) }));
