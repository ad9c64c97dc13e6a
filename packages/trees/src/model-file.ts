// A model's file is an npz archive: its arrays, and `description`, which holds the bytes of a JSON object.
import { TREE_NODE_WORDS, Tensor, TensorloomError, constant, isRecord, pathText, sameShape } from '@tensorloom/core';
import type { DType, FilePath, Shape } from '@tensorloom/core';
import { damaged, inFile, loadTensors, saveTensors } from '@tensorloom/formats';
import type { Ensemble } from './ensemble.ts';
import type { Label } from './labels.ts';
import { settingsFor, type Settings } from './options.ts';
import type { Schema } from './schema.ts';
import { WalkTrees } from './tree-ops.ts';

const FORMAT = 'tensorloom-trees';
const VERSION = 1;

/** All that training finds. */
export interface Fitted {
  readonly schema: Schema;
  /** Undefined for a regressor. */
  readonly classes: readonly Label[] | undefined;
  readonly edges: Tensor;
  readonly ensemble: Ensemble;
}

export interface Stored {
  readonly settings: Settings;
  readonly fitted: Fitted;
}

type Description = Pick<Fitted, 'schema' | 'classes'> & { format: string; version: number; settings: Settings };

export function writeModel(
  path: FilePath,
  { settings, fitted: { schema, classes, edges, ensemble } }: Stored,
): Promise<void> {
  const text = JSON.stringify({ format: FORMAT, version: VERSION, settings, schema, classes } satisfies Description);
  const description = constant(new TextEncoder().encode(text));
  return saveTensors(path, { description, edges, ...ensemble }, { format: 'npz', compress: true });
}

function parseDescription(bytes: Tensor | undefined): Description {
  const parsed: unknown = bytes?.dtype === 'uint8' ? JSON.parse(new TextDecoder().decode(bytes.bytes())) : undefined;
  if (!isRecord(parsed) || parsed.format !== FORMAT) throw damaged('the file must hold trees, got other tensors.');
  if (parsed.version === VERSION) return parsed as unknown as Description;
  const reason = `the format must be version ${VERSION}, got ${String(parsed.version)}. Upgrade Tensorloom.`;
  throw new TensorloomError('FailedPrecondition', reason);
}

function restore(arrays: Readonly<Record<string, Tensor | undefined>>): Stored {
  const { settings: given, schema, classes } = parseDescription(arrays.description);
  const settings = settingsFor('load', given);
  const take = (name: string, dtype: DType, shape: Shape): Tensor => {
    const array = arrays[name];
    if (array instanceof Tensor && array.dtype === dtype && sameShape(array.shape, shape)) return array;
    throw damaged(`'${name}' must fit the rest of the model, got one that is absent or does not.`);
  };
  const [count, rounds] = [arrays.nodes?.shape[0] ?? 0, arrays.roots?.shape[0] ?? 0];
  const [features, outputs] = [
    schema.features.length,
    classes !== undefined && classes.length > 2 ? classes.length : 1,
  ];
  const walked = {
    nodes: take('nodes', 'int32', [count, TREE_NODE_WORDS]),
    values: take('values', 'float64', [count]),
    roots: take('roots', 'int32', [rounds, outputs]),
  };
  // A walk checks every node.
  WalkTrees({ ...walked, bins: constant(0, { dtype: 'uint8', shape: [1, features] }), depth: 1 }).data();
  const ensemble = { ...walked, gains: take('gains', 'float64', [count]), bias: take('bias', 'float64', [outputs]) };
  return {
    settings,
    fitted: { schema, classes, ensemble, edges: take('edges', 'float32', [features, settings.maxBins - 1]) },
  };
}

export async function readModel(path: FilePath): Promise<Stored> {
  const arrays = await loadTensors(path);
  return inFile(pathText(path), () => restore(arrays));
}
