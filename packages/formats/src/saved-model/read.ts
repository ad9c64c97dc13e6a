import { TensorloomError, describeValue, invalidArgument, type DType } from '@tensorloom/core';
import { tensorProto } from '@tensorloom/ops/internal';
import { CheckpointReader } from '../checkpoint/bundle.ts';
import { savedObjects } from '../checkpoint/checkpoint.ts';
import { SAVED_MODEL_PREFIX } from '../checkpoint/files.ts';
import { readDType, readShape } from '../graphdef/attr-values.ts';
import { parseRef } from '../graphdef/import/steps.ts';
import type { Endpoint, Endpoints, GraphFile, SignatureSpec } from '../model/graph-file.ts';
import {
  INIT_SIGNATURE,
  assetFileMessage,
  savedModelMessage,
  unpackGraph,
  variableDefMessage,
  type MetaGraphDef,
  type SignatureDef,
  type TensorInfo,
} from '../proto/saved-model.ts';
import { blameFile, damaged } from '../source/failures.ts';
import type { ModelSource } from '../source/model-source.ts';

export const SAVED_MODEL_FILES: readonly string[] = ['saved_model.pb', 'saved_model.pbtxt'];

const TRAIN_SIGNATURE = '__saved_model_train_op';
/** What a DataType's number gains as that of a reference. */
const REFERENCE = 100;

function chooseGraph(graphs: readonly MetaGraphDef[], given: unknown): MetaGraphDef {
  if (given !== undefined && !(Array.isArray(given) && given.every((tag) => typeof tag === 'string'))) {
    throw invalidArgument(`tags must be a list of strings, got ${describeValue(given)}.`);
  }
  if (graphs.length === 0) throw damaged('a SavedModel must hold a graph, got none. The file may be cut short.');
  if (given === undefined && graphs.length === 1) return graphs[0];
  const spell = (tags: readonly string[] = []): string => `[${[...new Set(tags)].sort().join(', ')}]`;
  const [wanted, offered] = [spell(given ?? ['serve']), graphs.map(({ meta_info_def }) => spell(meta_info_def?.tags))];
  if (offered.includes(wanted)) return graphs[offered.indexOf(wanted)];
  throw new TensorloomError('NotFound', `the tags must be ${offered.join(' or ')}, got ${wanted}.`);
}

/** A sparse or ragged tensor is several endpoints, named under its own. */
function endpointsOf(key: string, info: TensorInfo): [string, Endpoint][] {
  const { name, coo_sparse: sparse, composite_tensor: composite } = info;
  if (composite) return composite.components.flatMap((part, index) => endpointsOf(`${key}/${index}`, part));
  const dtype = readDType(info.dtype % REFERENCE);
  if (!sparse)
    return [[key, { tensor: name, type: { dtype, shape: info.tensor_shape && readShape(info.tensor_shape) } }]];
  const part = (role: 'indices' | 'values' | 'dense_shape', held: DType, shape: number[]): [string, Endpoint] => [
    `${key}/${role}`,
    { tensor: sparse[`${role}_tensor_name`], type: { dtype: held, shape } },
  ];
  return [part('indices', 'int64', [-1, -1]), part('values', dtype, [-1]), part('dense_shape', 'int64', [-1])];
}

function specOf({ inputs, outputs, defaults = {} }: SignatureDef): SignatureSpec {
  // A map has no order on the wire.
  const sorted = (infos: SignatureDef['inputs']): [string, Endpoint][] =>
    Object.keys(infos)
      .sort(new Intl.Collator('en', { numeric: true }).compare)
      .flatMap((key) => endpointsOf(key, infos[key]));
  const withDefault = ([key, input]: [string, Endpoint]): [string, Endpoint] => [
    key,
    Object.hasOwn(defaults, key) ? { ...input, fallback: tensorProto.decodeTensorProto(defaults[key]) } : input,
  ];
  return {
    inputs: Object.fromEntries(sorted(inputs).map(withDefault)) as Endpoints,
    outputs: Object.fromEntries(sorted(outputs)),
  };
}

function initOpOf({ signature_def, collection_def }: MetaGraphDef): string | undefined {
  const named = signature_def[INIT_SIGNATURE]?.outputs[INIT_SIGNATURE]?.name;
  const key = ['saved_model_main_op', 'legacy_init_op'].find((each) => collection_def[each] !== undefined);
  if (named !== undefined || key === undefined) return named;
  const ops = collection_def[key]?.node_list?.value ?? [];
  if (ops.length === 1) return ops[0];
  throw new TensorloomError('FailedPrecondition', `the collection '${key}' must hold one op, got ${ops.length}.`);
}

function assetsOf({ asset_file_def, collection_def }: MetaGraphDef): Map<string, string> {
  const collected = collection_def.saved_model_assets?.any_list?.value.map(({ value }) => assetFileMessage.read(value));
  const assets = asset_file_def.length > 0 ? asset_file_def : (collected ?? []);
  return new Map(assets.map(({ tensor_info, filename }) => [tensor_info?.name ?? '', `assets/${filename}`]));
}

/** TensorFlow 2 marks a variable in its tree of objects, whose ids the checkpoint shares. TensorFlow 1 has a list. */
async function trainableTest(meta: MetaGraphDef, checkpoint?: CheckpointReader): Promise<GraphFile['isTrainable']> {
  const objects = meta.object_graph_def?.nodes;
  if (objects !== undefined && checkpoint !== undefined) {
    const trainable = (await savedObjects(checkpoint)).filter((_, id) => objects[id]?.variable?.trainable);
    const keys = new Set(trainable.flatMap(({ attributes }) => attributes.map((each) => each.checkpoint_key)));
    return ({ key }) => keys.has(key as string);
  }
  const listed = meta.collection_def.trainable_variables?.bytes_list?.value ?? [];
  const nodes = new Set(listed.map((bytes) => parseRef(variableDefMessage.read(bytes).variable_name).node));
  return ({ node }) => nodes.has(node) || nodes.has(node.replace(/\/_\/handle$/, ''));
}

/** The source's entry is `saved_model.pb` or `saved_model.pbtxt`. */
export async function readSavedModel(source: ModelSource, tags?: readonly string[]): Promise<GraphFile> {
  const [bytes, path] = [await source.read(), source.pathOf()];
  try {
    const meta = chooseGraph(
      savedModelMessage.read(bytes, path.endsWith('.pbtxt') ? 'text' : 'binary').meta_graphs,
      tags,
    );
    if (meta.graph_def === null) throw damaged('a SavedModel must hold a graph, got none.');
    const restores = meta.saver_def !== null && (await source.has(`${SAVED_MODEL_PREFIX}.index`));
    const checkpoint = restores ? await CheckpointReader.open(source, SAVED_MODEL_PREFIX) : undefined;
    const ops = [restores ? meta.saver_def?.restore_op_name : undefined, initOpOf(meta)];
    const names = Object.keys(meta.signature_def).filter((name) => name !== INIT_SIGNATURE && name !== TRAIN_SIGNATURE);
    const assets = assetsOf(meta);
    for (const name of assets.values()) source.confined(name);
    return {
      format: 'SavedModel',
      ...{ source, path, checkpoint, assets },
      graph: unpackGraph(meta.graph_def),
      signatures: Object.fromEntries(names.sort().map((name) => [name, () => specOf(meta.signature_def[name])])),
      initializers: ops.flatMap((name) => (name === undefined ? [] : [[parseRef(name).node]])),
      isTrainable: await trainableTest(meta, checkpoint),
    };
  } catch (error) {
    throw blameFile(path, error);
  }
}
