import {
  FLAG,
  FRACTION,
  NON_NEGATIVE,
  WHOLE,
  allAxes,
  checked,
  normalizeAxis,
  type Shape,
  type Tensor,
  type Variable,
} from '@tensorloom/core';
import { nn, reshape, rsqrt } from '@tensorloom/ops';
import { serialize, type Config } from '../config.ts';
import { toInitializer, type InitializerIdentifier } from '../initializers/identifier.ts';
import type { Initializer } from '../initializers/initializer.ts';
import { knownExtent } from './input-spec.ts';
import { Layer, type CallOptions, type LayerOptions } from './layer.ts';

export interface BatchNormalizationOptions extends LayerOptions {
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
  readonly betaInitializer?: InitializerIdentifier;
  readonly gammaInitializer?: InitializerIdentifier;
  readonly movingMeanInitializer?: InitializerIdentifier;
  readonly movingVarianceInitializer?: InitializerIdentifier;
}

const INITIALIZERS = ['betaInitializer', 'gammaInitializer', 'movingMeanInitializer', 'movingVarianceInitializer'];

/** Normalises each feature: by the batch's statistics while training, and by their moving averages otherwise or frozen. */
export class BatchNormalization extends Layer {
  readonly axis: number;
  readonly momentum: number;
  readonly epsilon: number;
  readonly center: boolean;
  readonly scale: boolean;
  readonly betaInitializer: Initializer;
  readonly gammaInitializer: Initializer;
  readonly movingMeanInitializer: Initializer;
  readonly movingVarianceInitializer: Initializer;
  gamma: Variable | undefined;
  beta: Variable | undefined;
  movingMean!: Variable;
  movingVariance!: Variable;

  constructor(options: BatchNormalizationOptions = {}) {
    super(options, ['axis', 'momentum', 'epsilon', 'center', 'scale', ...INITIALIZERS]);
    const { label } = this;
    this.axis = checked(label, 'axis', options.axis ?? -1, WHOLE);
    this.momentum = checked(label, 'momentum', options.momentum ?? 0.99, FRACTION);
    this.epsilon = checked(label, 'epsilon', options.epsilon ?? 1e-3, NON_NEGATIVE);
    this.center = checked(label, 'center', options.center ?? true, FLAG);
    this.scale = checked(label, 'scale', options.scale ?? true, FLAG);
    this.betaInitializer = toInitializer(options.betaInitializer ?? 'zeros', label);
    this.gammaInitializer = toInitializer(options.gammaInitializer ?? 'ones', label);
    this.movingMeanInitializer = toInitializer(options.movingMeanInitializer ?? 'zeros', label);
    this.movingVarianceInitializer = toInitializer(options.movingVarianceInitializer ?? 'ones', label);
    this.inputSpec = { minRank: 2 };
  }

  override build(inputShape: Shape): void {
    const features = knownExtent(inputShape, this.axis);
    const add = (name: string, initializer: Initializer, trainable: boolean): Variable =>
      this.addWeight(name, [features], { initializer, trainable });
    if (this.scale) this.gamma = add('gamma', this.gammaInitializer, true);
    if (this.center) this.beta = add('beta', this.betaInitializer, true);
    this.movingMean = add('moving_mean', this.movingMeanInitializer, false);
    this.movingVariance = add('moving_variance', this.movingVarianceInitializer, false);
    this.inputSpec = { rank: inputShape.length, axes: { [this.axis]: features } };
  }

  override getConfig(): Config {
    const { axis, momentum, epsilon, center, scale } = this;
    return {
      ...super.getConfig(),
      ...{ axis, momentum, epsilon, center, scale },
      betaInitializer: serialize(this.betaInitializer),
      gammaInitializer: serialize(this.gammaInitializer),
      movingMeanInitializer: serialize(this.movingMeanInitializer),
      movingVarianceInitializer: serialize(this.movingVarianceInitializer),
    };
  }

  protected call(x: Tensor, { training }: CallOptions): Tensor {
    let y = training && this.trainable ? this.normalizeByBatch(x) : this.normalizeByAverages(x);
    if (this.gamma !== undefined) y = y.multiply(this.alongAxis(this.gamma, x.rank));
    return this.beta === undefined ? y : y.add(this.alongAxis(this.beta, x.rank));
  }

  private normalizeByBatch(x: Tensor): Tensor {
    const otherAxes = allAxes(x.rank).toSpliced(this.axis, 1);
    const { normalized, mean, variance } = nn.normalize(x, otherAxes, this.epsilon);
    this.updateAverage(this.movingMean, mean);
    this.updateAverage(this.movingVariance, variance);
    return normalized;
  }

  private normalizeByAverages(x: Tensor): Tensor {
    const inverseDeviation = rsqrt(this.movingVariance.add(this.epsilon));
    return x.subtract(this.alongAxis(this.movingMean, x.rank)).multiply(this.alongAxis(inverseDeviation, x.rank));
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
