// Makes objects from stored configs. It looks names up, and never runs what a file holds.
import { TensorloomError, constant, describeValue, invalidArgument, isRecord, replaceTensors } from '@tensorloom/core';
import { UNKNOWN_DIM, tensorsIn, type DType, type Tensor, type TensorValue } from '@tensorloom/core';
import { input } from '../layers/input.ts';
import type { KerasTensor } from '../layers/keras-tensor.ts';
import { Lambda } from '../layers/lambda.ts';
import { Layer, type AnyLayer, type LayerOptions } from '../layers/layer.ts';
import { Operation } from '../layers/operation.ts';
import type { Tensors } from '../layers/tensors.ts';
import { Model, type AnyModel } from '../models/model.ts';
import { Sequential } from '../models/sequential.ts';
import type { Policy } from '../policy.ts';
import { findClass, kindUnder, ownKey, type Entry, type Kind, type StoredClass } from './catalog.ts';
import { currentConfig, currentName, keras2HardSigmoid } from './dialects.ts';
import { mapChildren, wireGraph } from './wiring.ts';

/** Your own classes and functions, by the names that the file has. A Lambda layer's function goes by the layer's name. */
export type CustomObjects = Readonly<Record<string, StoredClass | ((...args: never[]) => unknown)>>;

type StoredShape = readonly (number | null)[];

const MODELS: Readonly<Record<string, StoredClass>> = { Sequential, Functional: Model };
const POLICIES = /^(Float)?DTypePolicy$|^Policy$/;

function isEntry(value: unknown): value is Entry {
  return isRecord(value) && typeof value.class_name === 'string';
}

function isShape(value: unknown): value is StoredShape {
  return Array.isArray(value) && value.every((dim) => dim === null || typeof dim === 'number');
}

function inputFor(batchShape: unknown, dtype: unknown, name?: unknown): Tensor {
  if (!isShape(batchShape)) throw invalidArgument(`an input must have a shape, got ${describeValue(batchShape)}.`);
  const batchSize = batchShape[0] === UNKNOWN_DIM ? undefined : (batchShape[0] ?? undefined);
  return input(batchShape.slice(1), { dtype: dtype ?? undefined, name, batchSize } as never);
}

export class Reviver {
  private readonly shared = new Map<number, object>();
  private readonly custom: ReadonlyMap<string, CustomObjects[string]>;

  constructor(
    customObjects: CustomObjects,
    /** TensorFlow.js counts as Keras 2. */
    readonly isKeras2: boolean,
    private readonly policy: Policy = 'float32',
  ) {
    this.custom = new Map(Object.entries({ [keras2HardSigmoid.name]: keras2HardSigmoid, ...customObjects }));
  }

  model(entry: unknown): AnyModel {
    const unknown = new Set(this.unknownLayers(entry));
    if (unknown.size > 0) {
      const reason = `each layer must be built in, got ${[...unknown].join(', ')}. Pass each in customObjects.`;
      throw new TensorloomError('Unimplemented', reason);
    }
    const model = this.value(entry, 'layers');
    if (model instanceof Model) return model;
    throw invalidArgument(`the config must describe a model, got ${describeValue(model)}.`);
  }

