import {
  attributeTo,
  checkSharedOptions,
  checked,
  oneOf,
  toTensor,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { reduceMean, reduceSum } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { snakeCase } from '../names.ts';

const REDUCTIONS = {
  sum_over_batch_size: (losses: Tensor): Tensor => reduceMean(losses),
  sum: (losses: Tensor): Tensor => reduceSum(losses),
  none: (losses: Tensor): Tensor => losses,
};

/** Gives a value for each sample. */
export type SampleFunction = (labels: Tensor, predictions: Tensor) => Tensor;

export interface LossOptions {
  readonly name?: string;
  /** How the samples' losses become one. By default 'sum_over_batch_size', their mean. */
  readonly reduction?: keyof typeof REDUCTIONS;
}

/** How far predictions are from labels. A subclass gives each sample's loss in `call`. */
export abstract class Loss {
  readonly name: string;
  readonly reduction: keyof typeof REDUCTIONS;

  /** `optionNames` are the subclass's own. */
  constructor(options?: LossOptions, optionNames: readonly string[] = []) {
    const op = new.target.name;
    const { name, reduction } = checkSharedOptions(op, options, ['reduction', 'name'], optionNames);
    this.name = name ?? snakeCase(op);
    this.reduction = checked(op, 'reduction', reduction ?? 'sum_over_batch_size', oneOf(...Object.keys(REDUCTIONS)));
  }

  /** The loss of each sample. */
  abstract call(labels: Tensor, predictions: Tensor): Tensor;

  /** Refuses label values that have no loss. A model calls it once on all the labels, before it starts. */
  checkLabels?(labels: Tensor, predictionShape: Shape): void;

  /** The loss of a batch. */
  apply(labels: TensorLike, predictions: TensorLike): Tensor {
    try {
      return REDUCTIONS[this.reduction](this.call(toTensor(labels), toTensor(predictions)));
    } catch (error) {
      throw attributeTo(this.constructor.name, error);
    }
  }

  getConfig(): Config {
    return { name: this.name, reduction: this.reduction };
  }
}
