import {
  FunctionLibrary,
  GraphBuilder,
  TensorloomError,
  attributeTo,
  checkOptions,
  describeValue,
  invalidArgument,
  isRecord,
  type GraphFunction,
  type Tensor,
} from '@tensorloom/core';
import { functionDefMessage, graphDefMessage, type GraphDef } from '../../proto/framework.ts';
import type { ProtoFormat } from '../../proto/message.ts';
import { checkVersions } from '../versions.ts';
import { emitAll } from './emit.ts';
import { structure } from './frames.ts';
import { Functions, signatureOf } from './functions.ts';
import { withoutReferences } from './references.ts';
import { Scope } from './scope.ts';
import { keyOf, parseRef, stepOf } from './steps.ts';

export interface ImportGraphOptions {
  /** By default a string is text, and bytes are binary. */
  readonly format?: ProtoFormat;
  /** The graph to add to. By default, a new one. */
  readonly graph?: GraphBuilder;
  /** Put before each name, with a slash. */
  readonly prefix?: string;
  /** Tensors of `graph` to use in place of the file's, by their names in the file. */
  readonly inputMap?: Readonly<Record<string, Tensor>>;
  /** Read only what these nodes or tensors need, so that the rest may hold ops which we lack. */
  readonly outputs?: readonly string[];
}

export interface ImportFunctionOptions {
  /** By default a string is text, and bytes are binary. */
  readonly format?: ProtoFormat;
  /** The functions that it calls. */
  readonly library?: FunctionLibrary;
}

function substitutesOf(inputMap: unknown, { node }: GraphDef, graph: GraphBuilder): Map<string, Tensor> {
  if (!isRecord(inputMap)) throw invalidArgument(`inputMap must be an object, got ${describeValue(inputMap)}.`);
  const names = new Set(node.map(({ name }) => name));
  return new Map(
    Object.entries(inputMap as Record<string, Tensor>).map(([name, tensor]) => {
      const ref = parseRef(name);
      if (!names.has(ref.node)) throw invalidArgument(`each key of inputMap must be in the file, got '${name}'.`);
      if (graph.owns(tensor)) return [keyOf(ref), tensor];
      throw invalidArgument(`inputMap must hold tensors of 'graph', got ${describeValue(tensor)} for '${name}'.`);
    }),
  );
}

/** The graph without the nodes that `outputs` do not need. */
function partFor(def: GraphDef, outputs: unknown): GraphDef {
  if (!Array.isArray(outputs) || !outputs.every((name) => typeof name === 'string')) {
    throw invalidArgument(`outputs must be a list of names, got ${describeValue(outputs)}.`);
  }
  const nodes = new Map(def.node.map((node) => [node.name, node]));
  const needed = new Set(outputs.map((name) => parseRef(name).node));
  const missing = [...needed].find((name) => !nodes.has(name));
  if (missing !== undefined)
    throw new TensorloomError('NotFound', `each output must be in the file, got '${missing}'.`);
  for (const name of needed) {
    for (const input of nodes.get(name)?.input ?? []) needed.add(parseRef(input.replace(/^\^/, '')).node);
  }
  return { node: def.node.filter(({ name }) => needed.has(name)), library: def.library, versions: def.versions };
}

function addGraph(def: GraphDef, graph: GraphBuilder, prefix: string, inputMap: unknown): void {
  if (def.node.length === 0 && def.library === null && def.versions === null) {
    throw invalidArgument('the input must hold a GraphDef, got nothing of one. The file may be empty.');
  }
  checkVersions(def.versions);
  const functions = new Functions(def.library, def.versions?.producer ?? 0, graph.library);
  functions.checkOps(def.node);
  const substitutes = substitutesOf(inputMap, def, graph);
  const steps = structure(withoutReferences(def.node.map((node) => stepOf(node))));
  const taken = steps.find(({ name }) => graph.findNode(prefix + name));
  if (taken !== undefined) {
    throw invalidArgument(`each name must be new to the graph, got '${prefix}${taken.name}'. Give a new prefix.`);
  }
  const library = functions.usableNames().map((name) => functions.get(name));
  graph.atomically(() => {
    const scope = graph.build(() => new Scope({ functions, prefix, substitutes }));
    graph.build(() => emitAll(steps, scope));
    for (const [name, tensor] of Object.entries(inputMap as Record<string, Tensor>)) {
      const { node, index } = parseRef(name);
      const { dtype } = graph.tensor(`${prefix}${node}:${index}`);
      if (dtype !== tensor.dtype)
        throw invalidArgument(`inputMap must give ${dtype} for '${name}', got ${tensor.dtype}.`);
    }
  });
  for (const fn of library) if (!graph.library.has(fn.name)) graph.library.add(fn);
}

/** Reads a GraphDef into a graph that a `Session` runs. If it throws, the graph is as it was. */
export function importGraphDef(source: Uint8Array | string, options?: ImportGraphOptions): GraphBuilder {
  const given = checkOptions('importGraphDef', options, ['format', 'graph', 'prefix', 'inputMap', 'outputs']);
  const { format, graph = new GraphBuilder(), prefix = '', inputMap = {}, outputs } = given;
  try {
    if (!(graph instanceof GraphBuilder)) throw invalidArgument(`graph must be a Graph, got ${describeValue(graph)}.`);
    if (typeof prefix !== 'string') throw invalidArgument(`prefix must be a string, got ${describeValue(prefix)}.`);
    const def = graphDefMessage.read(source, format);
    addGraph(outputs === undefined ? def : partFor(def, outputs), graph, prefix.replace(/[^/]$/, '$&/'), inputMap);
    return graph;
  } catch (error) {
    throw attributeTo('importGraphDef', error);
  }
}

/** Reads a FunctionDef. */
export function importFunctionDef(source: Uint8Array | string, options?: ImportFunctionOptions): GraphFunction {
  const { format, library = new FunctionLibrary() } = checkOptions('importFunctionDef', options, ['format', 'library']);
  try {
    if (!(library instanceof FunctionLibrary)) {
      throw invalidArgument(`library must be a graph's library, got ${describeValue(library)}.`);
    }
    const def = functionDefMessage.read(source, format);
    const functions = new Functions({ function: [def], gradient: [] }, Infinity, library);
    const { name } = signatureOf(def);
    functions.checkOps([], [name]);
    return functions.get(name);
  } catch (error) {
    throw attributeTo('importFunctionDef', error);
  }
}
