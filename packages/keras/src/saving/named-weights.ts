// Weights as `.h5` files of whole models and TensorFlow.js store them: by layer, each with a name.
import { sameShape, type Tensor, type Variable } from '@tensorloom/core';
import { damaged } from '@tensorloom/formats';
import type { AnyLayer } from '../layers/layer.ts';
import { assignAll } from '../layers/weight.ts';
import type { AnyModel } from '../models/model.ts';
import { isModel } from './describe.ts';
import type { Hdf5File } from './hdf5.ts';

export type NamedWeight = readonly [name: string, value: Tensor];

/** How much of a name is compared. Each is tried in turn, and the last leaves only the order. */
const NAME_PARTS: readonly ((name: string) => string)[] = [
  (name) => name.split('/').slice(-2).join('/'),
  (name) => name.slice(name.lastIndexOf('/') + 1),
  () => '',
];

function matched(weights: readonly Variable[], stored: readonly NamedWeight[]): Tensor[] {
  for (const partOf of NAME_PARTS) {
    const keyOf = (name: string): string => partOf(name.replace(/:\d+$/, '').replace('depthwise_kernel', 'kernel'));
    const queues = new Map<string, Tensor[]>();
    for (const [name, value] of stored) queues.set(keyOf(name), [...(queues.get(keyOf(name)) ?? []), value]);
    const values = weights.map(({ name }) => queues.get(keyOf(name))?.shift());
    if (stored.length === weights.length && values.every((value) => value !== undefined)) return values;
  }
  return stored.map(([, value]) => value);
}

function assignLayer(layer: AnyLayer, stored: readonly NamedWeight[]): void {
  const weights = [...layer.trainableWeights, ...layer.nonTrainableWeights];
  assignAll(weights, matched(weights, stored), layer.label);
}

/** The weights of a group, in their stored order. */
export function weightsIn(file: Hdf5File, group: string): NamedWeight[] {
  const tensors = file.tensors(group);
  return (file.strings(group, 'weight_names') ?? []).map((name) => {
    const value = tensors.get(name);
    if (value !== undefined) return [name, value];
    throw damaged(`each listed weight must be stored, got none for '${name}'.`);
  });
}

/** For each layer that has weights, in order. Undefined if the file is not of this kind. */
export function layersIn(file: Hdf5File): NamedWeight[][] | undefined {
  const group = file.strings('/', 'layer_names') === undefined ? '/model_weights' : '';
  const layers = file.strings(group || '/', 'layer_names')?.map((name) => weightsIn(file, `${group}/${name}`));
  return layers?.filter((weights) => weights.length > 0);
}

export function assignInOrder(model: AnyModel, stored: readonly (readonly NamedWeight[])[]): void {
  const layers = model.layers.filter(({ weights }) => weights.length > 0);
  if (layers.length !== stored.length) {
    throw damaged(`the file must have weights for ${layers.length} layers, got them for ${stored.length}.`);
  }
  layers.forEach((layer, index) => assignLayer(layer, stored[index]));
}

/** Each weight's name has that of its layer in it, between slashes. */
export function assignByName(model: AnyModel, stored: ReadonlyMap<string, Tensor>): void {
  const leavesOf = (layer: AnyLayer): AnyLayer[] => (isModel(layer) ? layer.layers.flatMap(leavesOf) : [layer]);
  const layers = [...new Set(leavesOf(model))].filter(({ weights }) => weights.length > 0);
  const byLayer = new Map(layers.map(({ name }) => [name, [] as NamedWeight[]]));
  for (const [name, value] of stored) {
    const folders = name.split('/').slice(0, -1);
    // A layer's name may have slashes of its own, and a graph that had the name already gave it a number.
    const runs = folders.flatMap((_, start) =>
      folders.slice(start).map((__, cut) => folders.slice(start, folders.length - cut).join('/')),
    );
    const owner = [...runs, ...runs.map((run) => run.replace(/_\d+$/, ''))].find((run) => byLayer.has(run));
    if (owner === undefined) throw damaged(`each stored weight must belong to a layer, got '${name}'.`);
    byLayer.get(owner)?.push([name, value]);
  }
  for (const layer of layers) assignLayer(layer, byLayer.get(layer.name) as NamedWeight[]);
}

/** Keras 2 stored no learning rate among an optimizer's variables, and at first kept each kind of slot together. */
export function fromKeras2Order(variables: readonly Variable[], stored: readonly Tensor[], weights: number): Tensor[] {
  const slots = variables.filter(({ name }) => !/\/(iteration|learning_rate)$/.test(name));
  const head = variables.slice(0, variables.length - slots.length);
  const counted = stored[0].rank === 0 && !sameShape(slots.at(0)?.shape ?? [0], []);
  const rest = stored.slice(Number(counted), Number(counted) + slots.length);
  const perWeight = slots.length / weights;
  const regrouped = rest.map((_, index) => rest[(index % perWeight) * weights + Math.floor(index / perWeight)]);
  const fits = rest.every((value, index) => sameShape(value.shape, slots[index].shape));
  return [counted ? stored[0] : head[0], ...head.slice(1), ...(fits ? rest : regrouped)].filter(Boolean);
}
