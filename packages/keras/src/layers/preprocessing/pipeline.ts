import { describeValue, invalidArgument, type Tensor } from '@tensorloom/core';
import { serialize, type Config } from '../../config.ts';
import { Layer, type LayerOptions } from '../layer.ts';

/** Applies some layers in turn. Unlike a Sequential it is no model, which suits a dataset's `map`. */
export class Pipeline extends Layer {
  static readonly positional = ['layers'];

  readonly layers: readonly Layer[];
  protected override autocast = false;

  constructor(layers: readonly Layer[], options?: LayerOptions) {
    super(options);
    if (!Array.isArray(layers) || !layers.every((layer) => layer instanceof Layer)) {
      throw invalidArgument(`layers must be a list of layers, got ${describeValue(layers)}.`, this.label);
    }
    this.layers = [...layers];
  }

  override getConfig(): Config {
    return { name: this.name, layers: this.layers.map(serialize) };
  }

  protected call(x: Tensor): Tensor {
    return this.layers.reduce((changed, layer) => layer.apply(changed), x);
  }
}
