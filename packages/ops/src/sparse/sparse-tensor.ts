import {
  attributeTo,
  formatShape,
  toTensor,
  type CompositeTensor,
  type DType,
  type PartialShape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { asLongs } from '../base/longs.ts';
import { shapeFrom } from '../base/shapes.ts';
import { checkParts } from './coordinates.ts';

/** A tensor given by its entries: `values[i]` is at `indices[i]`, and every other place holds a default. */
export class SparseTensor implements CompositeTensor {
  /** int64, of shape `[count, rank]`. */
  readonly indices: Tensor;
  readonly values: Tensor;
  /** int64, of shape `[rank]`. */
  readonly denseShape: Tensor;

  constructor(indices: TensorLike, values: TensorLike, denseShape: TensorLike) {
    try {
      this.denseShape = asLongs(denseShape);
      // An empty list cannot show its width.
      const none = Array.isArray(indices) && indices.length === 0;
      this.indices = none ? asLongs([]).reshape([0, this.denseShape.size]) : asLongs(indices);
      this.values = toTensor(values).operand().retain();
      checkParts(this.indices, this.values, this.denseShape);
    } catch (error) {
      throw attributeTo('SparseTensor', error);
    }
  }

  get dtype(): DType {
    return this.values.dtype;
  }

  /** The dense shape, with -1 for what a trace does not know. */
  get shape(): PartialShape {
    return shapeFrom(this.denseShape, 'denseShape');
  }

  /** The same entries, with other values. */
  withValues(values: TensorLike): SparseTensor {
    return new SparseTensor(this.indices, values, this.denseShape);
  }

  components(): Tensor[] {
    return [this.indices, this.values, this.denseShape];
  }

  withComponents(components: Tensor[]): SparseTensor {
    // Not checked again, since a structure's leaves may be replaced by anything, such as null for a gradient.
    const [indices, values, denseShape] = components;
    return Object.assign(Object.create(SparseTensor.prototype) as SparseTensor, { indices, values, denseShape });
  }

  toString(): string {
    return `SparseTensor ${this.dtype}${formatShape(this.shape)}\nindices: ${this.indices.toString()}\nvalues: ${this.values.toString()}`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}
