// Object-based checkpoints name each variable by the path of properties that leads to it, and record that tree.
import {
  Tensor,
  TensorloomError,
  Variable,
  attributeTo,
  checkOptions,
  compatibleShapes,
  constant,
  describeValue,
  formatType,
  invalidArgument,
  isRecord,
  type FilePath,
} from '@tensorloom/core';
import { objectGraphMessage, type TrackableObject } from '../proto/checkpoint.ts';
import { inFile } from '../source/failures.ts';
import type { ModelLocation, SourceOptions } from '../source/model-source.ts';
import type { CheckpointReader } from './bundle.ts';
import { loadCheckpoint, saveCheckpoint } from './files.ts';

export const OBJECT_GRAPH_KEY = '_CHECKPOINTABLE_OBJECT_GRAPH';
const VALUE = 'VARIABLE_VALUE';
const MAX_NAMES_SHOWN = 10;

/** A variable, arrays and objects of such, or something that lists its own, as a model or an optimizer does. */
export type Trackable =
  | Variable
  | readonly Trackable[]
  | { readonly weights: readonly Variable[] }
  | { readonly variables: readonly Variable[] }
  | { readonly [name: string]: Trackable };

export interface RestoreOptions extends SourceOptions {
  /** Leave the variables that the checkpoint lacks as they are. By default that is an error. */
  readonly partial?: boolean;
}

function childrenOf(object: unknown, path: readonly string[]): [string, unknown][] {
  if (Array.isArray(object) || isRecord(object)) return Object.entries(object);
  const list = (['weights', 'variables'] as const).find((name) => Array.isArray(Object(object)[name]));
  if (list !== undefined) return [[list, Object(object)[list]]];
  throw invalidArgument(`'${path.join('/')}' must be a variable or hold some, got ${describeValue(object)}.`);
}

const escape = (name: string): string => name.replaceAll('.', '..').replaceAll('/', '.S');
const keyFor = (path: readonly string[]): string => `${path.map(escape).join('/')}/.ATTRIBUTES/${VALUE}`;

/** The tree, and the shortest path to each variable. */
function survey(root: unknown): { nodes: TrackableObject[]; paths: Map<Variable, string[]> } {
  const found = new Map<unknown, { id: number; path: string[] }>([[root, { id: 0, path: [] }]]);
  const nodes: TrackableObject[] = [];
  const paths = new Map<Variable, string[]>();
  for (const [object, { path }] of found) {
    const isVariable = object instanceof Variable;
    if (isVariable) paths.set(object, path);
    const children = (isVariable ? [] : childrenOf(object, path)).map(([local_name, child]) => {
      if (!found.has(child)) found.set(child, { id: found.size, path: [...path, local_name] });
      return { node_id: found.get(child)?.id as number, local_name };
    });
    const attributes = isVariable ? [{ name: VALUE, full_name: object.name, checkpoint_key: keyFor(path) }] : [];
    nodes.push({ children, attributes, has_checkpoint_values: { value: true } });
  }
  return { nodes, paths };
}

/** None, if the checkpoint goes by names alone. */
export async function savedObjects(reader: CheckpointReader): Promise<readonly TrackableObject[]> {
  if (!reader.has(OBJECT_GRAPH_KEY)) return [];
  const graph = await reader.read(OBJECT_GRAPH_KEY);
  return inFile(reader.path, () => objectGraphMessage.read(graph.data('string')[0]).nodes);
}

function savedKey(nodes: readonly TrackableObject[], path: readonly string[]): string | undefined {
  let node = nodes.at(0);
  for (const name of path) node = nodes[node?.children.find(({ local_name }) => local_name === name)?.node_id ?? -1];
  return node?.attributes.find(({ name }) => name === VALUE)?.checkpoint_key;
}

/** Saves and restores the variables that an object holds at the time, as TensorFlow's `tf.train.Checkpoint` does. */
export class Checkpoint {
  constructor(private readonly root: Readonly<Record<string, Trackable>>) {
    if (!isRecord(root)) {
      throw invalidArgument(`the root must be an object such as { model }, got ${describeValue(root)}.`, 'Checkpoint');
    }
  }

  /** Writes `prefix.index` and its shard, with the values that the variables have during this call. */
  async save(prefix: FilePath): Promise<void> {
    try {
      const { nodes, paths } = survey(this.root);
      const tensors = Object.fromEntries<Tensor>([...paths].map(([variable, path]) => [keyFor(path), variable]));
      tensors[OBJECT_GRAPH_KEY] = constant([objectGraphMessage.write({ nodes })], { dtype: 'string', shape: [] });
      await saveCheckpoint(prefix, tensors);
    } catch (error) {
      throw attributeTo('Checkpoint.save', error);
    }
  }

  /** Assigns all the variables or, if it throws, none. Gives the paths of those that were left, with `partial`. */
  async restore(location: ModelLocation, options?: RestoreOptions): Promise<string[]> {
    try {
      const { partial = false, ...limits } = checkOptions('Checkpoint.restore', options, ['partial', 'maxBytes']);
      return await this.restoreFrom(await loadCheckpoint(location, limits), partial);
    } catch (error) {
      throw attributeTo('Checkpoint.restore', error);
    }
  }

  private async restoreFrom(reader: CheckpointReader, partial: boolean): Promise<string[]> {
    const nodes = await savedObjects(reader);
    const matched = new Map<Variable, string>();
    const missing: string[] = [];
    for (const [variable, path] of survey(this.root).paths) {
      const key = savedKey(nodes, path) ?? path.join('/');
      if (reader.has(key)) matched.set(variable, key);
      else missing.push(path.join('/'));
    }
    if (missing.length > 0 && !partial) {
      const more = missing.length > MAX_NAMES_SHOWN ? ` and ${missing.length - MAX_NAMES_SHOWN} more` : '';
      const got = `none for '${missing.slice(0, MAX_NAMES_SHOWN).join("', '")}'${more}`;
      const reason = `in '${reader.path}', each variable must have a value, got ${got}. Pass partial: true to skip them.`;
      throw new TensorloomError('NotFound', reason);
    }
    for (const [{ type }, key] of matched) {
      const saved = reader.typeOf(key);
      if (saved.dtype === type.dtype && compatibleShapes(saved.shape, type.shape)) continue;
      const rule = `'${key}' must be ${formatType(type)} like its variable`;
      throw invalidArgument(`in '${reader.path}', ${rule}, got ${formatType(saved)}.`);
    }
    const values = await Promise.all([...matched.values()].map((key) => reader.read(key)));
    [...matched.keys()].forEach((variable, index) => {
      using value = values[index];
      variable.assign(value);
    });
    return missing;
  }
}
