// An Example holds Features, a map from names to a list of bytes, floats or int64s. Each list is field 1 of its own.
import {
  Tensor,
  decodeText,
  invalidArgument,
  isFloat,
  isInteger,
  sizeOf,
  stringTensor,
  type Shape,
} from '@tensorloom/core';
import { StringWriter, hashBytes, occursAt, stringsOf } from '../strings/bytes.ts';
import * as wire from './wire.ts';

/** In the order of their fields in a Feature. */
export const FEATURE_DTYPES = ['string', 'float32', 'int64'] as const;
export type FeatureDType = (typeof FEATURE_DTYPES)[number];

const FIRST = wire.tagOf(1);
const SECOND = wire.tagOf(2);

/** The values of one feature, over a batch of examples. */
export class FeatureColumn {
  /** Where the values of each example start, and where the last one's end. */
  readonly splits = [0];
  /** The examples that lack the feature, as opposed to having an empty list. */
  readonly absent: boolean[] = [];
  /** Where the feature lies in the example being read. */
  start = 0;
  end = 0;
  private readonly out = new StringWriter();
  private readonly width: number;
  private count = 0;

  constructor(
    readonly key: Uint8Array,
    readonly dtype: FeatureDType,
  ) {
    this.width = dtype === 'int64' ? 8 : 4;
  }

  refuse(rule: string, got: string, example: number, remedy = ''): never {
    throw invalidArgument(`feature '${decodeText(this.key)}' must ${rule}, got ${got} in example ${example}.${remedy}`);
  }

  read(reader: wire.Reader): void {
    let absent = true;
    reader.pos = this.start;
    for (let tag; (tag = wire.nextTag(reader, this.end)) !== 0;) {
      const dtype = (tag & 7) === wire.DELIMITED ? FEATURE_DTYPES[(tag >>> 3) - 1] : undefined;
      if (dtype === undefined) wire.skipField(reader, tag);
      else if (dtype !== this.dtype) this.refuse(`be ${this.dtype}`, dtype, this.absent.length);
      else {
        absent = false;
        this.readList(reader, wire.endOfField(reader, this.end));
      }
    }
    this.splits.push(this.count);
    this.absent.push(absent);
    this.start = this.end = 0;
  }

  /** All the values, one example's after another's. */
  values(shape: Shape = [this.count]): Tensor {
    const { out, dtype } = this;
    return dtype === 'string' ? out.toTensor(shape) : Tensor.fromBytes(out.finish(), { dtype, shape });
  }

  /** Gives each example `rowSize` values. What it lacks comes from the same place in `filler`, or its only value. */
  padded(shape: Shape, rowSize: number, filler: Tensor): Tensor {
    const { splits, dtype, width } = this;
    if (sizeOf(shape) === this.count) return this.values(shape);
    const rows = splits.length - 1;
    if (dtype === 'string') {
      const [strings, fill] = [this.out.strings, stringsOf(filler)];
      const padded: Uint8Array[] = [];
      for (let row = 0; row < rows; row++) {
        for (let i = 0, at = splits[row]; i < rowSize; i++, at++) {
          padded.push(at < splits[row + 1] ? strings[at] : fill[i % fill.length]);
        }
      }
      return stringTensor(padded, shape);
    }
    const bytes = this.out.finish();
    const fill = Buffer.alloc(rowSize * width, filler.bytes());
    const out = new StringWriter();
    out.reserve(rows * fill.length);
    for (let row = 0; row < rows; row++) {
      const start = splits[row] * width;
      const end = splits[row + 1] * width;
      out.append(bytes, start, end).append(fill, end - start);
    }
    return Tensor.fromBytes(out.finish(), { dtype, shape });
  }

  private readList(reader: wire.Reader, end: number): void {
    const { dtype, out, width } = this;
    const wireType = dtype === 'int64' ? wire.VARINT : wire.FIXED_32;
    for (let tag; (tag = wire.nextTag(reader, end)) !== 0;) {
      if (dtype === 'string' && tag === FIRST) {
        wire.addString(reader, end, out);
        this.count++;
      } else if (dtype !== 'string' && tag >>> 3 === 1) {
        this.count += wire.appendNumbers(reader, tag, end, wireType, width, out);
      } else wire.skipField(reader, tag);
    }
  }
}

type ColumnsByHash = ReadonlyMap<number, readonly FeatureColumn[]>;

/** Small enough that JavaScript keeps it as an integer. */
const keyHash = (text: Uint8Array, start: number, end: number): number => hashBytes(text, start, end) >> 2;

function locateEntry(reader: wire.Reader, end: number, columns: ColumnsByHash): void {
  let [keyStart, keyEnd, valueStart, valueEnd] = [0, 0, 0, 0];
  for (let tag; (tag = wire.nextTag(reader, end)) !== 0;) {
    if (tag === FIRST) {
      keyEnd = wire.endOfField(reader, end);
      keyStart = reader.pos;
      reader.pos = keyEnd;
    } else if (tag === SECOND) {
      valueEnd = wire.endOfField(reader, end);
      valueStart = reader.pos;
      reader.pos = valueEnd;
    } else wire.skipField(reader, tag);
  }
  const candidates = columns.get(keyHash(reader.buf, keyStart, keyEnd));
  if (candidates === undefined) return;
  for (const column of candidates) {
    if (column.key.length !== keyEnd - keyStart || !occursAt(reader.buf, keyStart, column.key)) continue;
    column.start = valueStart;
    column.end = valueEnd;
  }
}

/** Finds each column's feature. Examples that are concatenated merge, and the last entry for a name holds. */
function locateFeatures(reader: wire.Reader, columns: ColumnsByHash): void {
  for (let tag; (tag = wire.nextTag(reader, reader.len)) !== 0;) {
    if (tag !== FIRST) {
      wire.skipField(reader, tag);
      continue;
    }
    const end = wire.endOfField(reader, reader.len);
    for (let inner; (inner = wire.nextTag(reader, end)) !== 0;) {
      if (inner === FIRST) locateEntry(reader, wire.endOfField(reader, end), columns);
      else wire.skipField(reader, inner);
    }
  }
}

export function readExamples(examples: readonly Uint8Array[], columns: readonly FeatureColumn[]): void {
  const byHash = new Map<number, FeatureColumn[]>();
  for (const column of columns) {
    const hash = keyHash(column.key, 0, column.key.length);
    byHash.set(hash, [...(byHash.get(hash) ?? []), column]);
  }
  const readExample = (reader: wire.Reader): void => {
    locateFeatures(reader, byHash);
    for (const column of columns) column.read(reader);
  };
  for (const example of examples) wire.readMessage(example, 'Example', readExample);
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
