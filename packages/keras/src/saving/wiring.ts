// Applies the layers of a stored functional model to one another, as its nodes say.
import { describeValue, invalidArgument, isRecord, leavesOf, tensorsIn, type Tensor } from '@tensorloom/core';
import type { AnyLayer, CallOptions } from '../layers/layer.ts';
import { Operation, type Arguments } from '../layers/operation.ts';
import type { Tensors } from '../layers/tensors.ts';
import { ownKey, spreadArguments, type Entry, type Kind } from './catalog.ts';

/** A layer's name, which of its calls, and which output of that. In Keras 2, the call's options may follow. */
type Reference = readonly [layer: string, node: number, output: unknown, kwargs?: Record<string, unknown>];

interface Maker {
  layer(entry: Entry): AnyLayer;
  value(value: unknown, kind: Kind): unknown;
}

function isReference(value: unknown): value is Reference {
  return Array.isArray(value) && value.length >= 3 && typeof value[0] === 'string' && typeof value[1] === 'number';
}

export function mapChildren(container: unknown, convert: (child: unknown) => unknown): unknown {
  if (Array.isArray(container)) return container.map(convert);
  if (!isRecord(container)) return container;
  return Object.fromEntries(Object.entries(container).map(([key, child]) => [key, convert(child)]));
}

function referencesIn(value: unknown): Reference[] {
  if (isReference(value)) return [value, ...referencesIn(value[3])];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(referencesIn) : [];
}

/** Python's arguments as the inputs and options of `apply`. */
function toCall(layer: AnyLayer, { args, kwargs }: Arguments, isLiteral: boolean): [Tensors, CallOptions] {
  const spread = spreadArguments(layer.constructor.name);
  const inputNames = spread ?? ['inputs', 'sequences', 'x'];
  const given = [...args, ...inputNames.map((name) => kwargs[name])].filter((each) => (each ?? null) !== null);
  const options: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(kwargs)) {
    const isEmpty = leavesOf(value).every((leaf) => leaf === null) && !(key === 'mask' && kwargs.initial_state);
    // Python passes on the mask of each argument by name, while ours ride on the tensors.
    const isCarried = key.endsWith('_mask') && !layer.takesCallOption(ownKey(key));
    // Keras 3 stores a `training` in many nodes, and then overrides it in `fit` and `predict`.
    const isOverridden = key === 'training' && !isLiteral;
    if (!isEmpty && !isCarried && !isOverridden && !inputNames.includes(key)) options[ownKey(key)] = value;
  }
  // Keras 3 shows no mask to a recurrent layer that is given its state, so the model was trained without one.
  if (!isLiteral && options.initialState !== undefined) options.mask ??= null;
  const [first, ...others] = given as Tensors[];
  if (spread !== undefined) return [[first, ...others].flat() as Tensors, options];
  if (!layer.takesCallOption('initialState')) return [others.length === 0 ? first : [first, ...others], options];
  const [sequences, ...states] = [first, ...others].flat() as Tensors[];
  return [sequences, states.length === 0 ? options : ({ ...options, initialState: states } as CallOptions)];
}

class Wiring {
  readonly layers = new Map<string, { readonly layer: AnyLayer; readonly entry: Entry }>();
  /** The outputs of each call, by layer and node. Undefined while it is being made. */
  private readonly results = new Map<string, Tensor[] | undefined>();

  constructor(
    private readonly config: Entry['config'],
    private readonly maker: Maker,
  ) {
    for (const entry of config.layers as readonly Entry[]) {
      this.layers.set(entry.name ?? (entry.config.name as string), { layer: maker.layer(entry), entry });
    }
    for (const [name, { entry }] of this.layers) entry.inbound_nodes?.forEach((_, node) => this.outputsOf(name, node));
  }

  /** Replaces each reference in Keras 2's nodes, or in the model's ends. */
  resolve(value: unknown): unknown {
    if (!isReference(value)) return mapChildren(value, (child) => this.resolve(child));
    const [name, node, output] = value;
    return name === '_CONSTANT_VALUE' ? output : this.tensorAt([name, node - this.firstNode(name), output]);
  }

  /** In such references a nested model's calls may count from 1, and each call is referred to somewhere. */
  private firstNode(name: string): number {
    const { config } = this.layers.get(name)?.entry ?? {};
    if (config === undefined || !(Array.isArray(config) || 'layers' in config)) return 0;
    const nodes = [...this.layers.values()].flatMap(({ entry }) => entry.inbound_nodes ?? []);
    if (nodes.some((node) => isRecord(node) && 'args' in node)) return Number('input_layers' in config);
    const references = referencesIn([nodes, this.config.output_layers]).filter(([layer]) => layer === name);
    return Math.min(...references.map(([, node]) => node));
  }

  private tensorAt([name, node, output]: Reference): Tensor {
    const tensor = this.outputsOf(name, node).at(output as number);
    if (tensor !== undefined) return tensor;
    throw invalidArgument(`each tensor must be an output of its layer, got output ${output} of '${name}'.`);
  }

  private outputsOf(name: string, index: number): Tensor[] {
    const key = `${index}/${name}`;
    const { layer, entry } = this.layers.get(name) ?? {};
    if (entry?.class_name === 'InputLayer') return tensorsIn(layer?.output);
    const [known, node] = [this.results.get(key), entry?.inbound_nodes?.[index]];
    if (known !== undefined) return known;
    if (layer === undefined || node === undefined || this.results.has(key)) {
      throw invalidArgument(`each node must follow from the inputs, got call ${index} of ${describeValue(name)}.`);
    }
    this.results.set(key, undefined);
    const outputs = tensorsIn(this.apply(layer, node));
    this.results.set(key, outputs);
    return outputs;
  }

  private apply(layer: AnyLayer, node: unknown): Tensors {
    const isKeras3 = isRecord(node) && 'args' in node;
    const stored = isKeras3 ? this.withTensors(node) : this.keras2Arguments(node, layer instanceof Operation);
    const { args, kwargs = {} } = this.maker.value(stored, 'layers') as Partial<Arguments> & Pick<Arguments, 'args'>;
    if (layer instanceof Operation) return layer.applyTo({ args, kwargs });
    return layer.apply(...toCall(layer, { args, kwargs }, !isKeras3 || node.literal === true));
  }

  private withTensors(value: unknown): unknown {
    if (!isRecord(value) || value.class_name !== '__keras_tensor__') {
      return mapChildren(value, (child) => this.withTensors(child));
    }
    return this.tensorAt((value.config as { keras_history: Reference }).keras_history);
  }

  /** Keras 2 wrapped the one input of a layer in a list, but not that of an operation. */
  private keras2Arguments(node: unknown, isOperation: boolean): unknown {
    const inputs = this.resolve(node);
    const isWrapped = !isOperation && Array.isArray(inputs) && inputs.length === 1;
    return { args: [isWrapped ? inputs[0] : inputs], kwargs: this.resolve(referencesIn(node)[0]?.[3] ?? {}) };
  }
}

/** The ends of the model, and its layers in the file's order. */
export function wireGraph(
  config: Entry['config'],
  maker: Maker,
): { inputs: Tensors; outputs: Tensors; layers: AnyLayer[] } {
  const wiring = new Wiring(config, maker);
  // A list of one tensor stands for the tensor, as it does in Python.
  const [inputs, outputs] = [config.input_layers, config.output_layers].map((ends) => {
    const tensors = wiring.resolve(ends);
    return (Array.isArray(tensors) && tensors.length === 1 ? tensors[0] : tensors) as Tensors;
  });
  return { inputs, outputs, layers: [...wiring.layers.values()].map(({ layer }) => layer) };
}
