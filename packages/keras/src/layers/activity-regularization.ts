import { NON_NEGATIVE, type Tensor } from '@tensorloom/core';
import { L1L2 } from '../regularizers/regularizers.ts';
import type { Config } from '../config.ts';
import { Configured } from './configured.ts';
import type { LayerOptions } from './layer.ts';

interface Factors {
  readonly l1: number;
  readonly l2: number;
}

/** Gives its input back, and adds an L1 and an L2 penalty on it to the loss. Both factors are 0 by default. */
export class ActivityRegularization extends Configured<Factors> {
  override supportsMasking = true;
  override readonly activityRegularizer: L1L2;

  constructor(options?: LayerOptions & Partial<Factors>) {
    super(options, { l1: [0, NON_NEGATIVE], l2: [0, NON_NEGATIVE] });
    this.activityRegularizer = new L1L2(this.settings);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), activityRegularizer: undefined };
  }

  protected call(x: Tensor): Tensor {
    return x;
  }
}
