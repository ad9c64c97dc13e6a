import { Tensor, describeValue, invalidArgument, type Shape } from '@tensorloom/core';
import { InputLayer, input } from '../layers/input.ts';
import { KerasTensor } from '../layers/keras-tensor.ts';
import { Layer, type AnyLayer, type CallOptions, type LayerOptions } from '../layers/layer.ts';
import type { Tensors } from '../layers/tensors.ts';
import { Model } from './model.ts';

/** Layers that run one after another. It is built at once if it starts with a `keras.input`, or else on first use. */
export class Sequential extends Model {
  readonly #stack: AnyLayer[] = [];
  #start: KerasTensor | undefined;

  constructor(layers: readonly (AnyLayer | Tensor)[] = [], options?: LayerOptions) {
    super(options);
    if (!Array.isArray(layers)) {
      throw invalidArgument(`the layers must be a list, got ${describeValue(layers)}.`, this.label);
    }
    for (const layer of layers) this.add(layer);
  }

  /** Adds a layer at the end, or a `keras.input` at the start. */
  add(layer: AnyLayer | Tensor): this {
    if (layer instanceof KerasTensor && this.#start === undefined && this.#stack.length === 0) {
      this.startFrom(layer);
    } else if (layer instanceof Layer) {
      if (this.#start !== undefined) this.setGraph(this.#start, layer.apply(this.outputs[0]));
      if (!this.trainable) layer.trainable = false;
      this.#stack.push(layer);
    } else {
      const rule = 'each item must be a layer, or a keras.input in first place';
      throw invalidArgument(`${rule}, got ${describeValue(layer)} at index ${this.#stack.length}.`, this.label);
    }
    return this;
  }

  /** `inputShape` includes the batch axis. */
  override build(inputShape: Shape): void {
    if (this.#start === undefined) this.startFrom(input(inputShape.slice(1)));
  }

  override apply(x: Tensor, options?: CallOptions): Tensor {
    if (this.#start === undefined && x instanceof Tensor) this.startFrom(input(x.shape.slice(1), { dtype: x.dtype }));
    return super.apply(x, options);
  }

  /** @internal */
  override get form(): 'Sequential' | undefined {
    return this.getConfig === Layer.prototype.getConfig ? 'Sequential' : undefined;
  }

  protected override sublayers(): AnyLayer[] {
    return [...new Set([...this.#stack, ...super.sublayers()])].filter((layer) => !(layer instanceof InputLayer));
  }

  private startFrom(start: Tensor): void {
    const end = this.#stack.reduce<Tensors>((x, layer) => layer.apply(x), start);
    this.#start = start as KerasTensor;
    this.setGraph(start, end);
  }
}
