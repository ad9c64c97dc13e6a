import {
  Graph,
  GraphBuilder,
  GraphFunction,
  attributeTo,
  checkOptions,
  describeValue,
  invalidArgument,
  type Trace,
} from '@tensorloom/core';
import { functionDefMessage, graphDefMessage, type GraphDef } from '../../proto/framework.ts';
import type { Encoded, ProtoFormat } from '../../proto/message.ts';
import { unimplemented } from '../failures.ts';
import { versionsFor } from '../versions.ts';
import { PortableGraph } from './portable-graph.ts';
import { Writer } from './writer.ts';

export interface ExportOptions<Format extends ProtoFormat = ProtoFormat> {
  /** `'binary'` gives bytes, and is the default. `'text'` gives a string. */
  readonly format?: Format;
}

export interface ExportGraphOptions<Format extends ProtoFormat = ProtoFormat> extends ExportOptions<Format> {
  /** For a function: the names of its placeholders. By default `input_0`, `input_1` and so on. */
  readonly inputNames?: readonly string[];
  /** For a function: the names of its results' nodes. By default its own, or `output_0`, `output_1` and so on. */
  readonly outputNames?: readonly string[];
}

function functionIn(source: unknown, expected: string): GraphFunction {
  const fn = (source as Partial<Trace> | null)?.graphFunction ?? source;
  if (fn instanceof GraphFunction) return fn;
  const remedy = typeof source === 'function' ? ' Pass fn.trace(...args).' : '';
  throw invalidArgument(`the source must be ${expected}, got ${describeValue(source)}.${remedy}`);
}

function namesFor(given: unknown, count: number, stem: 'input' | 'output'): readonly string[] {
  if (given === undefined) return Array.from({ length: count }, (_, index) => `${stem}_${index}`);
  if (Array.isArray(given) && given.length === count && given.every((name) => typeof name === 'string')) return given;
  throw invalidArgument(`${stem}Names must have a name for each of ${count} ${stem}s, got ${describeValue(given)}.`);
}

function copyOfFunction(fn: GraphFunction, options: ExportGraphOptions): PortableGraph {
  const inputNames = namesFor(options.inputNames, fn.parameters.length, 'input');
  const outputNames = namesFor(options.outputNames ?? fn.details.outputNames, fn.results.length, 'output');
  const copy = new PortableGraph(new Set([...inputNames, ...outputNames]));
  fn.parameters.forEach((parameter, index) =>
    copy.addParameter(parameter, inputNames[index], parameter.node.annotations),
  );
  for (const node of fn.nodes) copy.copy(node);
  // A call has all its side effects, whichever result is read.
  const effects = copy.nodesFor(fn.effects);
  fn.results.forEach((result, index) => copy.addOutput(copy.tensorFor(result), outputNames[index], effects));
  return copy;
}

function copyOfGraph(graph: Graph, { inputNames, outputNames }: ExportGraphOptions): PortableGraph {
  if ((inputNames ?? outputNames) !== undefined) {
    throw invalidArgument('inputNames and outputNames are for a function, got a graph, whose nodes have names.');
  }
  const copy = new PortableGraph();
  for (const node of graph.nodes) copy.copy(node);
  return copy;
}

function graphDefOf(source: unknown, options: ExportGraphOptions): GraphDef {
  const copy =
    source instanceof Graph
      ? copyOfGraph(source, options)
      : copyOfFunction(functionIn(source, 'a Graph, a GraphFunction or a trace'), options);
  const named = source instanceof GraphBuilder ? source.library.names().map((name) => source.library.get(name)) : [];
  const writer = new Writer(named);
  const node = copy.finish().map((each) => writer.nodeDef(each));
  const { library } = writer;
  return { node, library: library.function.length > 0 ? library : null, versions: versionsFor(writer.ops) };
}

/**
 * Writes a graph, a function, or what `fn.trace(...args)` gives, as a GraphDef that TensorFlow runs. If it captures
 * variables, run its node `init` first.
 */
export function exportGraphDef<Format extends ProtoFormat = 'binary'>(
  source: Graph | GraphFunction | Trace,
  options?: ExportGraphOptions<Format>,
): Encoded<Format> {
  const given = checkOptions('exportGraphDef', options, ['format', 'inputNames', 'outputNames']);
  try {
    return graphDefMessage.write(graphDefOf(source, given), given.format);
  } catch (error) {
    throw attributeTo('exportGraphDef', error);
  }
}

/** Writes one function, which calls no other, as a FunctionDef. */
export function exportFunctionDef<Format extends ProtoFormat = 'binary'>(
  source: GraphFunction | Trace,
  options?: ExportOptions<Format>,
): Encoded<Format> {
  const { format } = checkOptions('exportFunctionDef', options, ['format']);
  try {
    const writer = new Writer();
    const def = writer.functionDef(functionIn(source, 'a GraphFunction or a trace'));
    const [callee] = writer.library.function;
    if (callee === undefined) return functionDefMessage.write(def, format);
    throw unimplemented(
      `a FunctionDef holds one function, got one that needs '${callee.signature?.name}' too. Use exportGraphDef.`,
    );
  } catch (error) {
    throw attributeTo('exportFunctionDef', error);
  }
}
