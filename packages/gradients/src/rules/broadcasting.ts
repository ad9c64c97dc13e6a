import { allAxes, isFullyKnown, sameShape, type Tensor } from '@tensorloom/core';
import { rawOps, shape } from '@tensorloom/ops';

/** The shape as a plain list where it is known, so that a tensor whose values were freed serves too. */
export function shapeOf(tensor: Tensor): Tensor | readonly number[] {
  return isFullyKnown(tensor.staticShape) ? tensor.shape : shape(tensor);
}

/** Undoes a broadcast: sums `gradient` down to the shape of `input`. */
export function sumLike(gradient: Tensor, input: Tensor): Tensor {
  const [from, to] = [gradient.staticShape, input.staticShape];
  if (from === null || to === null || !isFullyKnown(from) || !isFullyKnown(to)) {
    const target = shapeOf(input);
    const [, axes] = rawOps.BroadcastGradientArgs({ s0: shape(gradient), s1: target });
    return gradient.reduceSum({ axis: axes }).reshape(target);
  }
  if (sameShape(from, to)) return gradient;
  const added = from.length - to.length;
  const summed = gradient.reduceSum({ axis: allAxes(from.length).filter((axis) => from[axis] !== to[axis - added]) });
  return summed.rank === to.length ? summed : summed.reshape(to);
}
