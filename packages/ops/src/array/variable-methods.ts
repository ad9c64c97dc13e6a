import { TensorloomError, Variable, activeReplica, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import * as rows from './variable-rows.ts';

/** Some rows of a variable, and a value for each. An `IndexedSlices` is one. */
export interface RowUpdates {
  readonly indices: TensorLike;
  readonly values: TensorLike;
}

/** The methods that work on some rows of a variable, at a cost that does not depend on the others. */
export interface VariableRowMethods {
  /** The rows at `indices`. */
  sparseRead(indices: TensorLike): Tensor;
  /** Replaces rows. Where an index repeats, the last value wins. */
  scatterUpdate(updates: RowUpdates): this;
  /** Adds to rows. Here and in the methods below, each value of a repeated index counts. */
  scatterAdd(updates: RowUpdates): this;
  scatterSub(updates: RowUpdates): this;
  scatterMul(updates: RowUpdates): this;
  scatterMin(updates: RowUpdates): this;
  scatterMax(updates: RowUpdates): this;
}

declare module '@tensorloom/core' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merging the methods in is the point
  interface Variable extends VariableRowMethods {}
}

function scatterMethod(op: rows.ResourceScatterOp): (this: Variable, updates: RowUpdates) => Variable {
  return function (this: Variable, { indices, values }: RowUpdates): Variable {
    if (activeReplica.value?.aggregates(this)) {
      const reason = `replicas must write a mirrored variable whole, got some rows of '${this.name}'. Use assignAdd.`;
      throw new TensorloomError('Unimplemented', reason, { op: op.op.name });
    }
    op({ resource: this.handle, indices, updates: toTensor(values, this.dtype) });
    return this;
  };
}

const METHODS: Record<keyof VariableRowMethods, unknown> = {
  sparseRead(this: Variable, indices: TensorLike): Tensor {
    return rows.ResourceGather({ resource: this.handle, indices, dtype: this.dtype });
  },
  scatterUpdate: scatterMethod(rows.ResourceScatterUpdate),
  scatterAdd: scatterMethod(rows.ResourceScatterAdd),
  scatterSub: scatterMethod(rows.ResourceScatterSub),
  scatterMul: scatterMethod(rows.ResourceScatterMul),
  scatterMin: scatterMethod(rows.ResourceScatterMin),
  scatterMax: scatterMethod(rows.ResourceScatterMax),
};

for (const [name, value] of Object.entries(METHODS)) {
  Object.defineProperty(Variable.prototype, name, { value, writable: true, configurable: true });
}
