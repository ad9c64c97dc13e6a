// Finds and writes the files of a checkpoint, which share a prefix.
import { posix } from 'node:path';
import {
  Tensor,
  attributeTo,
  checkOptions,
  describeValue,
  gfile,
  invalidArgument,
  isRecord,
  pathText,
  type FilePath,
} from '@tensorloom/core';
import { checkpointStateMessage } from '../proto/checkpoint.ts';
import { inFile } from '../source/failures.ts';
import { ModelSource, type ModelLocation, type SourceOptions } from '../source/model-source.ts';
import { CheckpointReader, encodeBundle, shardName } from './bundle.ts';

/** The file in a folder that names its latest checkpoint. */
const STATE = 'checkpoint';

export const SAVED_MODEL_PREFIX = 'variables/variables';

export type NamedTensors = Readonly<Record<string, Tensor>>;

/** The prefix of a folder's latest checkpoint, its SavedModel's variables, or the only one that it has. */
export async function prefixIn(source: ModelSource): Promise<string | undefined> {
  if (source.entry !== undefined) return source.entry.replace(/\.(index|data-\d+-of-\d+)$/, '');
  if (await source.has(STATE)) {
    const text = await source.read(STATE);
    const state = inFile(source.pathOf(STATE), () => checkpointStateMessage.read(text, 'text'));
    // The path is often where the folder was when it was written.
    return posix.basename(state.model_checkpoint_path.replaceAll('\\', '/'));
  }
  if (await source.has(`${SAVED_MODEL_PREFIX}.index`)) return SAVED_MODEL_PREFIX;
  const indexes = (await source.list()).filter((name) => name.endsWith('.index'));
  return indexes.length === 1 ? indexes[0].replace(/\.index$/, '') : undefined;
}

export async function openCheckpoint(source: ModelSource): Promise<CheckpointReader> {
  const prefix = await prefixIn(source);
  if (prefix !== undefined) return CheckpointReader.open(source, prefix);
  throw invalidArgument(`the folder must hold one checkpoint, or name its latest, got '${source.pathOf()}'.`);
}

/** Opens a checkpoint by its prefix, or the latest one of a folder. */
export async function loadCheckpoint(location: ModelLocation, options?: SourceOptions): Promise<CheckpointReader> {
  try {
    return await openCheckpoint(
      await ModelSource.open(location, checkOptions('loadCheckpoint', options, ['maxBytes'])),
    );
  } catch (error) {
    throw attributeTo('loadCheckpoint', error);
  }
}

/** The values as they are now, so that training may go on while they are written. */
export function snapshot(tensors: NamedTensors): Map<string, Tensor> & Disposable {
  if (!isRecord(tensors)) throw invalidArgument(`the tensors must be an object, got ${describeValue(tensors)}.`);
  const values = new Map<string, Tensor>();
  for (const [name, tensor] of Object.entries(tensors)) {
    if (!(tensor instanceof Tensor)) throw invalidArgument(`'${name}' must be a tensor, got ${describeValue(tensor)}.`);
    values.set(name, tensor.concrete('save').share());
  }
  return Object.assign(values, { [Symbol.dispose]: () => values.forEach((value) => value.dispose()) });
}

/** Both files are whole before either replaces an old one. */
export async function writeBundle(prefix: string, tensors: ReadonlyMap<string, Tensor>): Promise<void> {
  const { data, index } = encodeBundle(tensors);
  const staged = `${prefix}.${crypto.randomUUID()}.partial`;
  const filesOf = (stem: string): string[] => [shardName(stem), `${stem}.index`];
  await gfile.makedirs(gfile.join(prefix, '..'));
  try {
    await gfile.write(shardName(staged), data);
    await gfile.write(`${staged}.index`, index());
    for (const [position, path] of filesOf(staged).entries()) {
      await gfile.rename(path, filesOf(prefix)[position], { overwrite: true });
    }
  } catch (error) {
    await Promise.allSettled(filesOf(staged).map((path) => gfile.remove(path)));
    throw error;
  }
}

/** Writes tensors under these names, and marks the checkpoint as its folder's latest. */
export async function saveCheckpoint(path: FilePath, tensors: NamedTensors): Promise<void> {
  try {
    using values = snapshot(tensors);
    const prefix = pathText(path);
    const name = posix.basename(prefix);
    if (prefix.endsWith('/') || (await gfile.isDirectory(prefix))) {
      throw invalidArgument(`the prefix must not be a folder, got '${prefix}'. Add a name, such as 'ckpt'.`);
    }
    await writeBundle(prefix, values);
    const state = { model_checkpoint_path: name, all_model_checkpoint_paths: [name] };
    await gfile.write(gfile.join(prefix, '..', STATE), checkpointStateMessage.write(state, 'text'));
  } catch (error) {
    throw attributeTo('saveCheckpoint', error);
  }
}
