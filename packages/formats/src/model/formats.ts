// Tells the formats of models apart, by their contents where it can.
import { TensorloomError, invalidArgument, isRecord } from '@tensorloom/core';
import { tensorFormatOf, type TensorFormat } from '../arrays/tensor-files.ts';
import { graphDefMessage } from '../proto/framework.ts';
import { SAVED_MODEL_FILES, readSavedModel } from '../saved-model/read.ts';
import { inFile } from '../source/failures.ts';
import type { ModelSource } from '../source/model-source.ts';
import { asBuffer, isZip } from '../source/zip.ts';
import { readTfjsGraph } from '../tfjs/graph.ts';
import { impliedSignature, type GraphFile, type GraphFormat } from './graph-file.ts';
import { DEFAULT_SIGNATURE } from '../proto/saved-model.ts';

export type ModelFormat = GraphFormat | 'Keras' | 'HDF5' | 'TF.js layers';

/** A model's format, and the source as that format's reader takes it. */
export interface FoundModel {
  readonly format: ModelFormat;
  readonly source: ModelSource;
  /** The parsed `model.json` of a TensorFlow.js model. */
  readonly json?: Record<string, unknown>;
}

const HDF5_MAGIC = '\x89HDF\r\n\x1a\n';
const MODEL_EXTENSION = /\.(keras|h5|hdf5|pb|pbtxt)$/i;
/** Field 1 of a SavedModel is its version, which is 1, where that of a GraphDef is a node. */
const SAVED_MODEL_START = '\x08\x01';

async function findInFolder(source: ModelSource): Promise<FoundModel> {
  for (const name of [...SAVED_MODEL_FILES, 'model.json']) {
    if (await source.has(name)) return findInFile(source.withEntry(name));
  }
  if ((await source.has('config.json')) && (await source.has('model.weights.h5'))) return { format: 'Keras', source };
  const candidates = (await source.list()).filter((name) => MODEL_EXTENSION.test(name));
  if (candidates.length === 1) return findInFile(source.withEntry(candidates[0]));
  const got = candidates.length === 0 ? 'none' : candidates.join(', ');
  const rule = 'the folder must hold saved_model.pb, model.json or one model file';
  throw new TensorloomError('NotFound', `in '${source.pathOf()}', ${rule}, got ${got}.`);
}

async function findInJson(source: ModelSource): Promise<FoundModel> {
  const json = await source.readJson();
  if (!isRecord(json) || !isRecord(json.modelTopology)) {
    throw invalidArgument(`in '${source.pathOf()}', a TensorFlow.js model must have a modelTopology, got none.`);
  }
  return { format: 'node' in json.modelTopology ? 'TF.js graph' : 'TF.js layers', source, json };
}

async function findInFile(source: ModelSource): Promise<FoundModel> {
  const name = source.entry as string;
  const bytes = await source.read();
  const start = asBuffer(bytes).toString('latin1', 0, 64);
  if (start.startsWith(HDF5_MAGIC)) return { format: 'HDF5', source };
  if (isZip(bytes)) return /\.keras$/i.test(name) ? { format: 'Keras', source } : findInFolder(await source.unzip());
  if (/\.json$/i.test(name) || /^(\xef\xbb\xbf)?\s*\{\s*"/.test(start)) return findInJson(source);
  if (SAVED_MODEL_FILES.includes(name) || start.startsWith(SAVED_MODEL_START)) return { format: 'SavedModel', source };
  // Their readers say what is wrong with them.
  if (/\.(keras|h5|hdf5)$/i.test(name)) return { format: /keras$/i.test(name) ? 'Keras' : 'HDF5', source };
  if (start.startsWith('TFL3', 4)) {
    throw invalidArgument(`in '${source.pathOf()}', the format must be one that we read, got TensorFlow Lite.`);
  }
  const tensors = await tensorFormatOf(source);
  if (tensors === undefined) return { format: 'GraphDef', source };
  throw invalidArgument(`in '${source.pathOf()}', there must be a model, got tensors (${tensors}). Use loadTensors.`);
}

export async function findModel(source: ModelSource): Promise<FoundModel> {
  const folder = source.entry === undefined ? source : source.folderInstead();
  if (folder === undefined) return findInFile(source);
  try {
    return await findInFolder(folder);
  } catch (error) {
    // A URL with no extension may name a file after all.
    const isAbsent = error instanceof TensorloomError && error.code === 'NotFound';
    if (folder !== source && isAbsent && (await source.has(source.entry as string))) return findInFile(source);
    throw error;
  }
}

/** A model, or else the format of a file of tensors. */
export async function findContents(source: ModelSource): Promise<FoundModel | TensorFormat> {
  const tensors = await tensorFormatOf(source);
  if (tensors === undefined) return findModel(source);
  // A zip file or a folder with a checkpoint may be a model all the same.
  if (tensors !== 'npz' && source.entry !== undefined) return tensors;
  return findModel(source).catch((error: unknown) => {
    if (error instanceof TensorloomError && error.code === 'NotFound') return tensors;
    throw error;
  });
}

async function readFrozenGraph(source: ModelSource): Promise<GraphFile> {
  const [bytes, path] = [await source.read(), source.pathOf()];
  // A binary graph has a control character within its first node.
  const isText = bytes.subarray(0, 256).every((byte) => byte >= 32 || '\t\r\n'.includes(String.fromCharCode(byte)));
  const graph = inFile(path, () => graphDefMessage.read(bytes, isText ? 'text' : 'binary'));
  if (graph.node.length === 0) throw invalidArgument(`in '${path}', there must be a model, got no graph with nodes.`);
  const initializers = graph.node
    .filter(({ name }) => ['init', 'init_all_tables'].includes(name))
    .map(({ name }) => [name]);
  const signatures = { [DEFAULT_SIGNATURE]: () => impliedSignature(graph.node, ':0') };
  return { format: 'GraphDef', source, path, graph, signatures, initializers };
}

export function isGraphFormat(format: ModelFormat): format is GraphFormat {
  return format === 'SavedModel' || format === 'GraphDef' || format === 'TF.js graph';
}

export function readGraphFile({ format, source, json }: FoundModel, tags?: readonly string[]): Promise<GraphFile> {
  if (format === 'SavedModel') return readSavedModel(source, tags);
  if (tags !== undefined) throw invalidArgument(`tags are for a SavedModel, got a ${format} model.`);
  return json === undefined ? readFrozenGraph(source) : readTfjsGraph(source, json);
}
