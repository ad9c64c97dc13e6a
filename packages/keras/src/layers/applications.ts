// Layers that only the models of Python's `keras.applications` use. They are here so that those files load.
import { FINITE, POSITIVE_COUNT, PROPER_FRACTION, type Tensor, type Variable } from '@tensorloom/core';
import { concat, nn, onesLike, shape } from '@tensorloom/ops';
import { Constant } from '../initializers/constant.ts';
import { Configured } from './configured.ts';
import type { CallOptions, LayerOptions } from './layer.ts';

/** ConvNeXt's trained factor for each channel. */
export class LayerScale extends Configured<{ initValues: number; projectionDim: number }> {
  static readonly module = 'keras.src.applications.convnext';
  gamma!: Variable;

  constructor(options: LayerOptions) {
    super(options, { initValues: [1, FINITE], projectionDim: [1, POSITIVE_COUNT] });
  }

  override build(): void {
    const { initValues, projectionDim } = this.settings;
    this.gamma = this.addWeight('gamma', [projectionDim], { initializer: new Constant(initValues) });
  }

  protected call(x: Tensor): Tensor {
    return x.multiply(this.read(this.gamma));
  }
}

/** ConvNeXt's dropout of whole samples from a branch. */
export class StochasticDepth extends Configured<{ dropPathRate: number }> {
  static readonly module = 'keras.src.applications.convnext';

  constructor(options: LayerOptions) {
    super(options, { dropPathRate: [0, PROPER_FRACTION] });
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    if (!training) return x;
    const dims = shape(x);
    return nn.dropout(x, this.settings.dropPathRate, {
      noiseShape: concat([dims.get(':1'), onesLike(dims.get('1:'))], 0),
    });
  }
}

/** Inception-ResNet's residual: the first input, and a part of the second. */
export class CustomScaleLayer extends Configured<{ scale: number }, readonly Tensor[]> {
  static readonly module = 'keras.src.applications.inception_resnet_v2';

  constructor(options: LayerOptions) {
    super(options, { scale: [1, FINITE] });
    this.inputSpec = undefined;
  }

  protected call([x, branch]: readonly Tensor[]): Tensor {
    return x.add(branch.multiply(this.settings.scale));
  }
}
