import {
  allAxes,
  sizeOf,
  type PrimitiveAttrs,
  type PrimitiveName,
  type Reduction,
  type ScalarFunction,
  type Tensor,
} from '@tensorloom/core';
import { where } from '@tensorloom/ops';
import { primitives as prim } from '@tensorloom/ops/internal';
import { NOT_DIFFERENTIABLE, type Gradient, type GradientRule } from '../registry.ts';
import { sumLike } from './broadcasting.ts';
import { FACTORIZATION_RULES } from './factorizations.ts';
import { FFT_RULE } from './fourier.ts';
import { scanGradient } from './scan.ts';
import { conjugate, scalarRule } from './scalar.ts';

/** For each input, a function that gives its gradient from `dy`, that of the first output `y`. */
type Partials<Attrs> = (
  dy: Tensor,
  inputs: readonly Tensor[],
  attrs: Attrs,
  outputs: readonly Tensor[],
) => readonly ((() => Gradient) | null)[];

/** Primitives are recorded only inside a derived gradient, where the compiler drops whatever a rule does not read. */
function rule<Attrs>(partials: Partials<Attrs>): GradientRule & { readonly attrs?: Attrs } {
  return {
    keeps: 'both',
    backward: ({ inputs, attrs, outputs, gradients: [dy], wanted }) =>
      partials(dy as Tensor, inputs, attrs as Attrs, outputs).map(
        (partial, index) => (wanted[index] && partial?.()) || null,
      ),
  };
}

const adjoint = (x: Tensor): Tensor => prim.transposeMatrices(conjugate(x));

/** For each element, the product of all the others along `axes`. It does not divide, so zeros are no special case. */
function productOfOthers(x: Tensor, axes: readonly number[]): Tensor {
  const order = [...allAxes(x.rank).filter((axis) => !axes.includes(axis)), ...axes];
  const moved = prim.transpose(x, order);
  const rows = prim.reshape(moved, [
    sizeOf(moved.shape.slice(0, -axes.length)),
    sizeOf(moved.shape.slice(-axes.length)),
  ]);
  const [before, after] = [false, true].map((reverse) => prim.scan(rows, 'product', 1, { exclusive: true, reverse }));
  return prim.transpose(prim.reshape(before.multiply(after), moved.shape), inverseOf(order));
}

function inverseOf(permutation: readonly number[]): number[] {
  return permutation.map((_, axis) => permutation.indexOf(axis));
}

function reduceGradient(dy: Tensor, x: Tensor, y: Tensor, { combine, axes }: PrimitiveAttrs['reduce']): Tensor {
  const kept = x.shape.map((dim, axis) => (axes.includes(axis) ? 1 : dim));
  const upstream = prim.reshape(dy, kept);
  if (combine === 'sum') return prim.broadcast(upstream, x.shape);
  if (combine === 'product') return upstream.multiply(conjugate(productOfOthers(x, axes)));
  // Ties share the gradient.
  const winners = prim.cast(x.equal(prim.reshape(y, kept)), x.dtype);
  return winners.multiply(upstream.divide(prim.reduce(winners, 'sum', axes, true)));
}

