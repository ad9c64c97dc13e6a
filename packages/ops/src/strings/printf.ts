// C's formats for floats. JavaScript's differ: they round a tie up and not to even, and spell exponents otherwise.
import { encodeText, type StringWriter } from '@tensorloom/core';

export type Notation = 'fixed' | 'scientific' | 'shortest';

/** `toFixed` takes 100 digits, and one more than is asked for is needed to see a tie. */
export const MAX_PRECISION = 99;

function fixed(size: number, precision: number): string {
  if (size >= 1e21) return BigInt(size).toString() + (0).toFixed(precision).slice(1);
  const isTie = (size * 2 ** (precision + 1)) % 2 === 1;
  const roundedDown = isTie ? /^(.*[02468])\.?5$/.exec(size.toFixed(precision + 1)) : null;
  return roundedDown?.[1] ?? size.toFixed(precision);
}

function scientific(size: number, precision: number): string {
  const tie = /^(.*[02468])\.?5(e.*)$/.exec(size.toExponential(precision + 1));
  const isExact = tie !== null && /^0*e/.test(size.toExponential(MAX_PRECISION + 1).slice(precision + 3));
  return (isExact ? tie[1] + tie[2] : size.toExponential(precision)).replace(/(e[+-])(\d)$/, '$10$2');
}

function shortest(size: number, precision: number): string {
  const digits = Math.max(precision, 1);
  const withExponent = scientific(size, digits - 1);
  const exponent = Number(withExponent.split('e')[1]);
  const text =
    exponent < -4 || exponent >= digits ? withExponent : fixed(size, Math.min(digits - 1 - exponent, MAX_PRECISION));
  return text.includes('.') ? text.replace(/\.?0*(e|$)/, '$1') : text;
}

const FORMATS = { fixed, scientific, shortest };

/** As `%f`, `%e` or `%g`. */
export function formatFloat(value: number, notation: Notation, precision: number): string {
  if (Number.isNaN(value)) return 'nan';
  const text = Number.isFinite(value) ? FORMATS[notation](Math.abs(value), precision) : 'inf';
  return value < 0 || Object.is(value, -0) ? `-${text}` : text;
}

/** Pads a number to `width`, as the flag does that comes after printf's `%`. */
export function applyFlag(text: string, flag: string, width: number): string {
  if (flag === '-') return text.padEnd(width);
  const sign = text.startsWith('-') ? '-' : '';
  if (flag === '0' && /\d$/.test(text)) return sign + text.slice(sign.length).padStart(width - sign.length, '0');
  return (sign === '' && (flag === '+' || flag === ' ') ? flag + text : text).padStart(width);
}

const [MINUS, POINT, ZERO] = encodeText('-.0');
const SCALES = Array.from({ length: 10 }, (_, power) => 10 ** power);

function appendDigits(value: number, count: number, out: StringWriter): void {
  const { bytes, position } = out;
  for (let at = position + count - 1; at >= position; at--) {
    const rest = (value / 10) | 0;
    bytes[at] = ZERO + value - 10 * rest;
    value = rest;
  }
  out.position += count;
}

/** Writes `%f` without making a string, and says whether it could: the digits must be few and far from a tie. */
export function appendFixed(value: number, precision: number, out: StringWriter): boolean {
  const size = Math.abs(value);
  if (!(size < 2 ** 31 - 1) || precision >= SCALES.length) return false;
  const scaled = (size - Math.floor(size)) * SCALES[precision];
  const rounded = Math.floor(scaled + 0.5);
  if (Math.abs(scaled - rounded) > 0.4999) return false;
  const carry = rounded === SCALES[precision] ? 1 : 0;
  const whole = (size | 0) + carry;
  let digits = 1;
  while (digits < SCALES.length && whole >= SCALES[digits]) digits++;
  out.reserve(digits + precision + 2);
  if (value < 0 || Object.is(value, -0)) out.bytes[out.position++] = MINUS;
  appendDigits(whole, digits, out);
  if (precision > 0) out.bytes[out.position++] = POINT;
  appendDigits(carry === 1 ? 0 : rounded | 0, precision, out);
  return true;
}
