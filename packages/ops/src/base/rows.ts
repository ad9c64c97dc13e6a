// For ops whose ids label the slices of a tensor, one id for each position along its leading axes.
import { compatibleShapes, formatShape, invalidArgument, type PartialShape, type Tensor } from '@tensorloom/core';
import { reshape } from './primitives.ts';

/** The shape of the slice of `data` that one id labels. */
export function itemShape(data: Tensor, ids: Tensor, name: string): PartialShape {
  if (data.staticShape === null || ids.staticShape === null) return null;
  if (compatibleShapes(data.shape.slice(0, ids.rank), ids.shape)) return data.shape.slice(ids.rank);
  const shapes = `${formatShape(data.shape)} and ${formatShape(ids.shape)}`;
  throw invalidArgument(`the shape of 'data' must start with that of '${name}', got ${shapes}.`);
}

/** In an expansion: `data` with one row for each id. */
export function rowsFor(data: Tensor, ids: Tensor): Tensor {
  return reshape(data, [ids.size, ...data.shape.slice(ids.rank)]);
}
