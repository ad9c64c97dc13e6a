// In an expansion, a list of fixed length and element shape is one tensor, so a loop over it stays inside its plan.
// Any other list throws `NeedsData`, and runs in JavaScript.
import {
  DenseList,
  NeedsData,
  compatibleShapes,
  isFullyKnown,
  isPlain,
  sizeOf,
  type DType,
  type PartialShape,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';

export function denseList(rows: Tensor): Tensor {
  if (rows.size === 0 || !isPlain(rows.dtype)) throw new NeedsData();
  return new DenseList(rows);
}

export function blankList(count: number, elementShape: PartialShape, dtype: DType): Tensor {
  if (count <= 0 || !isPlain(dtype)) throw new NeedsData();
  const zeros = (itemShape: Shape): Tensor => {
    if (!compatibleShapes(elementShape, itemShape) || sizeOf(itemShape) === 0) throw new NeedsData();
    return prim.zeros([count, ...itemShape], dtype);
  };
  return new DenseList(isFullyKnown(elementShape) ? zeros(elementShape as Shape) : { dtype, zeros });
}

export function rowsOf(list: Tensor, elementShape: PartialShape): Tensor {
  if (!(list instanceof DenseList)) throw new NeedsData();
  if (list.blank !== undefined && isFullyKnown(elementShape)) return list.blank.zeros(elementShape as Shape);
  if (compatibleShapes(list.rows.shape.slice(1), elementShape)) return list.rows;
  throw new NeedsData();
}
