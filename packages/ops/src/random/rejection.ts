// Rejection sampling with a fixed number of rounds, which needs no loop over data and so fuses on any backend.
import { allAxes, type PartialShape, type Tensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { shapeFrom } from '../base/shapes.ts';

export interface Proposal {
  readonly value: Tensor;
  readonly accepted: Tensor;
}

/** For each element, a proposal that was accepted, or `fallback` if none was. */
export function acceptedAmong(rounds: number, fallback: Tensor, propose: (round: number) => Proposal): Tensor {
  return allAxes(rounds).reduce((held, round) => {
    const { value, accepted } = propose(round);
    return prim.apply('select', accepted, value, held);
  }, fallback);
}

/** `shape` samples for each element of `parameter`. */
export function sampledShape(shape: Tensor, parameter: Tensor): PartialShape {
  const leading = shapeFrom(shape, 'shape');
  return leading && parameter.staticShape && [...leading, ...parameter.staticShape];
}
