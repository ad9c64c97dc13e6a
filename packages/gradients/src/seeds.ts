import {
  Tensor,
  attributeTo,
  compatibleShapes,
  formatType,
  invalidArgument,
  isFullyKnown,
  leavesOf,
  toTensor,
  type TensorLike,
} from '@tensorloom/core';
import { ones, onesLike } from '@tensorloom/ops';
import { sourcesIn, type Structure } from './sources.ts';
import { isTrainable } from './tape.ts';

function seedOf(target: Tensor, given: TensorLike | null | undefined): Tensor {
  if (given === null || given === undefined) {
    return isFullyKnown(target.staticShape) ? ones(target.shape, { dtype: target.dtype }) : onesLike(target);
  }
  const seed = toTensor(given, target.dtype);
  if (seed.dtype === target.dtype && compatibleShapes(seed.staticShape, target.staticShape)) return seed.retain();
  throw invalidArgument(
    `an output gradient must be ${formatType(target.type)} like its target, got ${formatType(seed.type)}.`,
  );
}

function holdsTensors(structure: unknown): boolean {
  return leavesOf(structure).some((leaf) => leaf instanceof Tensor);
}

/** Pairs each target with the gradient that the walk back starts from. */
export function seedsFor(
  target: Structure<Tensor>,
  outputGradients: Structure<TensorLike | null> | undefined,
  caller: string,
): [Tensor, Tensor][] {
  try {
    const leaves = sourcesIn(target, caller);
    // A sparse target has integer parts, through which nothing flows.
    const targets = leaves.filter(({ dtype }) => isTrainable(dtype));
    if (targets.length === 0) {
      throw invalidArgument(`the target must be float or complex, got ${leaves[0]?.dtype ?? 'nothing'}.`);
    }
    const given = (
      target instanceof Tensor && !holdsTensors(outputGradients) ? [outputGradients] : leavesOf(outputGradients)
    ) as (TensorLike | null)[];
    if (outputGradients !== undefined && given.length !== targets.length) {
      throw invalidArgument(
        `there must be an output gradient for each of ${targets.length} targets, got ${given.length}.`,
      );
    }
    return targets.map((each, index) => [each, seedOf(each, given[index])]);
  } catch (error) {
    throw attributeTo(caller, error);
  }
}
