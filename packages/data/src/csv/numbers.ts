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

/** Up to here, the digits as an integer and the power of ten are both exact, so that their quotient rounds rightly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const [ZERO, MINUS] = ['0', '-'].map((character) => character.charCodeAt(0));

/** The value of a cell such as `-12.5`, several times sooner than the general way gives it. NaN for any other cell. */
export function shortDecimal(cell: string, mark: DecimalMark): number {
  const negative = cell.charCodeAt(0) === MINUS;
  const markCode = mark.charCodeAt(0);
  let whole = 0;
  let digits = 0;
  let digitsBeforeMark = -1;
  for (let at = negative ? 1 : 0; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      whole = whole * 10 + (code - ZERO);
      digits++;
    } else if (code === markCode && digitsBeforeMark < 0) digitsBeforeMark = digits;
    else return NaN;
  }
  if (digits === 0 || digits > EXACT_DIGITS) return NaN;
  return (negative ? -whole : whole) / POWERS_OF_TEN[digitsBeforeMark < 0 ? 0 : digits - digitsBeforeMark];
}

/** The mark of the first cell that is a number with only one of them. */
export function findDecimalMark(cells: Iterable<string>): DecimalMark | undefined {
  for (const cell of cells) {
    const [withPoint, withComma] = [normalizeNumber(cell, '.'), normalizeNumber(cell, ',')];
    if ((withPoint === undefined) !== (withComma === undefined)) return withPoint === undefined ? ',' : '.';
  }
  return undefined;
}
