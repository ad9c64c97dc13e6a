// An Example holds Features, a map from names to a list of bytes, floats or int64s. Each list is field 1 of its own.
import {
  PackedStrings,
  StringWriter,
  Tensor,
  decodeText,
  invalidArgument,
  isFloat,
  isInteger,
  sizeOf,
  stringTensor,
  stringsOf,
  type Shape,
} from '@tensorloom/core';
import { KeyIndex } from '../lookup/key-index.ts';
import { writtenTensor } from '../strings/bytes.ts';
import * as wire from './wire.ts';

/** In the order of their fields in a Feature. */
export const FEATURE_DTYPES = ['string', 'float32', 'int64'] as const;
export type FeatureDType = (typeof FEATURE_DTYPES)[number];

const FIRST = wire.tagOf(1);
const SECOND = wire.tagOf(2);
/** A shape can claim any size, so no more than this is set aside on its word. */
const MAX_EXPECTED_BYTES = 1 << 26;

/** The values of one feature, over a batch of examples. */
export class FeatureColumn {
  /** Where the values of each example start, and where the last one's end. */
  readonly splits: Int32Array;
  /** Whether each example has the feature, if only as an empty list. */
  readonly present: Uint8Array;
  /** Where the feature lies in the example being read. */
  start = 0;
  end = 0;
  private readonly out: StringWriter;
  /** Bytes to a number. */
  private readonly width: number;
  private readonly wireType: number;
  /** The tag of a list of this dtype in a Feature. */
  private readonly listTag: number;

  constructor(
    readonly key: Uint8Array,
    readonly dtype: FeatureDType,
    examples: number,
    /** How many values each example is likely to have. */
    usualCount = 1,
  ) {
    this.splits = new Int32Array(examples + 1);
    this.present = new Uint8Array(examples);
    this.width = dtype === 'int64' ? 8 : 4;
    this.wireType = dtype === 'int64' ? wire.VARINT : wire.FIXED_32;
    this.listTag = wire.tagOf(FEATURE_DTYPES.indexOf(dtype) + 1);
    this.out = new StringWriter(
      dtype === 'string' ? examples : 0,
      Math.min(examples * usualCount * this.width, MAX_EXPECTED_BYTES),
    );
  }

  refuse(rule: string, got: string, example: number, remedy = ''): never {
    throw invalidArgument(`feature '${decodeText(this.key)}' must ${rule}, got ${got} in example ${example}.${remedy}`);
  }

  read(reader: wire.Reader, example: number): void {
    const { end, out, listTag, width } = this;
    const list = wire.soleField(reader.buf, listTag, this.start, end);
    const values = list < 0 ? list : wire.soleField(reader.buf, FIRST, list, end);
    if (values < 0) this.readFields(reader, example);
    else {
      this.present[example] = 1;
      reader.pos = values;
      if (listTag === FIRST) out.append(reader.source, values, end).end();
      else wire.appendPacked(reader, end, this.wireType, width, out);
    }
    this.splits[example + 1] = listTag === FIRST ? out.count : out.position >> (width === 8 ? 3 : 2);
    this.start = this.end = 0;
  }

  /** All the values, one example's after another's. */
  values(shape: Shape = [this.splits[this.present.length]]): Tensor {
    return this.tensorOf(this.out, shape);
  }

  /** Gives each example `rowSize` values. What it lacks comes from the same place in `filler`, or its only value. */
  padded(shape: Shape, rowSize: number, filler: Tensor): Tensor {
    const { splits, width } = this;
    const rows = splits.length - 1;
    if (sizeOf(shape) === splits[rows]) return this.values(shape);
    const read = this.out.finish();
    if (this.dtype === 'string') {
      const fill = stringsOf(filler);
      const out = new StringWriter(sizeOf(shape), read.bytes.length);
      for (let row = 0; row < rows; row++) {
        for (let i = 0, at = splits[row]; i < rowSize; i++, at++) {
          (at < splits[row + 1] ? out.appendString(read, at) : out.appendString(fill, i % fill.count)).end();
        }
      }
      return this.tensorOf(out, shape);
    }
    const rowBytes = rowSize * width;
    const out = new StringWriter(0, rows * rowBytes);
    const fill = new StringWriter().appendBytes(Buffer.alloc(rowBytes, filler.bytes())).finish();
    for (let row = 0; row < rows; row++) {
      const start = splits[row] * width;
      const end = splits[row + 1] * width;
      out.append(read, start, end).append(fill, end - start, rowBytes);
    }
    return this.tensorOf(out, shape);
  }

  private tensorOf(out: StringWriter, shape: Shape): Tensor {
    const { dtype } = this;
    return dtype === 'string' ? writtenTensor(out, shape) : Tensor.fromBytes(out.written(), { dtype, shape });
  }

  private readFields(reader: wire.Reader, example: number): void {
    const { end } = this;
    reader.pos = this.start;
    for (let tag; (tag = wire.nextTag(reader, end)) !== 0;) {
      if (tag === this.listTag) {
        this.present[example] = 1;
        this.readList(reader, wire.endOfField(reader, end));
      } else if ((tag & 7) === wire.DELIMITED && tag >>> 3 <= FEATURE_DTYPES.length) {
        this.refuse(`be ${this.dtype}`, FEATURE_DTYPES[(tag >>> 3) - 1], example);
      } else wire.skipField(reader, tag);
    }
  }

