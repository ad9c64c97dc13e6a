// Brings every form of tabular input to one.
import { Tensor, describeValue, formatType, invalidArgument, isRecord, isTypedArray } from '@tensorloom/core';

/** Null, undefined, NaN and empty text are missing. */
export type Cell = number | bigint | boolean | string | null | undefined;

export type Column = ArrayLike<Cell> | Tensor;

export type Row = ArrayLike<Cell> | Readonly<Record<string, Cell>>;

/** A matrix, a list of rows, an object of columns, or a dataset of rows or of batches of columns. */
export type TableLike = Tensor | readonly Row[] | Readonly<Record<string, Column>> | AsyncIterable<unknown>;

export interface Table {
  readonly rows: number;
  /** Positions, as text, if it is not `named`. */
  readonly keys: readonly string[];
  readonly named: boolean;
  /** Present if the input was this already. */
  readonly matrix?: Tensor;
  column(key: string): ArrayLike<Cell>;
}

const isList = (value: unknown): value is ArrayLike<Cell> => Array.isArray(value) || isTypedArray(value);
const positions = (count: number): string[] => Array.from({ length: count }, (_, index) => String(index));

export function cellsOf(column: unknown, what: string): ArrayLike<Cell> {
  if (isList(column)) return column;
  if (column instanceof Tensor && column.rank > 0 && column.size === column.shape[0]) {
    using flat = column.reshape([-1]);
    return (flat.dtype === 'string' || flat.dtype === 'bool' ? flat.array() : flat.data()) as ArrayLike<Cell>;
  }
  const got = column instanceof Tensor ? formatType(column.type) : describeValue(column);
  throw invalidArgument(`${what} must be a list or a vector, with one value for each row, got ${got}.`);
}

function ofMatrix(matrix: Tensor): Table {
  if (matrix.rank !== 2) throw invalidArgument(`a tensor must be [rows, columns], got ${formatType(matrix.type)}.`);
  const column = (key: string): ArrayLike<Cell> => {
    using cells = matrix.slice([0, Number(key)], [-1, 1]);
    return cellsOf(cells, 'a column');
  };
  const table = { rows: matrix.shape[0], keys: positions(matrix.shape[1]), named: false, column };
  return matrix.dtype === 'string' ? table : { ...table, matrix };
}

/** A record may leave out the cells that it lacks. */
function ofRows(rows: readonly unknown[]): Table {
  const named = !isList(rows[0]);
  const keys = new Set(named ? [] : positions((rows[0] as unknown[]).length));
  for (const [index, row] of rows.entries()) {
    if (named && isRecord(row)) for (const key in row) keys.add(key);
    else if (named || !isList(row) || row.length !== keys.size) {
      const rule = named ? 'a list or an object of cells' : `a list of ${keys.size} cells, like the first`;
      throw invalidArgument(`each row must be ${rule}, got ${describeValue(row)} at row ${index}.`);
    }
  }
  const column = (key: string): Cell[] => {
    const place = named ? key : Number(key);
    return (rows as Record<string, Cell>[]).map((row) => row[place]);
  };
  return { rows: rows.length, keys: [...keys], named, column };
}

function ofColumns(given: Readonly<Record<string, unknown>>): Table {
  const columns = new Map(Object.entries(given).map(([key, column]) => [key, cellsOf(column, `column '${key}'`)]));
  const [rows = 0, other] = new Set([...columns.values()].map(({ length }) => length));
  if (other !== undefined) throw invalidArgument(`the columns must have one length, got ${rows} and ${other}.`);
  return { rows, keys: [...columns.keys()], named: true, column: (key) => columns.get(key) as ArrayLike<Cell> };
}

async function ofDataset(dataset: AsyncIterable<unknown>): Promise<Table> {
  const rows: unknown[] = [];
  const columns = Object.create(null) as Record<string, Cell[]>;
  for await (const element of dataset) {
    if (!isRecord(element) || !Object.values(element).some((value) => value instanceof Tensor)) rows.push(element);
    else {
      for (const [key, batch] of Object.entries(element)) {
        const cells = (columns[key] ??= []);
        for (const cell of Array.from(cellsOf(batch, `column '${key}'`))) cells.push(cell);
      }
    }
  }
  return rows.length > 0 ? ofRows(rows) : ofColumns(columns);
}

export async function toTable(given: TableLike): Promise<Table> {
  if (given instanceof Tensor) return ofMatrix(given);
  if (Array.isArray(given)) return ofRows(given);
  if (Symbol.asyncIterator in Object(given)) return ofDataset(given as AsyncIterable<unknown>);
  if (isRecord(given)) return ofColumns(given);
  throw invalidArgument(`the inputs must be rows, columns, a matrix or a dataset, got ${describeValue(given)}.`);
}
