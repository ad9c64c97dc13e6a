import {
  FLAG,
  FRACTION,
  NON_NEGATIVE,
  WHOLE,
  activeReplica,
  allAxes,
  checked,
  normalizeAxis,
  type Replica,
  type Shape,
  type Tensor,
  type Variable,
} from '@tensorloom/core';
import { nn, onesLike, reshape, rsqrt, where } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { EPSILON } from '../losses/epsilon.ts';
import { snakeCase } from '../names.ts';
import { knownExtent } from './input-spec.ts';
import { Layer, type CallOptions, type LayerOptions } from './layer.ts';
import { maskOf } from './masks.ts';
import { inDType } from './tensors.ts';
import { WeightRecipes, type RecipeOptions } from './weight-recipes.ts';

const INITIALIZERS = { beta: 'zeros', gamma: 'ones', movingMean: 'zeros', movingVariance: 'ones' };

type Weight = keyof typeof INITIALIZERS;

export interface BatchNormalizationOptions extends LayerOptions, RecipeOptions<Weight> {
  /** The axis of the features. -1 by default. */
  readonly axis?: number;
  /** The part of the moving statistics that each step keeps. 0.99 by default. */
  readonly momentum?: number;
  /** Added to the variance. 0.001 by default. */
  readonly epsilon?: number;
  /** Whether it adds `beta`. True by default. */
  readonly center?: boolean;
  /** Whether it multiplies by `gamma`. True by default. */
  readonly scale?: boolean;
  /** Whether, under a strategy, the statistics are those of the whole batch and not of each replica's part. */
  readonly synchronized?: boolean;
}

/** Normalises each feature: by the batch's statistics while training, and by their moving averages otherwise or frozen. */
export class BatchNormalization extends Layer {
  override supportsMasking = true;
  readonly axis: number;
  readonly momentum: number;
  readonly epsilon: number;
  readonly center: boolean;
  readonly scale: boolean;
  readonly synchronized: boolean;
  gamma: Variable | undefined;
  beta: Variable | undefined;
  movingMean!: Variable;
  movingVariance!: Variable;
  readonly #recipes: WeightRecipes<Weight>;

  constructor(options: BatchNormalizationOptions = {}) {
    super(options, [
      'axis',
      'momentum',
      'epsilon',
      'center',
      'scale',
      'synchronized',
      ...WeightRecipes.optionNames(INITIALIZERS),
    ]);
    const { label } = this;
    this.axis = checked(label, 'axis', options.axis ?? -1, WHOLE);
    this.momentum = checked(label, 'momentum', options.momentum ?? 0.99, FRACTION);
    this.epsilon = checked(label, 'epsilon', options.epsilon ?? 1e-3, NON_NEGATIVE);
    this.center = checked(label, 'center', options.center ?? true, FLAG);
    this.scale = checked(label, 'scale', options.scale ?? true, FLAG);
    this.synchronized = checked(label, 'synchronized', options.synchronized ?? false, FLAG);
    this.#recipes = new WeightRecipes(label, options, INITIALIZERS);
    this.inputSpec = { minRank: 2 };
  }

  override build(inputShape: Shape): void {
    const features = knownExtent(inputShape, this.axis);
    const add = (weight: Weight, trainable: boolean): Variable =>
      this.addWeight(snakeCase(weight), [features], { ...this.#recipes.of(weight), trainable });
    if (this.scale) this.gamma = add('gamma', true);
    if (this.center) this.beta = add('beta', true);
    this.movingMean = add('movingMean', false);
    this.movingVariance = add('movingVariance', false);
    this.inputSpec = { rank: inputShape.length, axes: { [this.axis]: features } };
  }

  override getConfig(): Config {
    const { axis, momentum, epsilon, center, scale, synchronized } = this;
    return {
      ...super.getConfig(),
      ...{ axis, momentum, epsilon, center, scale, synchronized },
      ...this.#recipes.getConfig(),
    };
  }

  protected call(input: Tensor, { training }: CallOptions): Tensor {
    const x = inDType(input, this.variableDType);
    let y =
      training && this.trainable ? this.normalizeByBatch(x) : this.normalizeBy(x, this.movingMean, this.movingVariance);
    if (this.gamma !== undefined) y = y.multiply(this.alongAxis(this.gamma, x.rank));
    return inDType(this.beta === undefined ? y : y.add(this.alongAxis(this.beta, x.rank)), this.dtype);
  }

  private normalizeByBatch(x: Tensor): Tensor {
    const otherAxes = allAxes(x.rank).toSpliced(this.axis, 1);
    const mask = maskOf(x);
    const replica = this.synchronized ? activeReplica.value : undefined;
    const { normalized, mean, variance } =
      mask === undefined && replica === undefined
        ? nn.normalize(x, otherAxes, this.epsilon)
        : this.normalizeByTotals(x, otherAxes, mask, replica);
    this.updateAverage(this.movingMean, mean);
    this.updateAverage(this.movingVariance, variance);
    return normalized;
  }

  /** Padding takes no part in the statistics, and the other replicas do. */
  private normalizeByTotals(
    x: Tensor,
    axis: number[],
    mask?: Tensor,
    replica?: Replica,
  ): ReturnType<typeof nn.normalize> {
    const totals = (...all: Tensor[]): Tensor[] => {
      const sums = all.map((values) => (mask ? where(mask.expandDims(-1), values, 0) : values).reduceSum({ axis }));
      return replica?.total(sums) ?? sums;
    };
    const [ones, sum] = totals(onesLike(x), x);
    const count = ones.add(EPSILON);
    const mean = sum.divide(count);
    const variance = totals(x.subtract(this.alongAxis(mean, x.rank)).square())[0].divide(count);
    return { normalized: this.normalizeBy(x, mean, variance), mean, variance };
  }

  private normalizeBy(x: Tensor, mean: Tensor, variance: Tensor): Tensor {
    const inverseDeviation = rsqrt(variance.add(this.epsilon));
    return x.subtract(this.alongAxis(mean, x.rank)).multiply(this.alongAxis(inverseDeviation, x.rank));
  }

  private updateAverage(average: Variable, statistic: Tensor): void {
    const share = reshape(statistic, average.shape).multiply(1 - this.momentum);
    average.assign(average.multiply(this.momentum).add(share));
  }

  /** Lines a vector of features up with the input for broadcasting. */
  private alongAxis(vector: Tensor, rank: number): Tensor {
    const trailing = rank - 1 - normalizeAxis(this.axis, rank);
    return trailing === 0 ? vector : reshape(vector, [-1, ...new Array<number>(trailing).fill(1)]);
  }
}
