import type { Tensor } from '@tensorloom/core';
import type { Config } from '../config.ts';

/** A limit on a weight, which an optimizer restores after each update. */
export abstract class Constraint {
  /** The nearest allowed value. */
  abstract apply(weight: Tensor): Tensor;

  getConfig(): Config {
    return {};
  }
}
