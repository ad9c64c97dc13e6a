import { describeValue, invalidArgument, isRecord } from '@tensorloom/core';
import { findDecimalMark, normalizeNumber, shortDecimal, type DecimalMark } from './numbers.ts';

export interface CellValues {
  float32: number;
  float64: number;
  int32: number;
  int64: bigint;
  bool: boolean;
  string: string;
}

export type CellDType = keyof CellValues;
export type Cell = CellValues[CellDType];

/** A column's dtype, alone or with the value that a missing cell stands for. */
export type ColumnSpec =
  CellDType | { [Name in CellDType]: { readonly dtype: Name; readonly default?: CellValues[Name] } }[CellDType];

export interface Column {
  readonly name: string;
  readonly dtype: CellDType;
  readonly default: Cell | undefined;
}

const TYPES: Readonly<Record<CellDType, string>> = {
  float32: 'number',
  float64: 'number',
  int32: 'number',
  int64: 'bigint',
  bool: 'boolean',
  string: 'string',
};
const BOOLS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

export function checkColumns(specs: unknown): Column[] {
  const entries = Array.isArray(specs)
    ? specs.map((name: string) => [name, 'float32'] as const)
    : isRecord(specs)
      ? Object.entries(specs)
      : [];
  if (entries.length === 0) {
    throw invalidArgument(
      `columns must be a list of names or an object of dtypes, got ${describeValue(specs)}.`,
      'csv',
    );
  }
  return entries.map(([name, spec]) => {
    const column = { name, ...(isRecord(spec) ? spec : { dtype: spec }) } as Column;
    if (!Object.hasOwn(TYPES, column.dtype)) {
      throw invalidArgument(
        `the dtype of '${name}' must be one of ${Object.keys(TYPES).join(', ')}, got ${describeValue(column.dtype)}.`,
        'csv',
      );
    }
    if (column.default !== undefined && typeof column.default !== TYPES[column.dtype]) {
      throw invalidArgument(
        `the default of '${name}' must be a ${TYPES[column.dtype]}, got ${describeValue(column.default)}.`,
        'csv',
      );
    }
    return column;
  });
}

export const isNumeric = ({ dtype }: Column): boolean => dtype !== 'string' && dtype !== 'bool';

/** Why a cell cannot be read: the rule, and the remedy. */
export class CellProblem extends Error {
  constructor(
    rule: string,
    readonly remedy = '',
  ) {
    super(rule);
  }
}

/** Reads the cells of one file, all of whose numbers have one decimal mark. */
export class CellReader {
  constructor(
    private mark: DecimalMark | undefined,
    /** What stands for a missing value, besides nothing. */
    private readonly missing: ReadonlySet<string>,
  ) {}

  read(cell: string, { dtype, default: fallback }: Column): Cell {
    if (cell === '' || (this.missing.size > 0 && this.missing.has(cell))) {
      if (fallback !== undefined || dtype === 'string') return fallback ?? '';
      throw new CellProblem('a cell must have a value', ' Give the column a default, or fill the cell in.');
    }
    if (dtype === 'string') return cell;
    if (dtype === 'bool') {
      const flag = BOOLS.get(cell.toLowerCase());
      if (flag === undefined) throw new CellProblem(`a cell must be one of ${[...BOOLS.keys()].join(', ')}`);
      return flag;
    }
    const short = this.mark === undefined || dtype === 'int64' ? NaN : shortDecimal(cell, this.mark);
    if (dtype === 'int32' ? (short | 0) === short : !Number.isNaN(short)) return short;
    const text = this.numberIn(cell);
    if (dtype === 'int64') {
      const whole = /^[-+]?\d+(?=(\.0*)?$)/.exec(text)?.[0];
      if (whole !== undefined && BigInt.asIntN(64, BigInt(whole)) === BigInt(whole)) return BigInt(whole);
    } else {
      const value = Number(text);
      if (dtype === 'int32' ? (value | 0) === value : Number.isFinite(dtype === 'float32' ? Math.fround(value) : value))
        return value;
    }
    throw new CellProblem(`a cell must fit ${dtype}`);
  }

  private numberIn(cell: string): string {
    this.mark ??= findDecimalMark([cell]);
    const text = normalizeNumber(cell, this.mark ?? '.');
    if (text === undefined) {
      const rule = `a cell must be a number${this.mark ? ` with '${this.mark}' as its decimal mark` : ''}`;
      throw new CellProblem(rule, ' If it stands for no value, list it in missing.');
    }
    if (this.mark !== undefined || text === normalizeNumber(cell, ',')) return text;
    throw new CellProblem('a number must have one reading', " Pass decimal: '.' or ','.");
  }
}
