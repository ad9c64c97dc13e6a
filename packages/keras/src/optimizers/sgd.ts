import { FLAG, FRACTION, checked, type Tensor, type Variable } from '@tensorloom/core';
import type { Config } from '../config.ts';
import { Optimizer, type OptimizerOptions } from './optimizer.ts';

export interface SGDOptions extends OptimizerOptions {
  /** 0 by default. */
  readonly momentum?: number;
  /** False by default. */
  readonly nesterov?: boolean;
}

/** Gradient descent, with momentum if asked. The learning rate is 0.01 by default. */
export class SGD extends Optimizer {
  readonly momentum: number;
  readonly nesterov: boolean;

  constructor(options: SGDOptions = {}) {
    super(0.01, options, ['momentum', 'nesterov']);
    this.momentum = checked('SGD', 'momentum', options.momentum ?? 0, FRACTION);
    this.nesterov = checked('SGD', 'nesterov', options.nesterov ?? false, FLAG);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), momentum: this.momentum, nesterov: this.nesterov };
  }

  protected addSlots(variables: readonly Variable[]): void {
    if (this.momentum > 0) for (const variable of variables) this.addSlot(variable, 'momentum');
  }

  protected updateStep(gradient: Tensor, variable: Variable, stepSize: Tensor): void {
    const descent = gradient.multiply(stepSize);
    if (this.momentum === 0) {
      variable.assignSub(descent);
      return;
    }
    const slot = this.slot(variable, 'momentum');
    const velocity = slot.multiply(this.momentum).subtract(descent);
    slot.assign(velocity);
    variable.assignAdd(this.nesterov ? velocity.multiply(this.momentum).subtract(descent) : velocity);
  }
}
