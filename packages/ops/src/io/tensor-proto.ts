import {
  StringWriter,
  Tensor,
  allocateBytes,
  allocatePositions,
  bytesPerElement,
  checkShape,
  formatType,
  invalidArgument,
  isPlain,
  realDType,
  sizeOf,
  stringTensor,
  type DType,
  type PackedStrings,
  type PlainDType,
  type Shape,
} from '@tensorloom/core';
import * as wire from './wire.ts';

/** The values of TensorFlow's `DataType` enum. */
export const DTYPE_NUMBERS: Readonly<Record<DType, number>> = {
  float32: 1,
  float64: 2,
  int32: 3,
  uint8: 4,
  int16: 5,
  int8: 6,
  string: 7,
  complex64: 8,
  int64: 9,
  bool: 10,
  bfloat16: 14,
  uint16: 17,
  complex128: 18,
  float16: 19,
  resource: 20,
  variant: 21,
  uint32: 22,
  uint64: 23,
};

const DTYPES = new Map(Object.entries(DTYPE_NUMBERS).map(([dtype, number]) => [number, dtype as DType]));

const DTYPE = wire.tagOf(1, wire.VARINT);
const SHAPE = wire.tagOf(2);
const CONTENT = wire.tagOf(4);
const STRING_VALUE = wire.tagOf(8);
const DIM = wire.tagOf(2);
const UNKNOWN_RANK = wire.tagOf(3, wire.VARINT);
const DIM_SIZE = wire.tagOf(1, wire.VARINT);

/** The field that lists each dtype's values, and the wire type of one. Half types are listed as their bits. */
const VALUE_FIELDS: Readonly<Record<PlainDType, readonly [number, number]>> = {
  float32: [5, wire.FIXED_32],
  float64: [6, wire.FIXED_64],
  int8: [7, wire.VARINT],
  int16: [7, wire.VARINT],
  int32: [7, wire.VARINT],
  uint8: [7, wire.VARINT],
  uint16: [7, wire.VARINT],
  complex64: [9, wire.FIXED_32],
  int64: [10, wire.VARINT],
  bool: [11, wire.VARINT],
  complex128: [12, wire.FIXED_64],
  float16: [13, wire.VARINT],
  bfloat16: [13, wire.VARINT],
  uint32: [16, wire.VARINT],
  uint64: [17, wire.VARINT],
};

/** A few bytes can claim any shape, so what they may fill is bounded. */
const MAX_FILLED_BYTES = 2 ** 31;
const MAX_FILLED_STRINGS = 2 ** 25;

/** A TensorProto, byte for byte as TensorFlow's SerializeTensor writes it. */
export function encodeTensorProto(tensor: Tensor): Uint8Array {
  if (tensor.dtype !== 'string' && !isPlain(tensor.dtype)) {
    throw invalidArgument(`a TensorProto must hold numbers, bools or strings, got dtype ${tensor.dtype}.`);
  }
  const { storage } = tensor.concrete('encodeTensorProto');
  const contentLength = isPlain(tensor.dtype) ? tensor.size * bytesPerElement(tensor.dtype) : 0;
  const head = wire.writeMessage((writer) => {
    writer.uint32(DTYPE).uint32(DTYPE_NUMBERS[tensor.dtype]).uint32(SHAPE).fork();
    for (const dim of tensor.shape) {
      writer.uint32(DIM).fork();
      if (dim > 0) writer.uint32(DIM_SIZE).int64(dim);
      writer.ldelim();
    }
    writer.ldelim();
    for (const text of storage.strings?.toArray() ?? []) writer.uint32(STRING_VALUE).bytes(text);
    if (contentLength > 0) writer.uint32(CONTENT).uint64(contentLength);
  });
  if (contentLength === 0) return head;
  // The content comes last, and is copied straight to its place.
  const message = new Uint8Array(Buffer.allocUnsafeSlow(head.length + contentLength).buffer);
  message.set(head);
  storage.readInto(message.subarray(head.length));
  return message;
}

function readShape(reader: wire.Reader, end: number): Shape {
  const dims: number[] = [];
  for (let tag; (tag = wire.nextTag(reader, end)) !== 0;) {
    if (tag === DIM) {
      let size = 0;
      const dimEnd = wire.endOfField(reader, end);
      for (let inner; (inner = wire.nextTag(reader, dimEnd)) !== 0;) {
        if (inner !== DIM_SIZE) wire.skipField(reader, inner);
        else {
          const { low, high } = reader.int64();
          size = high * 2 ** 32 + (low >>> 0);
        }
      }
      dims.push(size);
    } else if (tag !== UNKNOWN_RANK) wire.skipField(reader, tag);
    else if (reader.bool()) throw new RangeError('a shape of unknown rank');
  }
  return checkShape(dims);
}

