import {
  GraphFunction,
  TensorloomError,
  TracingContext,
  attr,
  invalidArgument,
  keepingTemporaries,
  withContext,
  type FunctionLibrary,
  type GraphTensor,
  type PartialShape,
} from '@tensorloom/core';
import type { FunctionDef, FunctionDefLibrary, NodeDef, OpDef } from '../../proto/framework.ts';
import { functionNamesIn, readAnnotations, readAttr, readDType } from '../attr-values.ts';
import { located, unimplemented } from '../failures.ts';
import { emitAll } from './emit.ts';
import { structure } from './frames.ts';
import { isKnownOp, registeredOp } from './nodes.ts';
import { REPLACEMENTS, type Replacement } from './replacements.ts';
import { Scope } from './scope.ts';
import { GIVEN, newStep, parseRef, stepOf, type Ref, type Step } from './steps.ts';

const DATAFLOW_OUTPUTS: ReadonlyMap<string, readonly string[]> = new Map([
  ['Switch', ['output_false', 'output_true']],
  ['Merge', ['output', 'value_index']],
]);

export function signatureOf({ signature }: FunctionDef): OpDef {
  if (signature?.name) return signature;
  throw invalidArgument('a function must have a signature with a name, got none.');
}

function argumentShape(def: FunctionDef, index: number): PartialShape {
  const [own, all] = [def.arg_attr[index]?.attr._output_shapes, def.attr._input_shapes];
  const shapes = attr.list(attr.shape()).parse(readAttr(own ?? all ?? {}), '_output_shapes');
  return shapes[own === undefined ? index : 0] ?? null;
}

/** How a model's loader reads nodes, where that differs from a plain import. */
export interface Dialect {
  /** What to add in place of a node. It keeps the op. */
  adapt(def: NodeDef): NodeDef;
  /** These go before any op of the same name. */
  readonly replacements: ReadonlyMap<string, Replacement>;
}

/** A function as steps, in which an argument is a node's name. */
export interface Body {
  readonly args: readonly string[];
  readonly steps: readonly Step[];
  readonly returned: readonly Ref[];
  readonly effects: readonly string[];
}

/** The functions of a file. Each is built when it is first asked for. */
export class Functions {
  private readonly defs = new Map<string, FunctionDef>();
  private readonly gradients: ReadonlyMap<string, string>;
  /** Undefined for one that is being built. */
  private readonly built = new Map<string, GraphFunction | undefined>();

  /** `outer` has the functions that the file may call but does not hold. */
  constructor(
    library: FunctionDefLibrary | null,
    readonly producer: number,
    private readonly outer?: FunctionLibrary,
    readonly dialect?: Dialect,
  ) {
    for (const def of library?.function ?? []) {
      const { name } = signatureOf(def);
      if (this.defs.has(name)) throw invalidArgument(`each function must have its own name, got '${name}' twice.`);
      if (isKnownOp(name)) throw invalidArgument(`a function must not be named like an op, got '${name}'.`);
      this.defs.set(name, def);
    }
    this.gradients = new Map(library?.gradient.map((pair) => [pair.function_name, pair.gradient_func]));
  }

  has(name: string): boolean {
    return this.defs.has(name) || this.outer?.has(name) === true;
  }

  get(name: string): GraphFunction {
    const def = this.defs.get(name);
    if (def === undefined) {
      if (this.outer?.has(name)) return this.outer.get(name);
      throw new TensorloomError('NotFound', `the function must be in the library, got '${name}'.`);
    }
    const known = this.built.get(name);
    if (known !== undefined) return known;
    if (this.built.has(name)) throw unimplemented(`a function must not call itself, got '${name}', which does.`);
    this.built.set(name, undefined);
    const plain = located('function', name, () => this.build(def));
    // Its gradient may call it.
    this.built.set(name, plain);
    const gradient = this.gradients.get(name);
    if (gradient === undefined) return plain;
    const paired = new GraphFunction(plain, { ...plain.details, gradient: this.get(gradient) });
    this.built.set(name, paired);
    return paired;
  }

  /** Undefined for a function that has a gradient of its own, which its steps alone would lose. */
  plainBody(name: string): Body | undefined {
    const def = this.defs.get(name);
    return def === undefined || this.gradients.has(name)
      ? undefined
      : located('function', name, () => this.bodyOf(def));
  }

  /** The names of the functions that use only ops which we have. */
  usableNames(): string[] {
    return [...this.defs.keys()].filter((name) => this.unknownOps([], [name]).length === 0);
  }

  /** Refuses, all at once, the unknown ops among some nodes and functions and in all that they call. */
  checkOps(nodes: readonly NodeDef[], names: readonly string[] = []): void {
    const unknown = this.unknownOps(nodes, names);
    if (unknown.length === 0) return;
    const reason = `each op must be registered, got ${unknown.join(', ')}. Add ${unknown.length > 1 ? 'them' : 'it'} with defineOp.`;
    throw new TensorloomError('NotFound', reason);
  }