function scatterGradients(
  dy: Tensor,
  [base, given, updates]: readonly Tensor[],
  { combine, skipNegative }: PrimitiveAttrs['scatter'],
  y: Tensor,
): [() => Tensor, null, () => Tensor] {
  const [batch, count] = given.shape;
  const indices = skipNegative ? given.maximum(0) : given;
  const pick = (source: Tensor): Tensor => {
    if (source.size === 0) return prim.zeros([batch, source.shape[1], count, source.shape[3]], source.dtype);
    const picked = prim.call('gather', [source, indices], {});
    return skipNegative
      ? where(prim.reshape(given.greaterEqual(0), [batch, 1, count, 1]), picked, prim.zero(source.dtype))
      : picked;
  };
  const put = (into: Tensor, values: Tensor, how: Reduction | 'replace'): Tensor =>
    prim.call('scatter', [into, given, values], { combine: how, skipNegative });

  if (combine === 'sum') return [() => dy, null, () => pick(dy)];
  if (combine === 'replace') {
    // Of several updates at one index, only the last counts.
    const order = prim.broadcast(prim.iota([1, 1, count, 1], 2), [batch, 1, count, 1]);
    const isLast = (): Tensor =>
      pick(put(prim.zeros([batch, 1, base.shape[2], 1], 'int32'), order, 'replace')).equal(order);
    return [() => put(dy, prim.zeros(updates.shape, dy.dtype), 'replace'), null, () => where(isLast(), pick(dy), 0)];
  }
  if (combine === 'product') {
    const isZero = updates.equal(0);
    const nonzero = where(isZero, 1, updates);
    const othersOfUpdates = (): Tensor => {
      const rest = pick(put(base, nonzero, 'product')).divide(nonzero);
      const zeroCount = pick(put(prim.zeros(base.shape, 'int32'), prim.cast(isZero, 'int32'), 'sum')).subtract(
        prim.cast(isZero, 'int32'),
      );
      // With one other zero the product is 0 too, but written so that its own derivative is right.
      const theZero = pick(put(prim.zeros(base.shape, base.dtype), where(isZero, updates, 0), 'sum')).subtract(
        where(isZero, updates, 0),
      );
      return rest.multiply(where(zeroCount.equal(0), 1, where(zeroCount.equal(1), theZero, 0)));
    };
    const ofBase = (): Tensor => dy.multiply(conjugate(put(prim.full(base.shape, 1, base.dtype), updates, 'product')));
    return [ofBase, null, () => pick(dy).multiply(conjugate(othersOfUpdates()))];
  }
  const [baseWins, updateWins] = [base.equal(y), updates.equal(pick(y))].map((wins) => prim.cast(wins, dy.dtype));
  const share = dy.divide(put(baseWins, updateWins, 'sum'));
  return [() => baseWins.multiply(share), null, () => updateWins.multiply(pick(share))];
}

const convolve = <Name extends 'convolution' | 'convolutionInputGradient' | 'convolutionFilterGradient'>(
  name: Name,
  [a, b]: readonly Tensor[],
  { strides, padBefore, padAfter, dilations, groups }: PrimitiveAttrs['convolution'],
  result: Omit<PrimitiveAttrs[Name], keyof PrimitiveAttrs['convolution']>,
): Tensor =>
  prim.call(name, [a, b], { strides, padBefore, padAfter, dilations, groups, ...result } as PrimitiveAttrs[Name]);

