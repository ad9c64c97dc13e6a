import { invalidArgument } from '../errors.ts';
import type { TensorLike } from '../tensor/constant.ts';
import type { EagerTensor, KnownValues, Tensor, TensorType } from '../tensor/tensor.ts';
import type { AttrDef, Attrs } from './attrs.ts';
import type { InputDef } from './inputs.ts';
import { registerOp, type Op } from './op.ts';
import { Signature } from './signature.ts';

export type InputDefs = Readonly<Record<string, InputDef>>;
export type AttrDefs = Readonly<Record<string, AttrDef>>;
export type OutputNames = readonly string[];

type AttrValue<Def> = Def extends AttrDef<infer Value> ? Value : never;

/** One `Item` for each input, or a list of them for a list input. */
export type PerInput<Inputs extends InputDefs, Item> = {
  readonly [Name in keyof Inputs]: Inputs[Name] extends InputDef<true> ? readonly Item[] : Item;
};

/** What an op's own functions receive: its inputs, and its attrs with defaults filled in. */
export type OpArguments<Inputs extends InputDefs, Declared extends AttrDefs, Item = Tensor> = PerInput<Inputs, Item> & {
  readonly [Name in keyof Declared]: AttrValue<Declared[Name]>;
};

/** What a caller passes. */
export type CallArguments<Inputs extends InputDefs, Declared extends AttrDefs> = PerInput<Inputs, TensorLike> & {
  readonly [Name in keyof Declared as Declared[Name]['optional'] extends true ? never : Name]: AttrValue<
    Declared[Name]
  >;
} & {
  readonly [Name in keyof Declared as Declared[Name]['optional'] extends true ? Name : never]?: AttrValue<
    Declared[Name]
  >;
};

/** One `Item` if the op has one plain output; otherwise an array in order, in which a list output is an array. */
export type PerOutput<Outputs extends OutputNames, Item> = Outputs extends readonly []
  ? never[]
  : Outputs extends readonly [infer Only]
    ? Only extends `${string}[]`
      ? [Item[]]
      : Item
    : { -readonly [Index in keyof Outputs]: Outputs[Index] extends `${string}[]` ? Item[] : Item };

/** The tuple that can never be returned makes TypeScript read a returned array literal as a tuple. */
type Returned<Outputs extends OutputNames, Item> = NoInfer<PerOutput<Outputs, Item>> | [never];

/** An op, under the names of TensorFlow's OpDef. `Op` says what each function does. */
export interface OpDeclaration<Inputs extends InputDefs, Declared extends AttrDefs, Outputs extends OutputNames> {
  readonly inputs: Inputs;
  readonly attrs?: Declared;
  /** `['output']` by default. The name of a list output ends in `[]`. */
  readonly outputs?: Outputs;
  readonly stateful?: boolean;
  readonly collective?: Op['collective'];
  readonly scalar?: string;
  readonly narrow?: Op['narrow'];
  readonly scalarUnless?: string;
  infer(args: OpArguments<Inputs, Declared>): Returned<Outputs, TensorType>;
  knownValues?(args: OpArguments<Inputs, Declared>): KnownValues | undefined;
  expand?(args: OpArguments<Inputs, Declared>): Returned<Outputs, Tensor>;
  host?(args: OpArguments<Inputs, Declared, EagerTensor>): Returned<Outputs, Tensor>;
}

export interface DeclaredOp<
  Inputs extends InputDefs = InputDefs,
  Declared extends AttrDefs = AttrDefs,
  Outputs extends OutputNames = OutputNames,
> extends Op {
  readonly signature: Signature;
  /** The length of each list output, and undefined for each plain one. */
  outputLengths(inputs: readonly Tensor[], attrs: Attrs): (number | undefined)[];
  /** Never set. It carries the declaration's names into the types of callers and gradient rules. */
  readonly declared?: { readonly inputs: Inputs; readonly attrs: Declared; readonly outputs: Outputs };
}

/** Registers an op. `defineOp` does this and also gives a function that calls it. */
export function declareOp<
  Inputs extends InputDefs,
  Declared extends AttrDefs = Record<never, never>,
  const Outputs extends OutputNames = ['output'],
>(name: string, declaration: OpDeclaration<Inputs, Declared, Outputs>): DeclaredOp<Inputs, Declared, Outputs> {
  const signature = new Signature(declaration.inputs, declaration.attrs ?? {}, declaration.outputs ?? ['output']);
  const flattened =
    <Item>(body: (args: never) => unknown) =>
    (inputs: readonly Tensor[], attrs: Attrs): Item[] => {
      const outputs = body(signature.name(inputs, attrs) as never);
      return (Array.isArray(outputs) ? outputs.flat() : [outputs]) as Item[];
    };
  const { infer, knownValues, expand, host } = declaration;
  if (typeof infer !== 'function' || (expand ?? host) === undefined) {
    throw invalidArgument(
      `an op must have 'infer' and one of 'expand' and 'host', got less for '${name}'.`,
      'defineOp',
    );
  }
  const inferFlat = flattened<TensorType>(infer);
  const op: DeclaredOp<Inputs, Declared, Outputs> = {
    name,
    signature,
    stateful: declaration.stateful ?? false,
    collective: declaration.collective,
    primitive: undefined,
    scalar: declaration.scalar,
    narrow: declaration.narrow,
    scalarUnless: declaration.scalarUnless,
    infer(inputs, attrs) {
      signature.impliedTypes(inputs, attrs);
      return inferFlat(inputs, attrs);
    },
    outputLengths: (inputs, attrs) =>
      (infer(signature.name(inputs, attrs) as never) as unknown[]).map((type) => (type as { length?: number }).length),
    knownValues: knownValues && ((inputs, attrs) => knownValues(signature.name(inputs, attrs) as never)),
    expand: expand && flattened<Tensor>(expand),
    host: host && flattened<Tensor>(host),
  };
  registerOp(op);
  return op;
}
