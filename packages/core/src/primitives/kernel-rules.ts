import { sameShape, type Shape } from '../tensor/shape.ts';
import type { ConvolutionAttrs, KernelAttrs, KernelName, PoolAttrs, WindowPlacement } from './kernel-attrs.ts';
import { MATRIX_RULES } from './matrix-rules.ts';
import { TREE_RULES } from './tree-rules.ts';
import { requires, type TypeRule, type ValueType } from './type-rule.ts';

/** How many times a window that covers `span` elements fits along each spatial dimension. */
function windowCounts(image: Shape, spans: readonly number[], placement: WindowPlacement): number[] {
  const { strides, padBefore, padAfter } = placement;
  requires(image.length === spans.length + 2 && spans.length >= 1 && spans.length <= 3);
  return spans.map((span, axis) => {
    requires(span > 0 && strides[axis] > 0 && padBefore[axis] >= 0 && padAfter[axis] >= 0);
    return Math.max(0, Math.floor((image[axis + 1] + padBefore[axis] + padAfter[axis] - span) / strides[axis]) + 1);
  });
}

function convolvedShape(image: Shape, filter: Shape, attrs: ConvolutionAttrs): Shape {
  const [inputChannels, outputChannels] = filter.slice(-2);
  requires(inputChannels * attrs.groups === image[image.length - 1] && outputChannels % attrs.groups === 0);
  const spans = filter.slice(0, -2).map((dim, axis) => (dim - 1) * attrs.dilations[axis] + 1);
  return [image[0], ...windowCounts(image, spans, attrs), outputChannels];
}

function pooledShape(image: Shape, attrs: PoolAttrs): Shape {
  return [image[0], ...windowCounts(image, attrs.window, attrs), image[image.length - 1]];
}

function gatheredShape(source: Shape, indices: Shape): Shape {
  requires(source.length === 4 && indices.length === 2 && source[0] === indices[0]);
  return [source[0], source[1], indices[1], source[3]];
}

/** One result, with the dtype that all of `operands` share. */
function result(shape: Shape, ...operands: ValueType[]): ValueType[] {
  requires(operands.every(({ dtype }) => dtype === operands[0].dtype));
  return [{ dtype: operands[0].dtype, shape }];
}

function attendedType([query, key, value, mask]: readonly ValueType[]): ValueType {
  const [batch, queries, heads] = query.shape;
  requires(query.shape.length === 4 && sameShape(key.shape, query.shape.with(1, key.shape[1])));
  requires(sameShape(value.shape, key.shape.with(3, value.shape[3])) && query.dtype !== 'float64');
  requires(
    mask === undefined || (mask.dtype === 'bool' && sameShape(mask.shape, [batch, heads, queries, key.shape[1]])),
  );
  return result([batch, queries, heads, value.shape[3]], query, key, value)[0];
}

