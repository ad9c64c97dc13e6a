import { FLAG, FRACTION, PROPER_FRACTION, type Tensor, type Variable } from '@tensorloom/core';
import { Optimizer, type OptimizerOptions, type Update } from './optimizer.ts';

interface SGDSettings {
  /** 0 by default. */
  readonly momentum: number;
  /** False by default. */
  readonly nesterov: boolean;
}

/** Gradient descent, with momentum if asked. The learning rate is 0.01 by default. */
export class SGD extends Optimizer<SGDSettings> {
  constructor(options?: OptimizerOptions & Partial<SGDSettings>) {
    super(0.01, options, { momentum: [0, FRACTION], nesterov: [false, FLAG] });
  }

  protected addSlots(variables: readonly Variable[]): void {
    if (this.settings.momentum > 0) this.addEach(variables, 'momentum');
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate }: Update): void {
    const { momentum, nesterov } = this.settings;
    const descent = gradient.multiply(learningRate);
    if (momentum === 0) return void variable.assignSub(descent);
    const slot = this.slot(variable, 'momentum');
    const velocity = slot.multiply(momentum).subtract(descent);
    slot.assign(velocity);
    variable.assignAdd(nesterov ? velocity.multiply(momentum).subtract(descent) : velocity);
  }
}

interface LionSettings {
  /** How much of the direction comes from the momentum. 0.9 by default. */
  readonly beta1: number;
  /** The decay of the momentum. 0.99 by default. */
  readonly beta2: number;
}

/** Moves every element by the learning rate, in the direction of its momentum. That is 0.001 by default. */
export class Lion extends Optimizer<LionSettings> {
  constructor(options?: OptimizerOptions & Partial<LionSettings>) {
    super(0.001, options, { beta1: [0.9, PROPER_FRACTION], beta2: [0.99, PROPER_FRACTION] });
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.addEach(variables, 'momentum');
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate }: Update): void {
    const { beta1, beta2 } = this.settings;
    const direction = this.slot(variable, 'momentum')
      .multiply(beta1)
      .add(gradient.multiply(1 - beta1));
    variable.assignSub(direction.sign().multiply(learningRate));
    this.average(variable, 'momentum', gradient, beta2);
  }
}
