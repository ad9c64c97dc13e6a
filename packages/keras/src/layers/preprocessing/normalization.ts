import {
  FINITE,
  FLAG,
  NON_NEGATIVE,
  WHOLE,
  allAxes,
  constant,
  formatShape,
  invalidArgument,
  normalizeAxis,
  sameShape,
  sizeOf,
  oneOrListOf,
} from '@tensorloom/core';
import type { Rule, Shape, Tensor, Variable } from '@tensorloom/core';
import { nn } from '@tensorloom/ops';
import { EPSILON } from '../../losses/epsilon.ts';
import { checkInput, knownExtent } from '../input-spec.ts';
import type { LayerOptions } from '../layer.ts';
import { inDType } from '../tensors.ts';
import { Adaptable, requireFinite, type Learner } from './adaptable.ts';

type Numbers = number | readonly Numbers[];

interface Settings {
  /** The axes with a mean and variance for each index. The last by default. With null, all values share one. */
  readonly axis: number | readonly number[] | null;
  /** Given with `variance`, in place of `adapt`. */
  readonly mean: Numbers | undefined;
  readonly variance: Numbers | undefined;
  /** Whether it undoes the normalisation instead. False by default. */
  readonly invert: boolean;
}

function nested({ wording, holds }: Rule): Rule {
  return { wording: `${wording} or arrays of them`, holds: (value) => [value].flat(8).every(holds) };
}

/** Shifts and scales each feature to a mean of 0 and a variance of 1, by figures that `adapt` learns. */
export class Normalization extends Adaptable<Settings> {
  override supportsMasking = true;
  protected override autocast = false;
  /** Made when the layer is built. They are its weights, unless they were given. */
  mean!: Tensor;
  variance!: Tensor;
  private keptAxes: readonly number[] = [];
  private spread: Shape = [];

  constructor(options: LayerOptions & Partial<Settings> = {}) {
    const axis = options.axis === null ? [] : [options.axis ?? -1].flat();
    super(
      { ...options, axis },
      {
        axis: [-1, oneOrListOf(WHOLE)],
        mean: [undefined, nested(FINITE)],
        variance: [undefined, nested(NON_NEGATIVE)],
        invert: [false, FLAG],
      },
    );
    if ((this.settings.mean === undefined) !== (this.settings.variance === undefined)) {
      throw invalidArgument('mean and variance must be given together, got only one.', this.label);
    }
  }

  override build(inputShape: Shape): void {
    const { axis, mean, variance } = this.settings;
    this.keptAxes = (axis as number[]).map((each) => normalizeAxis(each, inputShape.length)).sort((a, b) => a - b);
    const extents = this.keptAxes.map((each) => knownExtent(inputShape, each));
    this.spread = inputShape
      .map((extent, each) => (this.keptAxes.includes(each) ? extent : 1))
      .slice(this.keptAxes[0] ?? inputShape.length);
    // Counted from the end, so that a sample may come without its batch axis.
    const axes = Object.fromEntries(this.keptAxes.map((each) => [each - inputShape.length, inputShape[each]]));
    this.inputSpec = { minRank: this.spread.length, axes };
    if (mean !== undefined && variance !== undefined) {
      [this.mean, this.variance] = [mean, variance].map((given) => this.given(given, extents));
      return;
    }
    this.mean = this.addWeight('mean', extents, { initializer: 'zeros', trainable: false });
    this.variance = this.addWeight('variance', extents, { initializer: 'ones', trainable: false });
    // Nothing reads it, but Keras's files hold it.
    this.addWeight('count', [], { dtype: 'int64', trainable: false });
  }

  protected call(x: Tensor): Tensor {
    const [mean, variance] = [this.mean, this.variance].map((figure) => figure.reshape(this.spread));
    const [values, deviation] = [inDType(x, mean.dtype), variance.sqrt().maximum(EPSILON)];
    return inDType(
      this.settings.invert ? values.multiply(deviation).add(mean) : values.subtract(mean).divide(deviation),
      this.dtype,
    );
  }

  protected learner(): Learner {
    if (this.settings.mean !== undefined)
      throw invalidArgument('adapt must learn the mean, got a layer that was given one.');
    let [count, mean, variance] = [0, constant(0, { dtype: 'float64' }), constant(0, { dtype: 'float64' })];
    const update = (batch: Tensor): void => {
      this.build(batch.shape);
      checkInput(this.inputSpec ?? {}, batch);
      if (batch.size === 0) return;
      const pooled = allAxes(batch.rank).filter((each) => this.inputSpec?.axes?.[each - batch.rank] === undefined);
      const own = nn.moments(requireFinite(batch.cast('float64')), Int32Array.from(pooled));
      const added = sizeOf(pooled.map((each) => batch.shape[each]));
      const share = added / (count += added);
      const shift = own.mean.subtract(mean);
      mean = mean.add(shift.multiply(share));
      variance = variance
        .add(shift.square().multiply(share))
        .multiply(1 - share)
        .add(own.variance.multiply(share));
    };
    const finish = (): void => {
      (this.mean as Variable).assign(mean.cast(this.variableDType));
      (this.variance as Variable).assign(variance.cast(this.variableDType));
    };
    return { update, finish };
  }

  private given(numbers: Numbers, extents: Shape): Tensor {
    const figure = constant(numbers as number, { dtype: this.variableDType });
    const fits = figure.size === 1 || sameShape(figure.shape, extents.slice(-figure.rank));
    if (fits) return (figure.size === 1 ? figure.reshape([]) : figure).broadcastTo(Int32Array.from(extents));
    throw invalidArgument(
      `mean and variance must have shape ${formatShape(extents)}, got ${formatShape(figure.shape)}.`,
    );
  }
}
