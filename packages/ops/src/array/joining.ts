import {
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  compatibleShapes,
  mergeShapes,
  normalizeAxis,
  unknownDims,
  type KnownValues,
  type PartialShape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownScalar, scalarOf, shaped } from '../base/shapes.ts';

function requireSome(values: readonly Tensor[]): void {
  if (values.length === 0) throw invalidArgument("'values' must hold at least one tensor, got an empty list.");
}

function joinedValues(values: readonly Tensor[]): KnownValues | undefined {
  if (values.some(({ size }) => size === UNKNOWN_DIM)) return undefined;
  return values.flatMap((value) => value.knownValues() ?? new Array<null>(value.size).fill(null));
}

function concatenatedShape(values: readonly Tensor[], given: number | undefined): PartialShape {
  const first = values.find(({ staticShape }) => staticShape !== null)?.shape;
  if (first === undefined || given === undefined) return first === undefined ? null : unknownDims(first.length);
  const axis = normalizeAxis(given, first.length);
  let others = first.with(axis, UNKNOWN_DIM);
  let total = 0;
  for (const { staticShape: dims } of values) {
    if (!compatibleShapes(others, dims)) {
      throw invalidArgument(
        `shapes must match outside axis ${axis}, got ${formatShape(first)} and ${formatShape(dims)}.`,
      );
    }
    others = (mergeShapes(others, dims) ?? others).with(axis, UNKNOWN_DIM);
    total += dims === null || dims[axis] === UNKNOWN_DIM ? NaN : dims[axis];
  }
  return others.with(axis, Number.isNaN(total) ? UNKNOWN_DIM : total);
}

export const ConcatV2 = defineOp('ConcatV2', {
  inputs: { values: input.list('T'), axis: input.value('Tidx') },
  infer({ values, axis }) {
    requireSome(values);
    return shaped(values[0], concatenatedShape(values, knownScalar(axis, 'axis')));
  },
  knownValues: ({ values }) => joinedValues(values),
  expand: ({ values, axis }) => prim.concat(values, normalizeAxis(scalarOf(axis), values[0].rank)),
});

/** Joins tensors along an axis that they have. */
export function concat(values: readonly TensorLike[], axis: TensorLike): Tensor {
  return ConcatV2({ values, axis });
}

export const Pack = defineOp('Pack', {
  inputs: { values: input.list('T') },
  attrs: { axis: attr.int().or(0) },
  infer({ values, axis }) {
    requireSome(values);
    const dims = values.map(({ staticShape }) => staticShape).reduce((all, each) => mergeShapes(all, each));
    return shaped(values[0], dims && dims.toSpliced(normalizeAxis(axis, dims.length + 1), 0, values.length));
  },
  knownValues: ({ values }) => joinedValues(values),
  expand({ values, axis }) {
    const position = normalizeAxis(axis, values[0].rank + 1);
    return prim.concat(
      values.map((value) => prim.reshape(value, value.shape.toSpliced(position, 0, 1))),
      position,
    );
  },
});

/** Joins tensors of one shape along a new axis, the first by default. */
export function stack(values: readonly TensorLike[], options?: { readonly axis?: number }): Tensor {
  return Pack({ values, axis: checkOptions('stack', options, ['axis']).axis });
}
