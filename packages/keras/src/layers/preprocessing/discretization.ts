import {
  FINITE,
  POSITIVE,
  POSITIVE_COUNT,
  TensorloomError,
  Variable,
  constant,
  eagerly,
  invalidArgument,
  oneOf,
} from '@tensorloom/core';
import type { Rule, Tensor } from '@tensorloom/core';
import { ensureShape, searchsorted, shape } from '@tensorloom/ops';
import type { Config } from '../../config.ts';
import type { LayerOptions } from '../layer.ts';
import { inDType } from '../tensors.ts';
import { Adaptable, requireFinite, type Learner } from './adaptable.ts';
import { DENSE_ONLY, VECTOR_MODES, encode, type OutputMode } from './encoding.ts';
import { Quantiles } from './quantiles.ts';

interface Settings {
  /** In rising order. A value that equals one belongs to the bin above it. */
  readonly binBoundaries: readonly number[] | undefined;
  /** How many bins of equal count `adapt` finds. */
  readonly numBins: number | undefined;
  /** The part of the data by which a learnt boundary may be off. 0.01 by default. */
  readonly epsilon: number;
  /** 'int' by default. */
  readonly outputMode: OutputMode;
  readonly sparse: false;
}

const RISING: Rule = {
  wording: 'a list of numbers in rising order',
  holds: (list) =>
    Array.isArray(list) && list.every((value, index) => FINITE.holds(value) && !(value < list[index - 1])),
};

/** Gives the bin that each number falls in. */
export class Discretization extends Adaptable<Settings> {
  protected override autocast = false;
  #boundaries = this.settings.binBoundaries;
  /** The boundaries as traces read them, so that these see a later `adapt`. Infinities fill what is spare. */
  readonly #edges: Variable;

  constructor(options: LayerOptions & Partial<Settings>) {
    super(options, {
      binBoundaries: [undefined, RISING],
      numBins: [undefined, POSITIVE_COUNT],
      epsilon: [0.01, POSITIVE],
      outputMode: ['int', oneOf('int', ...VECTOR_MODES)],
      sparse: DENSE_ONLY,
    });
    if (this.settings.numBins === undefined && this.#boundaries === undefined) {
      throw invalidArgument('binBoundaries or numBins must be given, got neither.', this.label);
    }
    this.#edges = eagerly(() => new Variable(this.edges(), { name: `${this.name}/boundaries`, trainable: false }));
  }

  /** Those that were given or learnt. */
  get binBoundaries(): readonly number[] | undefined {
    return this.#boundaries;
  }

  override getConfig(): Config {
    // Python's class takes no `trainable`.
    return { ...super.getConfig(), trainable: undefined, binBoundaries: this.#boundaries };
  }

  override loadOwnVariables(): void {
    // Older files hold the summary that the boundaries in the config were made from.
  }

  protected call(x: Tensor): Tensor {
    if (this.#boundaries === undefined) {
      throw new TensorloomError('FailedPrecondition', 'the layer must have boundaries, got none. Call adapt first.');
    }
    const depth = this.#boundaries.length + 1;
    const values = inDType(x, x.dtype === 'float32' ? 'float32' : 'float64').reshape([-1]);
    const bins = searchsorted(this.#edges.cast(values.dtype), values, { side: 'right' }).minimum(depth - 1);
    const { outputMode } = this.settings;
    return encode(ensureShape(bins.reshape(shape(x)), x.shape), { outputMode, depth, dtype: this.dtype });
  }

  protected learner(): Learner {
    const { numBins, epsilon } = this.settings;
    if (numBins === undefined) throw invalidArgument('adapt must know numBins, got a layer without it.');
    const quantiles = new Quantiles(epsilon);
    const update = (batch: Tensor): void => quantiles.add(requireFinite(batch.cast('float32')).data('float32'));
    const finish = (): void => {
      this.#boundaries = quantiles.boundaries(numBins);
      this.#edges.assign(this.edges());
    };
    return { update, finish };
  }

  private edges(): Tensor {
    const known = this.#boundaries ?? [];
    const length = Math.max(this.settings.numBins ?? 1, (this.settings.binBoundaries?.length ?? 0) + 1);
    return constant(Float64Array.from({ length }, (_, index) => known[index] ?? Infinity));
  }
}