/** All but the listed values, which can be read only once the dtype is known. */
function readHeader(reader: wire.Reader): { number: number; shape: Shape; content: Uint8Array } {
  const header = { number: 0, shape: [] as Shape, content: new Uint8Array(0) as Uint8Array };
  for (let tag; (tag = wire.nextTag(reader, reader.len)) !== 0;) {
    if (tag === DTYPE) header.number = reader.uint32();
    else if (tag === SHAPE) header.shape = readShape(reader, wire.endOfField(reader, reader.len));
    else if (tag === CONTENT) header.content = reader.bytes();
    else wire.skipField(reader, tag);
  }
  return header;
}

/** The dtype's number and the shape of a TensorProto, without its values. */
export function peekTensorProto(bytes: Uint8Array): { number: number; shape: Shape } {
  return wire.readMessage(bytes, 'TensorProto', readHeader);
}

function checkFillable(dtype: DType, shape: Shape, limit: number): void {
  if (sizeOf(shape) <= limit) return;
  throw invalidArgument(`repeated values may fill ${limit} elements, got ${formatType({ dtype, shape })}.`);
}

function readListedNumbers(reader: wire.Reader, dtype: PlainDType, shape: Shape): Uint8Array {
  const [field, wireType] = VALUE_FIELDS[dtype];
  const out = new StringWriter();
  for (let tag; (tag = wire.nextTag(reader, reader.len)) !== 0;) {
    if (tag >>> 3 !== field) wire.skipField(reader, tag);
    else wire.appendNumbers(reader, tag, reader.len, wireType, bytesPerElement(realDType(dtype)), out);
  }
  const width = bytesPerElement(dtype);
  const all = out.written();
  const listed = all.subarray(0, Math.min(sizeOf(shape), Math.floor(all.length / width)) * width);
  if (listed.length === sizeOf(shape) * width) return listed;
  checkFillable(dtype, shape, MAX_FILLED_BYTES / width);
  const bytes = allocateBytes(sizeOf(shape) * width);
  bytes.set(listed);
  if (listed.length > 0) Buffer.from(bytes.buffer).fill(listed.subarray(-width), listed.length);
  return bytes;
}

function readListedStrings(reader: wire.Reader, shape: Shape): PackedStrings {
  const out = new StringWriter();
  for (let tag; (tag = wire.nextTag(reader, reader.len)) !== 0;) {
    if (tag === STRING_VALUE) wire.addString(reader, reader.len, out);
    else wire.skipField(reader, tag);
  }
  const size = sizeOf(shape);
  if (size === out.count) return out.finish();
  if (size > out.count) checkFillable('string', shape, MAX_FILLED_STRINGS);
  if (out.count === 0) out.end();
  return out.finish().gather(allocatePositions(size).map((_, i) => Math.min(i, out.count - 1)));
}

/** In `tensor_content`, all the lengths come first and then all the bytes. */
function readStringContent(reader: wire.Reader, size: number): PackedStrings {
  const lengths: number[] = [];
  while (lengths.length < size) lengths.push(reader.uint32());
  const out = new StringWriter(size, reader.len - reader.pos);
  for (const length of lengths) out.append(reader.source, reader.pos, reader.skip(length).pos).end();
  if (reader.pos < reader.len) throw new RangeError('bytes after the last string');
  return out.finish();
}

/** The tensor in a TensorProto. Its values are raw content, or a list whose last item fills the rest of the shape. */
export function decodeTensorProto(bytes: Uint8Array): Tensor {
  const read = <Result>(part: Uint8Array, body: (reader: wire.Reader) => Result): Result =>
    wire.readMessage(part, 'TensorProto', body);
  const { number, shape, content } = read(bytes, readHeader);
  const dtype = DTYPES.get(number);
  if (isPlain(dtype)) {
    const values = content.length > 0 ? content : read(bytes, (reader) => readListedNumbers(reader, dtype, shape));
    return Tensor.fromBytes(values, { dtype, shape });
  }
  if (dtype !== 'string') {
    throw invalidArgument(`a TensorProto must hold numbers, bools or strings, got dtype ${dtype ?? number}.`);
  }
  const strings =
    content.length > 0
      ? read(content, (reader) => readStringContent(reader, sizeOf(shape)))
      : read(bytes, (reader) => readListedStrings(reader, shape));
  return stringTensor(strings, shape);
}
