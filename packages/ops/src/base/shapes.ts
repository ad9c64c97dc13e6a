// What shape functions and expansions ask of their inputs.
import {
  UNKNOWN_DIM,
  checkShape,
  formatShape,
  invalidArgument,
  normalizeAxis,
  unknownDims,
  type DType,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';

/** The type of `like`, with another shape. */
export function shaped(like: Tensor, shape: PartialShape): TensorType {
  return { dtype: like.dtype, shape };
}

/** The shape of an input that must have this rank, which it is then known to have. */
export function withRank(tensor: Tensor, rank: number, name: string): Shape {
  const shape = tensor.staticShape ?? unknownDims(rank);
  if (shape.length === rank) return shape;
  const rule = rank === 0 ? 'be a scalar' : `have rank ${rank}`;
  throw invalidArgument(`'${name}' must ${rule}, got shape ${formatShape(shape)}.`);
}

export function withRankAtLeast(tensor: Tensor, rank: number, name: string): PartialShape {
  const shape = tensor.staticShape;
  if (shape === null || shape.length >= rank) return shape;
  throw invalidArgument(`'${name}' must have rank ${rank} or more, got shape ${formatShape(shape)}.`);
}

export function withRankAtMost(tensor: Tensor, rank: number, name: string): PartialShape {
  const shape = tensor.staticShape;
  if (shape === null || shape.length <= rank) return shape;
  throw invalidArgument(`'${name}' must have rank ${rank} or less, got shape ${formatShape(shape)}.`);
}

/** In a shape function: the elements of an `input.value`, if all are known. */
export function knownNumbers(tensor: Tensor): readonly number[] | undefined {
  const values = tensor.knownValues();
  return values?.includes(null) ? undefined : (values as readonly number[] | undefined);
}

/** In a shape function: the one element of an `input.value`, if it is known. */
export function knownScalar(tensor: Tensor, name: string): number | undefined {
  if (tensor.size !== 1 && tensor.size !== UNKNOWN_DIM) withRank(tensor, 0, name);
  return knownNumbers(tensor)?.[0];
}

/** In an expansion or a host kernel: the elements of an `input.value`, which are always known there. */
export function numbersOf(tensor: Tensor): readonly number[] {
  return tensor.knownValues() as readonly number[];
}

export function scalarOf(tensor: Tensor): number {
  return numbersOf(tensor)[0];
}

/** The shape that a vector of extents stands for. `least` is -1 where the op gives that a meaning. */
export function shapeFrom(tensor: Tensor, name: string, least = 0): PartialShape {
  const [rank] = withRank(tensor, 1, name);
  const dims = tensor.knownValues();
  if (dims === undefined) return rank === UNKNOWN_DIM ? null : unknownDims(rank);
  checkShape(
    dims.map((dim) => dim ?? 0),
    least,
  );
  return dims.map((dim) => dim ?? UNKNOWN_DIM);
}

/** Axes counted from the start, none of which may repeat. */
export function distinctAxes(axes: readonly number[], rank: number, name = 'axis'): number[] {
  const normalized = axes.map((axis) => normalizeAxis(axis, rank, name));
  if (new Set(normalized).size === axes.length) return normalized;
  throw invalidArgument(`each ${name} may be named once, got [${axes.join(',')}].`);
}

/** Holds an attr that names a result's dtype to the one that follows from the inputs. */
export function checkResultDType(name: string, given: DType, expected: DType): DType {
  if (given === expected) return given;
  throw invalidArgument(`attr '${name}' must be ${expected} for this input, got ${given}.`);
}
