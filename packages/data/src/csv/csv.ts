import { checkOptions, checked, invalidArgument, oneOf } from '@tensorloom/core';
import type { Dataset } from '../dataset.ts';
import { datasetOfFiles, readText, type Files } from '../file-sources.ts';
import type { Stream } from '../stream.ts';
import type { TextOptions } from '../text-lines.ts';
import {
  CellProblem,
  CellReader,
  checkColumns,
  isNumeric,
  type Cell,
  type CellDType,
  type CellValues,
  type Column,
  type ColumnSpec,
} from './cells.ts';
import { findDecimalMark, type DecimalMark } from './numbers.ts';
import { RecordSplitter, cleanCell, isBlank, type Layout } from './records.ts';

/** The columns to read: names with their dtypes, or just the names of float32 ones. */
export type Columns = readonly string[] | Readonly<Record<string, ColumnSpec>>;

type ValueOf<Spec> = CellValues[(Spec extends { readonly dtype: infer Name } ? Name : Spec) & CellDType];

export type CsvRow<Given extends Columns> = Given extends readonly string[]
  ? Record<Given[number], number>
  : { -readonly [Name in keyof Given]: ValueOf<Given[Name]> };

export interface CsvOptions extends TextOptions {
  /** With false, the file has no header, and has exactly the given columns in their order. */
  readonly header?: boolean;
  /** By default, whichever of comma, semicolon, tab and bar fits the header. */
  readonly delimiter?: string;
  /** By default, what the file's own numbers show. */
  readonly decimal?: DecimalMark;
  /** What stands for a missing value besides an empty cell, such as 'NA'. */
  readonly missing?: readonly string[];
}

function* numericCells(
  records: readonly string[][],
  columns: readonly Column[],
  { places }: Layout,
): Generator<string> {
  const numeric = places.filter((_, index) => isNumeric(columns[index]));
  for (const record of records) for (const place of numeric) yield cleanCell(record[place] ?? '');
}

function readRow(
  record: readonly string[],
  columns: readonly Column[],
  layout: Layout,
  cells: CellReader,
  where: () => string,
): Record<string, Cell> {
  if (record.length !== layout.width && (record.length < layout.width || !isBlank(record.slice(layout.width)))) {
    const remedy = record.length > layout.width ? ` Put quotes around a cell that holds '${layout.delimiter}'.` : '';
    throw invalidArgument(`a row must have ${layout.width} cells, got ${record.length} in ${where()}.${remedy}`);
  }
  const row: Record<string, Cell> = {};
  for (let index = 0; index < columns.length; index++) {
    const column = columns[index];
    const cell = cleanCell(record[layout.places[index]]);
    try {
      row[column.name] = cells.read(cell, column);
    } catch (error) {
      if (!(error instanceof CellProblem)) throw error;
      throw invalidArgument(
        `${error.message}, got '${cell.slice(0, 80)}' in column '${column.name}', ${where()}.${error.remedy}`,
      );
    }
  }
  return row;
}

async function* rowsOf(path: string, columns: readonly Column[], options: CsvOptions): Stream<Record<string, Cell>> {
  const splitter = await RecordSplitter.load();
  const pieces = readText(path, options.compression, options.encoding);
  try {
    const sample = await RecordSplitter.sample(pieces);
    const layout =
      options.header === false
        ? splitter.findDelimiter(sample, columns.length, options.delimiter)
        : splitter.findHeader(
            sample,
            columns.map(({ name }) => name),
            options.delimiter,
            path,
          );
    let cells: CellReader | undefined;
    let number = 0;
    const where = (): string => `row ${number} of '${path}'`;
    for await (const records of splitter.split(sample, pieces, layout.delimiter, path)) {
      if (records.length === 0) continue;
      // Where commas part the cells, a point is a decimal one unless the file shows otherwise.
      const likely = layout.delimiter === ',' ? '.' : undefined;
      cells ??= new CellReader(
        options.decimal ?? findDecimalMark(numericCells(records.slice(layout.skipped), columns, layout)) ?? likely,
        new Set(options.missing),
      );
      const rows: Record<string, Cell>[] = [];
      for (const record of records) {
        if (++number > layout.skipped && !isBlank(record)) rows.push(readRow(record, columns, layout, cells, where));
      }
      yield rows;
    }
  } finally {
    await pieces.return(undefined);
  }
}

/** The rows of CSV files, as objects of the given columns. A cell that cannot be read is an error, with its row and column. */
export function csv<const Given extends Columns>(
  files: Files,
  columns: Given,
  options?: CsvOptions,
): Dataset<CsvRow<Given>> {
  const given = checkOptions('csv', options, ['header', 'delimiter', 'decimal', 'missing', 'compression', 'encoding']);
  checked('csv', 'decimal', given.decimal ?? '.', oneOf('.', ','));
  checked('csv', 'missing', given.missing ?? [], { wording: 'a list of strings', holds: Array.isArray });
  const wanted = checkColumns(columns);
  const dtypes = Object.fromEntries(wanted.map(({ name, dtype }) => [name, dtype]));
  return datasetOfFiles('csv', files, (path) => rowsOf(path, wanted, given) as Stream<CsvRow<Given>>, dtypes);
}
