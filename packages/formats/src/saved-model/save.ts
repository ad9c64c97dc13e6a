// Finds the signatures and variables of whatever is to be saved.
import {
  GraphFunction,
  Tensor,
  Variable,
  attributeTo,
  checkOptions,
  describeValue,
  invalidArgument,
  isRecord,
  mapTensors,
  pathText,
  tensorsIn,
  tracedFunction,
  type FilePath,
  type SpecStructure,
  type TensorSpec,
  type Trace,
  type TracedFunction,
} from '@tensorloom/core';
import { GraphModel } from '../model/graph-model.ts';
import { DEFAULT_SIGNATURE } from '../proto/saved-model.ts';
import { writeSavedModel, type NamedFunction } from './write.ts';

type LayerInput = Tensor & { readonly source?: { readonly layer: { readonly name: string } } };

/** A model of layers, such as a functional or sequential Keras model. */
export interface LayeredModel {
  /** These give the types of what `apply` takes: one tensor, or else a list. */
  readonly inputs: readonly LayerInput[];
  /** By default, the names of the layers that the inputs come from. */
  readonly inputNames?: readonly string[];
  readonly weights: readonly Variable[];
  apply(inputs: never): unknown;
}

/** What can be a signature. A traced function needs an `inputSignature`; or pass `fn.trace(...args)`. */
export type Servable = TracedFunction<never, unknown> | Trace | GraphModel | LayeredModel;

export interface SaveOptions {
  /** By default, the thing itself as `serving_default`, or those among its properties under their names. */
  readonly signatures?: Servable | Readonly<Record<string, Servable>>;
  /** The inputs of a model that does not state its own, as a subclassed Keras model does not. */
  readonly inputSignature?: SpecStructure;
  /** `['serve']` by default. */
  readonly tags?: readonly string[];
}

const isTraced = (thing: unknown): thing is TracedFunction<never, unknown> =>
  typeof thing === 'function' && 'trace' in thing;
const isTrace = (thing: unknown): thing is Trace => Object(thing).graphFunction instanceof GraphFunction;
const isLayered = (thing: unknown): thing is LayeredModel =>
  typeof thing === 'object' && typeof Object(thing).apply === 'function' && Array.isArray(Object(thing).weights);
const isServable = (thing: unknown): thing is Servable => isTraced(thing) || isTrace(thing) || isLayered(thing);

/** A leaf that is a property is named by its keys, and any other by its position. */
function namesOf(structure: unknown, stem: string, isLeaf: (item: unknown) => boolean): string[] {
  const walk = (item: unknown, path: readonly string[]): (readonly string[])[] => {
    if (isLeaf(item)) return [path];
    if (Array.isArray(item))
      return item.flatMap((each, index) => walk(each, path.length > 0 ? [...path, `${index}`] : path));
    if (isRecord(item))
      return Object.keys(item)
        .sort()
        .flatMap((key) => walk(item[key], [...path, key]));
    return tensorsIn(item).map((_, index) => (path.length > 0 ? [...path, `${index}`] : path));
  };
  const names = walk(structure, []).map((path, index) => path.join('_') || `${stem}_${index}`);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated === undefined) return names;
  throw invalidArgument(`each ${stem} must have its own name, got '${repeated}' twice.`);
}

const isSpec = (item: unknown): item is TensorSpec => isRecord(item) && typeof item.dtype === 'string';

function fromTrace(
  { graphFunction: fn, outline }: Trace,
  inputs: unknown = fn.parameters.map(({ type }) => type),
): NamedFunction {
  if (fn.results.length === 0) throw invalidArgument('a signature must give a tensor, got none.');
  const outputNames = namesOf(outline, 'output', (item) => item instanceof Tensor);
  return { fn, inputNames: namesOf(inputs, 'input', isSpec), outputNames };
}

