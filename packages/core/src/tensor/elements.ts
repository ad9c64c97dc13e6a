import { invalidArgument } from '../errors.ts';
import { integerRange, isComplex, isHalf, isInteger, type DType, type INTEGER, type PlainDType } from './dtype.ts';
import { bfloat16ToNumber, float16ToNumber, numberToBfloat16, numberToFloat16 } from './half.ts';

export interface Complex {
  readonly real: number;
  readonly imag: number;
}

/** One value as JavaScript sees it. 64-bit integers are bigints. */
export type Element = number | bigint | boolean | string | Complex;

/** The flat form of each dtype. Half types are widened, and complex parts are interleaved. */
export interface DataOf {
  float16: Float32Array;
  bfloat16: Float32Array;
  float32: Float32Array;
  float64: Float64Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  complex64: Float32Array;
  complex128: Float64Array;
  bool: Uint8Array;
  string: Uint8Array[];
  resource: object[];
  variant: object[];
}

export type TypedArray = DataOf[PlainDType];

type TypedArrayConstructor = (new (length: number) => TypedArray) & (new (buffer: ArrayBufferLike) => TypedArray);

/** The typed array whose bytes are laid out as each dtype's are. */
const LAYOUTS: Readonly<Record<PlainDType, TypedArrayConstructor>> = {
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  complex64: Float32Array,
  complex128: Float64Array,
  bool: Uint8Array,
};

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

const dtypesByTag: Record<string, string> = {};

export function dtypeOfTypedArray(array: TypedArray): PlainDType {
  // By tag, since an array from another realm fails `instanceof`.
  const tag = array[Symbol.toStringTag];
  return (dtypesByTag[tag] ??= tag.replaceAll(/Big|Clamped|Array/g, '').toLowerCase()) as PlainDType;
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Reads `bytes`, which must span a whole ArrayBuffer, as a dtype's flat form. */
export function decodeData(bytes: Uint8Array, dtype: PlainDType): TypedArray {
  const data = new LAYOUTS[dtype](bytes.buffer);
  if (!isHalf(dtype)) return data;
  const widen = dtype === 'float16' ? float16ToNumber : bfloat16ToNumber;
  return new Float32Array(data as Uint16Array).map(widen);
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const encodeText = (text: string): Uint8Array => encoder.encode(text);
export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);

export function elementAt(data: DataOf[DType], dtype: DType, index: number): Element {
  if (dtype === 'string') return decodeText(data[index] as Uint8Array);
  if (dtype === 'bool') return data[index] !== 0;
  if (isComplex(dtype)) return { real: data[2 * index] as number, imag: data[2 * index + 1] as number };
  return data[index] as number | bigint;
}

export function isComplexValue(value: unknown): value is Complex {
  return typeof (value as Complex | null)?.real === 'number' && typeof (value as Complex).imag === 'number';
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return value.length > 8 ? 'an array' : `[${value.map(describeValue).join(',')}]`;
  if (typeof value === 'object' && value !== null) return `an object (${value.constructor?.name ?? 'Object'})`;
  return String(value);
}

function refuse(value: unknown, dtype: DType, remedy = ''): never {
  throw invalidArgument(`each value must fit ${dtype}, got ${describeValue(value)}.${remedy}`);
}

function toNumber(value: unknown, dtype: DType): number {
  if (typeof value === 'number') return value;
  return typeof value === 'bigint' || typeof value === 'boolean' ? Number(value) : refuse(value, dtype);
}

function encodeIntegers(values: ArrayLike<unknown>, dtype: (typeof INTEGER)[number]): TypedArray {
  const data = new LAYOUTS[dtype](values.length);
  const wide = dtype === 'int64' || dtype === 'uint64';
  for (let i = 0; i < values.length; i++) {
    const value = typeof values[i] === 'bigint' ? (values[i] as bigint) : toNumber(values[i], dtype);
    if (typeof value === 'number' && !Number.isInteger(value)) refuse(value, dtype, ' Use cast to round it.');
    const stored = wide ? BigInt(value) : Number(value);
    data[i] = stored;
    if (data[i] !== stored) refuse(value, dtype, ` Its range is ${integerRange(dtype).join(' to ')}.`);
  }
  return data;
}

/** The bytes of `values` as `dtype`. Floats round; anything else that would change is refused. */
export function encodeElements(values: ArrayLike<unknown>, dtype: PlainDType): Uint8Array {
  if (isInteger(dtype)) return bytesOf(encodeIntegers(values, dtype));
  const data = new LAYOUTS[dtype](values.length * (isComplex(dtype) ? 2 : 1));
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (dtype === 'float32' || dtype === 'float64') data[i] = toNumber(value, dtype);
    else if (dtype === 'float16') data[i] = numberToFloat16(toNumber(value, dtype));
    else if (dtype === 'bfloat16') data[i] = numberToBfloat16(toNumber(value, dtype));
    else if (dtype === 'bool')
      data[i] = value === 0 || value === 1 || typeof value === 'boolean' ? +value : refuse(value, dtype);
    else if (isComplexValue(value)) [data[2 * i], data[2 * i + 1]] = [value.real, value.imag];
    else data[2 * i] = toNumber(value, dtype);
  }
  return bytesOf(data);
}

export function checkString(value: unknown): string | Uint8Array {
  if (typeof value === 'string') return value;
  return isTypedArray(value) && dtypeOfTypedArray(value) === 'uint8' ? (value as Uint8Array) : refuse(value, 'string');
}

export function encodeString(value: unknown): Uint8Array {
  const text = checkString(value);
  return typeof text === 'string' ? encodeText(text) : new Uint8Array(text);
}