export const KERNEL_RULES: { readonly [Name in KernelName]: TypeRule<KernelAttrs[Name]> } = {
  ...MATRIX_RULES,
  ...TREE_RULES,
  matmul([a, b]) {
    const batch = a.shape.slice(0, -2);
    const [m, k] = a.shape.slice(-2);
    const n = b.shape[b.shape.length - 1];
    requires(sameShape(b.shape, [...batch, k, n]));
    return result([...batch, m, n], a, b);
  },
  convolution: ([image, filter], attrs) => result(convolvedShape(image.shape, filter.shape, attrs), image, filter),
  convolutionInputGradient([gradient, filter], attrs) {
    requires(sameShape(gradient.shape, convolvedShape(attrs.inputShape, filter.shape, attrs)));
    return result(attrs.inputShape, gradient, filter);
  },
  convolutionFilterGradient([image, gradient], attrs) {
    requires(sameShape(gradient.shape, convolvedShape(image.shape, attrs.filterShape, attrs)));
    return result(attrs.filterShape, image, gradient);
  },
  averagePool: ([image], attrs) => result(pooledShape(image.shape, attrs), image),
  averagePoolGradient([gradient], attrs) {
    requires(sameShape(gradient.shape, pooledShape(attrs.inputShape, attrs)));
    return result(attrs.inputShape, gradient);
  },
  maxPool: ([image], attrs) => result(pooledShape(image.shape, attrs), image),
  maxPoolGradient([image, gradient], attrs) {
    requires(sameShape(gradient.shape, pooledShape(image.shape, attrs)));
    return result(image.shape, image, gradient);
  },
  maxPoolSelect([image, values], attrs) {
    requires(sameShape(image.shape, values.shape));
    return result(pooledShape(image.shape, attrs), values);
  },
  pad([x, filler], { before, after, interior }) {
    requires(filler.shape.length === 0 && [...before, ...after, ...interior].every((amount) => amount >= 0));
    const shape = x.shape.map((dim, axis) => before[axis] + dim + Math.max(dim - 1, 0) * interior[axis] + after[axis]);
    return result(shape, x, filler);
  },
  concat(parts, { axis }) {
    const total = parts.reduce((sum, { shape }) => sum + shape[axis], 0);
    const shape = parts[0].shape.with(axis, total);
    requires(parts.every((part) => part.dtype === parts[0].dtype && sameShape(part.shape.with(axis, total), shape)));
    return result(shape, parts[0]);
  },
  gather: ([source, indices]) => result(gatheredShape(source.shape, indices.shape), source),
  scatter([base, indices, updates]) {
    requires(sameShape(updates.shape, gatheredShape(base.shape, indices.shape)));
    return result(base.shape, base, updates);
  },
  gatherRuns([source, starts, advances, splits], { count }) {
    requires(source.shape.length === 2 && starts.shape.length === 1 && sameShape(advances.shape, starts.shape));
    requires(sameShape(splits.shape, [starts.shape[0] + 1]) && count >= 0);
    requires(starts.dtype === 'int64' && advances.dtype === 'bool' && splits.dtype === 'int64');
    return result([count, source.shape[1]], source);
  },
  nonzero([mask], { count }) {
    requires(mask.dtype === 'bool' && count >= 0);
    return [{ dtype: 'int64', shape: [count, mask.shape.length] }];
  },
  sparseMatmul([rows, columns, weights, dense], { height }) {
    requires(rows.shape.length === 1 && sameShape(columns.shape, rows.shape) && sameShape(weights.shape, rows.shape));
    requires(rows.dtype === columns.dtype && dense.shape.length === 3 && height >= 0);
    return result(dense.shape.with(1, height), weights, dense);
  },
  scan([x]) {
    requires(x.shape.length === 3);
    return [x];
  },
  argExtreme([{ shape }]) {
    requires(shape.length === 3 && shape[1] > 0);
    return [{ dtype: 'int64', shape: [shape[0], shape[2]] }];
  },
  sort([{ dtype, shape }], { count }) {
    requires(shape.length === 2 && count <= shape[1]);
    return [
      { dtype, shape: [shape[0], count] },
      { dtype: 'int32', shape: [shape[0], count] },
    ];
  },
  searchSorted([sorted, values]) {
    requires(sorted.shape.length === 2 && values.shape.length === 2 && sorted.shape[0] === values.shape[0]);
    requires(sorted.dtype === values.dtype);
    return [{ dtype: 'int32', shape: values.shape }];
  },
  philox([key, counter], { count }) {
    requires(key.dtype === 'uint32' && sameShape(key.shape, [2]) && sameShape(counter.shape, [4]));
    return result([count], key, counter);
  },
  hashStrings([bytes, starts, ends, settings]) {
    requires(bytes.dtype === 'uint8' && settings.dtype === 'uint64' && sameShape(settings.shape, [3]));
    requires(starts.dtype === 'int32' && ends.dtype === 'int32' && sameShape(starts.shape, ends.shape));
    return [{ dtype: 'uint64', shape: starts.shape }];
  },
  attention: (operands) => [attendedType(operands)],
  attentionGradient([gradient, ...operands]) {
    requires(sameShape(gradient.shape, attendedType(operands).shape));
    return operands.slice(0, 3).flatMap((operand) => result(operand.shape, operand, gradient));
  },
  check([condition]) {
    requires(condition.dtype === 'bool');
    return [];
  },
};

/** What the compiler needs to know of a kernel, beyond its types. */
export interface KernelTraits {
  /** It does arithmetic, so half operands are widened to float32 around it. */
  readonly computes?: boolean;
  /** Its operands may have any strides. */
  readonly strided?: boolean;
  /** It refuses some data, such as an index out of range. */
  readonly fallible?: boolean;
  /** Its result may take the place of its first operand. */
  readonly inPlace?: boolean;
}

export const KERNEL_TRAITS: Readonly<Record<KernelName, KernelTraits>> = {
  matmul: { computes: true, strided: true },
  convolution: { computes: true },
  convolutionInputGradient: { computes: true },
  convolutionFilterGradient: { computes: true },
  averagePool: { computes: true },
  averagePoolGradient: { computes: true },
  maxPool: { computes: true },
  maxPoolGradient: { computes: true },
  maxPoolSelect: { computes: true },
  pad: {},
  concat: {},
  gather: { fallible: true },
  scatter: { computes: true, fallible: true, inPlace: true },
  gatherRuns: { fallible: true },
  nonzero: { fallible: true },
  sparseMatmul: { computes: true, fallible: true },
  scan: { computes: true },
  argExtreme: { computes: true },
  sort: { computes: true },
  searchSorted: { computes: true },
  philox: {},
  cholesky: { computes: true, strided: true },
  lu: { computes: true, strided: true },
  qr: { computes: true, strided: true },
  svd: { computes: true, strided: true },
  eigh: { computes: true, strided: true },
  schur: { computes: true, strided: true },
  structuredSolve: { computes: true, strided: true },
  fft: { computes: true },
  hashStrings: { fallible: true },
  attention: { computes: true, strided: true },
  attentionGradient: { computes: true, strided: true },
  growTree: {},
  walkTrees: { fallible: true },
  check: { fallible: true },
};
