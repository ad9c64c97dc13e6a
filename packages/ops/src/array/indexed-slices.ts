import { Tensor, UNKNOWN_DIM, newTensorId, type CompositeTensor, type EagerTensor } from '@tensorloom/core';
import { shapeFrom } from '../base/shapes.ts';
import { unsortedSegmentSum } from '../math/segments.ts';

/**
 * A tensor that is zero but for some rows, as the gradient of `gather` is. Row `indices[i]` has `values[i]` added to it,
 * and an index may repeat. It works wherever a tensor does, at the cost of making all the rows.
 */
export class IndexedSlices extends Tensor implements CompositeTensor {
  constructor(
    readonly values: Tensor,
    readonly indices: Tensor,
    readonly denseShape: Tensor,
  ) {
    super('deferred', newTensorId(), values.dtype, shapeFrom(denseShape, 'denseShape'));
  }

  components(): Tensor[] {
    return [this.values, this.indices, this.denseShape];
  }

  withComponents([values, indices, denseShape]: Tensor[]): IndexedSlices {
    return new IndexedSlices(values, indices, denseShape);
  }

  toDense(): Tensor {
    const rows = this.staticShape?.[0] ?? UNKNOWN_DIM;
    return unsortedSegmentSum(this.values, this.indices, rows === UNKNOWN_DIM ? this.denseShape.gather(0) : rows);
  }

  override operand(): Tensor {
    return this.toDense();
  }

  knownValues(): undefined {
    return undefined;
  }

  concrete(reader: string): EagerTensor {
    return this.toDense().concrete(reader);
  }

  retain(): IndexedSlices {
    return this.withComponents(this.components().map((part) => part.retain()));
  }

  dispose(): void {
    for (const part of this.components()) part.dispose();
  }

  override toString(): string {
    return `IndexedSlices of ${super.toString()}, with rows ${this.indices.toString()}`;
  }
}

/** Changes the values of a tensor, or only the rows that an `IndexedSlices` holds, which then stays sparse. */
export function mapValues(x: Tensor, change: (values: Tensor) => Tensor): Tensor {
  return x instanceof IndexedSlices ? new IndexedSlices(change(x.values), x.indices, x.denseShape) : change(x);
}
