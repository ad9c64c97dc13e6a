import { checkOptions, describeValue, invalidArgument } from '@tensorloom/core';
import type { CallbackHooks } from '../callbacks/callback.ts';
import { COUNT, FLAG, POSITIVE_COUNT, PROPER_FRACTION, checked, oneOf, type Rule } from '../rules.ts';
import type { Data } from './batches.ts';

/** 0 prints nothing. 1 prints a line for each pass, and on a terminal a bar while it runs. 2 prints only the lines. */
export type Verbosity = 0 | 1 | 2;

export interface PredictOptions {
  /** 32 by default. */
  readonly batchSize?: number;
  /** 1 by default. */
  readonly verbose?: Verbosity;
  /** Ends the run once the steps already queued have finished. The promise rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface EvaluateOptions extends PredictOptions {
  readonly callbacks?: readonly CallbackHooks[];
}

export interface FitOptions extends EvaluateOptions {
  /** 1 by default. */
  readonly epochs?: number;
  /** Whether each epoch takes the samples in a new order, which follows from `random.setSeed`. True by default. */
  readonly shuffle?: boolean;
  /** Evaluated after each epoch. */
  readonly validationData?: readonly [inputs: Data, labels?: Data];
  /** The part of the samples, from the end and before shuffling, that is kept for validation instead. */
  readonly validationSplit?: number;
}

const RULES: Readonly<Record<keyof FitOptions, Rule>> = {
  epochs: COUNT,
  batchSize: POSITIVE_COUNT,
  shuffle: FLAG,
  validationData: {
    wording: 'a list of the inputs and the labels',
    holds: (value) => Array.isArray(value) && (value.length === 1 || value.length === 2),
  },
  validationSplit: PROPER_FRACTION,
  callbacks: { wording: 'a list', holds: Array.isArray },
  verbose: oneOf(0, 1, 2),
  signal: { wording: 'an AbortSignal', holds: (value) => value instanceof AbortSignal },
};

const NAMES = {
  fit: Object.keys(RULES) as (keyof FitOptions)[],
  evaluate: ['batchSize', 'callbacks', 'verbose', 'signal'],
  predict: ['batchSize', 'verbose', 'signal'],
} as const;

export type Settings = Required<Omit<FitOptions, 'signal' | 'validationData'>> & FitOptions;

/** Checks the options of a run, and fills in the defaults. */
export function settingsFor(op: keyof typeof NAMES, options: FitOptions | undefined): Settings {
  const given = checkOptions(op, options, NAMES[op]);
  for (const name of NAMES[op]) if (given[name] !== undefined) checked(op, name, given[name], RULES[name]);
  const { epochs = 1, batchSize = 32, shuffle = true, validationSplit = 0, callbacks = [], verbose = 1 } = given;
  if (validationSplit > 0 && given.validationData !== undefined) {
    const got = `validationSplit ${describeValue(validationSplit)} beside validationData`;
    throw invalidArgument(`validation must have one source, got ${got}. Leave one out.`, op);
  }
  return { ...given, epochs, batchSize, shuffle, validationSplit, callbacks, verbose };
}
