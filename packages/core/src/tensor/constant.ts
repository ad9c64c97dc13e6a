import { attributeTo, invalidArgument } from '../errors.ts';
import { isComplex, isDType, isPlain, realDType, type DType, type PlainDType } from './dtype.ts';
import {
  bytesOf,
  checkString,
  describeValue,
  dtypeOfTypedArray,
  encodeElements,
  isComplexValue,
  isTypedArray,
  type Element,
  type TypedArray,
} from './elements.ts';
import { checkOptions } from './options.ts';
import { MAX_RANK, checkShape, formatShape, sizeOf, type Shape } from './shape.ts';
import { Storage, allocateBytes, isCurrentMemory } from './storage.ts';
import { PackedStrings, StringWriter, allocatePositions } from './strings.ts';
import { EagerTensor, Tensor } from './tensor.ts';

/** JavaScript data that can become a tensor. */
export type TensorValue = Element | TypedArray | readonly TensorValue[];

export type TensorLike = Tensor | TensorValue;

export interface ConstantOptions {
  /** By default: float32 for numbers, int64 for bigints, and a typed array's own. */
  readonly dtype?: DType;
  /** Arranges the values in this shape. A single value fills it. */
  readonly shape?: Shape;
}

function defaultDType(value: unknown): DType {
  for (let depth = 0; Array.isArray(value) && depth <= MAX_RANK; depth++) value = value[0];
  if (isTypedArray(value)) return dtypeOfTypedArray(value);
  if (typeof value === 'bigint') return 'int64';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'string') return 'string';
  return isComplexValue(value) ? 'complex64' : 'float32';
}

function flatten(value: unknown, dtype: DType): { shape: number[]; values: ArrayLike<unknown> } {
  const isList = (item: unknown): item is ArrayLike<unknown> =>
    Array.isArray(item) || (isTypedArray(item) && dtype !== 'string');
  const shape: number[] = [];
  for (let item = value; isList(item) && shape.length <= MAX_RANK; item = item[0]) shape.push(item.length);
  checkShape(shape);
  const isLeaf = (item: unknown): boolean => typeof item !== 'object' || (dtype === 'string' && isTypedArray(item));
  if (shape.length === 1 && (isTypedArray(value) || (value as unknown[]).every(isLeaf))) {
    return { shape, values: value as ArrayLike<unknown> };
  }

  const values: unknown[] = [];
  const visit = (item: unknown, axis: number): void => {
    if (item instanceof Tensor) throw invalidArgument('the values must be plain, got a tensor among them. Use stack.');
    if (axis === shape.length && !isList(item)) return void values.push(item);
    if (!isList(item) || item.length !== shape[axis]) {
      const got = isList(item) ? `a list of ${item.length}` : describeValue(item);
      throw invalidArgument(`the values must form a ${formatShape(shape)} block, got ${got} at depth ${axis}.`);
    }
    for (let i = 0; i < item.length; i++) visit(item[i], axis + 1);
  };
  visit(value, 0);
  return { shape, values };
}

function repeat(element: Uint8Array, count: number): Uint8Array {
  const bytes = allocateBytes(element.length * count);
  if (count > 0) bytes.set(element);
  for (let filled = element.length; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

function encode(values: ArrayLike<unknown>, dtype: PlainDType): Uint8Array {
  return isTypedArray(values) && dtypeOfTypedArray(values) === dtype ? bytesOf(values) : encodeElements(values, dtype);
}

function packStrings(values: ArrayLike<unknown>): PackedStrings {
  let length = 0;
  for (let i = 0; i < values.length; i++) length += checkString(values[i]).length;
  const out = new StringWriter(values.length, length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i] as string | Uint8Array;
    (typeof value === 'string' ? out.appendText(value) : out.appendBytes(value)).end();
  }
  return out.finish();
}

function build(value: unknown, options: ConstantOptions): EagerTensor {
  const dtype = options.dtype ?? defaultDType(value);
  if (!isDType(dtype) || (dtype !== 'string' && !isPlain(dtype))) {
    throw invalidArgument(`dtype must be numeric, bool or string, got ${describeValue(dtype)}.`);
  }
  const { shape: natural, values } = flatten(value, dtype);
  const shape = options.shape === undefined ? natural : [...checkShape(options.shape)];
  const size = sizeOf(shape);
  // What `data()` gives for a complex tensor.
  if (isComplex(dtype) && isTypedArray(values) && values.length === 2 * size) {
    return new EagerTensor(dtype, shape, Storage.ofBytes(encode(values, realDType(dtype))));
  }
  if (values.length !== size && natural.length > 0) {
    throw invalidArgument(`shape ${formatShape(shape)} takes ${size} values, got ${values.length}.`);
  }
  if (dtype === 'string') {
    const strings = packStrings(values);
    return stringTensor(strings.count === size ? strings : strings.gather(allocatePositions(size)), shape);
  }
  const bytes = encode(values, dtype);
  return new EagerTensor(dtype, shape, Storage.ofBytes(values.length === size ? bytes : repeat(bytes, size)));
}

/** Takes over `strings`, which must not change afterwards. */
export function stringTensor(strings: PackedStrings | readonly Uint8Array[], shape: Shape): EagerTensor {
  const packed = strings instanceof PackedStrings ? strings : PackedStrings.of(strings);
  return new EagerTensor('string', shape, Storage.ofStrings(packed));
}

/** @internal The elements of a string tensor, without a copy. */
export function stringsOf(tensor: Tensor): PackedStrings {
  return (tensor as EagerTensor).storage.strings as PackedStrings;
}

/** Makes a tensor from a copy of a value, nested arrays or a typed array. */
export function constant(value: TensorValue, options?: ConstantOptions): Tensor {
  try {
    if (value instanceof Tensor) throw invalidArgument('the value must be plain, got a tensor. Use cast or reshape.');
    return observed(build(value, checkOptions('constant', options, ['dtype', 'shape'])));
  } catch (error) {
    throw attributeTo('constant', error);
  }
}

let observer: ((made: Tensor) => void) | undefined;

function observed(made: Tensor): Tensor {
  observer?.(made);
  return made;
}

/** Shows `observe` each constant that `body` makes. */
export function observingConstants<Result>(observe: (made: Tensor) => void, body: () => Result): Result {
  const outer = observer;
  observer = observe;
  try {
    return body();
  } finally {
    observer = outer;
  }
}

const MAX_CACHED_LITERALS = 256;
const literals = new Map<DType, Map<number, EagerTensor>>();

/** Numbers in a program's text come up again and again, so each is encoded and sent to the device once. */
function literal(value: number, dtype: DType): Tensor {
  const cache = literals.get(dtype) ?? new Map<number, EagerTensor>();
  const cached = cache.get(value);
  if (cached !== undefined && isCurrentMemory(cached.storage.memory)) return observed(cached.share());
  if (cache.size >= MAX_CACHED_LITERALS) {
    for (const tensor of cache.values()) tensor.dispose();
    cache.clear();
  }
  const tensor = constant(value, { dtype }) as EagerTensor;
  literals.set(dtype, cache.set(value, tensor.retain()));
  return tensor;
}

/**
 * A tensor as it is, or a constant. Plain numbers take the `preferred` dtype, so that `x.add(1)` works for any `x`;
 * a typed array keeps its own.
 */
export function toTensor(value: TensorLike, preferred?: DType): Tensor {
  if (value instanceof Tensor) return value;
  if (typeof value === 'number' && !Object.is(value, -0)) return literal(value, preferred ?? 'float32');
  return constant(value, { dtype: isTypedArray(value) && preferred !== 'string' ? undefined : preferred });
}
