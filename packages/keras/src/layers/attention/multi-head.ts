import {
  FLAG,
  POSITIVE_COUNT,
  WHOLE,
  allAxes,
  compatibleShapes,
  formatShape,
  invalidArgument,
  normalizeAxis,
  oneOrListOf,
  type Defaults,
} from '@tensorloom/core';
import type { Shape, Tensor } from '@tensorloom/core';
import { nn } from '@tensorloom/ops';
import { serialize, type Config } from '../../config.ts';
import { toRegularizer } from '../../regularizers/identifier.ts';
import { DENSE_INITIALIZERS, EinsumDense, type EinsumDenseOptions } from '../einsum-dense.ts';
import { knownExtent } from '../input-spec.ts';
import type { LayerOptions } from '../layer.ts';
import { maskOf } from '../masks.ts';
import { WeightRecipes, type RecipeOptions } from '../weight-recipes.ts';
import { jointMask, lags, scaledDotProductAttention, triple } from './attend.ts';
import type { AttentionCallOptions, AttentionInputs } from './attend.ts';
import { AttentionLayer, type Dropping } from './attention-layer.ts';

interface Shared {
  /** True by default. */
  readonly useBias: boolean;
  /** Whether a sigmoid of the query scales what each head gives. False by default. */
  readonly useGate: boolean;
  /** A position attends only to those less than this far from it. */
  readonly slidingWindow: number | undefined;
}

export type HeadsOptions = LayerOptions &
  Partial<Shared & Dropping> &
  RecipeOptions<'kernel' | 'bias'> & {
    /** A hint to other runtimes, which changes nothing here. */
    readonly flashAttention?: boolean;
  };

export interface HeadsCallOptions extends AttentionCallOptions {
  /** `[batch, queries, values]`, or anything that broadcasts to that: which values each query may attend to. */
  readonly attentionMask?: Tensor;
  /** By default, the mask that each input carries. */
  readonly queryMask?: Tensor;
  readonly valueMask?: Tensor;
  readonly keyMask?: Tensor;
}

/** The sizes of a layer's projections. */
interface Layout {
  readonly queryHeads: number;
  readonly keyHeads: number;
  readonly keyDim: number;
  readonly valueDim: number;
  readonly outputShape?: Shape;
  readonly attentionAxes?: readonly number[];
}

const SHARED: Defaults<Shared> = {
  useBias: [true, FLAG],
  useGate: [false, FLAG],
  slidingWindow: [undefined, POSITIVE_COUNT],
};
const SIZE = [undefined, POSITIVE_COUNT] as const;
const RECIPE_NAMES = WeightRecipes.optionNames(DENSE_INITIALIZERS);
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

abstract class Heads<Settings extends object> extends AttentionLayer<Settings & Shared, HeadsCallOptions> {
  /** Made when the layer is built, in the order of their weights. */
  queryDense!: EinsumDense;
  keyDense!: EinsumDense;
  gateDense: EinsumDense | undefined;
  valueDense!: EinsumDense;
  outputDense!: EinsumDense;
  readonly #denseOptions: EinsumDenseOptions;
  readonly #denseConfig: Config;

