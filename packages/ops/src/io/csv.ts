import {
  StringWriter,
  attr,
  checkOptions,
  constant,
  defineOp,
  encodeText,
  input,
  invalidArgument,
  isDType,
  isRecord,
  stringsOf,
  type PackedStrings,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { quote, sameBytes, writtenTensor } from '../strings/bytes.ts';
import { NumberReader, type ReadableDType } from '../strings/number-reader.ts';

const COLUMN_DTYPES = ['float32', 'float64', 'int32', 'int64', 'string'] as const;
const [QUOTE, LINE_FEED, CARRIAGE_RETURN] = encodeText('"\n\r');

const isLineBreak = (byte: number): boolean => byte === LINE_FEED || byte === CARRIAGE_RETURN;

/** Finds the fields of one record after another. The current field lies from `start` to `end`. */
class FieldScanner {
  start = 0;
  end = 0;
  /** Whether the quotes inside the field are doubled. */
  escaped = false;
  private index = 0;
  private at = 0;
  private limit = 0;
  /** The bytes that end a field without quotes, rightly or not. */
  private readonly stops = new Uint8Array(256);

  constructor(
    readonly records: PackedStrings,
    readonly delimiter: number,
    private readonly quoting: boolean,
  ) {
    for (const byte of [delimiter, LINE_FEED, CARRIAGE_RETURN, quoting ? QUOTE : delimiter]) this.stops[byte] = 1;
  }

  open(index: number): void {
    const { bytes, starts, ends } = this.records;
    this.index = index;
    this.at = starts[index];
    this.limit = ends[index];
    while (this.limit > this.at && isLineBreak(bytes[this.limit - 1])) this.limit--;
    // A blank record has no fields, and not one that is empty.
    if (this.limit === this.at) this.at++;
    while (this.at < this.limit && isLineBreak(bytes[this.at])) this.at++;
  }

  /** Moves to the next field, if there is one. */
  next(): boolean {
    const { limit, stops } = this;
    const { bytes } = this.records;
    let { at } = this;
    if (at > limit) return false;
    this.escaped = false;
    if (this.quoting && at < limit && bytes[at] === QUOTE) return this.nextQuoted();
    this.start = at;
    while (at < limit && stops[bytes[at]] === 0) at++;
    if (at < limit && bytes[at] !== this.delimiter) this.refuse('a field with a quote or a line break must be quoted');
    this.end = at;
    this.at = at + 1;
    return true;
  }

  appendTo(out: StringWriter): void {
    const { records, end } = this;
    let { start } = this;
    for (let at = start; this.escaped && at < end; at++) {
      if (records.bytes[at] !== QUOTE) continue;
      out.append(records, start, ++at);
      start = at + 1;
    }
    out.append(records, start, end);
  }

  spells(text: Uint8Array): boolean {
    const { records, start, end } = this;
    if (!this.escaped) return end - start === text.length && sameBytes(records.bytes, start, text, 0, text.length);
    if (!text.includes(QUOTE)) return false;
    const out = new StringWriter();
    this.appendTo(out);
    return Buffer.compare(out.written(), text) === 0;
  }

  refuse(rule: string, remedy = ''): never {
    throw invalidArgument(`${rule}, got ${quote(this.records.at(this.index))} as record ${this.index}.${remedy}`);
  }

  private nextQuoted(): true {
    const { limit } = this;
    const { bytes } = this.records;
    let close = (this.start = this.at + 1);
    for (; close < limit; close++) {
      if (bytes[close] !== QUOTE) continue;
      if (close + 1 === limit || bytes[close + 1] !== QUOTE) break;
      this.escaped = true;
      close++;
    }
    if (close === limit || (close + 1 < limit && bytes[close + 1] !== this.delimiter)) {
      this.refuse('a quoted field must end with a quote, and double each one inside it');
    }
    this.end = close;
    this.at = close + 2;
    return true;
  }
}

class Column {
  private readonly values: NumberReader | StringWriter;
  private readonly fallback: number | bigint | PackedStrings | undefined;

  constructor(
    readonly position: number,
    private readonly defaults: Tensor,
    size: number,
  ) {
    const { dtype } = defaults;
    this.values =
      dtype === 'string' ? new StringWriter(size, 8 * size) : new NumberReader(dtype as ReadableDType, size);
    if (defaults.size > 0) this.fallback = dtype === 'string' ? stringsOf(defaults) : defaults.item<number | bigint>();
  }

  read(row: number, field: FieldScanner, missing: Uint8Array): void {
    const { values, fallback } = this;
    const { records, start, end } = field;
    if (start === end || field.spells(missing)) {
      if (fallback === undefined) field.refuse(`field ${this.position} must have a value`, ' Give it a default.');
      if (values instanceof StringWriter) values.appendString(fallback as PackedStrings, 0).end();
      else values.set(row, fallback as number | bigint);
    } else if (values instanceof StringWriter) {
      field.appendTo(values);
      values.end();
    } else if (!values.read(row, records.bytes, start, end)) {
      const delimiter = JSON.stringify(String.fromCharCode(field.delimiter));
      const rule = `field ${this.position} must be a number that fits ${this.defaults.dtype}`;
      field.refuse(rule, ` Check for a header, or a delimiter other than ${delimiter}.`);
    }
  }

  toTensor(shape: Shape): Tensor {
    return this.values instanceof StringWriter ? writtenTensor(this.values, shape) : this.values.toTensor(shape);
  }
}

export const DecodeCSV = defineOp('DecodeCSV', {
  inputs: { records: input.tensor('string'), record_defaults: input.mixedList('OUT_TYPE', COLUMN_DTYPES) },
  attrs: {
    field_delim: attr.string().or(','),
    use_quote_delim: attr.bool().or(true),
    na_value: attr.string().or(''),
    select_cols: attr.list(attr.int(0)).or([]),
  },
  outputs: ['output[]'],
  infer({ records, record_defaults, field_delim, select_cols }) {
    if (field_delim.length !== 1 || field_delim > '\x7f') {
      throw invalidArgument(`the delimiter must be one ASCII character, got ${JSON.stringify(field_delim)}.`);
    }
    const rises = select_cols.every((position, i) => i === 0 || position > select_cols[i - 1]);
    if (select_cols.length > 0 && (!rises || select_cols.length !== record_defaults.length)) {
      throw invalidArgument(`the selected columns must rise, one for each default, got [${select_cols.join(',')}].`);
    }
    const types = record_defaults.map(({ dtype, size }) => {
      if (size <= 1) return { dtype, shape: records.staticShape };
      throw invalidArgument(`a default must have one value, or none for a required column, got ${size}.`);
    });
    return [types];
  },
  host({ records, record_defaults, field_delim, use_quote_delim, na_value, select_cols }) {
    const lines = stringsOf(records);
    const columns = record_defaults.map((defaults, i) => new Column(select_cols[i] ?? i, defaults, lines.count));
    const fields = new FieldScanner(lines, field_delim.charCodeAt(0), use_quote_delim);
    const missing = encodeText(na_value);
    const count = (columns.at(-1)?.position ?? -1) + 1;
    const refuseCount = (): never =>
      fields.refuse(`each record must have ${count} fields between ${JSON.stringify(field_delim)}`);
    for (let row = 0; row < lines.count; row++) {
      fields.open(row);
      for (let position = 0, next = 0; position < count; position++) {
        if (!fields.next()) refuseCount();
        if (position === columns[next].position) columns[next++].read(row, fields, missing);
      }
      if (select_cols.length === 0 && fields.next()) refuseCount();
    }
    return [columns.map((column) => column.toTensor(records.shape))];
  },
});

/** A column's default, which also gives its dtype, or the dtype of a column that must have a value. */
export type CsvColumn = TensorLike | { readonly dtype: (typeof COLUMN_DTYPES)[number] };

export interface DecodeCsvOptions {
  /** A comma by default. */
  readonly fieldDelim?: string;
  /** If false, a double quote is a character like any other. */
  readonly useQuoteDelim?: boolean;
  /** A text that, like an empty field, stands for the default. */
  readonly naValue?: string;
  /** The positions of the columns to read, in rising order. */
  readonly selectCols?: readonly number[];
}

/** A tensor for each column of some CSV records (RFC 4180), shaped like `records`. */
export function decodeCsv(records: TensorLike, columns: readonly CsvColumn[], options?: DecodeCsvOptions): Tensor[] {
  const given = checkOptions('decodeCsv', options, ['fieldDelim', 'useQuoteDelim', 'naValue', 'selectCols']);
  const defaultOf = (column: CsvColumn): TensorLike =>
    isRecord(column) && isDType(column.dtype) ? constant([], { dtype: column.dtype }) : (column as TensorLike);
  return DecodeCSV({
    records,
    record_defaults: columns.map(defaultOf),
    field_delim: given.fieldDelim,
    use_quote_delim: given.useQuoteDelim,
    na_value: given.naValue,
    select_cols: given.selectCols,
  })[0];
}
