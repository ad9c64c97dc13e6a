import { Tensor, defineOp, input, newTensorId, type CompositeTensor, type EagerTensor } from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { numbersOf, shapeFrom, shaped } from '../base/shapes.ts';

const densify = defineOp('_DensifySlices', {
  inputs: { values: input.tensor('T'), indices: input.tensor('Tindices'), shape: input.value('Tshape') },
  infer: ({ values, shape }) => shaped(values, shapeFrom(shape, 'shape')),
  expand: ({ values, indices, shape }) =>
    prim.scatter(prim.zeros(numbersOf(shape), values.dtype), indices, values, 'sum'),
});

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
    return densify({ values: this.values, indices: this.indices, shape: this.denseShape });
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