  protected constructor(
    options: HeadsOptions & Partial<Settings>,
    defaults: Defaults<Settings>,
    required: Partial<Settings>,
  ) {
    // As in Keras, the activity regularizer is for each projection.
    const { activityRegularizer: given, ...own } = options;
    super(own as never, { ...defaults, ...SHARED } as never, required as never, ['flashAttention', ...RECIPE_NAMES]);
    this.callOptionNames = [...this.callOptionNames, 'attentionMask', 'queryMask', 'valueMask', 'keyMask'];
    const activityRegularizer = toRegularizer(given, this.label);
    const recipes = Object.entries(options).filter(([name]) => RECIPE_NAMES.includes(name));
    this.#denseOptions = { ...Object.fromEntries(recipes), activityRegularizer, dtype: this.policy };
    this.#denseConfig = {
      ...new WeightRecipes(this.label, options, DENSE_INITIALIZERS).getConfig(),
      ...(activityRegularizer && { activityRegularizer: serialize(activityRegularizer) }),
    };
  }

  override build(inputShapes: readonly Shape[]): void {
    const [query, value, key] = triple(inputShapes);
    if (query.length < 3 || value.length !== query.length || !compatibleShapes(value.slice(1, -1), key.slice(1, -1))) {
      const rule = 'the query, value and key must be like [n,steps,features], with as many keys as values';
      throw invalidArgument(`${rule}, got ${[query, value, key].map(formatShape).join(', ')}.`);
    }
    const { queryHeads, keyHeads, keyDim, valueDim, outputShape = [knownExtent(query, -1)] } = this.layout();
    this.queryDense = this.projection('query', query, 1, [queryHeads, keyDim]);
    this.keyDense = this.projection('key', key, 1, [keyHeads, keyDim]);
    if (this.settings.useGate) this.gateDense = this.projection('gate', query, 1, [queryHeads, valueDim], 'sigmoid');
    this.valueDense = this.projection('value', value, 1, [keyHeads, valueDim]);
    this.outputDense = this.projection(
      'attention_output',
      [...query.slice(0, -1), queryHeads, valueDim],
      2,
      outputShape,
    );
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.#denseConfig };
  }

  protected abstract layout(): Layout;

  protected attend(
    inputs: AttentionInputs,
    options: HeadsCallOptions,
    drop: (weights: Tensor) => Tensor,
  ): [Tensor, Tensor?] {
    const [query, value, key] = triple(inputs);
    const { queryHeads, keyHeads, attentionAxes = allAxes(query.rank).slice(1, -1) } = this.layout();
    const axes = attentionAxes.map((axis) => normalizeAxis(axis, query.rank));
    const forEachHead = (x: Tensor): Tensor =>
      keyHeads === queryHeads ? x : x.repeat(queryHeads / keyHeads, { axis: -2 });
    const projected = [
      this.queryDense.apply(query),
      ...[this.valueDense.apply(value), this.keyDense.apply(key)].map(forEachHead),
    ];

    const { dropout } = this.settings;
    const { returnAttentionScores = false, training, useCausalMask: causal } = options;
    // Keras has two ways to attend, which differ for a query that is wholly masked. These cases take its slower one.
    const clearsMasked = dropout > 0 || returnAttentionScores || query.rank > 3;
    const needsWeights = returnAttentionScores || (dropout > 0 && training) || query.rank > 3;
    const padding = needsWeights ? undefined : this.maskFor(query, value, key, { ...options, useCausalMask: false });
    if (!needsWeights && !(padding && clearsMasked)) {
      const forHeads = padding?.rank === 3 ? padding.expandDims(1) : padding;
      const [queries, values, keys] = projected;
      return [this.join(nn.dotProductAttention(queries, keys, values, { mask: forHeads, causal }), query)];
    }

    let mask = this.maskFor(query, value, key, options);
    while (mask !== undefined && mask.rank > axes.length * 2 && mask.rank < query.rank + axes.length) {
      mask = mask.expandDims(-2 * axes.length - 1);
    }
    const [heads, weights] = scaledDotProductAttention(projected, { axes, mask, clearsMasked, drop });
    return [this.join(heads, query), weights];
  }

  private join(heads: Tensor, query: Tensor): Tensor {
    return this.outputDense.apply(this.gateDense ? heads.multiply(this.gateDense.apply(query)) : heads);
  }

  private maskFor(query: Tensor, value: Tensor, key: Tensor, options: HeadsCallOptions): Tensor | undefined {
    const { slidingWindow } = this.settings;
    return jointMask([
      options.attentionMask,
      (options.queryMask ?? maskOf(query))?.expandDims(-1),
      (options.valueMask ?? maskOf(value))?.expandDims(-2),
      (options.keyMask ?? maskOf(key))?.expandDims(-2),
      options.useCausalMask && lags(query, value, 1).greaterEqual(0),
      slidingWindow !== undefined && lags(query, value, 1).abs().less(slidingWindow),
    ]);
  }

  /** A built layer that turns the last `bound` axes of its input into axes of these extents. */
  private projection(name: string, inputShape: Shape, bound: number, extents: Shape, activation?: string): EinsumDense {
    const rank = inputShape.length;
    const [free, used, made] = [
      [0, rank - bound],
      [rank - bound, rank],
      [rank, rank + extents.length],
    ].map((span) => LETTERS.slice(...span));
    const outputShape = [...Array.from(free.slice(1), () => null), ...extents];
    const options = { ...this.#denseOptions, name, activation, biasAxes: this.settings.useBias ? made : undefined };
    const layer = new EinsumDense(`${free}${used},${used}${made}->${free}${made}`, outputShape, options);
    layer.build(inputShape);
    return layer;
  }
}

