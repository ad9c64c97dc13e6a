// Reads each kind of Keras file into one form.
import { invalidArgument, isRecord, type Tensor } from '@tensorloom/core';
import { damaged, isZip, readTfjsWeights, type ModelSource } from '@tensorloom/formats';
import type { Assets } from '../layers/layer.ts';
import type { AnyModel } from '../models/model.ts';
import type { Entry } from './catalog.ts';
import { isHdf5, readHdf5 } from './hdf5.ts';
import { assignByName, assignInOrder, layersIn, weightsIn } from './named-weights.ts';
import { MEMBERS } from './save.ts';
import { StoredVariables, restoreLayers } from './state.ts';

export interface StoredModel {
  /** Undefined in a file of weights alone. */
  readonly architecture: unknown;
  readonly compileConfig: Entry['config'] | null | undefined;
  readonly isKeras2: boolean;
  /** All that were read. */
  readonly tensors: readonly Tensor[];
  readonly optimizerState: readonly Tensor[];
  assignTo(model: AnyModel): void | Promise<void>;
}

function isKeras2(version: unknown): boolean {
  return !/^[3-9]\./.test(String(version));
}

/** Python writes infinities and NaN as bare words, which JSON lacks. */
function parseConfig(text: string | undefined): Entry | undefined {
  const words: Readonly<Record<string, string>> = { NaN: 'null', Infinity: '1e999' };
  return text
    ? JSON.parse(text.replaceAll(/"(?:[^"\\]|\\.)*"|NaN|Infinity/g, (token) => words[token] ?? token))
    : undefined;
}

function byPaths(
  tensors: Map<string, Tensor>,
  assetsAt?: (path: string) => Promise<Assets>,
): Pick<StoredModel, 'tensors' | 'optimizerState' | 'assignTo'> {
  const variables = new StoredVariables(tensors);
  return {
    tensors: [...tensors.values()],
    optimizerState: variables.take('optimizer/'),
    assignTo: (model) => restoreLayers(model, variables, assetsAt),
  };
}

async function readArchive(source: ModelSource): Promise<StoredModel> {
  const assetsAt = async (path: string): Promise<Assets> => {
    const assets: Record<string, Uint8Array> = {};
    for (const name of await source.list(`assets/${path}`)) {
      if (await source.has(`assets/${path}${name}`)) assets[name] = await source.read(`assets/${path}${name}`);
    }
    return assets;
  };
  const architecture = parseConfig(new TextDecoder().decode(await source.read(MEMBERS.config)));
  const metadata = (await source.readJson(MEMBERS.metadata)) as { keras_version?: unknown };
  const tensors = await readHdf5(source, MEMBERS.weights, (file) => file.tensors());
  const { compile_config: compileConfig } = architecture ?? {};
  return { architecture, compileConfig, isKeras2: isKeras2(metadata.keras_version), ...byPaths(tensors, assetsAt) };
}

function readH5(source: ModelSource): Promise<StoredModel> {
  return readHdf5(source, undefined, (file) => {
    const layers = layersIn(file);
    if (layers === undefined) {
      return { architecture: undefined, compileConfig: undefined, isKeras2: false, ...byPaths(file.tensors()) };
    }
    const attribute = (name: string): string | undefined => file.strings('/', name)?.join('');
    const optimizerState = weightsIn(file, '/optimizer_weights').map(([, value]) => value);
    return {
      architecture: parseConfig(attribute('model_config')),
      compileConfig: parseConfig(attribute('training_config')) as Entry['config'] | undefined,
      isKeras2: isKeras2(attribute('keras_version')),
      tensors: [...layers.flat().map(([, value]) => value), ...optimizerState],
      optimizerState,
      assignTo: (model) => assignInOrder(model, layers),
    };
  });
}

async function readTfjs(source: ModelSource): Promise<StoredModel> {
  const json = await source.readJson();
  if (!isRecord(json) || !isRecord(json.modelTopology)) {
    throw invalidArgument('the file must be a .keras, an .h5 or a TensorFlow.js model.json, got other JSON.');
  }
  const { modelTopology: topology } = json;
  const all = await readTfjsWeights(source, json.weightsManifest ?? []);
  const optimizerNames = (json.weightsManifest as { weights: { name: string; group?: string }[] }[] | undefined)
    ?.flatMap(({ weights }) => weights)
    .flatMap(({ name, group }) => (group === 'optimizer' ? [name] : []));
  const weights = new Map([...all].filter(([name]) => !optimizerNames?.includes(name)));
  return {
    architecture: topology.model_config ?? topology,
    compileConfig: (json.trainingConfig ?? topology.training_config) as Entry['config'] | undefined,
    isKeras2: isKeras2(topology.keras_version),
    tensors: [...all.values()],
    optimizerState: optimizerNames?.map((name) => all.get(name) as Tensor) ?? [],
    assignTo: (model) => assignByName(model, weights),
  };
}

/** Tells the kind by the contents. A folder is an unpacked `.keras` file, or holds a `model.json`. */
export async function readStoredModel(source: ModelSource): Promise<StoredModel> {
  if (source.entry === undefined) {
    return (await source.has(MEMBERS.config)) ? readArchive(source) : readTfjs(source.withEntry('model.json'));
  }
  const bytes = await source.read();
  if (isZip(bytes)) return readStoredModel(await source.unzip());
  if (isHdf5(bytes)) return readH5(source);
  if (/^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 64)))) return readTfjs(source);
  throw damaged('the file must be a .keras, an .h5 or a TensorFlow.js model.json, got none of them.');
}
