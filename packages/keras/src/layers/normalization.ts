// Layers that normalise each sample on its own.
import {
  FLAG,
  NON_NEGATIVE,
  WHOLE,
  allAxes,
  invalidArgument,
  normalizeAxis,
  type Shape,
  type Tensor,
  type Variable,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import { concat, math, nn, shape } from '@tensorloom/ops';
import type { Config } from '../config.ts';
import { Configured } from './configured.ts';
import { knownExtent } from './input-spec.ts';
import type { LayerOptions } from './layer.ts';
import { inDType, widened } from './tensors.ts';
import { WeightRecipes, type RecipeOptions } from './weight-recipes.ts';

interface Axes {
  /** The axis or axes of the features. -1 by default. */
  readonly axis: number | readonly number[];
}

interface Affine extends Axes {
  /** Added to the variance. 0.001 by default. */
  readonly epsilon: number;
  /** Whether it adds `beta`. True by default. */
  readonly center: boolean;
  /** Whether it multiplies by `gamma`. True by default. */
  readonly scale: boolean;
}

type AffineOptions<Settings> = LayerOptions & Partial<Settings> & RecipeOptions<'beta' | 'gamma'>;

const AXES: Defaults<Axes> = { axis: [-1, oneOrListOf(WHOLE)] };
const AFFINE: Defaults<Affine> = { ...AXES, epsilon: [0.001, NON_NEGATIVE], center: [true, FLAG], scale: [true, FLAG] };
const INITIALIZERS = { beta: 'zeros', gamma: 'ones' };

abstract class OverFeatures<Settings extends Axes> extends Configured<Settings> {
  override supportsMasking = true;
  protected axesIn(rank: number): number[] {
    return [this.settings.axis]
      .flat()
      .map((axis) => normalizeAxis(axis, rank))
      .sort((a, b) => a - b);
  }

  /** The shape of a weight with a value for each feature. Later inputs are held to it. */
  protected featuresOf(inputShape: Shape): Shape {
    const extents = this.axesIn(inputShape.length).map((axis) => [axis, knownExtent(inputShape, axis)] as const);
    this.inputSpec = { rank: inputShape.length, axes: Object.fromEntries(extents) };
    return extents.map(([, extent]) => extent);
  }

  /** Lines such a weight up with `x` for broadcasting. */
  protected alongFeatures(weight: Tensor, x: Tensor): Tensor {
    const axes = this.axesIn(x.rank);
    return weight.reshape(allAxes(x.rank).map((axis) => weight.shape[axes.indexOf(axis)] ?? 1));
  }
}

abstract class AffineNormalization<Settings extends Affine> extends OverFeatures<Settings> {
  gamma: Variable | undefined;
  beta: Variable | undefined;
  readonly #recipes: WeightRecipes<'beta' | 'gamma'>;

  protected constructor(options: AffineOptions<Settings> | undefined, defaults: Defaults<Settings>) {
    super(options, defaults, {}, WeightRecipes.optionNames(INITIALIZERS));
    this.#recipes = new WeightRecipes(this.label, options ?? {}, INITIALIZERS);
  }

  override build(inputShape: Shape): void {
    const features = this.featuresOf(inputShape);
    const add = (name: 'beta' | 'gamma'): Variable => this.addWeight(name, features, this.#recipes.of(name));
    if (this.settings.scale) this.gamma = add('gamma');
    if (this.settings.center) this.beta = add('beta');
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.#recipes.getConfig() };
  }

  protected abstract normalize(x: Tensor): Tensor;

  protected call(x: Tensor): Tensor {
    const normalized = this.normalize(inDType(x, this.variableDType));
    const scaled = this.gamma === undefined ? normalized : normalized.multiply(this.alongFeatures(this.gamma, x));
    return inDType(this.beta === undefined ? scaled : scaled.add(this.alongFeatures(this.beta, x)), this.dtype);
  }
}

/** Gives the features of each sample a mean of 0 and a variance of 1, and then scales and shifts them. */
export class LayerNormalization extends AffineNormalization<Affine> {
  constructor(options?: AffineOptions<Affine>) {
    super(options, AFFINE);
  }

  protected normalize(x: Tensor): Tensor {
    return nn.normalize(x, this.axesIn(x.rank), this.settings.epsilon).normalized;
  }
}

interface Grouped extends Affine {
  readonly axis: number;
  /** 32 by default. With -1, each channel is a group. */
  readonly groups: number;
}

/** Normalises each group of a sample's channels, over all positions. */
export class GroupNormalization extends AffineNormalization<Grouped> {
  constructor(options?: AffineOptions<Grouped>) {
    super(options, { ...AFFINE, axis: [-1, WHOLE], groups: [32, WHOLE] });
  }

  protected normalize(x: Tensor): Tensor {
    const [axis] = this.axesIn(x.rank);
    const channels = x.shape[axis];
    const groups = this.settings.groups === -1 ? channels : this.settings.groups;
    if (groups < 1 || channels % groups !== 0)
      throw invalidArgument(`groups must divide the ${channels} channels, got ${groups}.`);
    const dims = shape(x);
    const split = x.reshape(concat([dims.get(`:${axis}`), [groups, channels / groups], dims.get(`${axis + 1}:`)], 0));
    const within = allAxes(x.rank + 1).filter((each) => each !== 0 && each !== axis);
    return nn.normalize(split, within, this.settings.epsilon).normalized.reshape(dims);
  }
}

/** Divides the features of each sample by their root mean square, and then scales them. `epsilon` is 1e-6 by default. */
export class RMSNormalization extends OverFeatures<Axes & { epsilon: number }> {
  scale!: Variable;

  constructor(options?: LayerOptions & Partial<Axes> & { readonly epsilon?: number }) {
    super(options, { ...AXES, epsilon: [1e-6, NON_NEGATIVE] });
  }

  override build(inputShape: Shape): void {
    this.scale = this.addWeight('scale', this.featuresOf(inputShape), { initializer: 'ones' });
  }

  protected call(x: Tensor): Tensor {
    const wide = widened(x);
    const meanSquare = wide.square().reduceMean({ axis: this.axesIn(x.rank), keepdims: true });
    return wide
      .multiply(meanSquare.add(this.settings.epsilon).rsqrt())
      .cast(x.dtype)
      .multiply(this.alongFeatures(this.read(this.scale), x));
  }
}

/** Gives the features of each sample a length of 1. */
export class UnitNormalization extends OverFeatures<Axes> {
  constructor(options?: LayerOptions & Partial<Axes>) {
    super(options, AXES);
  }

  protected call(x: Tensor): Tensor {
    return math.l2Normalize(x, { axis: this.axesIn(x.rank) });
  }
}
