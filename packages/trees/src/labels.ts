// Labels and weights as tensors, checked.
import { constant, describeValue, invalidArgument, type Tensor } from '@tensorloom/core';
import { oneHot } from '@tensorloom/ops';
import { LOGISTIC, SOFTMAX, SQUARED_ERROR, type Objective } from './objective.ts';
import { isMissing, numberIn } from './schema.ts';
import type { Cell } from './table.ts';

export type Label = number | string | boolean;

/** Each class costs a tree in every round. */
const MAX_CLASSES = 1024;

export function objectiveFor(classes: readonly Label[] | undefined): Objective {
  return classes === undefined ? SQUARED_ERROR : classes.length === 2 ? LOGISTIC : SOFTMAX;
}

function finiteNumbers(cells: ArrayLike<Cell>, what: string, least = -Infinity): Float64Array {
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    numbers[row] = numberIn(cells[row], what, row);
    if (Number.isFinite(numbers[row]) && numbers[row] >= least) continue;
    const rule = least === 0 ? 'finite and not negative' : 'finite';
    throw invalidArgument(
      `${what} must be ${rule}, got ${describeValue(cells[row])} at row ${row}. Leave that row out.`,
    );
  }
  return numbers;
}

function labelAt(cells: ArrayLike<Cell>, row: number): Label {
  const cell = cells[row];
  const label = typeof cell === 'bigint' ? Number(cell) : cell;
  if (isMissing(label))
    throw invalidArgument(`every row must have a label, got ${describeValue(cell)} at row ${row}. Leave that row out.`);
  if (Number.isSafeInteger(label) || typeof label === 'string' || typeof label === 'boolean') return label as Label;
  const rule = 'a class must be an integer, text or a boolean';
  throw invalidArgument(`${rule}, got ${describeValue(cell)} at row ${row}. For amounts, use a Regressor.`);
}

export function learnClasses(cells: ArrayLike<Cell>): Label[] {
  const seen = new Set<Label>();
  for (let row = 0; row < cells.length && seen.size <= MAX_CLASSES; row++) seen.add(labelAt(cells, row));
  const classes = [...seen].sort((a, b) => (a < b ? -1 : 1));
  const other = classes.find((label) => typeof label !== typeof classes[0]);
  if (other !== undefined)
    throw invalidArgument(
      `the labels must have one type, got ${describeValue(classes[0])} and ${describeValue(other)}.`,
    );
  if (classes.length < 2)
    throw invalidArgument(`the labels must have two classes or more, got only ${describeValue(classes[0])}.`);
  if (classes.length <= MAX_CLASSES) return classes;
  throw invalidArgument(`the labels may have ${MAX_CLASSES} classes, got more. For amounts, use a Regressor.`);
}

/** `[rows, outputs]`. Two classes have one output, for the second. */
export function toTargets(cells: ArrayLike<Cell>, classes: readonly Label[] | undefined): Tensor {
  if (classes === undefined) return constant(finiteNumbers(cells, 'the labels'), { shape: [cells.length, 1] });
  const codes = new Map(classes.map((label, code) => [label, code]));
  const coded = new Int32Array(cells.length).map((_, row) => {
    const code = codes.get(labelAt(cells, row));
    if (code !== undefined) return code;
    throw invalidArgument(`each label must be a class of training, got ${describeValue(cells[row])} at row ${row}.`);
  });
  const targets = classes.length === 2 ? constant(coded, { shape: [cells.length, 1] }) : oneHot(coded, classes.length);
  return targets.cast('float64');
}

export function toWeights(cells: ArrayLike<Cell> | undefined, rows: number): Tensor {
  return constant(cells === undefined ? new Float64Array(rows).fill(1) : finiteNumbers(cells, 'the sample weights', 0));
}
