// Splits a file's text into records, and finds its delimiter and its header.
import { invalidArgument } from '@tensorloom/core';
import type Papa from 'papaparse';
import { MAX_LINE_LENGTH } from '../file-sources.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a header is looked for. */
const MAX_TITLE_ROWS = 100;
const SAMPLE_LENGTH = 1 << 18;

export interface Layout {
  readonly delimiter: string;
  /** How many records come before the data. */
  readonly skipped: number;
  /** Where each wanted column is. */
  readonly places: readonly number[];
  /** How many cells a record has, not counting empty ones at the end of the header. */
  readonly width: number;
}

/** Spaces around a cell mean nothing, also outside its quotes. */
export function cleanCell(cell: string): string {
  const trimmed = cell.trim();
  return trimmed.length < cell.length && cell[0] === ' ' && /^".*"$/s.test(trimmed)
    ? trimmed.slice(1, -1).replaceAll('""', '"').trim()
    : trimmed;
}

export const isBlank = (record: readonly string[]): boolean => record.every((cell) => cell.trim() === '');

const foldName = (name: string): string =>
  cleanCell(name)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');

export class RecordSplitter {
  private constructor(private readonly papa: typeof Papa) {}

  static async load(): Promise<RecordSplitter> {
    return new RecordSplitter((await import('papaparse')).default);
  }

  /** Enough of the start of a file to tell its layout by. */
  static async sample(pieces: AsyncGenerator<string>): Promise<string> {
    let sample = '';
    for (let next; sample.length < SAMPLE_LENGTH && !(next = await pieces.next()).done;) sample += next.value;
    return sample;
  }

  /** The header is the first record, under any delimiter, that has every name. */
  findHeader(sample: string, names: readonly string[], given: string | undefined, path: string): Layout {
    const candidates = this.candidates(sample, given).flatMap(({ delimiter, records }) =>
      records.map((cells, row) => {
        const folded = cells.map(foldName);
        const matching = (name: string, all: readonly string[]): number[] =>
          [...all.keys()].filter((place) => all[place] === name);
        const exact = names.map((name) => matching(name, cells.map(cleanCell)));
        const matches = names.map((name, index) =>
          exact[index].length > 0 ? exact[index] : matching(foldName(name), folded),
        );
        const width = folded.findLastIndex(Boolean) + 1;
        return { delimiter, row, cells, matches, width, found: matches.filter(({ length }) => length > 0).length };
      }),
    );
    const best = candidates.sort((a, b) => b.found - a.found || b.width - a.width || a.row - b.row).at(0);
    const unclear = names.findIndex((_, index) => best?.matches[index].length !== 1);
    if (best !== undefined && unclear < 0) {
      return {
        delimiter: best.delimiter,
        skipped: best.row + 1,
        places: best.matches.map(([place]) => place),
        width: best.width,
      };
    }
    const got = best === undefined ? 'no rows' : `[${best.cells.join(', ').slice(0, 300)}] in row ${best.row + 1}`;
    const remedy = best?.found ? '' : ' If the file has no header, pass header: false.';
    throw invalidArgument(`the header must name '${names[unclear]}' once, got ${got} of '${path}'.${remedy}`);
  }

  /** With no header, the delimiter is the one that gives the first record `width` cells. */
  findDelimiter(sample: string, width: number, given: string | undefined): Layout {
    const candidates = this.candidates(sample, given);
    // A comma goes last, since it may be a decimal mark.
    const fitting = candidates.findLast(({ records }) => records.find((record) => !isBlank(record))?.length === width);
    return {
      delimiter: (width > 1 && fitting ? fitting : candidates[0]).delimiter,
      skipped: 0,
      places: [...Array(width).keys()],
      width,
    };
  }

  /** All the records of a file, as many at a time as each piece completes. */
  async *split(
    sample: string,
    rest: AsyncIterable<string>,
    delimiter: string,
    path: string,
  ): AsyncGenerator<string[][]> {
    let [text, count] = [sample, 0];
    const take = (isLast: boolean): string[][] => {
      const { data, errors, meta } = this.parse(text, delimiter, { isLast });
      const broken = errors.find(({ row = 0 }) => row < data.length);
      text = text.slice(meta.cursor);
      if (broken !== undefined || text.length > MAX_LINE_LENGTH) {
        const row = count + (broken?.row ?? data.length) + 1;
        const rule = `a quote must be closed at the end of its cell, and a row must have at most ${MAX_LINE_LENGTH} characters`;
        throw invalidArgument(`${rule}, got row ${row} of '${path}'. Write a quote inside a cell twice.`);
      }
      count += data.length;
      return data;
    };
    let unfinished = 0;
    for await (const piece of rest) {
      // A long row is parsed again only once the text has doubled, which keeps the time linear.
      if (text.length >= Math.min(2 * unfinished, MAX_LINE_LENGTH)) {
        yield take(false);
        unfinished = text.length;
      }
      text += piece;
    }
    yield take(true);
  }

  private candidates(sample: string, given: string | undefined): { delimiter: string; records: string[][] }[] {
    return (given === undefined ? DELIMITERS : [given]).map((delimiter) => ({
      delimiter,
      records: this.parse(sample, delimiter, { isLast: true, preview: MAX_TITLE_ROWS }).data,
    }));
  }

  private parse(
    text: string,
    delimiter: string,
    { isLast, preview }: { isLast: boolean; preview?: number },
  ): Papa.ParseResult<string[]> {
    return new this.papa.Parser({ delimiter, newline: '\n', preview }).parse(text, 0, !isLast) as Papa.ParseResult<
      string[]
    >;
  }
}
