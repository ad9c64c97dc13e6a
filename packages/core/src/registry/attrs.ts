import { invalidArgument } from '../errors.ts';
import { ANY_DTYPE, type DType } from '../tensor/dtype.ts';
import { decodeText, describeValue, encodeString } from '../tensor/elements.ts';
import { UNKNOWN_DIM, checkShape, type PartialShape } from '../tensor/shape.ts';
import { isRecord } from '../tensor/structure.ts';
import { EagerTensor, Tensor } from '../tensor/tensor.ts';

export type Attrs = Readonly<Record<string, unknown>>;

export const NO_ATTRS: Attrs = Object.freeze({});

export type AttrKind = 'int' | 'float' | 'bool' | 'string' | 'type' | 'shape' | 'tensor' | 'func';

/** One attr of an op. It may be left out of a call if it has a default. */
export interface AttrDef<Value = unknown, Optional extends boolean = boolean> {
  readonly kind: AttrKind;
  readonly list: boolean;
  readonly optional: Optional;
  readonly defaultValue?: Value;
  /** Gives the canonical form of what a caller passed, or throws. */
  parse(value: unknown, name: string): Value;
}

export class AttrBuilder<Value> implements AttrDef<Value, false> {
  readonly optional = false;

  constructor(
    readonly kind: AttrKind,
    readonly list: boolean,
    readonly parse: (value: unknown, name: string) => Value,
  ) {}

  /** Makes the attr optional. */
  or(defaultValue: Value): AttrDef<Value, true> {
    const { kind, list, parse } = this;
    return { kind, list, parse, optional: true, defaultValue: parse(defaultValue, 'default') };
  }
}

function refuse(name: string, rule: string, value: unknown): never {
  throw invalidArgument(`attr '${name}' must be ${rule}, got ${describeValue(value)}.`);
}

function int(min = -Infinity, max = Infinity): AttrBuilder<number> {
  const lower = min === -Infinity ? '' : ` of at least ${min}`;
  const rule = max === Infinity ? `an integer${lower}` : `an integer from ${min} to ${max}`;
  return new AttrBuilder('int', false, (given, name) => {
    const value = typeof given === 'bigint' ? Number(given) : (given as number);
    return Number.isInteger(value) && value >= min && value <= max ? value : refuse(name, rule, given);
  });
}

function choice<Value>(kind: AttrKind, choices: readonly Value[]): AttrBuilder<Value> {
  return new AttrBuilder(kind, false, (value, name) =>
    choices.includes(value as Value) ? (value as Value) : refuse(name, `one of ${choices.join(', ')}`, value),
  );
}

/** Declares attrs, as in `{ axis: attr.int().or(0), strides: attr.list(attr.int(1)) }`. */
export const attr = {
  int,
  /** Rounded to float32, as a GraphDef stores it. */
  float: (): AttrBuilder<number> =>
    new AttrBuilder('float', false, (value, name) =>
      typeof value === 'number' ? Math.fround(value) : refuse(name, 'a number', value),
    ),
  bool: (): AttrBuilder<boolean> =>
    new AttrBuilder('bool', false, (value, name) =>
      typeof value === 'boolean' ? value : refuse(name, 'true or false', value),
    ),
  string: (): AttrBuilder<string> =>
    new AttrBuilder('string', false, (value, name) => {
      if (value instanceof Uint8Array) return decodeText(value);
      return typeof value === 'string' ? value : refuse(name, 'a string', value);
    }),
  /** An int with all 64 bits. */
  bigint: (): AttrBuilder<bigint> =>
    new AttrBuilder('int', false, (value, name) => {
      const exact = typeof value === 'bigint' || Number.isSafeInteger(value) ? BigInt(value as number) : undefined;
      return exact !== undefined && BigInt.asIntN(64, exact) === exact
        ? exact
        : refuse(name, 'a 64-bit integer', value);
    }),
  /** A string that need not be text. */
  bytes: (): AttrBuilder<Uint8Array> =>
    new AttrBuilder('string', false, (value, name) =>
      typeof value === 'string' || value instanceof Uint8Array
        ? encodeString(value)
        : refuse(name, 'a string or bytes', value),
    ),
  oneOf: <const Choice extends string>(...choices: Choice[]): AttrBuilder<Choice> => choice('string', choices),
  type: <Allowed extends DType = DType>(allowed?: readonly Allowed[]): AttrBuilder<Allowed> =>
    choice('type', allowed ?? (ANY_DTYPE as readonly DType[] as readonly Allowed[])),
  shape: (): AttrBuilder<PartialShape> =>
    new AttrBuilder('shape', false, (value) => (value === null ? null : [...checkShape(value, UNKNOWN_DIM)])),
  tensor: (): AttrBuilder<EagerTensor> =>
    new AttrBuilder('tensor', false, (value, name) =>
      value instanceof EagerTensor ? value.retain() : refuse(name, 'a tensor with values', value),
    ),
  /** Something to call, which the op that declares it checks for itself. */
  func: <Callee>(): AttrBuilder<Callee> => new AttrBuilder('func', false, (value) => value as Callee),
  list: <Item>(item: AttrBuilder<Item>): AttrBuilder<readonly Item[]> =>
    new AttrBuilder<readonly Item[]>(item.kind, true, (value, name) =>
      Array.isArray(value)
        ? value.map((each) => item.parse(each, name))
        : refuse(name, `a list of ${item.kind}`, value),
    ),
};

const identities = new WeakMap<object, number>();
let nextIdentity = 0;

export function identityOf(value: object): number {
  if (!identities.has(value)) identities.set(value, nextIdentity++);
  return identities.get(value) as number;
}

/** Text that is equal for equal values: plain data by content, and any other object by identity. */
export function fingerprint(value: unknown): string {
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : String(value);
  if (typeof value === 'string') return `'${value.length}:${value}`;
  if (typeof value === 'bigint') return `${value}n`;
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return String(value);
  if (value instanceof Tensor) return `#${value.id}`;
  if (value instanceof Uint8Array) return `<${value.join()}>`;
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += `${fingerprint(item)},`;
    return `[${text}]`;
  }
  if (!isRecord(value)) return `@${identityOf(value)}`;
  for (const key in value) text += `${key}:${fingerprint(value[key])},`;
  return `{${text}}`;
}
