import {
  COUNT,
  FLAG,
  NON_NEGATIVE,
  POSITIVE,
  POSITIVE_COUNT,
  WHOLE,
  checkOptions,
  withDefaults,
} from '@tensorloom/core';
import type { Defaults, Rule } from '@tensorloom/core';

export interface Settings {
  /** How many rounds of boosting. With more than two classes, each round grows a tree for each. 100 by default. */
  readonly trees: number;
  /** What each tree's output is multiplied by. 0.1 by default. */
  readonly learningRate: number;
  /** 31 by default, and at most 4,096. */
  readonly maxLeaves: number;
  /** By default, only `maxLeaves` limits a tree. */
  readonly maxDepth: number | undefined;
  /** The fewest rows in a leaf. 20 by default. */
  readonly minSamplesLeaf: number;
  /** Penalties on the values of leaves. 0 by default. */
  readonly l1: number;
  readonly l2: number;
  /** How many quantiles or categories of a column are told apart. 255 by default, and at most. */
  readonly maxBins: number;
  /** The part of the rows that each round sees, and of the columns that each tree may use. 1 by default. */
  readonly rowSample: number;
  readonly columnSample: number;
  /** Whether the best constant is fitted before any tree. True by default. */
  readonly centerBias: boolean;
  /** Columns of numbers that are categories, by name or position. Columns of text always are. */
  readonly categorical: readonly (string | number)[];
  /** Stop after so many rounds with no lower validation loss, and keep the best. By default, never. */
  readonly earlyStoppingRounds: number | undefined;
  /** The part of the rows that early stopping holds out, if `fit` has no `validationData`. 0.1 by default. */
  readonly validationSplit: number;
  /** Of all sampling. 0 by default. */
  readonly seed: number;
}

export type ForestOptions = Partial<Settings>;

const between = (least: number, most: number): Rule => ({
  wording: `an integer from ${least} to ${most}`,
  holds: (value) => WHOLE.holds(value) && (value as number) >= least && (value as number) <= most,
});
const PART: Rule = { wording: 'in (0, 1]', holds: (value) => POSITIVE.holds(value) && (value as number) <= 1 };
const COLUMNS: Rule = {
  wording: 'a list of names or positions',
  holds: (value) => Array.isArray(value) && value.every((key) => typeof key === 'string' || COUNT.holds(key)),
};

const DEFAULTS: Defaults<Settings> = {
  trees: [100, COUNT],
  learningRate: [0.1, POSITIVE],
  maxLeaves: [31, between(2, 4096)],
  maxDepth: [undefined, POSITIVE_COUNT],
  minSamplesLeaf: [20, POSITIVE_COUNT],
  l1: [0, NON_NEGATIVE],
  l2: [0, NON_NEGATIVE],
  maxBins: [255, between(2, 255)],
  rowSample: [1, PART],
  columnSample: [1, PART],
  centerBias: [true, FLAG],
  categorical: [[], COLUMNS],
  earlyStoppingRounds: [undefined, POSITIVE_COUNT],
  validationSplit: [0.1, PART],
  seed: [0, WHOLE],
};

export function settingsFor(op: string, options: ForestOptions | undefined): Settings {
  return withDefaults(op, checkOptions(op, options, Object.keys(DEFAULTS) as (keyof Settings)[]), DEFAULTS);
}