  /** How often each op occurs among some nodes and functions, and in all that they call. */
  countOps(nodes: readonly NodeDef[], names: readonly string[] = []): Map<string, number> {
    const counts = new Map<string, number>();
    const reached = new Set(names);
    const visit = ({ op, attr: attrs }: NodeDef): void => {
      if (this.has(op)) reached.add(op);
      else counts.set(op, (counts.get(op) ?? 0) + 1);
      for (const name of functionNamesIn(attrs)) reached.add(name);
    };
    nodes.forEach(visit);
    for (const name of reached) {
      this.defs.get(name)?.node_def.forEach(visit);
      if (this.gradients.has(name)) reached.add(this.gradients.get(name) as string);
    }
    return counts;
  }

  private unknownOps(nodes: readonly NodeDef[], names: readonly string[]): string[] {
    const unknown = [...this.countOps(nodes, names).keys()].filter((op) => !isKnownOp(op));
    return unknown.map((op) => `'${op}'`).sort();
  }

  private outputNamesOf(op: string): readonly string[] {
    const def = this.defs.get(op);
    if (def !== undefined) return signatureOf(def).output_arg.map(({ name }) => name);
    if (this.has(op)) return this.get(op).details.outputNames ?? [];
    return registeredOp(op)?.signature.outputs ?? DATAFLOW_OUTPUTS.get(op) ?? REPLACEMENTS.get(op)?.outputs ?? [];
  }

  /** In a body, a tensor is an argument's name, or `node:output:index`. */
  private refParser({ node_def }: FunctionDef): (text: string) => Ref {
    const ops = new Map(node_def.map(({ name, op }) => [name, op]));
    return (text) => {
      const [, node, output, digits = '0'] = /^([^:]*):([A-Za-z_]\w*)(?::(\d+))?$/.exec(text) ?? [];
      if (node === undefined) return parseRef(text);
      const [names, index] = [this.outputNamesOf(ops.get(node) ?? ''), Number(digits)];
      if (names.length <= 1) return { node, index };
      if (names.some((name) => name.endsWith('[]'))) return { node, output, index };
      if (names.includes(output) && index === 0) return { node, index: names.indexOf(output) };
      throw invalidArgument(`the output must be one of [${names.join(', ')}], got '${text}'.`);
    };
  }

  private bodyOf(def: FunctionDef): Body {
    const { input_arg, output_arg } = signatureOf(def);
    const parse = this.refParser(def);
    const returned = output_arg.map((arg) => {
      if (Object.hasOwn(def.ret, arg.name)) return parse(def.ret[arg.name]);
      throw invalidArgument(`each output must have an entry in 'ret', got none for '${arg.name}'.`);
    });
    const steps = def.node_def.map((node) => stepOf(node, parse));
    return { args: input_arg.map(({ name }) => name), steps, returned, effects: Object.values(def.control_ret) };
  }

  private build(def: FunctionDef): GraphFunction {
    const { name, input_arg, output_arg, description } = signatureOf(def);
    if ([...input_arg, ...output_arg].some(({ type }) => type === 0)) {
      throw unimplemented('each argument and result must have a fixed dtype, got one that depends on an attr.');
    }
    const { args, returned, steps: own } = this.bodyOf(def);
    const steps = structure([...args.map((arg) => newStep(arg, GIVEN)), ...own]);

    const tracing = new TracingContext('graph');
    const scope = withContext(tracing, () => new Scope({ functions: this }));
    const parameters = input_arg.map((arg, index) => {
      const dtype = readDType(arg.type);
      const entries = Object.entries(def.arg_attr[index]?.attr ?? {}).filter(([key]) => key !== '_output_shapes');
      const type = { dtype, shape: dtype === 'resource' ? [] : argumentShape(def, index) };
      const parameter = tracing.graph.addPlaceholder(type, { name: arg.name, annotations: readAnnotations(entries) });
      scope.bind({ node: arg.name, index: 0 }, parameter);
      return parameter;
    });
    keepingTemporaries(() => withContext(tracing, () => emitAll(steps, scope, returned)));

    const results = returned.map((ref) => scope.value(ref) as GraphTensor);
    const wrong = output_arg.findIndex(({ type }, index) => readDType(type) !== results[index].dtype);
    if (wrong >= 0) {
      const { name: output, type } = output_arg[wrong];
      throw invalidArgument(`the output '${output}' must be ${readDType(type)}, got ${results[wrong].dtype}.`);
    }
    const missing = Object.values(def.control_ret).find((node) => scope.completions([node]).length === 0);
    if (missing !== undefined) throw invalidArgument(`each control output must name a node, got '${missing}'.`);
    const stateful = tracing.graph.nodes.filter(({ op }) => op.stateful);
    const effects = [...new Set([...scope.completions(Object.values(def.control_ret)), ...stateful])];
    const outputNames = output_arg.map((arg) => arg.name);
    const attrs = readAnnotations(Object.entries(def.attr));
    return new GraphFunction({ parameters, results, effects }, { name, outputNames, description, attrs });
  }
}
