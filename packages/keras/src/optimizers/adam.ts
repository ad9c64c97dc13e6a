// Adam and the optimizers that vary it. Each has a learning rate of 0.001 by default.
import {
  FLAG,
  NON_NEGATIVE,
  PROPER_FRACTION,
  constant,
  type Tensor,
  type Variable,
  type Defaults,
} from '@tensorloom/core';
import { norm, pow, subtract, where } from '@tensorloom/ops';
import { inDType } from '../layers/tensors.ts';
import { Optimizer, type OptimizerOptions, type Update } from './optimizer.ts';

interface Moments {
  /** The decay of the mean gradient. 0.9 by default. */
  readonly beta1: number;
  /** The decay of the mean squared gradient. 0.999 by default. */
  readonly beta2: number;
  /** 1e-7 by default. */
  readonly epsilon: number;
}

interface AdamSettings extends Moments {
  /** Whether it divides by the greatest mean square so far. False by default. */
  readonly amsgrad: boolean;
}

const MOMENTS: Defaults<Moments> = {
  beta1: [0.9, PROPER_FRACTION],
  beta2: [0.999, PROPER_FRACTION],
  epsilon: [1e-7, NON_NEGATIVE],
};

/** How much of its weight an average that started from zero has gathered. */
const gathered = (decay: number, step: Tensor): Tensor => subtract(1, pow(decay, step));

/** Scales each element's step by running means of its gradient and of that squared. */
export class Adam extends Optimizer<AdamSettings> {
  constructor(options?: OptimizerOptions & Partial<AdamSettings>) {
    super(0.001, options, { ...MOMENTS, amsgrad: [false, FLAG] });
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.addEach(variables, 'momentum', 'velocity');
    if (this.settings.amsgrad) this.addEach(variables, 'velocity_hat');
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate, step }: Update): void {
    const { beta1, beta2, epsilon, amsgrad } = this.settings;
    const stepSize = learningRate.multiply(gathered(beta2, step).sqrt().divide(gathered(beta1, step)));
    const momentum = this.average(variable, 'momentum', gradient, beta1);
    let velocity = this.average(variable, 'velocity', gradient.square(), beta2);
    if (amsgrad) {
      const greatest = this.slot(variable, 'velocity_hat');
      velocity = greatest.assign(greatest.maximum(velocity)).value();
    }
    variable.assignSub(momentum.multiply(stepSize).divide(velocity.sqrt().add(epsilon)));
  }
}

/** Adam with a `weightDecay`, which is 0.004 by default. */
export class AdamW extends Adam {
  constructor(options: OptimizerOptions & Partial<AdamSettings> = {}) {
    super(typeof options === 'object' ? { ...options, weightDecay: options.weightDecay ?? 0.004 } : options);
  }
}

/** Adam with a decaying maximum of the gradient's magnitude in place of its mean square. */
export class Adamax extends Optimizer<Moments> {
  constructor(options?: OptimizerOptions & Partial<Moments>) {
    super(0.001, options, MOMENTS);
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.addEach(variables, 'momentum', 'norm');
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate, step }: Update): void {
    const { beta1, beta2, epsilon } = this.settings;
    const momentum = this.average(variable, 'momentum', gradient, beta1);
    const greatest = this.slot(variable, 'norm');
    greatest.assign(greatest.multiply(beta2).maximum(gradient.abs()));
    variable.assignSub(momentum.multiply(learningRate.divide(gathered(beta1, step))).divide(greatest.add(epsilon)));
  }
}

/** Adam with Nesterov momentum. */
export class Nadam extends Optimizer<Moments> {
  /** The product of the momentum's weights so far. */
  private weightProduct: Variable | undefined;

  constructor(options?: OptimizerOptions & Partial<Moments>) {
    super(0.001, options, MOMENTS);
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.addEach(variables, 'momentum', 'velocity');
    this.weightProduct ??= this.addVariable('u_product', constant(1));
  }

  protected override beginUpdate(step: Tensor): void {
    this.weightProduct?.assign(this.weightProduct.multiply(this.momentumWeight(step)));
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate, step }: Update): void {
    const { beta1, beta2, epsilon } = this.settings;
    const [now, next] = [this.momentumWeight(step), this.momentumWeight(step.add(1))];
    const product = inDType((this.weightProduct as Variable).value(), variable.dtype);
    const ahead = this.average(variable, 'momentum', gradient, beta1).multiply(
      next.divide(subtract(1, product.multiply(next))),
    );
    const direction = ahead.add(gradient.multiply(subtract(1, now).divide(subtract(1, product))));
    const meanSquare = this.average(variable, 'velocity', gradient.square(), beta2).divide(gathered(beta2, step));
    variable.assignSub(direction.multiply(learningRate).divide(meanSquare.sqrt().add(epsilon)));
  }

  /** It rises from about half of `beta1` to all of it. */
  private momentumWeight(step: Tensor): Tensor {
    return subtract(1, pow(0.96, step).multiply(0.5)).multiply(this.settings.beta1);
  }
}

/** Adam with each variable's step scaled to that variable's own norm, for very large batches. */
export class Lamb extends Optimizer<Moments> {
  constructor(options?: OptimizerOptions & Partial<Moments>) {
    super(0.001, options, MOMENTS);
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.addEach(variables, 'momentum', 'velocity');
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate, step }: Update): void {
    const { beta1, beta2, epsilon } = this.settings;
    const mean = this.average(variable, 'momentum', gradient, beta1).divide(gathered(beta1, step));
    const meanSquare = this.average(variable, 'velocity', gradient.square(), beta2).divide(gathered(beta2, step));
    const direction = mean.divide(meanSquare.sqrt().add(epsilon));
    const [size, reach] = [norm(variable), norm(direction)];
    const trust = where(size.minimum(reach).greater(0), size.divide(reach), 1);
    variable.assignSub(direction.multiply(trust.multiply(learningRate)));
  }
}
