import type { Tensor } from '@tensorloom/core';
import type { Config } from '../config.ts';

/** A penalty on a weight or on a layer's output, which training adds to the loss. */
export abstract class Regularizer {
  /** The penalty, as a scalar. */
  abstract apply(x: Tensor): Tensor;

  getConfig(): Config {
    return {};
  }
}
