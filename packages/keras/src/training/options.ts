import {
  COUNT,
  FLAG,
  POSITIVE_COUNT,
  PROPER_FRACTION,
  checkOptions,
  checked,
  describeValue,
  invalidArgument,
  oneOf,
  type Rule,
} from '@tensorloom/core';
import type { CallbackHooks } from '../callbacks/callback.ts';
import type { Data } from './batches.ts';
import { CLASS_WEIGHT, type ClassWeight } from './class-weight.ts';
import { isBatchParts, isBatchStream, type BatchParts, type BatchStream } from './streamed-batches.ts';

/** 0 prints nothing. 1 prints a line for each pass, and on a terminal a bar while it runs. 2 prints only the lines. */
export type Verbosity = 0 | 1 | 2;

export interface PredictOptions {
  /** 32 by default. */
  readonly batchSize?: number;
  /** How many batches of a dataset to take. By default, all. */
  readonly steps?: number;
  /** 1 by default. */
  readonly verbose?: Verbosity;
  /** Ends the run once the steps already queued have finished. The promise rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface EvaluateOptions extends PredictOptions {
  readonly callbacks?: readonly CallbackHooks[];
  /** How much each sample counts in the loss and the weighted metrics. A dataset gives it as a third part. */
  readonly sampleWeight?: Data;
}

export interface FitOptions extends Omit<EvaluateOptions, 'steps'> {
  /** How many batches of a dataset make an epoch. The next epoch goes on from there. By default, one whole pass. */
  readonly stepsPerEpoch?: number;
  /** How many batches of a validation dataset to take. By default, all. */
  readonly validationSteps?: number;
  /** 1 by default. */
  readonly epochs?: number;
  /** The epoch to start at, counted from 0. Training still ends at `epochs`. */
  readonly initialEpoch?: number;
  readonly classWeight?: ClassWeight;
  /** Validate after every so many epochs. 1 by default. */
  readonly validationFreq?: number;
  /** By default `batchSize`. */
  readonly validationBatchSize?: number;
  /** Whether each epoch takes the samples in a new order, which follows from `random.setSeed`. True by default. */
  readonly shuffle?: boolean;
  /** Evaluated after each epoch. */
  readonly validationData?: BatchParts | BatchStream;
  /** The part of the samples, from the end and before shuffling, that is kept for validation instead. */
  readonly validationSplit?: number;
}

type AllOptions = FitOptions & EvaluateOptions;

const RULES: Readonly<Record<keyof AllOptions, Rule>> = {
  steps: POSITIVE_COUNT,
  stepsPerEpoch: POSITIVE_COUNT,
  validationSteps: POSITIVE_COUNT,
  epochs: COUNT,
  initialEpoch: COUNT,
  validationFreq: POSITIVE_COUNT,
  validationBatchSize: POSITIVE_COUNT,
  classWeight: CLASS_WEIGHT,
  sampleWeight: { wording: 'a weight for each sample', holds: (value) => typeof value === 'object' },
  batchSize: POSITIVE_COUNT,
  shuffle: FLAG,
  validationData: {
    wording: 'a list of the inputs and the labels, or a dataset',
    holds: (value) => isBatchStream(value) || isBatchParts(value),
  },
  validationSplit: PROPER_FRACTION,
  callbacks: { wording: 'a list', holds: Array.isArray },
  verbose: oneOf(0, 1, 2),
  signal: { wording: 'an AbortSignal', holds: (value) => value instanceof AbortSignal },
};

const NAMES = {
  fit: Object.keys(RULES).filter((name) => name !== 'steps') as (keyof FitOptions)[],
  evaluate: ['batchSize', 'steps', 'sampleWeight', 'callbacks', 'verbose', 'signal'],
  predict: ['batchSize', 'steps', 'verbose', 'signal'],
} as const;

type Defaulted = 'epochs' | 'batchSize' | 'shuffle' | 'validationSplit' | 'callbacks' | 'verbose';

export type Settings = Required<Pick<AllOptions, Defaulted>> & AllOptions;

/** Refuses an option that would do nothing for this kind of data. */
function checkFitsData(op: string, given: AllOptions, data: unknown): void {
  const idle = [
    ...(isBatchStream(data)
      ? (['shuffle', 'validationSplit', 'sampleWeight'] as const)
      : (['steps', 'stepsPerEpoch'] as const)),
    ...(isBatchStream(data) && !Array.isArray(given.validationData) ? (['batchSize'] as const) : []),
    ...(isBatchStream(given.validationData) ? [] : (['validationSteps'] as const)),
    ...(isBatchStream(given.validationData) ? (['validationBatchSize'] as const) : []),
  ].find((name) => given[name]);
  if (idle === undefined) return;
  const remedy = /steps/i.test(idle)
    ? 'It is for datasets.'
    : "Use the dataset's own batch, map, shuffle, take and skip.";
  throw invalidArgument(`each option must suit the data, got ${idle}. ${remedy}`, op);
}

/** Checks the options of a run, and fills in the defaults. */
export function settingsFor(op: keyof typeof NAMES, options: AllOptions | undefined, data: unknown): Settings {
  const given = checkOptions(op, options, NAMES[op]);
  for (const name of NAMES[op]) if (given[name] !== undefined) checked(op, name, given[name], RULES[name]);
  checkFitsData(op, given, data);
  const { epochs = 1, batchSize = 32, shuffle = true, validationSplit = 0, callbacks = [], verbose = 1 } = given;
  if (validationSplit > 0 && given.validationData !== undefined) {
    const got = `validationSplit ${describeValue(validationSplit)} beside validationData`;
    throw invalidArgument(`validation must have one source, got ${got}. Leave one out.`, op);
  }
  return { ...given, epochs, batchSize, shuffle, validationSplit, callbacks, verbose };
}
