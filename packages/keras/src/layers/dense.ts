import { POSITIVE_COUNT, checked, type Shape, type Tensor } from '@tensorloom/core';
import { matmul } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { knownExtent } from './input-spec.ts';
import { Projection, type ProjectionOptions } from './projection.ts';
import { inDType } from './tensors.ts';

export type DenseOptions = ProjectionOptions;

/** `activation(x · kernel + bias)` over the last axis. */
export class Dense extends Projection {
  static readonly positional = ['units'];
  override supportsMasking = true;
  readonly units: number;

  constructor(units: number, options: DenseOptions = {}) {
    super(options, ['kernel']);
    this.units = checked(this.label, 'units', units, POSITIVE_COUNT);
    this.inputSpec = { minRank: 2 };
  }

  override build(inputShape: Shape): void {
    const features = knownExtent(inputShape, -1);
    this.kernel = this.addKernel('kernel', [features, this.units]);
    this.makeBias(this.units);
    this.inputSpec = { ...this.inputSpec, axes: { [-1]: features } };
  }

  override getConfig(): Config {
    return { ...super.getConfig(), units: this.units };
  }

  protected call(x: Tensor): Tensor {
    return this.activation(this.addBias(matmul(inDType(x, this.dtype), this.read(this.kernel))));
  }
}
