// The JSON form of protocol buffers has names in camelCase, bytes in base64, enums by name and 64-bit integers as text.
import { describeValue, invalidArgument } from '@tensorloom/core';
import {
  DATA_TYPE_NAMES,
  type ArgDef,
  type AttrFields,
  type AttrValue,
  type FunctionDef,
  type NodeDef,
  type TensorShapeProto,
} from '../proto/framework.ts';

export type Json = Readonly<Record<string, unknown>>;

export interface JsonGraph {
  readonly node?: readonly Json[];
  readonly library?: { readonly function?: readonly Json[] };
  readonly versions?: { readonly producer?: number };
}

/** TensorFlow.js computes in these in place of the dtypes that it lacks. */
const WIDENED: Readonly<Record<string, string | undefined>> = {
  ...{ HALF: 'FLOAT', BFLOAT16: 'FLOAT', DOUBLE: 'FLOAT' },
  ...{ INT8: 'INT32', INT16: 'INT32', UINT8: 'INT32', UINT16: 'INT32', UINT32: 'INT32' },
};

const listOf = <Item = Json>(items: unknown): readonly Item[] => (items ?? []) as Item[];

export function dtypeNumber(given: unknown): number {
  const name = typeof given === 'number' ? DATA_TYPE_NAMES[given % 100] : String(given).replace(/^DT_|_REF$/g, '');
  const number = DATA_TYPE_NAMES.indexOf(WIDENED[name] ?? name);
  if (number >= 0) return number;
  throw invalidArgument(`a dtype must be a DataType, got ${describeValue(given)}.`);
}

export function shapeOf(shape: unknown): TensorShapeProto {
  const { dim, unknownRank = shape === undefined } = (shape ?? {}) as Json;
  return { dim: listOf(dim).map(({ size = 0 }) => ({ size: Number(size) })), unknown_rank: unknownRank === true };
}

const ITEMS: { readonly [Field in Exclude<keyof AttrFields, 'tensor'>]: (item: never) => AttrFields[Field] } = {
  s: (text: string | number[]) => (typeof text === 'string' ? Buffer.from(text, 'base64') : Buffer.from(text)),
  i: (digits: string | number) => digits,
  f: Number,
  b: Boolean,
  type: dtypeNumber,
  shape: shapeOf,
  func: ({ name }: { name: string }) => ({ name }),
};

const FIELDS = Object.keys(ITEMS) as (keyof typeof ITEMS)[];

/** A tensor has its values elsewhere, and is given as its shape. */
function attrOf(json: Json): AttrValue {
  if (json.tensor) return { value: 'shape', shape: shapeOf((json.tensor as Json).tensorShape) };
  const single = FIELDS.find((field) => json[field] !== undefined);
  if (single !== undefined) return { value: single, [single]: ITEMS[single](json[single] as never) };
  const list = (json.list ?? {}) as Json;
  const field = FIELDS.find((each) => listOf(list[each]).length > 0);
  return {
    value: 'list',
    list: field ? { [field]: listOf<never>(list[field]).map((item) => ITEMS[field](item)) } : {},
  };
}

export function nodeOf({ name, op, input, attr = {} }: Json): NodeDef {
  if (typeof name !== 'string' || typeof op !== 'string') {
    throw invalidArgument(`a node must have a name and an op, got ${describeValue(name)} and ${describeValue(op)}.`);
  }
  const attrs = Object.entries(attr as Record<string, Json>).filter(([key]) => !key.startsWith('_'));
  return {
    name,
    op,
    input: listOf<string>(input),
    device: '',
    attr: Object.fromEntries(attrs.map(([key, value]) => [key, attrOf(value)])),
  };
}

export function functionOf(
  { signature, nodeDef, ret = {}, controlRet = {} }: Json,
  read: (node: Json) => NodeDef,
): FunctionDef {
  const { name, inputArg, outputArg } = signature as Json;
  const argsOf = (args: unknown): ArgDef[] =>
    listOf(args).map((arg) => ({ name: arg.name as string, type: dtypeNumber(arg.type) }));
  return {
    signature: {
      ...{ name: name as string, input_arg: argsOf(inputArg), output_arg: argsOf(outputArg) },
      ...{ description: '', is_stateful: false, control_output: [] },
    },
    node_def: listOf(nodeDef).map(read),
    ret: ret as Record<string, string>,
    control_ret: controlRet as Record<string, string>,
    attr: {},
    arg_attr: {},
  };
}
