// Writes objects in the form of a `.keras` file's config.json.
import { Tensor, UNKNOWN_DIM, describeValue, invalidArgument, isRecord, mapTensors } from '@tensorloom/core';
import { tensorsIn, type Shape } from '@tensorloom/core';
import { sourceOf, type Configurable } from '../config.ts';
import { InputLayer } from '../layers/input.ts';
import { KerasTensor, type LayerCall } from '../layers/keras-tensor.ts';
import { Layer, type AnyLayer } from '../layers/layer.ts';
import { Operation } from '../layers/operation.ts';
import type { Tensors } from '../layers/tensors.ts';
import type { LayerGraph } from '../models/layer-graph.ts';
import type { AnyModel } from '../models/model.ts';
import { moduleOf, ownKey, pythonKey, spreadArguments, type Entry, type StoredClass } from './catalog.ts';

const MODEL_MODULES: Readonly<Record<string, string>> = {
  Sequential: 'keras',
  Functional: 'keras.src.models.functional',
};

export function isModel(object: object): object is AnyModel {
  return object instanceof Layer && 'storedClassName' in object;
}

function storedShape(shape: Shape): (number | null)[] {
  return shape.map((dim) => (dim === UNKNOWN_DIM ? null : dim));
}

function mapEntries(record: object, convert: (key: string, value: unknown) => [string, unknown]): Entry['config'] {
  const present = Object.entries(record).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([key, value]) => convert(key, value)));
}

/** A constructor's arguments that no config holds would be lost without a word. */
function checkRestorable(layer: AnyLayer): void {
  const owner = layer.constructor as StoredClass;
  if (owner.length === 0 || layer.getConfig !== Layer.prototype.getConfig || owner.fromConfig) return;
  const reason = "a class whose constructor takes arguments must define getConfig to be saved, got one that doesn't.";
  throw invalidArgument(`${reason} Or use saveWeights.`, layer.label);
}

class Describer {
  private readonly mentions = new Map<object, Entry[]>();

  entry(object: Configurable): Entry {
    const entry = object instanceof Operation ? { ...object.entry } : this.describe(object);
    const all = [...(this.mentions.get(object) ?? []), entry];
    this.mentions.set(object, all);
    if (all.length > 1 && object instanceof Layer) {
      const id = all[0].shared_object_id ?? [...this.mentions.keys()].indexOf(object) + 1;
      for (const mention of all) mention.shared_object_id = id;
    }
    return entry;
  }

  value(value: unknown, history?: (tensor: KerasTensor) => unknown): unknown {
    if (value instanceof KerasTensor) {
      const config = { shape: storedShape(value.shape), dtype: value.dtype, keras_history: history?.(value) };
      return { class_name: '__keras_tensor__', config };
    }
    if (value instanceof Tensor) {
      const values = value.dtype === 'string' ? value.array() : value.cast('float64').array();
      return { class_name: '__tensor__', config: { value: values, dtype: value.dtype } };
    }
    if (typeof value === 'function') {
      return { module: 'builtins', class_name: 'function', config: value.name, registered_name: 'function' };
    }
    if (typeof value === 'bigint') return Number(value);
    if (typeof value !== 'object' || value === null) return value ?? null;
    if (Array.isArray(value)) return value.map((item) => this.value(item, history));
    const object = sourceOf(value) ?? value;
    if ('getConfig' in object) return this.entry(object as Configurable);
    if (isRecord(value)) return mapEntries(value, (key, item) => [key, this.value(item, history)]);
    throw invalidArgument(`a config must hold plain data, got ${describeValue(value)}.`, 'save');
  }