function fromTraced(fn: TracedFunction<never, unknown>): NamedFunction {
  if (fn.inputSignature !== undefined) return fromTrace(fn.traceSignature(), fn.inputSignature);
  const remedy = 'Give it one, with -1 for the batch, or pass fn.trace(...args).';
  throw invalidArgument(`a traced function must have an inputSignature, got none. ${remedy}`);
}

function fromLayers(model: LayeredModel, inputSignature: SpecStructure | undefined): NamedFunction {
  const call = (inputs: unknown): unknown => mapTensors(model.apply(inputs as never), (output) => output);
  if (inputSignature !== undefined) return fromTraced(tracedFunction(call, { inputSignature: [inputSignature] }));
  const { inputs } = model;
  if (inputs.length === 0) throw invalidArgument('the model must state its inputs, got none. Pass inputSignature.');
  const feed = (...given: Tensor[]): unknown => call(given.length === 1 ? given[0] : given);
  const named = fromTraced(tracedFunction(feed, { inputSignature: inputs.map(({ type }) => type) }));
  const nameOf = ({ source }: LayerInput, index: number): string => source?.layer.name ?? named.inputNames[index];
  return { ...named, inputNames: model.inputNames ?? inputs.map(nameOf) };
}

function signatureOf(thing: unknown, { inputSignature }: SaveOptions): NamedFunction {
  if (thing instanceof GraphModel) {
    return { fn: thing.graphFunction, inputNames: Object.keys(thing.inputs), outputNames: Object.keys(thing.outputs) };
  }
  if (isTraced(thing)) return fromTraced(thing);
  if (isTrace(thing)) return fromTrace(thing);
  if (isLayered(thing)) return fromLayers(thing, inputSignature);
  throw invalidArgument(`a signature must be a traced function or a model, got ${describeValue(thing)}.`);
}

function servablesOf(thing: unknown, given: SaveOptions['signatures']): [string, unknown][] {
  const chosen = given ?? thing;
  if (isServable(chosen)) return [[DEFAULT_SIGNATURE, chosen]];
  const properties = typeof chosen === 'object' && chosen !== null ? Object.entries(chosen) : [];
  const functions = properties.filter(([, value]) => isTraced(value) || isTrace(value));
  const implied = functions.length > 0 ? functions : properties.filter(([, value]) => isServable(value));
  const found = given === undefined ? implied : properties;
  if (found.length === 0) {
    throw invalidArgument(`there must be a model or a traced function to save, got ${describeValue(chosen)}.`);
  }
  // TensorFlow makes an object's only function its default signature.
  return given === undefined && found.length === 1 ? [[DEFAULT_SIGNATURE, found[0][1]]] : found;
}

function variablesOf(thing: unknown, seen = new Set<unknown>()): Variable[] {
  if (typeof thing !== 'object' || thing === null || seen.has(thing)) return [];
  if (thing instanceof Variable) return [thing];
  if (isLayered(thing)) return [...thing.weights];
  const isOpen = seen.size === 0 || Array.isArray(thing) || isRecord(thing);
  seen.add(thing);
  return isOpen && !isTrace(thing) ? Object.values(thing).flatMap((value) => variablesOf(value, seen)) : [];
}

/**
 * Writes a SavedModel that TensorFlow loads, of a model, a traced function, or an object of those and of variables.
 * It replaces any SavedModel in the folder, all at once or not at all.
 */
export async function saveModel(thing: Servable | object, folder: FilePath, options?: SaveOptions): Promise<void> {
  try {
    const given = checkOptions('savedModel.save', options, ['signatures', 'inputSignature', 'tags']);
    const { tags = ['serve'] } = given;
    if (!Array.isArray(tags) || !tags.every((tag) => typeof tag === 'string')) {
      throw invalidArgument(`tags must be a list of strings, got ${describeValue(tags)}.`);
    }
    const signatures = servablesOf(thing, given.signatures).map(([key, each]) => [key, signatureOf(each, given)]);
    await writeSavedModel(pathText(folder), Object.fromEntries(signatures), variablesOf(thing), tags);
  } catch (error) {
    throw attributeTo('savedModel.save', error);
  }
}
