import { invalidArgument } from '../errors.ts';
import { toTensor, type TensorLike } from '../tensor/constant.ts';
import type { DType } from '../tensor/dtype.ts';
import { describeValue } from '../tensor/elements.ts';
import { Tensor } from '../tensor/tensor.ts';
import { NO_ATTRS, type AttrDef, type AttrKind, type Attrs } from './attrs.ts';
import type { InputDef } from './inputs.ts';

/** Inputs and attrs by name, as a caller writes them. */
export type NamedArguments = Record<string, unknown>;

/**
 * An op's inputs, attrs and outputs. It translates between named arguments and the flat form that contexts and tapes
 * use, in which the attrs also say how long each list is.
 */
export class Signature {
  readonly inputs: readonly (readonly [string, InputDef])[];
  readonly attrs: readonly (readonly [string, AttrDef])[];
  private readonly names: ReadonlySet<string>;
  private readonly hasAttrs: boolean;

  /** The name of a list output ends in `[]`. */
  constructor(
    inputs: Readonly<Record<string, InputDef>>,
    attrs: Readonly<Record<string, AttrDef>>,
    readonly outputs: readonly string[],
  ) {
    this.inputs = Object.entries(inputs);
    this.attrs = Object.entries(attrs);
    this.names = new Set([...Object.keys(inputs), ...Object.keys(attrs)]);
    this.hasAttrs = this.attrs.length > 0 || this.inputs.some(([, { list }]) => list);
  }

  /** Checks names and attrs, fills in defaults, and turns plain values into tensors. */
  flatten(args: NamedArguments): { inputs: Tensor[]; attrs: Attrs } {
    if (typeof args !== 'object' || args === null || args instanceof Tensor) {
      throw invalidArgument(`the argument must be an object of inputs and attrs, got ${describeValue(args)}.`);
    }
    const attrs: NamedArguments = this.hasAttrs ? {} : NO_ATTRS;
    const inputs: Tensor[] = [];
    for (const [name, def] of this.inputs) {
      const value = args[name];
      if (value === undefined || value === null) throw invalidArgument(`input '${name}' is required, got ${value}.`);
      if (!def.list) {
        inputs.push(value instanceof Tensor ? value : toTensor(value as TensorLike, this.preferredDType(def, args)));
        continue;
      }
      if (!Array.isArray(value)) throw invalidArgument(`input '${name}' must be a list, got ${describeValue(value)}.`);
      const preferred = def.lengthAttr === undefined ? undefined : this.preferredDType(def, args);
      const items = value.map((item: TensorLike) => toTensor(item, preferred));
      for (const item of items) inputs.push(item);
      if (def.lengthAttr === undefined) attrs[def.typeAttr as string] = items.map(({ dtype }) => dtype);
      else if ((attrs[def.lengthAttr] ??= items.length) !== items.length) {
        throw invalidArgument(`input '${name}' must have ${String(attrs[def.lengthAttr])} items, got ${items.length}.`);
      }
    }
    for (const [name, def] of this.attrs) {
      if (args[name] !== undefined) attrs[name] = def.parse(args[name], name);
      else if (def.optional) attrs[name] = def.defaultValue;
      else throw invalidArgument(`attr '${name}' is required, got undefined.`);
    }
    for (const name in args) if (!this.names.has(name)) this.checkUndeclared(name, args[name], inputs, attrs);
    return { inputs, attrs };
  }

  /** The inverse of `flatten`, for anything that comes one to an input. */
  name(items: readonly unknown[], attrs: Attrs): NamedArguments {
    const args: NamedArguments = { ...attrs };
    let next = 0;
    for (const [name, def] of this.inputs) {
      args[name] = def.list ? items.slice(next, (next += lengthOf(def, attrs))) : items[next++];
    }
    return args;
  }

  /** What an attr is, whether it is declared or follows from the inputs. */
  kindOf(name: string): { readonly kind: AttrKind; readonly list: boolean } | undefined {
    for (const [, { typeAttr, lengthAttr, list }] of this.inputs) {
      if (name === lengthAttr) return { kind: 'int', list: false };
      if (name === typeAttr) return { kind: 'type', list: list && lengthAttr === undefined };
    }
    return this.attrs.find(([declared]) => declared === name)?.[1];
  }

  /** The declaration behind each flat input. */
  declarations(attrs: Attrs): (readonly [string, InputDef])[] {
    return this.inputs.flatMap((entry) => Array.from({ length: lengthOf(entry[1], attrs) }, () => entry));
  }

  /** Checks the inputs' dtypes, and gives the type attrs that follow from them. */
  impliedTypes(inputs: readonly Tensor[], attrs: Attrs): Record<string, DType> {
    const implied: Record<string, DType> = {};
    const declarations = this.declarations(attrs);
    declarations.forEach(([name, { typeAttr, dtypes, list, lengthAttr }], index) => {
      const { dtype } = inputs[index];
      if (typeAttr !== undefined && !(list && lengthAttr === undefined) && (implied[typeAttr] ??= dtype) !== dtype) {
        const [first] = declarations.find(([, def]) => def.typeAttr === typeAttr) ?? [];
        const who = first === name ? `the items of '${name}'` : `'${first}' and '${name}'`;
        throw invalidArgument(`${who} must have one dtype, got ${implied[typeAttr]} and ${dtype}. Cast one of them.`);
      }
      if (!dtypes.includes(dtype)) {
        const allowed = dtypes.length === 1 ? dtypes[0] : `one of ${dtypes.join(', ')}`;
        throw invalidArgument(`'${name}' must be ${allowed}, got ${dtype}. Cast it first.`);
      }
    });
    return implied;
  }

  /** Plain values follow a tensor of the same type attr, or else become what the input allows. */
  private preferredDType({ typeAttr, dtypes }: InputDef, args: NamedArguments): DType | undefined {
    for (const [name, def] of this.inputs) {
      if (typeAttr === undefined || def.typeAttr !== typeAttr) continue;
      const given = def.list && Array.isArray(args[name]) ? (args[name] as unknown[]) : [args[name]];
      const tensor = given.find((item) => item instanceof Tensor);
      if (tensor !== undefined) return tensor.dtype;
    }
    if (dtypes.includes('float32') && dtypes.length > 1) return undefined;
    return dtypes.includes('int32') ? 'int32' : dtypes[0];
  }

  /** An attr that follows from the inputs may be repeated, as a GraphDef does. Names that start with `_` are free. */
  private checkUndeclared(name: string, value: unknown, inputs: readonly Tensor[], attrs: Attrs): void {
    if (name.startsWith('_') || value === undefined) return;
    const implied = { ...this.impliedTypes(inputs, attrs), ...attrs }[name];
    if (implied === undefined) {
      throw invalidArgument(`each argument must be one of ${[...this.names].join(', ')}, got '${name}'.`);
    }
    if (describeValue(implied) !== describeValue(value)) {
      throw invalidArgument(
        `attr '${name}' must be ${describeValue(implied)} for these inputs, got ${describeValue(value)}.`,
      );
    }
  }
}

function lengthOf({ list, lengthAttr, typeAttr }: InputDef, attrs: Attrs): number {
  if (!list) return 1;
  return lengthAttr === undefined ? (attrs[typeAttr as string] as unknown[]).length : (attrs[lengthAttr] as number);
}
