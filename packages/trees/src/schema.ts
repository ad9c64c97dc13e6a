// Which columns a model takes, and how their cells become numbers.
import { constant, describeValue, invalidArgument, type Tensor } from '@tensorloom/core';
import type { Settings } from './options.ts';
import type { Cell, Table } from './table.ts';

export interface Feature {
  /** Its position, as text, if the columns had no names. */
  readonly name: string;
  /** Of a categorical feature: the commonest values. The others count as missing. */
  readonly categories?: readonly string[];
}

export interface Schema {
  readonly features: readonly Feature[];
  readonly named: boolean;
  /** The columns that held labels or weights in training. They are passed over. */
  readonly ignored: readonly string[];
}

export const isMissing = (cell: Cell): boolean => cell == null || cell === '' || Number.isNaN(cell);

export function numberIn(cell: Cell, what: string, row: number, remedy = ''): number {
  if (typeof cell === 'number') return cell;
  if (isMissing(cell)) return NaN;
  if (typeof cell === 'boolean' || typeof cell === 'bigint') return Number(cell);
  throw invalidArgument(`${what} must hold numbers, got ${describeValue(cell)} at row ${row}.${remedy}`);
}

/** Text that spells numbers is more likely a column that was not parsed, and is refused when it is encoded. */
function holdsWords(cells: ArrayLike<Cell>): boolean {
  if (!Array.isArray(cells)) return false;
  const present = cells.filter((cell: Cell) => !isMissing(cell));
  if (!present.every((cell) => typeof cell === 'string')) return false;
  return 2 * present.filter((cell) => Number.isNaN(Number(cell))).length >= Math.max(1, present.length);
}

function commonest(cells: ArrayLike<Cell>, most: number): string[] {
  const counts = new Map<string, number>();
  for (const cell of Array.from(cells))
    if (!isMissing(cell)) counts.set(String(cell), (counts.get(String(cell)) ?? 0) + 1);
  const ranked = [...counts].sort(([, a], [, b]) => b - a).map(([category]) => category);
  return ranked.slice(0, most).sort();
}

export function learnSchema(table: Table, ignored: readonly string[], { categorical, maxBins }: Settings): Schema {
  const names = table.keys.filter((key) => !ignored.includes(key));
  if (names.length === 0) throw invalidArgument('the inputs must have a column, got none.');
  const listed = categorical.map((key) => {
    const name = typeof key === 'number' ? names[key] : key;
    if (names.includes(name)) return name;
    throw invalidArgument(`each of 'categorical' must be one of ${names.join(', ')}, got ${describeValue(key)}.`);
  });
  const features = names.map((name): Feature => {
    const isCategorical = listed.includes(name) || (table.matrix === undefined && holdsWords(table.column(name)));
    return isCategorical ? { name, categories: commonest(table.column(name), maxBins) } : { name };
  });
  return { features, named: table.named, ignored };
}

/** The table's key for each feature: by name where both have names, and by position otherwise. */
function keysIn(table: Table, { features, named, ignored }: Schema): readonly string[] {
  const names = features.map(({ name }) => name);
  if (!table.named) {
    if (table.keys.length === names.length) return table.keys;
    throw invalidArgument(`there must be ${names.length} columns, as in training, got ${table.keys.length}.`);
  }
  if (!named)
    throw invalidArgument('the columns must go by position, as in training, got names. Pass lists or a matrix.');
  const [known, given] = [new Set([...names, ...ignored]), new Set(table.keys)];
  const faults = [
    ...names.filter((name) => !given.has(name)).map((name) => `no '${name}'`),
    ...table.keys.filter((key) => !known.has(key)).map((key) => `a further '${key}'`),
  ];
  if (faults.length === 0) return names;
  throw invalidArgument(
    `the columns must be those of training, got ${faults.join(', ')}. Give null for a missing value.`,
  );
}

/** The float32 matrix of a table, with each category as its position and NaN where a value is missing. */
export function encode(table: Table, schema: Schema): Tensor {
  const { features } = schema;
  if (table.rows === 0) return constant(0, { shape: [0, features.length] });
  const keys = keysIn(table, schema);
  if (table.matrix !== undefined && !features.some(({ categories }) => categories)) return table.matrix.cast('float32');
  const values = new Float32Array(features.length * table.rows);
  features.forEach(({ name, categories }, index) => {
    const [cells, what] = [table.column(keys[index]), `column '${name}'`];
    const codes = categories && new Map(categories.map((category, code) => [category, code]));
    const remedy = " Convert it, or list it in 'categorical' before training.";
    for (let row = 0; row < table.rows; row++) {
      const cell = cells[row];
      values[index * table.rows + row] =
        codes && !isMissing(cell) ? (codes.get(String(cell)) ?? NaN) : numberIn(cell, what, row, remedy);
    }
  });
  using byColumn = constant(values, { shape: [features.length, table.rows] });
  return byColumn.transpose();
}
