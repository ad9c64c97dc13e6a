import { Tensor, decodeText, integerRange, isInteger, type Shape } from '@tensorloom/core';
import { isSpace } from './bytes.ts';

const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: Int32Array,
  uint64: Int32Array,
};

export type ReadableDType = keyof typeof ARRAYS;

const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

/** The value of plain digits, if one exact division gives it, and otherwise NaN. */
function shortDecimal(text: Uint8Array, start: number, end: number, allowPoint: boolean): number {
  // Signs come in any order, so no branch depends on one.
  const negative = Number(text[start] === MINUS);
  const first = start + (negative | Number(text[start] === PLUS));
  let digits = 0;
  let point = end;
  for (let at = first; at < end; at++) {
    const digit = text[at] - ZERO;
    if (digit >>> 0 <= 9) digits = digits * 10 + digit;
    else if (digit === POINT - ZERO && allowPoint && point === end) point = at;
    else return NaN;
  }
  const decimals = point === end ? 0 : end - point - 1;
  if (point - first + decimals <= 0 || digits > Number.MAX_SAFE_INTEGER || decimals > 22) return NaN;
  return (digits / POWERS_OF_TEN[decimals]) * (1 - 2 * negative);
}

/** Fills a tensor with numbers that are written as text. */
export class NumberReader {
  readonly data: Float32Array | Float64Array | Int32Array | Uint32Array;
  /** Whether a value takes two items of `data`. */
  private readonly wide: boolean;
  private readonly range: readonly [bigint, bigint] | undefined;
  private readonly least: number;
  private readonly greatest: number;

  constructor(
    private readonly dtype: ReadableDType,
    size: number,
  ) {
    this.wide = dtype === 'int64' || dtype === 'uint64';
    this.data = new ARRAYS[dtype](this.wide ? 2 * size : size);
    this.range = isInteger(dtype) ? integerRange(dtype) : undefined;
    [this.least, this.greatest] = this.range?.map(Number) ?? [-Infinity, Infinity];
  }

  /** Reads part of `text` into element `index`, and says whether it was a number that fits. */
  read(index: number, text: Uint8Array, start: number, end: number): boolean {
    const value = shortDecimal(text, start, end, this.range === undefined);
    if (Number.isNaN(value)) return this.readUnusual(index, text, start, end);
    if (this.wide) {
      this.data[2 * index] = value;
      this.data[2 * index + 1] = Math.floor(value / 2 ** 32);
    } else this.data[index] = value;
    return value >= this.least && value <= this.greatest;
  }

  set(index: number, value: number | bigint): void {
    if (typeof value === 'number') this.data[index] = value;
    else if (!this.wide) this.data[index] = Number(value);
    else {
      this.data[2 * index] = Number(BigInt.asIntN(32, value));
      this.data[2 * index + 1] = Number(value >> 32n);
    }
  }

  toTensor(shape: Shape): Tensor {
    return Tensor.fromBytes(this.data, { dtype: this.dtype, shape });
  }

  private readUnusual(index: number, text: Uint8Array, start: number, end: number): boolean {
    const length = end - start;
    while (start < end && isSpace(text[start])) start++;
    while (end > start && isSpace(text[end - 1])) end--;
    if (end - start < length) return this.read(index, text, start, end);
    return this.readLong(index, decodeText(text.subarray(start, end)));
  }

  private readLong(index: number, text: string): boolean {
    if (this.range !== undefined) {
      if (!/^[+-]?0*\d{1,20}$/.test(text)) return false;
      const value = BigInt(text);
      this.set(index, value);
      return value >= this.range[0] && value <= this.range[1];
    }
    if (DECIMAL.test(text)) this.data[index] = Number(text);
    else if (/^[+-]?inf(?:inity)?$/i.test(text)) this.data[index] = text.startsWith('-') ? -Infinity : Infinity;
    else if (/^[+-]?nan$/i.test(text)) this.data[index] = NaN;
    else return false;
    return true;
  }
}
