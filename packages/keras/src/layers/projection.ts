import { FLAG, checked, type Shape, type Tensor, type Variable } from '@tensorloom/core';
import { activationName, toActivation } from '../activations/identifier.ts';
import type { ActivationFunction, ActivationIdentifier } from '../activations/identifier.ts';
import { serialize, type Config } from '../config.ts';
import { toInitializer, type InitializerIdentifier } from '../initializers/identifier.ts';
import type { Initializer } from '../initializers/initializer.ts';
import { Layer, type LayerOptions } from './layer.ts';

export interface ProjectionOptions extends LayerOptions {
  /** None by default. */
  readonly activation?: ActivationIdentifier;
  /** True by default. */
  readonly useBias?: boolean;
  /** 'glorot_uniform' by default. */
  readonly kernelInitializer?: InitializerIdentifier;
  /** 'zeros' by default. */
  readonly biasInitializer?: InitializerIdentifier;
}

/** What dense and convolutional layers share: a kernel, then a bias, then an activation. */
export abstract class Projection extends Layer {
  readonly activation: ActivationFunction;
  readonly useBias: boolean;
  readonly kernelInitializer: Initializer;
  readonly biasInitializer: Initializer;
  /** Made when the layer is built. */
  kernel!: Variable;
  bias: Variable | undefined;

  protected constructor(options: ProjectionOptions, optionNames: readonly string[] = []) {
    super(options, ['activation', 'useBias', ...optionNames, 'kernelInitializer', 'biasInitializer']);
    this.activation = toActivation(options.activation, this.label);
    this.useBias = checked(this.label, 'useBias', options.useBias ?? true, FLAG);
    this.kernelInitializer = toInitializer(options.kernelInitializer ?? 'glorot_uniform', this.label);
    this.biasInitializer = toInitializer(options.biasInitializer ?? 'zeros', this.label);
  }

  override getConfig(): Config {
    return {
      ...super.getConfig(),
      activation: activationName(this.activation),
      useBias: this.useBias,
      kernelInitializer: serialize(this.kernelInitializer),
      biasInitializer: serialize(this.biasInitializer),
    };
  }

  /** The kernel's last axis is the outputs. */
  protected addKernelAndBias(kernelShape: Shape): void {
    this.kernel = this.addWeight('kernel', kernelShape, { initializer: this.kernelInitializer });
    if (this.useBias) this.bias = this.addWeight('bias', kernelShape.slice(-1), { initializer: this.biasInitializer });
  }

  protected addBias(x: Tensor): Tensor {
    return this.bias === undefined ? x : x.add(this.bias);
  }
}
