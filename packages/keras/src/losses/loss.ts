import {
  FLOAT,
  activeReplica,
  attributeTo,
  checkSharedOptions,
  checked,
  oneOf,
  toTensor,
  withDefaults,
  type Defaults,
} from '@tensorloom/core';
import type { DType, Shape, Tensor, TensorLike } from '@tensorloom/core';
import { math, reduceMean, reduceSum, size, where } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { maskOf } from '../layers/masks.ts';
import { withTrailingAxes } from '../layers/axes.ts';
import { inDType } from '../layers/tensors.ts';
import { snakeCase } from '../names.ts';
import { inFullPrecision } from './precision.ts';
import { jointWeights, leadingWeights, weighted } from './weighting.ts';

const REDUCTIONS = ['sum_over_batch_size', 'mean', 'mean_with_sample_weight', 'sum', 'none'] as const;

export type Reduction = (typeof REDUCTIONS)[number];

/** Gives a value for each sample. */
export type SampleFunction = (labels: Tensor, predictions: Tensor) => Tensor;

export interface LossOptions {
  readonly name?: string;
  /** How the samples' losses become one. By default 'sum_over_batch_size', the mean of those that are not masked. */
  readonly reduction?: Reduction | null;
  /** Of its arithmetic. By default that of the predictions, and at least float32. */
  readonly dtype?: DType;
}

function jointMask(losses: Tensor, predictions: Tensor): Tensor | undefined {
  // A loss that is one number for the batch has no positions to leave out.
  if (losses.rank === 0) return undefined;
  return jointWeights(losses, [maskOf(predictions), maskOf(losses)]);
}

/** How far predictions are from labels. A subclass gives each sample's loss in `call`. */
export abstract class Loss {
  /** Where Keras's name is not the class's in snake case. */
  protected static readonly defaultName: string | undefined;

  readonly name: string;
  readonly reduction: Reduction;
  readonly dtype: DType | undefined;

  /** `optionNames` are the subclass's own. */
  constructor(options?: LossOptions, optionNames: readonly string[] = []) {
    const op = new.target.name;
    const given = checkSharedOptions(op, options, ['reduction', 'name', 'dtype'], optionNames);
    const { name, reduction = 'sum_over_batch_size', dtype } = given;
    this.name = name ?? new.target.defaultName ?? snakeCase(op);
    this.reduction = checked(op, 'reduction', reduction ?? 'none', oneOf(...REDUCTIONS));
    this.dtype = dtype == null ? undefined : checked(op, 'dtype', dtype, oneOf(...FLOAT));
  }

  /** The loss of each sample. */
  abstract call(labels: Tensor, predictions: Tensor): Tensor;

  /** Refuses label values that have no loss. A model calls it once on all the labels, before it starts. */
  checkLabels?(labels: Tensor, predictionShape: Shape): void;

  /** The loss of a batch. `sampleWeight` has a factor for each sample, or for each step of each. */
  apply(labels: TensorLike, predictions: TensorLike, sampleWeight?: TensorLike): Tensor {
    try {
      const predicted = toTensor(predictions);
      const losses = this.call(toTensor(labels), inFullPrecision(predicted, this.dtype));
      const weights = sampleWeight === undefined ? undefined : leadingWeights(sampleWeight, losses);
      return this.reduce(losses, weights, jointMask(losses, predicted));
    } catch (error) {
      throw attributeTo(this.constructor.name, error);
    }
  }

  getConfig(): Config {
    return { name: this.name, reduction: this.reduction };
  }

  private reduce(losses: Tensor, weights: Tensor | undefined, mask: Tensor | undefined): Tensor {
    const kept = mask === undefined ? losses : where(withTrailingAxes(mask.notEqual(0), losses.rank), losses, 0);
    const terms = weighted(kept, weights);
    if (this.reduction === 'none') return terms;
    const replica = activeReplica.value;
    // Gradients are averaged over replicas, so each one's loss is its estimate of the whole batch's.
    const total = (): Tensor => replica?.extrapolate(reduceSum(terms)) ?? reduceSum(terms);
    const over = (divisor: Tensor): Tensor => math.divideNoNan(total(), replica?.total([divisor])[0] ?? divisor);
    if (this.reduction === 'sum') return total();
    const divisors = this.reduction === 'mean_with_sample_weight' ? jointWeights(losses, [weights, mask]) : undefined;
    if (divisors !== undefined) return over(reduceSum(divisors));
    if (mask === undefined) return reduceMean(terms);
    return over(reduceMean(mask).multiply(inDType(size(terms), terms.dtype)));
  }
}

/** A loss whose own options are described by one table. */
export abstract class ConfiguredLoss<Settings extends object> extends Loss {
  readonly settings: Readonly<Settings>;

  protected constructor(options: (LossOptions & Partial<Settings>) | undefined, defaults: Defaults<Settings>) {
    super(options, Object.keys(defaults));
    this.settings = withDefaults(new.target.name, { ...options } as Partial<Settings>, defaults);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.settings };
  }
}