  /** Plain data stays, and each stored object in it is made as one of this kind. */
  value(value: unknown, kind: Kind): unknown {
    if (Array.isArray(value)) return value.map((item) => this.value(item, kind));
    if (!isRecord(value)) return value;
    if (isEntry(value)) return this.special(value, kind) ?? this.object(value, kind);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.value(item, kind)]));
  }

  /** The user's function of this name, or else the name. */
  named(name: unknown): unknown {
    return (typeof name === 'string' ? this.custom.get(name) : undefined) ?? name;
  }

  layer(entry: Entry): AnyLayer {
    const layer = this.object(entry, 'layers');
    if (layer instanceof Layer) return layer;
    throw invalidArgument(`each entry of a model must be a layer, got ${entry.class_name}.`);
  }

  /** Python's values that JSON has no form for. */
  private special(entry: Entry & { readonly items?: unknown }, kind: Kind): unknown {
    const { class_name: name, config } = entry;
    if (name === '__tuple__' || name === 'TensorShape') return this.value(entry.items ?? config.value ?? config, kind);
    if (name === '__numpy__' || name === '__bytes__') return config.value;
    if (name === '__tensor__') return constant(config.value as TensorValue, { dtype: config.dtype as DType });
    if (name === '__slice__' || name === '__ellipsis__') return entry;
    if (name === 'function') return this.named(config);
    return POLICIES.test(name) ? config.name : undefined;
  }

  private object(entry: Entry, kind: Kind): object | undefined {
    const id = entry.shared_object_id;
    const known = id === undefined ? undefined : this.shared.get(id);
    if (known !== undefined) return known;
    const made = kind === 'initializers' ? this.initializer(entry) : this.make(entry, kind);
    if (id !== undefined && made !== undefined) this.shared.set(id, made);
    return made;
  }

  /** Stored weights take the place of what it would give, so the default can stand in for one that is not here. */
  private initializer(entry: Entry): object | undefined {
    try {
      return this.make(entry, 'initializers');
    } catch (error) {
      if (error instanceof TensorloomError) return undefined;
      throw error;
    }
  }

  private classOf({ class_name: name, registered_name: registered }: Entry, kind: Kind): StoredClass | undefined {
    const current = currentName(name);
    const own = [registered, name, current].map((key) => this.custom.get(key ?? '')).find(Boolean);
    if (own !== undefined) return own as StoredClass;
    return kind === 'layers' && Object.hasOwn(MODELS, current) ? MODELS[current] : findClass(kind, current);
  }

  private make(entry: Entry, kind: Kind): object {
    const { class_name: name, config } = entry;
    if (kind === 'layers' && Operation.isStored(entry)) return new Operation(entry);
    if (name === 'InputLayer') {
      const shape = this.value(config.batch_shape ?? config.batch_input_shape, kind);
      return (inputFor(shape, config.dtype, config.name) as KerasTensor).source.layer;
    }
    if (name === 'Lambda') return new Lambda(this.named(config.name) as never, this.layerOptions(config));
    const owner = this.classOf(entry, kind);
    if (owner === undefined) {
      throw new TensorloomError('Unimplemented', `the class must be built in, got ${name}. Pass it in customObjects.`);
    }
    const isModelClass = owner === Model || owner.prototype instanceof Model;
    if (isModelClass && config.input_layers !== undefined) return this.functional(owner, entry);
    if (isModelClass && (owner === Sequential || owner.prototype instanceof Sequential)) {
      if (Array.isArray(config) || Array.isArray(config.layers)) return this.sequential(owner, entry);
    }
    const made = this.construct(owner, entry, kind);
    if (made instanceof Model) this.buildSubclass(made, entry);
    return made;
  }

  private construct(owner: StoredClass, entry: Entry, kind: Kind): object {
    const name = currentName(entry.class_name);
    const isBuiltIn = findClass(kind, name) === owner;
    const stored = isBuiltIn ? currentConfig(kind, name, entry.config, this.isKeras2) : entry.config;
    const config = Object.fromEntries(
      Object.entries(stored).map(([key, item]) => {
        const value = this.value(item, kindUnder(key));
        return [entry.verbatim ? key : ownKey(key), /(activation|fn)$/.test(key) ? this.named(value) : value];
      }),
    );
    if (kind === 'layers' && isBuiltIn && (config.dtype ?? 'float32') === 'float32') config.dtype = this.policy;
    if (owner.fromConfig !== undefined) return owner.fromConfig(config as never);
    const positional = owner.positional ?? [];
    const options = Object.fromEntries(Object.entries(config).filter(([key]) => !positional.includes(key)));
    return new owner(...([...positional.map((key) => config[key]), options] as never[]));
  }

  private layerOptions({ name, dtype }: Entry['config']): LayerOptions {
    return { name, dtype: this.value(dtype, 'layers') ?? undefined } as LayerOptions;
  }

  /** Each layer has stored its own flag, which must outlast that of the model. */
  private withStoredFlag(model: AnyModel, { config }: Entry): AnyModel {
    if (config.trainable === false) model.freezeAlone();
    return model;
  }

  private functional(owner: StoredClass, entry: Entry): AnyModel {
    const { inputs, outputs, layers } = wireGraph(entry.config, this);
    const model = new (owner as typeof Model)<Tensors, Tensors>(inputs, outputs, this.layerOptions(entry.config));
    model.graph?.orderLike(layers);
    return this.withStoredFlag(model, entry);
  }

  private sequential(owner: StoredClass, entry: Entry): AnyModel {
    const config: Entry['config'] = Array.isArray(entry.config) ? { layers: entry.config } : entry.config;
    const entries = config.layers as readonly Entry[];
    const first = entries.at(0);
    const items: (AnyLayer | Tensor)[] = entries.map((each) => this.layer(each));
    const shape = this.value(first?.config.batch_input_shape ?? config.build_input_shape, 'layers');
    if (first?.class_name === 'InputLayer') items[0] = (items[0] as AnyLayer).output as Tensor;
    else if (isShape(shape)) items.unshift(inputFor(shape, this.value(first?.config.dtype, 'layers')));
    return this.withStoredFlag(new (owner as typeof Sequential)(items, this.layerOptions(config)), entry);
  }

  /** Its layers are made only when it is called. */
  private buildSubclass(model: AnyModel, { build_config: built }: Entry): void {
    if (!built?.input_shape) return;
    const toInputs = (shapes: unknown): unknown =>
      isShape(shapes) ? inputFor(shapes, undefined) : mapChildren(shapes, toInputs);
    const inputs = toInputs(this.value(built.input_shape, 'layers')) as Tensors;
    const dtypes = (built.input_dtype ?? []) as readonly DType[];
    const typed = tensorsIn(inputs).map(({ shape }, index) => inputFor(shape, dtypes[index]));
    model.apply(replaceTensors(inputs, typed));
  }

  /** All that would stop the load, so that one error can name them. */
  private *unknownLayers(entry: unknown): Generator<string> {
    if (!isEntry(entry)) return;
    const { class_name: name, config } = entry;
    if (Operation.isStored(entry)) {
      if (!Operation.isKnown(entry)) yield `the operation ${Operation.functionOf(entry)}`;
    } else if (name === 'Lambda') {
      if (!this.custom.has(config.name as string)) yield `the Lambda layer '${config.name}', whose code is not run`;
    } else if (name !== 'InputLayer' && this.classOf(entry, 'layers') === undefined) {
      yield name;
    }
    const inner = Array.isArray(config) ? config : [config?.layers, config?.layer, config?.cell, config?.cells].flat();
    for (const each of inner) yield* this.unknownLayers(each);
  }
}
