// From a user's table to a fitted model.
import {
  checkOptions,
  checkSignal,
  constant,
  describeValue,
  dispose,
  invalidArgument,
  tracedFunction,
} from '@tensorloom/core';
import type { Tensor } from '@tensorloom/core';
import { concat, random, where, zerosLike } from '@tensorloom/ops';
import { inBlocks, learnBinning, toBins } from './binning.ts';
import { boost, type History, type Problem } from './boosting.ts';
import { learnClasses, objectiveFor, toTargets, toWeights } from './labels.ts';
import type { Fitted } from './model-file.ts';
import type { Settings } from './options.ts';
import { encode, learnSchema } from './schema.ts';
import { cellsOf, toTable, type Cell, type Column, type Table, type TableLike } from './table.ts';

/** A value for each row, or the name of the column of the inputs that has them. */
export type PerRow = Column | string;

export interface FitOptions {
  /** How much each row counts. */
  readonly sampleWeight?: PerRow;
  /** Its loss goes in the history, and decides early stopping. */
  readonly validationData?: readonly [inputs: TableLike, labels: PerRow, sampleWeight?: PerRow];
  /** Ends training with an `AbortError` after the round in progress. */
  readonly signal?: AbortSignal;
}

interface Examples {
  readonly table: Table;
  readonly labels: ArrayLike<Cell>;
  readonly weights: ArrayLike<Cell> | undefined;
}

type Part = Pick<Problem, 'bins' | 'targets' | 'weights'>;

function perRow(table: Table, given: PerRow, what: string): ArrayLike<Cell> {
  if (typeof given === 'string') {
    if (table.named && table.keys.includes(given)) return table.column(given);
    throw invalidArgument(`the column of ${what} must be one of ${table.keys.join(', ')}, got '${given}'.`);
  }
  const cells = cellsOf(given, what);
  if (cells.length === table.rows) return cells;
  throw invalidArgument(`${what} must have a value for each of the ${table.rows} rows, got ${cells.length}.`);
}

async function toExamples(what: string, inputs: TableLike, labels: PerRow, weights?: PerRow): Promise<Examples> {
  const table = await toTable(inputs);
  if (table.rows === 0) throw invalidArgument(`${what} must have rows, got none.`);
  return {
    table,
    labels: perRow(table, labels, 'the labels'),
    weights: weights === undefined ? undefined : perRow(table, weights, 'the sample weights'),
  };
}

function joined(training: Part, heldOut: Part): Omit<Problem, 'widths'> {
  return {
    bins: concat([training.bins, heldOut.bins], 0),
    targets: concat([training.targets, heldOut.targets], 0),
    weights: concat([training.weights, zerosLike(heldOut.weights)], 0),
    validationWeights: concat([zerosLike(training.weights), heldOut.weights], 0),
  };
}

function divided(all: Part, { earlyStoppingRounds, validationSplit, seed }: Settings): Omit<Problem, 'widths'> {
  if (earlyStoppingRounds === undefined) return { ...all, validationWeights: undefined };
  const isHeldOut = random.statelessUniform(all.weights.shape, [seed, -2]).less(validationSplit);
  return { ...all, weights: where(isHeldOut, 0, all.weights), validationWeights: where(isHeldOut, all.weights, 0) };
}

export async function train(
  { classifies, settings }: { classifies: boolean; settings: Settings },
  [inputs, labels, options]: readonly [TableLike, PerRow, FitOptions?],
): Promise<{ fitted: Fitted; history: History }> {
  const { sampleWeight, validationData, signal } = checkOptions('fit', options, [
    'sampleWeight',
    'validationData',
    'signal',
  ]);
  if (validationData !== undefined && !(Array.isArray(validationData) && [2, 3].includes(validationData.length))) {
    throw invalidArgument(`validationData must be [inputs, labels], got ${describeValue(validationData)}.`);
  }
  const training = await toExamples('the inputs', inputs, labels, sampleWeight);
  const heldOut =
    validationData && (await toExamples('validationData', validationData[0], validationData[1], validationData[2]));
  const ignored = [labels, sampleWeight, ...(validationData?.slice(1) ?? [])].filter(
    (given) => typeof given === 'string',
  );
  const schema = learnSchema(training.table, ignored, settings);
  const classes = classifies ? learnClasses(training.labels) : undefined;

  const matrix = encode(training.table, schema);
  const { edges, widths } = learnBinning(matrix, schema.features, settings);
  const bin = tracedFunction((block: Tensor) => toBins(block, edges));
  const toPart = async (examples: Examples, encoded: Tensor): Promise<Part> => {
    using features = encoded;
    const [targets, weights] = [toTargets(examples.labels, classes), toWeights(examples.weights, examples.table.rows)];
    return { bins: await inBlocks(features, bin.async), targets, weights };
  };
  const own = await toPart(training, matrix);
  const rows = heldOut ? joined(own, await toPart(heldOut, encode(heldOut.table, schema))) : divided(own, settings);
  try {
    if (rows.validationWeights?.reduceSum().item() === 0) {
      throw invalidArgument('some rows of validation must have weight, got none. Raise validationSplit.');
    }
    const { ensemble, history } = await boost(
      { ...rows, widths: constant(widths) },
      objectiveFor(classes),
      settings,
      checkSignal(signal),
    );
    return { fitted: { schema, classes, edges, ensemble }, history };
  } finally {
    dispose([own, rows]);
  }
}
