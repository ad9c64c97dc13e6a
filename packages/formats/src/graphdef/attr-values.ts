// Attrs as ops take them, to and from AttrValue messages.
import { isUtf8 } from 'node:buffer';
import {
  NO_ATTRS,
  Tensor,
  encodeString,
  invalidArgument,
  kindOfAnnotation,
  type AttrKind,
  type Attrs,
  type DType,
  type PartialShape,
} from '@tensorloom/core';
import { tensorProto } from '@tensorloom/ops/internal';
import {
  DATA_TYPE_NAMES,
  type AttrFields,
  type AttrMap,
  type AttrValue,
  type Int64,
  type TensorShapeProto,
} from '../proto/framework.ts';
import { unimplemented } from './failures.ts';

const FIELDS: Readonly<Record<AttrKind, keyof AttrFields>> = {
  string: 's',
  int: 'i',
  float: 'f',
  bool: 'b',
  type: 'type',
  shape: 'shape',
  tensor: 'tensor',
  func: 'func',
};

const DTYPES = new Map(Object.entries(tensorProto.DTYPE_NUMBERS).map(([dtype, number]) => [number, dtype as DType]));

export function readDType(number: number): DType {
  const dtype = DTYPES.get(number);
  if (dtype !== undefined) return dtype;
  const name = DATA_TYPE_NAMES[number % 100];
  if (name === undefined || number === 0) throw invalidArgument(`a dtype must be a DataType, got number ${number}.`);
  throw unimplemented(`a dtype must be one that tensors have here, got DT_${name}${number > 100 ? '_REF' : ''}.`);
}

function readInt(given: Int64): number | bigint {
  const number = Number(String(given));
  return Number.isSafeInteger(number) ? number : BigInt(String(given));
}

export function readShape({ dim = [], unknown_rank }: TensorShapeProto): PartialShape {
  return unknown_rank ? null : dim.map(({ size }) => Number(readInt(size)));
}

export function writeShape(shape: PartialShape): TensorShapeProto {
  return shape === null ? { unknown_rank: true } : { dim: shape.map((size) => ({ size })) };
}

const READERS: { readonly [Field in keyof AttrFields]: (item: AttrFields[Field]) => unknown } = {
  s: (bytes) => (isUtf8(bytes) ? Buffer.from(bytes).toString() : new Uint8Array(bytes)),
  i: readInt,
  f: (number) => number,
  b: (flag) => flag,
  type: readDType,
  shape: readShape,
  // A string tensor shares memory with what it is decoded from, which the caller may reuse.
  tensor: (given) => (given instanceof Tensor ? given : tensorProto.decodeTensorProto(new Uint8Array(given))),
  func: ({ name }) => name,
};

const WRITERS: { readonly [Field in keyof AttrFields]: (item: never) => AttrFields[Field] } = {
  s: encodeString,
  i: (int: number | bigint) => (Number.isSafeInteger(int) ? int : BigInt(int).toString()),
  f: (number: number) => number,
  b: (flag: boolean) => flag,
  type: (dtype: DType) => tensorProto.DTYPE_NUMBERS[dtype],
  shape: writeShape,
  tensor: (tensor: Tensor) => tensorProto.encodeTensorProto(tensor),
  func: (name: string) => ({ name }),
};

/** A function is given as its name, and a string that is not UTF-8 as bytes. */
export function readAttr(attr: AttrValue): unknown {
  const { value: field = 'list', list } = attr;
  if (field === 'placeholder') throw unimplemented('an attr must have a value, got one that a caller is to fill in.');
  if (field !== 'list') return READERS[field](attr[field] as never);
  const listed = Object.values(FIELDS).find((each) => list?.[each]?.length);
  return listed === undefined ? [] : list?.[listed]?.map((item) => READERS[listed](item as never));
}

export function writeAttr(value: unknown, { kind, list }: { kind: AttrKind; list: boolean }): AttrValue {
  const field = FIELDS[kind];
  if (!list) return { [field]: WRITERS[field](value as never) };
  return { list: { [field]: (value as never[]).map((item) => WRITERS[field](item)) } };
}

/** The names of the functions that some attrs refer to. */
export function functionNamesIn(attrs: AttrMap): string[] {
  return Object.entries(attrs).flatMap(([name, { func, list }]) =>
    name.startsWith('_') ? [] : (func ? [func] : (list?.func ?? [])).map((each) => each.name),
  );
}

/** No op declares an annotation, and its value does not tell a dtype from a string, or the float 1 from the int. */
const importedKinds = new WeakMap<Attrs, Readonly<Record<string, AttrKind | undefined>>>();

function kindOf({ value, list }: AttrValue): AttrKind | undefined {
  const kinds = Object.keys(FIELDS) as AttrKind[];
  return kinds.find((kind) => FIELDS[kind] === value || list?.[FIELDS[kind]]?.length);
}

/** Reads attrs that nothing declares, so that `writeAnnotations` gives each its kind back. */
export function readAnnotations(
  entries: readonly (readonly [string, AttrValue])[],
  adjust: (value: unknown, name: string) => unknown = (value) => value,
): Attrs {
  if (entries.length === 0) return NO_ATTRS;
  const annotations = Object.fromEntries(entries.map(([name, attr]) => [name, adjust(readAttr(attr), name)]));
  importedKinds.set(annotations, Object.fromEntries(entries.map(([name, attr]) => [name, kindOf(attr)])));
  return annotations;
}

/** `values` are `annotations`, or what an export has made of them. */
export function writeAnnotations(annotations: Attrs, values: Attrs = annotations): AttrMap {
  const write = (name: string, value: unknown): AttrValue => {
    const kind = importedKinds.get(annotations)?.[name];
    if (kind === undefined) return writeAttr(value, kindOfAnnotation(value));
    const single = kind === 'shape' && Array.isArray(value) && value.every((dim) => typeof dim === 'number');
    return writeAttr(value, { kind, list: Array.isArray(value) && !single });
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, write(name, value)]));
}
