import {
  attr,
  checkOptions,
  constant,
  defineOp,
  encodeText,
  input,
  invalidArgument,
  isDType,
  isRecord,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { StringWriter, occursAt, quote, stringsOf } from '../strings/bytes.ts';
import { NumberReader, type ReadableDType } from '../strings/number-reader.ts';

const COLUMN_DTYPES = ['float32', 'float64', 'int32', 'int64', 'string'] as const;
const [QUOTE, LINE_FEED, CARRIAGE_RETURN] = encodeText('"\n\r');

const isLineBreak = (byte: number): boolean => byte === LINE_FEED || byte === CARRIAGE_RETURN;

/** Finds the fields of one record after another. The current field is `text` from `start` to `end`. */
class FieldScanner {
  text: Uint8Array = new Uint8Array(0);
  start = 0;
  end = 0;
  private record = this.text;
  private index = 0;
  private at = 0;
  private limit = 0;
  private readonly unescaped = new StringWriter();

  constructor(
    readonly delimiter: number,
    private readonly quoting: boolean,
  ) {}

  open(record: Uint8Array, index: number): void {
    this.record = record;
    this.index = index;
    this.at = 0;
    this.limit = record.length;
    while (this.limit > 0 && isLineBreak(record[this.limit - 1])) this.limit--;
    while (this.at < this.limit && isLineBreak(record[this.at])) this.at++;
    // A blank record has no fields, and not one that is empty.
    if (this.limit === 0) this.at = 1;
  }

  /** Moves to the next field, if there is one. */
  next(): boolean {
    const { record, limit, delimiter, quoting } = this;
    let { at } = this;
    if (at > limit) return false;
    if (quoting && at < limit && record[at] === QUOTE) return this.nextQuoted();
    this.text = record;
    this.start = at;
    for (; at < limit && record[at] !== delimiter; at++) {
      const byte = record[at];
      if (byte <= QUOTE && ((quoting && byte === QUOTE) || isLineBreak(byte))) {
        this.refuse('a field with a quote or a line break must be quoted');
      }
    }
    this.end = at;
    this.at = at + 1;
    return true;
  }

  refuse(rule: string, remedy = ''): never {
    throw invalidArgument(`${rule}, got ${quote(this.record)} as record ${this.index}.${remedy}`);
  }

  private nextQuoted(): true {
    const { record, limit, unescaped } = this;
    const first = this.at + 1;
    let start = first;
    let close = record.indexOf(QUOTE, start);
    for (; close >= 0 && record[close + 1] === QUOTE; close = record.indexOf(QUOTE, start)) {
      unescaped.append(record, start, close + 1);
      start = close + 2;
    }
    if (close < 0 || (close + 1 < limit && record[close + 1] !== this.delimiter)) {
      this.refuse('a quoted field must end with a quote, and double each one inside it');
    }
    this.text = start === first ? record : unescaped.append(record, start, close).finish();
    this.start = start === first ? first : 0;
    this.end = start === first ? close : this.text.length;
    this.at = close + 2;
    return true;
  }
}

class Column {
  private readonly values: NumberReader | StringWriter;
  private readonly fallback: number | bigint | Uint8Array | undefined;

  constructor(
    readonly position: number,
    private readonly defaults: Tensor,
    size: number,
  ) {
    const { dtype } = defaults;
    this.values = dtype === 'string' ? new StringWriter() : new NumberReader(dtype as ReadableDType, size);
    this.fallback = defaults.data()[0] as Column['fallback'];
  }

  read(row: number, field: FieldScanner, missing: Uint8Array): void {
    const { values, fallback } = this;
    const { text, start, end } = field;
    if (start === end || (end - start === missing.length && occursAt(text, start, missing))) {
      if (fallback === undefined) field.refuse(`field ${this.position} must have a value`, ' Give it a default.');
      if (values instanceof StringWriter) values.add(fallback as Uint8Array);
      else values.set(row, fallback as number | bigint);
    } else if (values instanceof StringWriter) values.add(text, start, end);
    else if (!values.read(row, text, start, end)) {
      const delimiter = JSON.stringify(String.fromCharCode(field.delimiter));
      const rule = `field ${this.position} must be a number that fits ${this.defaults.dtype}`;
      field.refuse(rule, ` Check for a header, or a delimiter other than ${delimiter}.`);
    }
  }

  toTensor(shape: Shape): Tensor {
    return this.values.toTensor(shape);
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
    const columns = record_defaults.map((defaults, i) => new Column(select_cols[i] ?? i, defaults, lines.length));
    const fields = new FieldScanner(field_delim.charCodeAt(0), use_quote_delim);
    const missing = encodeText(na_value);
    const count = (columns.at(-1)?.position ?? -1) + 1;
    const refuseCount = (): never =>
      fields.refuse(`each record must have ${count} fields between ${JSON.stringify(field_delim)}`);
    for (let row = 0; row < lines.length; row++) {
      fields.open(lines[row], row);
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
