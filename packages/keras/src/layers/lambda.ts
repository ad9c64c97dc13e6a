import { CALLABLE, checked, type Tensor } from '@tensorloom/core';
import { Layer, type LayerOptions } from './layer.ts';
import type { Tensors } from './tensors.ts';

/** Makes a layer of a function of tensors. Variables that the function uses are not the layer's, and are not trained. */
export class Lambda<Inputs extends Tensors = Tensor, Outputs extends Tensors = Tensor> extends Layer<Inputs, Outputs> {
  constructor(
    private readonly fn: (inputs: Inputs) => Outputs,
    options?: LayerOptions,
  ) {
    super(options);
    checked(this.label, 'the function', fn, CALLABLE);
  }

  protected call(inputs: Inputs): Outputs {
    return this.fn(inputs);
  }
}

/** Gives its inputs back. */
export class Identity<Inputs extends Tensors = Tensor> extends Layer<Inputs, Inputs> {
  override supportsMasking = true;
  protected call(inputs: Inputs): Inputs {
    return inputs;
  }
}
