import { Tensor, formatType, invalidArgument, newTensorId, type TensorType } from '@tensorloom/core';
import type { AnyLayer, CallOptions } from './layer.ts';
import type { Tensors } from './tensors.ts';

/** One application of a layer to Keras tensors: a node of a functional model. */
export class LayerCall {
  readonly outputs: Tensors;

  /** `describeOutputs` is given the way to make each output. */
  constructor(
    readonly layer: AnyLayer,
    readonly inputs: Tensors,
    readonly options: CallOptions,
    describeOutputs: (output: (type: TensorType) => KerasTensor) => Tensors,
  ) {
    this.outputs = describeOutputs((type) => new KerasTensor(type, this));
  }
}

/** Stands for a value while a functional model is put together. Only layers take it. */
export class KerasTensor extends Tensor {
  constructor(
    { dtype, shape }: TensorType,
    readonly source: LayerCall,
  ) {
    super('deferred', newTensorId(), dtype, shape);
  }

  knownValues(): undefined {
    return undefined;
  }

  concrete(reader?: string): never {
    const reason =
      `the tensor must have values, got a Keras tensor from '${this.source.layer.name}', which only layers take. ` +
      "Do this in a layer's call().";
    throw invalidArgument(reason, reader);
  }

  override operand(): never {
    return this.concrete();
  }

  retain(): this {
    return this;
  }

  dispose(): void {
    // It holds no memory.
  }

  override toString(): string {
    return `KerasTensor ${formatType(this.type)} from '${this.source.layer.name}'`;
  }
}
