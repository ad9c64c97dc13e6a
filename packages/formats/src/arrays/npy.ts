// NumPy's file of one array: a magic string, a header in Python's syntax for a dict, and the elements.
import {
  Tensor,
  bytesPerElement,
  checkShape,
  constant,
  invalidArgument,
  isPlain,
  realDType,
  sizeOf,
  type DType,
  type PlainDType,
  type Shape,
} from '@tensorloom/core';
import { transpose } from '@tensorloom/ops';
import { unimplemented } from '../graphdef/failures.ts';
import { damaged } from '../source/failures.ts';
import { asBuffer } from '../source/zip.ts';

const MAGIC = '\x93NUMPY';
const ALIGNMENT = 64;
const CODE_POINT_BYTES = 4;

const CODES: Readonly<Partial<Record<DType, string>>> = {
  bool: 'b1',
  int8: 'i1',
  int16: 'i2',
  int32: 'i4',
  int64: 'i8',
  uint8: 'u1',
  uint16: 'u2',
  uint32: 'u4',
  uint64: 'u8',
  float16: 'f2',
  float32: 'f4',
  float64: 'f8',
  complex64: 'c8',
  complex128: 'c16',
};

export const isNpy = (bytes: Uint8Array): boolean => asBuffer(bytes).toString('latin1', 0, MAGIC.length) === MAGIC;

function parseHeader(text: string): { descr: string; fortran: boolean; shape: Shape } {
  const field = (name: string, value: string): string => {
    const found = new RegExp(`['"]${name}['"]\\s*:\\s*${value}`).exec(text)?.[1];
    if (found !== undefined) return found;
    throw damaged(`the header must give a plain '${name}', got ${JSON.stringify(text.trim().slice(0, 200))}.`);
  };
  const dims = field('shape', '\\(([\\d\\s,L]*)\\)').match(/\d+/g) ?? [];
  return {
    descr: field('descr', `['"]([^'"]*)['"]`),
    fortran: field('fortran_order', '(True|False)') === 'True',
    shape: checkShape(dims.map(Number)),
  };
}

function littleEndian(data: Buffer, width: number): Buffer {
  return width === 1 ? data : Buffer.from(data)[`swap${width * 8}` as 'swap16']();
}

/** Each takes `width` bytes, and is padded with zeros. */
function decodeStrings(data: Buffer, width: number, isText: boolean): (Uint8Array | string)[] {
  return Array.from({ length: data.length / width }, (_, index) => {
    const item = data.subarray(index * width, (index + 1) * width);
    if (!isText) return item.subarray(0, item.findLastIndex((byte) => byte !== 0) + 1);
    const points = new Uint32Array(new Uint8Array(item).buffer);
    const used = points.subarray(0, points.findLastIndex((point) => point !== 0) + 1);
    return Array.from(used, (point) => String.fromCodePoint(point)).join('');
  });
}

function decodeElements(data: Buffer, descr: string, shape: Shape): Tensor {
  const [, order, code = ''] = /^([<>|=]?)(\w+)$/.exec(descr) ?? [];
  const dtype = Object.keys(CODES).find((each) => CODES[each as DType] === code) as PlainDType | undefined;
  if (dtype === undefined && !/^[SU][1-9]\d*$/.test(code)) {
    const remedy = code === 'O' ? ' Objects are pickled, and reading them would run code.' : '';
    throw unimplemented(`the elements must be numbers, bools or strings, got '${descr}'.${remedy}`);
  }
  const unit = dtype ? bytesPerElement(realDType(dtype)) : code[0] === 'U' ? CODE_POINT_BYTES : 1;
  const width = dtype ? bytesPerElement(dtype) : unit * Number(code.slice(1));
  if (data.length !== sizeOf(shape) * width) {
    throw damaged(`the elements must take ${sizeOf(shape) * width} bytes, got ${data.length}.`);
  }
  const ordered = order === '>' ? littleEndian(data, unit) : data;
  if (dtype !== undefined) return Tensor.fromBytes(ordered, { dtype, shape });
  return constant(decodeStrings(ordered, width, code[0] === 'U'), { dtype: 'string', shape });
}

export function decodeNpy(contents: Uint8Array): Tensor {
  if (!isNpy(contents)) throw damaged("an array must start with NumPy's magic string, got other bytes.");
  const bytes = asBuffer(contents);
  const lengthBytes = bytes[MAGIC.length] === 1 ? 2 : 4;
  const start = MAGIC.length + 2 + lengthBytes;
  const end = start + bytes.readUIntLE(start - lengthBytes, lengthBytes);
  const { descr, fortran, shape } = parseHeader(bytes.toString('latin1', start, end));
  if (!fortran) return decodeElements(bytes.subarray(end), descr, shape);
  using reversed = decodeElements(bytes.subarray(end), descr, shape.toReversed());
  return transpose(reversed);
}

function encodeElements(tensor: Tensor): { descr: string; data: Uint8Array } {
  const code = CODES[tensor.dtype];
  if (code !== undefined && isPlain(tensor.dtype)) {
    return { descr: `${bytesPerElement(tensor.dtype) === 1 ? '|' : '<'}${code}`, data: tensor.bytes() };
  }
  if (tensor.dtype !== 'string') {
    throw invalidArgument(`the dtype must be one of NumPy's, got ${tensor.dtype}. Cast it, or use safetensors.`);
  }
  const strings = tensor.data('string');
  if (strings.some((string) => string.at(-1) === 0)) {
    throw invalidArgument('a string must not end with a zero byte, which NumPy drops, got one. Use a checkpoint.');
  }
  const width = strings.reduce((most, { length }) => Math.max(most, length), 1);
  const data = Buffer.alloc(strings.length * width);
  strings.forEach((string, index) => data.set(string, index * width));
  return { descr: `|S${width}`, data };
}

export function encodeNpy(tensor: Tensor): Uint8Array {
  const { descr, data } = encodeElements(tensor);
  const dims = tensor.rank === 1 ? `${tensor.size},` : tensor.shape.join(', ');
  const dict = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${dims}), }`;
  const start = MAGIC.length + 4;
  const head = Buffer.alloc(Math.ceil((start + dict.length + 1) / ALIGNMENT) * ALIGNMENT, ' ');
  head.write(`${MAGIC}\x01\0`, 'latin1');
  head.writeUInt16LE(head.length - start, start - 2);
  head.write(dict, start);
  head.write('\n', head.length - 1);
  return Buffer.concat([head, data]);
}
