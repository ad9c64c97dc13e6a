// Writes a SavedModel as one graph with a saver, which is the form that every loader of TensorFlow takes.
import { gfile, type GraphFunction, type GraphTensor, type Variable, type VariableCell } from '@tensorloom/core';
import { tensorProto } from '@tensorloom/ops/internal';
import { SAVED_MODEL_PREFIX, snapshot, writeBundle } from '../checkpoint/files.ts';
import { writeShape } from '../graphdef/attr-values.ts';
import { PortableGraph } from '../graphdef/export/portable-graph.ts';
import { Writer } from '../graphdef/export/writer.ts';
import { located } from '../graphdef/failures.ts';
import { versionsFor } from '../graphdef/versions.ts';
import {
  INIT_SIGNATURE,
  packGraph,
  savedModelMessage,
  type MetaGraphDef,
  type SignatureDef,
  type TensorInfo,
} from '../proto/saved-model.ts';
import { replaceFolder } from './folder.ts';
import { SAVER_SCOPE, saverFor } from './saver.ts';

/** A function, with a name for each of its parameters and results. */
export interface NamedFunction {
  readonly fn: GraphFunction;
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
}

const PREDICT = 'tensorflow/serving/predict';

function infoOf({ name, dtype, staticShape }: GraphTensor): TensorInfo {
  return { name, dtype: tensorProto.DTYPE_NUMBERS[dtype], tensor_shape: writeShape(staticShape) };
}

function addSignature(graph: PortableGraph, key: string, { fn, inputNames, outputNames }: NamedFunction): SignatureDef {
  const nodeName = (name: string): string => graph.freeName(`${key}_${name}`.replaceAll(/^[^A-Za-z0-9]|[^\w.-]/g, '.'));
  graph.startFunction();
  const inputs = fn.parameters.map((parameter, index) => graph.addParameter(parameter, nodeName(inputNames[index])));
  for (const node of fn.nodes) graph.copy(node);
  const effects = graph.nodesFor(fn.effects);
  const outputs = fn.results.map((result, index) =>
    graph.addOutput(graph.tensorFor(result), nodeName(outputNames[index]), effects),
  );
  return {
    inputs: Object.fromEntries(inputs.map((input, index) => [inputNames[index], infoOf(input)])),
    outputs: Object.fromEntries(outputs.map((output, index) => [outputNames[index], infoOf(output)])),
    method_name: PREDICT,
  };
}

function metaGraphOf(
  signatures: Readonly<Record<string, NamedFunction>>,
  others: readonly Variable[],
  tags: readonly string[],
): { meta: MetaGraphDef; cells: Map<string, VariableCell> } {
  const graph = new PortableGraph(new Set(), true);
  const signature_def = Object.fromEntries(
    Object.entries(signatures).map(([key, named]) => [
      key,
      located('signature', key, () => addSignature(graph, key, named)),
    ]),
  );
  for (const variable of others) graph.handleFor(variable.handle.concrete('save'), graph.freeName('variable'));
  const initializer = graph.addInitializer();
  const writer = new Writer();
  const nodes = graph.finish().map((node) => writer.nodeDef(node));
  let scope = SAVER_SCOPE;
  while (nodes.some(({ name }) => name.startsWith(scope))) scope += '_';
  const saver = graph.variables.length > 0 ? saverFor(graph.variables, scope) : undefined;
  const initInfo = { name: initializer.name, dtype: 0, tensor_shape: writeShape(null) };
  signature_def[INIT_SIGNATURE] = { inputs: {}, outputs: { [INIT_SIGNATURE]: initInfo }, method_name: '' };
  const { library } = writer;
  const meta: MetaGraphDef = {
    meta_info_def: { tags },
    graph_def: packGraph({ node: [...nodes, ...(saver?.nodes ?? [])], library, versions: versionsFor(writer.ops) }),
    saver_def: saver?.def ?? null,
    collection_def: saver?.collections ?? {},
    signature_def,
    asset_file_def: [],
    object_graph_def: null,
  };
  return { meta, cells: new Map(graph.variables.map(([cell, { node }]) => [node.attrs.shared_name as string, cell])) };
}

/** Saves the values that the variables have during this call. `others` are kept though no signature uses them. */
export async function writeSavedModel(
  folder: string,
  signatures: Readonly<Record<string, NamedFunction>>,
  others: readonly Variable[],
  tags: readonly string[],
): Promise<void> {
  const { meta, cells } = metaGraphOf(signatures, others, tags);
  const bytes = savedModelMessage.write({ saved_model_schema_version: 1, meta_graphs: [meta] });
  using values = snapshot(Object.fromEntries([...cells].map(([name, cell]) => [name, cell.current])));
  await replaceFolder(folder, async (target) => {
    await gfile.makedirs(gfile.join(target, 'variables'));
    if (values.size > 0) await writeBundle(gfile.join(target, SAVED_MODEL_PREFIX), values);
    await gfile.write(gfile.join(target, 'saved_model.pb'), bytes);
  });
}