  private describe(object: Configurable): Entry {
    const owner = object.constructor;
    if (object instanceof InputLayer) {
      const { name, output } = object;
      const config = { name, batch_shape: storedShape(output.shape), dtype: output.dtype };
      return { module: 'keras.layers', class_name: 'InputLayer', config, registered_name: null };
    }
    const model = isModel(object) ? object : undefined;
    const className = model?.storedClassName ?? owner.name;
    const module = (model ? MODEL_MODULES[className] : moduleOf(owner)) ?? null;
    if (module === null && object instanceof Layer && !model?.form) checkRestorable(object);
    const own = object.getConfig();
    const verbatim = Object.keys(own).some((key) => ownKey(pythonKey(key)) !== key);
    const config = mapEntries(own, (key, value) => [verbatim ? key : pythonKey(key), this.value(value)]);
    return {
      module,
      class_name: className,
      config: { ...config, ...(model && this.structureOf(model)) },
      registered_name: module === null || className === 'Functional' ? className : null,
      ...(verbatim && { verbatim }),
      ...(model && !model.form && this.buildConfig(model)),
    };
  }

  private buildConfig({ inputTypes }: AnyLayer): Pick<Entry, 'build_config'> {
    if (inputTypes === undefined) return {};
    const shapes = mapTensors(inputTypes, ({ shape }) => storedShape(shape.with(0, UNKNOWN_DIM)));
    return { build_config: { input_shape: shapes, input_dtype: tensorsIn(inputTypes).map(({ dtype }) => dtype) } };
  }

  private structureOf(model: AnyModel): Entry['config'] {
    const { form, graph } = model;
    if (form === 'Functional') return { dtype: undefined, ...this.graphConfig(graph as LayerGraph) };
    if (form === undefined) return {};
    const start = graph?.inputs.map(({ source }) => source.layer) ?? [];
    return { layers: [...start, ...model.layers].map((layer) => this.entry(layer)) };
  }

  private graphConfig(graph: LayerGraph): Entry['config'] {
    const callsOf = new Map<AnyLayer, LayerCall[]>();
    for (const call of graph.calls) callsOf.set(call.layer, [...(callsOf.get(call.layer) ?? []), call]);
    // A model may start midway through another, where a file needs an input layer.
    const starts = new Map(
      graph.inputs.map((tensor, index) => {
        const { layer } = tensor.source;
        return [
          tensor,
          layer instanceof InputLayer ? layer : new InputLayer(tensor.shape, tensor.dtype, `start_${index}`),
        ];
      }),
    );
    const history = (tensor: KerasTensor): [string, number, number] => {
      const [{ source }, start] = [tensor, starts.get(tensor)];
      if (start !== undefined) return [start.name, 0, 0];
      const node = callsOf.get(source.layer)?.indexOf(source) as number;
      return [source.layer.name, node, tensorsIn(source.outputs).indexOf(tensor)];
    };
    // In a model's ends, but nowhere else, the calls of a nested functional model count from 1.
    const ends = (structure: Tensors): unknown =>
      mapTensors(structure, (end) => {
        const [name, node, index] = history(end as KerasTensor);
        const { layer } = (end as KerasTensor).source;
        const nested = !starts.has(end as KerasTensor) && isModel(layer) && layer.form === 'Functional';
        return [name, node + Number(nested), index];
      });
    const layers = [...new Set([...graph.layers, ...starts.values()])].map((layer) => {
      const nodes = (callsOf.get(layer) ?? []).map((call) => this.node(call, history));
      return Object.assign(this.entry(layer), { name: layer.name, inbound_nodes: nodes });
    });
    return { layers, input_layers: ends(graph.inputOutline), output_layers: ends(graph.outputOutline) };
  }

  private node({ layer, inputs, options }: LayerCall, history: (tensor: KerasTensor) => unknown): unknown {
    if (layer instanceof Operation) return this.value(Operation.argumentsIn(options), history);
    const args = spreadArguments(layer.constructor.name) ? inputs : [inputs];
    const kwargs = mapEntries(options, (key, value) => [pythonKey(key), value]);
    // The mark tells our nodes from Python's, whose options do not all mean what they say.
    return this.value({ args, kwargs, literal: true }, history);
  }
}

/** A model's architecture, and what it was compiled with. */
export function describeModel(model: AnyModel): Entry {
  const describer = new Describer();
  const compiled = mapEntries(model.compileOptions ?? {}, (key, value) => [pythonKey(key), describer.value(value)]);
  const compileConfig = Object.keys(compiled).length > 0 ? { optimizer: null, ...compiled } : undefined;
  return { ...describer.entry(model), compile_config: compileConfig };
}
