// Where each layer's state lies in a Keras 3 weights file: by the properties and lists that lead to it from the model.
import { isRecord, type Tensor } from '@tensorloom/core';
import { damaged } from '@tensorloom/formats';
import { Layer, type AnyLayer, type Assets } from '../layers/layer.ts';
import { Operation } from '../layers/operation.ts';
import type { AnyModel } from '../models/model.ts';
import { numbering, snakeCase } from '../names.ts';
import { LossScaleOptimizer } from '../optimizers/loss-scale.ts';
import { isModel } from './describe.ts';

/** What a file stores beside the weights, and that a model can do without. */
const DISPENSABLE = /optimizer|metric|tracker|seed_generator/;

/** Python's class differs from the name that it exports. */
const LIST_NAMES: Readonly<Record<string, string>> = { GroupQueryAttention: 'GroupedQueryAttention' };

const PRIVATE_IN_PYTHON = new Map([
  ['MultiHeadAttention', /^gateDense$/],
  ['GroupQueryAttention', /^[a-z]+Dense$/],
]);

/** Python visits private names last. */
const sortKey = (name: string): string => name.replace(/^_/, '~_');

function childrenOf(layer: AnyLayer): (readonly [string, unknown])[] {
  const isPrivate = (name: string): boolean => PRIVATE_IN_PYTHON.get(layer.constructor.name)?.test(name) ?? false;
  const children = Object.entries(layer).map(
    ([name, value]) => [(isPrivate(name) ? '_' : '') + snakeCase(name), value as unknown] as const,
  );
  const inOrder = (list: typeof children): typeof children =>
    list.sort(([a], [b]) => (sortKey(a) < sortKey(b) ? -1 : 1));
  if (!isModel(layer)) return inOrder(children);
  const listed = ['layers', layer.layers] as const;
  return layer.form ? [listed, ...inOrder(children)] : inOrder([listed, ...children]);
}

/** The path of each layer, with a slash at its end unless it is the model itself. */
function pathsOf(model: AnyLayer): Map<AnyLayer, string> {
  const paths = new Map<AnyLayer, string>();
  const visit = (item: unknown, path: string): void => {
    if (item instanceof Layer) {
      if (paths.has(item) || item instanceof Operation) return;
      paths.set(item, path);
      for (const [name, child] of childrenOf(item)) visit(child, `${path}${name}/`);
    } else if (Array.isArray(item) || isRecord(item)) {
      const number = numbering();
      for (const member of Object.values(item) as unknown[]) {
        if (Array.isArray(member) || isRecord(member)) visit(member, `${path}${number('container')}/`);
        if (!(member instanceof Layer)) continue;
        const className = isModel(member) ? member.storedClassName : member.constructor.name;
        visit(member, `${path}${number(snakeCase(LIST_NAMES[className] ?? className))}/`);
      }
    }
  };
  visit(model, '');
  return paths;
}

export interface State {
  readonly variables: Map<string, Tensor>;
  readonly assets: Map<string, Uint8Array>;
}

/** The values as they are now. The caller disposes of them. */
export function captureState(model: AnyModel): State {
  const state: State = { variables: new Map(), assets: new Map() };
  const store = (path: string, values: readonly Tensor[], names: readonly string[] = []): void =>
    values.forEach((value, index) => state.variables.set(`${path}vars/${names[index] ?? index}`, value.retain()));
  for (const [layer, path] of pathsOf(model)) {
    store(path, layer.saveOwnVariables(), layer.storedNames?.());
    for (const [name, bytes] of Object.entries(layer.saveAssets?.() ?? {})) state.assets.set(path + name, bytes);
  }
  if (!model.hasOptimizer) return state;
  const { optimizer } = model;
  // Python builds the optimizer of a model that it loads, and then expects all of its state.
  optimizer.build(model.trainableWeights);
  store('optimizer/', optimizer.variables);
  if (optimizer instanceof LossScaleOptimizer) store('optimizer/inner_optimizer/', optimizer.innerOptimizer.variables);
  return state;
}

/** Windows wrote backslashes, Keras 2.13 had another name for the list of layers, and private names vary by version. */
function plainPath(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replaceAll('_layer_checkpoint_dependencies', 'layers')
    .replaceAll(/(^|\/)_/g, '$1');
}

/** Stored values that are handed out once each. */
export class StoredVariables {
  private readonly left: Map<string, Tensor>;

  constructor(variables: ReadonlyMap<string, Tensor>) {
    this.left = new Map([...variables].map(([path, value]) => [plainPath(path), value]));
  }

  take(path: string, names: readonly string[] = []): Tensor[] {
    const values: Tensor[] = [];
    for (;;) {
      const key = plainPath(`${path}vars/${names[values.length] ?? values.length}`);
      const value = this.left.get(key);
      if (value === undefined) return values;
      values.push(value);
      this.left.delete(key);
    }
  }

  checkNoneLeft(): void {
    const unmatched = [...this.left.keys()].find((path) => !DISPENSABLE.test(path));
    if (unmatched !== undefined) throw damaged(`each stored weight must belong to a layer, got '${unmatched}'.`);
  }
}

/** `assetsAt` gives the files in a folder. Without it, layers keep the assets that they have. */
export async function restoreLayers(
  model: AnyModel,
  stored: StoredVariables,
  assetsAt?: (path: string) => Promise<Assets>,
): Promise<void> {
  const steps = [...pathsOf(model)].map(([layer, path]) => ({
    layer,
    path,
    values: stored.take(path, layer.storedNames?.()),
  }));
  stored.checkNoneLeft();
  for (const { layer, values } of steps) layer.loadOwnVariables(values);
  for (const { layer, path } of steps) if (layer.loadAssets && assetsAt) layer.loadAssets(await assetsAt(path));
}
