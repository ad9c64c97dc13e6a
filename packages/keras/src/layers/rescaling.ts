import { FINITE, checked, type Tensor } from '@tensorloom/core';
import type { Config } from '../config.ts';
import { Layer, type LayerOptions } from './layer.ts';
import { inDType } from './tensors.ts';

/** One number, or one for each channel along the last axis. */
type PerChannel = number | readonly number[];

export interface RescalingOptions extends LayerOptions {
  /** 0 by default. */
  readonly offset?: PerChannel;
}

/** `x * scale + offset`, as floats whatever the input's dtype. */
export class Rescaling extends Layer {
  static readonly positional = ['scale'];
  override supportsMasking = true;
  readonly scale: PerChannel;
  readonly offset: PerChannel;

  constructor(scale: PerChannel, options: RescalingOptions = {}) {
    super(options, ['offset']);
    this.scale = scale;
    this.offset = options.offset ?? 0;
    for (const value of [this.scale].flat()) checked(this.label, 'scale', value, FINITE);
    for (const value of [this.offset].flat()) checked(this.label, 'offset', value, FINITE);
    this.inputSpec = {};
  }

  override getConfig(): Config {
    return { ...super.getConfig(), scale: this.scale, offset: this.offset };
  }

  protected call(x: Tensor): Tensor {
    return inDType(x, this.dtype).multiply(this.scale).add(this.offset);
  }
}
