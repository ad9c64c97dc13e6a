import { FLAG, NON_NEGATIVE, PROPER_FRACTION, checked, type Tensor, type Variable } from '@tensorloom/core';
import { cast, maximum, pow, sqrt, square, subtract } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Optimizer, type OptimizerOptions } from './optimizer.ts';

export interface AdamOptions extends OptimizerOptions {
  /** The decay of the mean gradient. 0.9 by default. */
  readonly beta1?: number;
  /** The decay of the mean squared gradient. 0.999 by default. */
  readonly beta2?: number;
  /** 1e-7 by default. */
  readonly epsilon?: number;
  /** Whether it divides by the greatest mean square so far. False by default. */
  readonly amsgrad?: boolean;
}

/** Moves a decaying average towards `value`, and gives it. */
function updateAverage(average: Variable, value: Tensor, decay: number): Tensor {
  return average.assignAdd(value.subtract(average).multiply(1 - decay)).value();
}

/** Adam, by Kingma and Ba. The learning rate is 0.001 by default. */
export class Adam extends Optimizer {
  readonly beta1: number;
  readonly beta2: number;
  readonly epsilon: number;
  readonly amsgrad: boolean;

  constructor(options: AdamOptions = {}) {
    super(0.001, options, ['beta1', 'beta2', 'epsilon', 'amsgrad']);
    this.beta1 = checked('Adam', 'beta1', options.beta1 ?? 0.9, PROPER_FRACTION);
    this.beta2 = checked('Adam', 'beta2', options.beta2 ?? 0.999, PROPER_FRACTION);
    this.epsilon = checked('Adam', 'epsilon', options.epsilon ?? 1e-7, NON_NEGATIVE);
    this.amsgrad = checked('Adam', 'amsgrad', options.amsgrad ?? false, FLAG);
  }

  override getConfig(): Config {
    const { beta1, beta2, epsilon, amsgrad } = this;
    return { ...super.getConfig(), beta1, beta2, epsilon, amsgrad };
  }

  protected addSlots(variables: readonly Variable[]): void {
    for (const variable of variables) {
      this.addSlot(variable, 'momentum');
      this.addSlot(variable, 'velocity');
    }
    if (this.amsgrad) for (const variable of variables) this.addSlot(variable, 'velocity_hat');
  }

  /** Corrects for both averages having started from zero. */
  protected override stepSize(): Tensor {
    const step = cast(this.iterations.add(1), 'float32');
    const gathered = (decay: number): Tensor => subtract(1, pow(decay, step));
    const correction = sqrt(gathered(this.beta2)).divide(gathered(this.beta1));
    return super.stepSize().multiply(correction);
  }

  protected updateStep(gradient: Tensor, variable: Variable, stepSize: Tensor): void {
    const momentum = updateAverage(this.slot(variable, 'momentum'), gradient, this.beta1);
    let velocity = updateAverage(this.slot(variable, 'velocity'), square(gradient), this.beta2);
    if (this.amsgrad) {
      const greatest = this.slot(variable, 'velocity_hat');
      velocity = maximum(greatest, velocity);
      greatest.assign(velocity);
    }
    variable.assignSub(momentum.multiply(stepSize).divide(sqrt(velocity).add(this.epsilon)));
  }
}
