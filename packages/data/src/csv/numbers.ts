// Numbers as people and spreadsheets write them.

export type DecimalMark = '.' | ',';

const PLAIN = { '.': /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i, ',': /^[-+]?(\d+,?\d*|,\d+)(e[-+]?\d+)?$/i };
/** The digits before the mark, in threes. */
const GROUPED = {
  '.': /^[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f])\d{3}(\1\d{3})*(\.\d*)?$/,
  ',': /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f])\d{3}(\1\d{3})*(,\d*)?$/,
};

/** A cell as JavaScript writes numbers, or undefined if it is no number with this mark. */
export function normalizeNumber(cell: string, mark: DecimalMark): string | undefined {
  if (PLAIN[mark].test(cell)) return mark === '.' ? cell : cell.replace(',', '.');
  if (cell.startsWith('\u2212')) return normalizeNumber(`-${cell.slice(1)}`, mark);
  const separator = GROUPED[mark].exec(cell)?.[1];
  return separator === undefined ? undefined : cell.replaceAll(separator, '').replace(',', '.');
}

/** The mark of the first cell that is a number with only one of them. */
export function findDecimalMark(cells: Iterable<string>): DecimalMark | undefined {
  for (const cell of cells) {
    const [withPoint, withComma] = [normalizeNumber(cell, '.'), normalizeNumber(cell, ',')];
    if ((withPoint === undefined) !== (withComma === undefined)) return withPoint === undefined ? ',' : '.';
  }
  return undefined;
}
