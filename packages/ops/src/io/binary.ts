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
  stringsOf,
  type PackedStrings,
  type PlainDType,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { knownScalar, scalarOf } from '../base/shapes.ts';
import { adjoiningBytes, asBuffer, sharingTensor } from '../strings/bytes.ts';
import { results } from '../strings/scratch.ts';

const text = input.tensor('string');
const layout = { out_type: attr.type(PLAIN), little_endian: attr.bool().or(true) };

function valuesIn(byteLength: number, dtype: PlainDType): number {
  const width = bytesPerElement(dtype);
  if (byteLength % width === 0) return byteLength / width;
  throw invalidArgument(`the length must be a multiple of ${width} bytes for ${dtype}, got ${byteLength}.`);
}

/** The first length that is not `length`. */
function otherLength({ starts, ends }: PackedStrings, length: number): number | undefined {
  for (let i = 0; i < starts.length; i++) if (ends[i] - starts[i] !== length) return ends[i] - starts[i];
  return undefined;
}

function rowsType({ staticShape }: Tensor, dtype: PlainDType, count: number): TensorType {
  return { dtype, shape: staticShape && [...staticShape, count] };
}

/** Cuts each string, or pads it with zeros, to `rowBytes`, and reads it as a row of numbers. */
function decodeRows(x: Tensor, rowBytes: number, dtype: PlainDType, littleEndian: boolean): Tensor {
  const strings = stringsOf(x);
  const shape = [...x.shape, valuesIn(rowBytes, dtype)];
  const width = bytesPerElement(realDType(dtype));
  const swaps = !littleEndian && width > 1;
  const rows = swaps || otherLength(strings, rowBytes) !== undefined ? undefined : adjoiningBytes(strings);
  if (rows !== undefined) return sharingTensor(rows, dtype, shape);
  const bytes = results.bytes(strings.count * rowBytes).fill(0);
  strings.starts.forEach((start, i) => {
    bytes.set(strings.bytes.subarray(start, Math.min(strings.ends[i], start + rowBytes)), i * rowBytes);
  });
  if (swaps) asBuffer(bytes)[`swap${8 * width}` as 'swap16' | 'swap32' | 'swap64']();
  return Tensor.fromBytes(bytes, { dtype, shape });
}

export const DecodeRaw = defineOp('DecodeRaw', {
  inputs: { bytes: text },
  attrs: layout,
  infer: ({ bytes, out_type }) => rowsType(bytes, out_type, UNKNOWN_DIM),
  host({ bytes, out_type, little_endian }) {
    const strings = stringsOf(bytes);
    const rowBytes = strings.count === 0 ? 0 : strings.at(0).length;
    const odd = otherLength(strings, rowBytes);
    if (odd === undefined) return decodeRows(bytes, rowBytes, out_type, little_endian);
    throw invalidArgument(`the strings must have one length, got ${rowBytes} and ${odd}. Give fixedLength.`);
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