export const PRIMITIVE_RULES: {
  readonly [Name in PrimitiveName]: GradientRule & { readonly attrs?: PrimitiveAttrs[Name] };
} = {
  apply: {
    keeps: 'both',
    backward: (call) => scalarRule(call.attrs.fn as ScalarFunction).backward?.(call) ?? call.inputs.map(() => null),
  },
  iota: NOT_DIFFERENTIABLE,
  reshape: rule((dy, [x]) => [() => prim.reshape(dy, x.shape)]),
  bitcast: NOT_DIFFERENTIABLE,
  broadcast: rule((dy, [x]) => [() => sumLike(dy, x)]),
  transpose: rule((dy, _, { permutation }) => [() => prim.transpose(dy, inverseOf(permutation))]),
  slice: rule((dy, [x], { start, step }) => [() => prim.unslice(dy, start, x.shape, step)]),
  reduce: rule((dy, [x], attrs, [y]) => [() => reduceGradient(dy, x, y, attrs)]),

  matmul: rule((dy, [a, b]) => [
    () => prim.call('matmul', [dy, adjoint(b)], {}),
    () => prim.call('matmul', [adjoint(a), dy], {}),
  ]),
  convolution: rule((dy, [x, filter], attrs) => [
    () => convolve('convolutionInputGradient', [dy, filter], attrs, { inputShape: x.shape }),
    () => convolve('convolutionFilterGradient', [x, dy], attrs, { filterShape: filter.shape }),
  ]),
  convolutionInputGradient: rule((dy, [gradient, filter], attrs) => [
    () => convolve('convolution', [dy, filter], attrs, {}),
    () => convolve('convolutionFilterGradient', [dy, gradient], attrs, { filterShape: filter.shape }),
  ]),
  convolutionFilterGradient: rule((dy, [x, gradient], attrs) => [
    () => convolve('convolutionInputGradient', [gradient, dy], attrs, { inputShape: x.shape }),
    () => convolve('convolution', [x, dy], attrs, {}),
  ]),
  averagePool: rule((dy, [x], attrs) => [
    () => prim.call('averagePoolGradient', [dy], { ...attrs, inputShape: x.shape }),
  ]),
  averagePoolGradient: rule((dy, _, { inputShape, ...attrs }) => [() => prim.call('averagePool', [dy], attrs)]),
  maxPool: rule((dy, [x], attrs) => [() => prim.call('maxPoolGradient', [x, dy], attrs)]),
  maxPoolGradient: rule((dy, [x], attrs) => [null, () => prim.call('maxPoolSelect', [x, dy], attrs)]),
  maxPoolSelect: rule((dy, [x], attrs) => [null, () => prim.call('maxPoolGradient', [x, dy], attrs)]),
  pad: rule((dy, [x], attrs) => [
    () =>
      prim.slice(
        dy,
        attrs.before,
        x.shape,
        attrs.interior.map((gap) => gap + 1),
      ),
    () => {
      const isFiller = prim.call('pad', [prim.zeros(x.shape, 'bool'), prim.full([], true, 'bool')], attrs);
      return where(isFiller, dy, 0).reduceSum();
    },
  ]),
  concat: rule((dy, parts, { axis }) => {
    let end = 0;
    return parts.map(({ shape }) => {
      const start = end;
      end += shape[axis];
      return () => prim.sliceAxis(dy, axis, start, shape[axis]);
    });
  }),
  gather: rule((dy, [source, indices]) => [
    () =>
      prim.call('scatter', [prim.zeros(source.shape, dy.dtype), indices, dy], { combine: 'sum', skipNegative: false }),
    null,
  ]),
  scatter: rule((dy, inputs, attrs, [y]) => scatterGradients(dy, inputs, attrs, y)),
  gatherRuns: rule((dy, [source, ...runs], attrs) => [
    () => {
      const origins = prim.call('gatherRuns', [prim.iota([source.shape[0], 1], 0, 'int64'), ...runs], attrs);
      return prim.scatter(prim.zeros(source.shape, dy.dtype), origins, dy, 'sum');
    },
    null,
    null,
    null,
  ]),
  nonzero: NOT_DIFFERENTIABLE,
  // No tape sees these two, since the ops that expand into them have gradients of their own.
  growTree: NOT_DIFFERENTIABLE,
  walkTrees: NOT_DIFFERENTIABLE,
  attention: NOT_DIFFERENTIABLE,
  attentionGradient: NOT_DIFFERENTIABLE,
  sparseMatmul: rule((dy, [rows, columns, weights, dense]) => [
    null,
    null,
    () => prim.reduce(prim.gather(dy, rows, 1).multiply(prim.gather(dense, columns, 1)), 'sum', [0, 2]),
    () => prim.call('sparseMatmul', [columns, rows, weights, dy], { height: dense.shape[1] }),
  ]),
  scan: rule((dy, [x], attrs, [y]) => [() => scanGradient(dy, x, y, attrs)]),
  argExtreme: NOT_DIFFERENTIABLE,
  sort: rule((dy, [x], _, [, positions]) => [
    () => prim.scatter(prim.zeros(x.shape, x.dtype), positions, dy, 'sum', { axis: 1, batchDims: 1 }),
  ]),
  searchSorted: NOT_DIFFERENTIABLE,
  hashStrings: NOT_DIFFERENTIABLE,
  philox: NOT_DIFFERENTIABLE,
  ...FACTORIZATION_RULES,
  fft: FFT_RULE,
  check: NOT_DIFFERENTIABLE,
};
