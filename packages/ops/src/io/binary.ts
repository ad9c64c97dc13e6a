import {
  PLAIN,
  Tensor,
  UNKNOWN_DIM,
  attr,
  bytesPerElement,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  realDType,
  type PlainDType,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { knownScalar, scalarOf } from '../base/shapes.ts';
import { StringWriter, eachTo, mapStrings, quote, stringsOf } from '../strings/bytes.ts';
import { scratchBytes } from '../strings/scratch.ts';

const text = input.tensor('string');
const layout = { out_type: attr.type(PLAIN), little_endian: attr.bool().or(true) };

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function valuesIn(byteLength: number, dtype: PlainDType): number {
  const width = bytesPerElement(dtype);
  if (byteLength % width === 0) return byteLength / width;
  throw invalidArgument(`the length must be a multiple of ${width} bytes for ${dtype}, got ${byteLength}.`);
}

function rowsType({ staticShape }: Tensor, dtype: PlainDType, count: number): TensorType {
  return { dtype, shape: staticShape && [...staticShape, count] };
}

/** Cuts each string, or pads it with zeros, to `rowBytes`, and reads it as a row of numbers. */
function decodeRows(x: Tensor, rowBytes: number, dtype: PlainDType, littleEndian: boolean): Tensor {
  const strings = stringsOf(x);
  const shape = [...x.shape, valuesIn(rowBytes, dtype)];
  const bytes = scratchBytes(strings.length * rowBytes);
  strings.forEach((row, i) => bytes.set(row.length > rowBytes ? row.subarray(0, rowBytes) : row, i * rowBytes));
  const width = bytesPerElement(realDType(dtype));
  if (!littleEndian && width > 1) asBuffer(bytes)[`swap${8 * width}` as 'swap16' | 'swap32' | 'swap64']();
  return Tensor.fromBytes(bytes, { dtype, shape });
}

export const DecodeRaw = defineOp('DecodeRaw', {
  inputs: { bytes: text },
  attrs: layout,
  infer: ({ bytes, out_type }) => rowsType(bytes, out_type, UNKNOWN_DIM),
  host({ bytes, out_type, little_endian }) {
    const strings = stringsOf(bytes);
    const rowBytes = strings[0]?.length ?? 0;
    const odd = strings.find(({ length }) => length !== rowBytes);
    if (odd === undefined) return decodeRows(bytes, rowBytes, out_type, little_endian);
    throw invalidArgument(`the strings must have one length, got ${rowBytes} and ${odd.length}. Give fixedLength.`);
  },
});

export const DecodePaddedRaw = defineOp('DecodePaddedRaw', {
  inputs: { input_bytes: text, fixed_length: input.value('int32') },
  attrs: layout,
  infer({ input_bytes, fixed_length, out_type }) {
    const rowBytes = knownScalar(fixed_length, 'fixed_length');
    if (rowBytes === undefined) return rowsType(input_bytes, out_type, UNKNOWN_DIM);
    if (rowBytes > 0) return rowsType(input_bytes, out_type, valuesIn(rowBytes, out_type));
    throw invalidArgument(`'fixed_length' must be positive, got ${rowBytes}.`);
  },
  host: (args) => decodeRows(args.input_bytes, scalarOf(args.fixed_length), args.out_type, args.little_endian),
});

export interface DecodeRawOptions {
  /** True by default. */
  readonly littleEndian?: boolean;
  /** Cuts each string, or pads it with zeros, to this many bytes. Otherwise all must have one length. */
  readonly fixedLength?: TensorLike;
}

/** Reads the bytes of each string as numbers, along a new last dimension. */
export function decodeRaw(bytes: TensorLike, outType: PlainDType, options?: DecodeRawOptions): Tensor {
  const { littleEndian, fixedLength } = checkOptions('decodeRaw', options, ['littleEndian', 'fixedLength']);
  const attrs = { out_type: outType, little_endian: littleEndian };
  if (fixedLength === undefined) return DecodeRaw({ bytes, ...attrs });
  return DecodePaddedRaw({ input_bytes: bytes, fixed_length: fixedLength, ...attrs });
}

const PAD = '='.charCodeAt(0);

export const EncodeBase64 = defineOp('EncodeBase64', {
  inputs: { input: text },
  attrs: { pad: attr.bool().or(false) },
  infer: eachTo('string'),
  host({ input: x, pad }) {
    // Filled out with zeros to whole groups of three bytes, all the strings can be encoded in one call.
    const groups = new StringWriter();
    const zeros = new Uint8Array(2);
    for (const each of stringsOf(x)) groups.append(each).append(zeros, 0, (2 * each.length) % 3);
    const encoded = Buffer.from(asBuffer(groups.finish()).toString('base64url'), 'latin1');
    const { buffer } = encoded;
    let start = 0;
    return mapStrings(x, ({ length }, out) => {
      const used = Math.ceil((4 * length) / 3);
      const padded = 4 * Math.ceil(length / 3);
      for (let i = used; i < padded; i++) encoded[start + i] = PAD;
      out.add(new Uint8Array(buffer, encoded.byteOffset + start, pad ? padded : used));
      start += padded;
    });
  },
});

/** Each string in the URL-safe form of Base64, with `-` and `_`. It is padded with `=` only on request. */
export function encodeBase64(x: TensorLike, options?: { readonly pad?: boolean }): Tensor {
  return EncodeBase64({ input: x, ...checkOptions('encodeBase64', options, ['pad']) });
}

function unpaddedLength(encoded: Uint8Array): number {
  const { length } = encoded;
  if (length % 4 !== 0 || encoded[length - 1] !== PAD) return length;
  return length - (encoded[length - 2] === PAD ? 2 : 1);
}

function refuseBase64(strings: readonly Uint8Array[]): never {
  const isValid = (each: Uint8Array): boolean =>
    unpaddedLength(each) % 4 !== 1 && !/[^\w-]/.test(asBuffer(each).toString('latin1', 0, unpaddedLength(each)));
  const wrong = quote(strings.find((each) => !isValid(each)) as Uint8Array);
  throw invalidArgument(`each string must be URL-safe Base64, got ${wrong}. Write '-' for '+' and '_' for '/'.`);
}

export const DecodeBase64 = defineOp('DecodeBase64', {
  inputs: { input: text },
  infer: eachTo('string'),
  host({ input: x }) {
    const strings = stringsOf(x);
    const groups = new StringWriter();
    const zeros = Buffer.from('AA');
    for (const each of strings) {
      const length = unpaddedLength(each);
      if (length % 4 === 1) refuseBase64(strings);
      groups.append(each, 0, length).append(zeros, 0, (3 * length) % 4);
    }
    const encoded = asBuffer(groups.finish());
    const decoded = Buffer.from(encoded.toString('latin1'), 'base64url');
    // Node skips what it cannot decode, and takes both alphabets.
    if (4 * decoded.length !== 3 * encoded.length || encoded.includes('+') || encoded.includes('/')) {
      refuseBase64(strings);
    }
    const { buffer } = decoded;
    let start = decoded.byteOffset;
    return mapStrings(x, (each, out) => {
      const length = unpaddedLength(each);
      out.add(new Uint8Array(buffer, start, Math.floor((3 * length) / 4)));
      start += 3 * Math.ceil(length / 4);
    });
  },
});

/** The bytes that each string of URL-safe Base64 stands for, padded or not. */
export function decodeBase64(x: TensorLike): Tensor {
  return DecodeBase64({ input: x });
}