  private readList(reader: wire.Reader, end: number): void {
    const { out, width, wireType } = this;
    const isText = this.listTag === FIRST;
    for (let tag; (tag = wire.nextTag(reader, end)) !== 0;) {
      if (isText && tag === FIRST) wire.addString(reader, end, out);
      else if (!isText && tag >>> 3 === 1) wire.appendNumbers(reader, tag, end, wireType, width, out);
      else wire.skipField(reader, tag);
    }
  }
}

/** Tells columns where their features are. */
class FeatureFinder {
  private readonly names = new KeyIndex('string');
  /** By the row of a name. Several columns may read one feature. */
  private readonly columns: FeatureColumn[][];

  constructor(columns: readonly FeatureColumn[]) {
    const names = PackedStrings.of(columns.map(({ key }) => key));
    const rows = this.names.insert(stringTensor(names, [names.count]));
    this.columns = Array.from({ length: this.names.size + 1 }, () => []);
    columns.forEach((column, i) => this.columns[rows[i]].push(column));
  }

  /** Examples that are concatenated merge, and the last entry for a name holds. */
  locate(reader: wire.Reader): void {
    for (let tag; (tag = wire.nextTag(reader, reader.len)) !== 0;) {
      if (tag !== FIRST) {
        wire.skipField(reader, tag);
        continue;
      }
      const end = wire.endOfField(reader, reader.len);
      for (let inner; (inner = wire.nextTag(reader, end)) !== 0;) {
        if (inner === FIRST) this.locateEntry(reader, wire.endOfField(reader, end));
        else wire.skipField(reader, inner);
      }
    }
  }

  /** An entry is nearly always a short name and then its value. */
  private locateEntry(reader: wire.Reader, end: number): void {
    const { buf, pos } = reader;
    const keyEnd = pos + 2 < end && buf[pos] === FIRST && buf[pos + 1] < 0x80 ? pos + 2 + buf[pos + 1] : end;
    const value = wire.soleField(buf, SECOND, keyEnd, end);
    if (value < 0) return this.locateUnusualEntry(reader, end);
    this.place(this.names.findString(reader.source, pos + 2, keyEnd), value, end);
    reader.pos = end;
  }

  private locateUnusualEntry(reader: wire.Reader, end: number): void {
    let keyStart = 0;
    let keyEnd = 0;
    let valueStart = 0;
    let valueEnd = 0;
    for (let tag; (tag = wire.nextTag(reader, end)) !== 0;) {
      if (tag !== FIRST && tag !== SECOND) {
        wire.skipField(reader, tag);
        continue;
      }
      const fieldEnd = wire.endOfField(reader, end);
      if (tag === FIRST) {
        keyStart = reader.pos;
        keyEnd = fieldEnd;
      } else {
        valueStart = reader.pos;
        valueEnd = fieldEnd;
      }
      reader.pos = fieldEnd;
    }
    this.place(this.names.findString(reader.source, keyStart, keyEnd), valueStart, valueEnd);
  }

  private place(name: number, start: number, end: number): void {
    const columns = this.columns[name];
    for (let i = 0; i < columns.length; i++) {
      columns[i].start = start;
      columns[i].end = end;
    }
  }
}

export function readExamples(examples: PackedStrings, columns: readonly FeatureColumn[]): void {
  const finder = new FeatureFinder(columns);
  wire.readMessage(examples, 'Example', (reader) => {
    for (let example = 0; example < examples.count; example++) {
      reader.pos = examples.starts[example];
      reader.len = examples.ends[example];
      finder.locate(reader);
      for (let i = 0; i < columns.length; i++) columns[i].read(reader, example);
    }
  });
}

function writeList(writer: wire.Writer, name: string, values: Tensor): void {
  const isWhole = isInteger(values.dtype) || values.dtype === 'bool';
  const dtype = isWhole ? 'int64' : isFloat(values.dtype) ? 'float32' : values.dtype;
  const field = FEATURE_DTYPES.indexOf(dtype as FeatureDType) + 1;
  if (field === 0) throw invalidArgument(`feature '${name}' must hold real numbers or strings, got ${dtype}.`);
  writer.uint32(wire.tagOf(field)).fork();
  if (dtype === 'string') for (const text of values.data('string')) writer.uint32(FIRST).bytes(text);
  else if (values.size > 0) {
    const converted = values.cast(dtype);
    writer.uint32(FIRST);
    if (dtype === 'float32') writer.bytes(converted.bytes());
    else {
      const words = new Int32Array(converted.bytes().buffer);
      writer.fork();
      for (let i = 0; i < words.length; i += 2) writer.int64({ low: words[i], high: words[i + 1], unsigned: false });
      writer.ldelim();
    }
  }
  writer.ldelim();
}

export function writeExample(features: readonly (readonly [string, Tensor])[]): Uint8Array {
  return wire.writeMessage((writer) => {
    writer.uint32(FIRST).fork();
    for (const [name, values] of features) {
      writer.uint32(FIRST).fork().uint32(FIRST).string(name).uint32(SECOND).fork();
      writeList(writer, name, values);
      writer.ldelim().ldelim();
    }
    writer.ldelim();
  });
}