interface MultiHead {
  /** The width of each head's values. `keyDim` by default. */
  readonly valueDim: number | undefined;
  /** Of each position of the output. By default that of the query. */
  readonly outputShape: number | Shape | undefined;
  /** The axes to attend over. By default all between the batch and the features. */
  readonly attentionAxes: number | readonly number[] | undefined;
}

const listed = (given: number | readonly number[] | undefined): number[] | undefined =>
  given === undefined ? given : [given].flat();

/** Projects queries, keys and values for each of `numHeads` heads, attends in each, and joins what they give. */
export class MultiHeadAttention extends Heads<MultiHead & { numHeads: number; keyDim: number }> {
  static readonly positional = ['numHeads', 'keyDim'];

  constructor(numHeads: number, keyDim: number, options: HeadsOptions & Partial<MultiHead> = {}) {
    const shapes = {
      outputShape: [undefined, oneOrListOf(POSITIVE_COUNT)],
      attentionAxes: [undefined, oneOrListOf(WHOLE)],
    } as const;
    super(
      options,
      { numHeads: SIZE, keyDim: SIZE, valueDim: [keyDim, POSITIVE_COUNT], ...shapes },
      { numHeads, keyDim },
    );
  }

  override getConfig(): Config {
    const { outputShape, attentionAxes } = this.layout();
    return { ...super.getConfig(), outputShape, attentionAxes };
  }

  protected layout(): Layout {
    const { numHeads, keyDim, valueDim = keyDim, outputShape, attentionAxes } = this.settings;
    const shapes = { outputShape: listed(outputShape), attentionAxes: listed(attentionAxes) };
    return { queryHeads: numHeads, keyHeads: numHeads, keyDim, valueDim, ...shapes };
  }
}

/** As MultiHeadAttention, but each head of keys and values serves a group of the heads of queries. */
export class GroupQueryAttention extends Heads<{ headDim: number; numQueryHeads: number; numKeyValueHeads: number }> {
  static readonly positional = ['headDim', 'numQueryHeads', 'numKeyValueHeads'];

  constructor(headDim: number, numQueryHeads: number, numKeyValueHeads: number, options: HeadsOptions = {}) {
    const sizes = { headDim, numQueryHeads, numKeyValueHeads };
    super(options, { headDim: SIZE, numQueryHeads: SIZE, numKeyValueHeads: SIZE }, sizes);
    if (numQueryHeads % numKeyValueHeads !== 0) {
      const rule = 'numQueryHeads must be a multiple of numKeyValueHeads';
      throw invalidArgument(`${rule}, got ${numQueryHeads} and ${numKeyValueHeads}.`, this.label);
    }
  }

  protected layout(): Layout {
    const { headDim, numQueryHeads, numKeyValueHeads } = this.settings;
    return { queryHeads: numQueryHeads, keyHeads: numKeyValueHeads, keyDim: headDim, valueDim: headDim };
  }
}
